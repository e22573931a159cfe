"""`-f FILE` runs one kernel. `--fork-server KEEPER` forks one for each request on standard input."""

import sys

from cellcheck_kernel import app, forkserver


def main() -> None:
    mode, argument = sys.argv[1:]
    del sys.path[0]  # this script's folder is no business of a cell
    app.warm_up()
    app.run(forkserver.serve(keeper=argument) if mode == "--fork-server" else argument)


if __name__ == "__main__":
    main()
