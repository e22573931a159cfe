"""`-f FILE` runs one kernel. `--fork-server KEEPER` forks one for each request on standard input."""

import gc
import importlib
import sys


def import_without_debugger() -> None:
    """No dialect can reach ipykernel's debugger, and loading it is slow and writes to stderr."""
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    importlib.import_module("ipykernel.debugger")
    del sys.modules["debugpy"]


def main() -> None:
    # Start-up makes many objects and no garbage. Frozen, they are also never copied by a fork's collector.
    gc.disable()
    import_without_debugger()
    from cellcheck_kernel import app, forkserver

    mode, argument = sys.argv[1:]
    del sys.argv[1:], sys.path[0]  # neither is any business of a cell
    kernel = app.warm_up()
    gc.freeze()
    gc.enable()
    kernel.connect(forkserver.serve(keeper=argument) if mode == "--fork-server" else argument)
    kernel.start()


if __name__ == "__main__":
    main()
