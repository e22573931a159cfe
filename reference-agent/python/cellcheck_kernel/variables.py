"""Per-call variables. What they replace is kept here, out of reach of the cell's namespace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

environ = os.environ


@contextmanager
def scoped(variables: dict[str, str]) -> Iterator[None]:
    before = {name: environ.get(name) for name in variables}
    try:
        environ.update(variables)
        yield
    finally:
        for name, value in before.items():
            # Setting it first also undoes an os.putenv, which os.environ does not know of.
            environ[name] = value or ""
            if value is None:
                del environ[name]
