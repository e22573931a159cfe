"""What differs from stock ipykernel while a cell runs."""

import os
import signal
import sys
import threading
import time
from typing import Any, NoReturn

from ipykernel.iostream import IOPubThread
from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from traitlets import Type

from .source import DisplayHook
from .streams import Streams
from .variables import scoped

# The agent repeats an interrupt until the cell ends. A cell's clean-up gets this long between two.
QUIET_SECONDS = 2.0
monotonic = time.monotonic


class Publisher(IOPubThread):
    """Sends at once, from the calling thread, so that no message waits behind a cell that holds the GIL."""

    lock = threading.RLock()
    sender: int | None = None

    def send_multipart(self, *args: Any, **kwargs: Any) -> None:
        if not self._is_master_process():
            self._really_send(*args, **kwargs)
            return
        with self.lock:
            self.sender = threading.get_ident()
            try:
                self._really_send(*args, **kwargs)
            finally:
                self.sender = None


class Shell(ZMQInteractiveShell):
    displayhook_class = Type(DisplayHook)

    def ask_exit(self) -> NoReturn:
        """exit() ends the cell as sys.exit() does. Stock, it answers ok and dies under the next cell."""
        raise SystemExit

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Nobody reads the traceback of an interrupt by the agent, and the next cell would wait for it."""
        if self.kernel.interruptible_from and sys.exc_info()[0] is KeyboardInterrupt:
            kwargs["exception_only"] = True
        super().showtraceback(*args, **kwargs)

    def should_run_async(self, raw_cell: str, **kwargs: Any) -> bool:
        """Stock compiles the cell to find out, twice."""
        cell = kwargs.get("transformed_cell") or raw_cell
        return ("await" in cell or "async" in cell) and super().should_run_async(raw_cell, **kwargs)

    def init_environment(self) -> None:
        """Stock sets TERM, CLICOLOR and pagers, which would colour the output of child processes."""

    def system(self, cmd: str) -> None:
        """`!command` writes to the real streams. Stock uses a pty, which merges them and adds CRs."""
        self.system_raw(cmd)


class Kernel(IPythonKernel):
    shell_class = Type(Shell)
    streams: Streams
    variables: dict[str, str]
    interruptible_from: float | None = None

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.pid = os.getpid()
        self.streams = Streams()
        self._execute_sleep = 0
        self.post_handler_hook()

    def on_interrupt(self, *_: object) -> None:
        if self.interruptible_from is None or monotonic() < self.interruptible_from:
            return
        if self.iopub_thread.sender == threading.get_ident():
            return  # half a message would corrupt the next one too
        self.interruptible_from = monotonic() + QUIET_SECONDS
        raise KeyboardInterrupt

    def pre_handler_hook(self) -> None:
        """The handler stays in place between cells."""

    def post_handler_hook(self) -> None:
        signal.signal(signal.SIGINT, self.on_interrupt)

    def init_metadata(self, parent: dict[str, Any]) -> dict[str, Any]:
        self.variables = parent["metadata"].pop("cellcheck_env", {})
        return {}

    def finish_metadata(self, _parent: object, metadata: dict[str, Any], _reply: object) -> dict[str, Any]:
        return metadata

    async def do_execute(self, code: str, silent: bool, *args: Any, **kwargs: Any) -> Any:
        kwargs.pop("cell_meta", None)
        variables, self.variables = self.variables, {}
        with scoped(variables):
            try:
                self.interruptible_from = 0.0
                return await super().do_execute(code, silent, *args, **kwargs)
            finally:
                self.interruptible_from = None
                self.streams.flush()
                if os.getpid() != self.pid:
                    os._exit(0)  # a child that the cell forked must not answer in the kernel's place
