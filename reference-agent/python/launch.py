"""`-f FILE` runs one kernel. `--fork-server KEEPER` forks one for each request on standard input."""

import gc
import sys


def main() -> None:
    # Start-up makes many objects and no garbage. Frozen, they are also never copied by a fork's collector.
    gc.disable()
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
