"""One stock kernel, driven with jupyter_client as directly as its interface allows."""

import contextlib
import dataclasses
import os
import queue
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from interpreter import Json
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

START_SECONDS = 60
INTERRUPT_GRACE_SECONDS = 5
ALIVE_CHECK_SECONDS = 0.5

DENO = [str(Path(sys.executable).with_name("deno")), "jupyter", "--kernel", "--conn", "{connection_file}"]
COMMANDS = {
    "python": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
    "bash": [sys.executable, "-m", "bash_kernel", "-f", "{connection_file}"],
    "javascript": DENO,
    "typescript": DENO,
}


class CellEnded(Exception):
    """The cell was ended from outside. The argument is the error name that Rayito's agent would give."""


class Manager(KernelManager):
    """Takes its kernelspec from the caller, so nothing need be registered with Jupyter."""

    kernel_spec: Any = None


@dataclasses.dataclass
class Kernel:
    id: str
    language: str
    cwd: str
    envs: dict[str, str]
    turn: threading.Lock = dataclasses.field(default_factory=threading.Lock)
    manager: Any = None

    def start(self) -> None:
        deno = COMMANDS[self.language] is DENO
        self.folder = tempfile.TemporaryDirectory(prefix="cellcheck-kernel-")
        self.manager = Manager(
            transport="tcp" if deno else "ipc",
            ip="127.0.0.1" if deno else f"{self.folder.name}/socket",
            connection_file=f"{self.folder.name}/connection.json",
        )
        self.manager.kernel_spec = KernelSpec(
            argv=COMMANDS[self.language], interrupt_mode="message" if deno else "signal"
        )
        environment = os.environ | {"NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1"} | self.envs
        self.manager.start_kernel(env=environment, cwd=self.cwd)
        self.client = self.manager.client()
        self.client.start_channels(stdin=False, hb=False, control=False)
        self.wait_until_ready()

    def wait_until_ready(self) -> None:
        """jupyter_client's own wait_for_ready() ends with 0.2 s of silence, which is no kernel's cost."""
        deadline = time.monotonic() + START_SECONDS
        while True:
            self.client.kernel_info()
            self.receive(self.client.shell_channel, deadline)
            with contextlib.suppress(queue.Empty):
                self.client.iopub_channel.get_msg(timeout=0.005)
                return

    def stop(self) -> None:
        if self.manager:
            self.client.stop_channels()
            self.manager.shutdown_kernel(now=True)
            self.folder.cleanup()
            self.manager = None

    def receive(self, channel: Any, deadline: float) -> Json:
        while (left := deadline - time.monotonic()) > 0:
            with contextlib.suppress(queue.Empty):
                return dict(channel.get_msg(timeout=min(left, ALIVE_CHECK_SECONDS)))
            if not self.manager.is_alive():
                raise CellEnded("KernelDied")
        raise CellEnded("ExecutionTimeout")

    def follow(self, request: str, deadline: float, on_message: Callable[[Json], None]) -> Json:
        """Passes on what the request publishes until the kernel is idle, and returns its reply."""
        while True:
            message = self.receive(self.client.iopub_channel, deadline)
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    break
                on_message(message)
        while (reply := self.receive(self.client.shell_channel, deadline))["parent_header"][
            "msg_id"
        ] != request:
            pass
        return dict(reply["content"])

    def execute(
        self, code: str, seconds: float, on_message: Callable[[Json], None], silent: bool = False
    ) -> Json:
        request = self.client.execute(code, silent=silent, allow_stdin=False, stop_on_error=False)
        try:
            return self.follow(request, time.monotonic() + seconds, on_message)
        except CellEnded:
            self.recover(request)
            raise

    def recover(self, request: str) -> None:
        """Interrupts the cell. A kernel that does not come back is replaced at the next cell."""
        try:
            if self.manager.is_alive():
                self.manager.interrupt_kernel()
            self.follow(request, time.monotonic() + INTERRUPT_GRACE_SECONDS, lambda _: None)
        except CellEnded:
            self.stop()
