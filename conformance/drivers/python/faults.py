"""Deliberate bugs laid over a real, synchronous SDK, which show that the SDK cases can fail.

conformance/src/sdk/catalog.c lists them with their descriptions.
"""

import contextlib
import functools
import importlib
import types
from collections.abc import Callable
from typing import Any

from interpreter import Interpreter, Json

# A fault gets the SDK's own `run_code`, bound to the sandbox and the code, and the other arguments.
Run = functools.partial[Any]
Fault = Callable[[Run, Json], Any]


def rayito(module: str) -> Any:
    return importlib.import_module(f"rayito.{module}")


def without(arguments: Json, *names: str) -> Json:
    return {name: value for name, value in arguments.items() if name not in names}


def raw_language(run: Run, arguments: Json) -> Any:
    rayito("_code_base").normalize_language = lambda language: language or None
    return run(**arguments)


def unchecked_size(run: Run, arguments: Json) -> Any:
    rayito("_code_base").validate_code = lambda code: code
    return run(**arguments)


def unimplemented_as_invalid(run: Run, arguments: Json) -> Any:
    try:
        return run(**arguments)
    except NotImplementedError as error:
        raise rayito("exceptions").InvalidArgumentException(str(error)) from error


def falls_back_to_python(run: Run, arguments: Json) -> Any:
    with contextlib.suppress(NotImplementedError):
        return run(**arguments)
    return run(**without(arguments, "language"))


def one_exception(run: Run, arguments: Json) -> Any:
    try:
        return run(**arguments)
    except Exception as error:
        raise rayito("exceptions").SandboxException(str(error)) from error


def swallows_errors(run: Run, arguments: Json) -> Any:
    with contextlib.suppress(rayito("exceptions").SandboxException):
        return run(**arguments)
    return types.SimpleNamespace(logs=rayito("_models").Logs(), results=[], error=None, execution_count=None)


def refuses_old_agents(run: Run, arguments: Json) -> Any:
    if run.args[0].get_health().lifecycle is None:
        raise rayito("exceptions").SandboxException("the agent is too old")
    return run(**arguments)


def context_wins(run: Run, arguments: Json) -> Any:
    return run(**(without(arguments, "language") if "context" in arguments else arguments))


def url_raises(run: Run, arguments: Json) -> Any:
    sandbox_class = importlib.import_module("e2b_code_interpreter").Sandbox
    sandbox_class._jupyter_url = property(lambda sandbox: sandbox.no_such_setting)
    return run(**arguments)


def drops(*names: str) -> Fault:
    return lambda run, arguments: run(**without(arguments, *names))


FAULTS: dict[str, Fault] = {
    "driver-raw-language": raw_language,
    "driver-unchecked-size": unchecked_size,
    "driver-unimplemented-as-invalid": unimplemented_as_invalid,
    "driver-falls-back-to-python": falls_back_to_python,
    "driver-one-exception": one_exception,
    "driver-swallows-errors": swallows_errors,
    "driver-refuses-old-agents": refuses_old_agents,
    "driver-context-wins": context_wins,
    "driver-no-grace": lambda run, arguments: run(**arguments, request_timeout=arguments.get("timeout")),
    "driver-url-raises": url_raises,
    "driver-drops-language": drops("language"),
    "driver-drops-timeout": drops("timeout"),
    "driver-drops-envs": drops("envs"),
    "driver-drops-callbacks": drops("on_stderr", "on_result"),
}


def apply(name: str, sdk: Interpreter) -> None:
    fault, run_code = FAULTS[name], sdk.sandbox_class.run_code

    @functools.wraps(run_code)
    def faulty(sandbox: Any, code: str, **arguments: Any) -> Any:
        return fault(functools.partial(run_code, sandbox, code), arguments)

    sdk.sandbox_class.run_code = faulty
