#!/usr/bin/python3
"""An aarch64 virtual machine as a sandbox: `snapshot IMAGE`, `create IMAGE`, `pause` and `resume`.

The last three are commands of the target files beside this one.
"""

import http.client
import json
import os
import platform
import re
import shlex
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import wake

HOME = Path(os.environ.get("CELLCHECK_HOME") or Path(__file__).resolve().parents[2] / ".cellcheck")
IMAGES = (HOME / "aarch64/vm").resolve()
NATIVE = platform.machine() == "aarch64" and os.access("/dev/kvm", os.W_OK)
GRPC_PORT, HOOKS_PORT = 8080, 9000
READY_HOOK = "/aws/lambda-microvms/runtime/v1/ready"
PATIENCE_S = 900


def wait_for(what: str, condition: Callable[[], bool], pause_s: float = 0.02) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"machine.py: gave up waiting for {what}")
        time.sleep(pause_s)


class Machine:
    """The QEMU whose monitor socket is in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.monitor = folder / "monitor"

    def ask(self, command: str, arguments: dict[str, Any] | None = None) -> Any:
        with socket.socket(socket.AF_UNIX) as link, link.makefile("rw") as lines:
            link.connect(str(self.monitor))
            for request in (
                {"execute": "qmp_capabilities"},
                {"execute": command, "arguments": arguments or {}},
            ):
                print(json.dumps(request), file=lines, flush=True)
                answer = next(m for m in map(json.loads, lines) if "return" in m or "error" in m)
        if "error" in answer:
            sys.exit(f"machine.py: {command}: {answer['error']['desc']}")
        return answer["return"]

    def host_port(self, guest_port: int) -> int:
        table = self.ask("human-monitor-command", {"command-line": "info usernet"})
        return int(re.findall(rf"HOST_FORWARD\] +\d+ +\S+ +(\d+) +\S+ +{guest_port} ", table)[0])

    def has_migrated(self) -> bool:
        status = self.ask("query-migrate").get("status")
        if status == "failed":
            sys.exit("machine.py: QEMU could not save or load the snapshot")
        return bool(status == "completed")

    def proceed(self) -> str:
        """Lets a stopped machine run on, and returns the name of its image."""
        self.ask("cont")
        with socket.create_connection(("127.0.0.1", self.host_port(wake.PORT)), PATIENCE_S) as guest:
            guest.sendall(wake.MESSAGE.pack(time.time_ns(), os.urandom(32)))
            return guest.makefile().readline().strip()


def qemu_command(disk: Path, console: Path, monitor_fd: int) -> list[str]:
    forwards = "".join(f",hostfwd=tcp:127.0.0.1:0-:{port}" for port in (GRPC_PORT, HOOKS_PORT, wake.PORT))
    options = [
        ("-machine", "virt,gic-version=max" if NATIVE else "virt"),
        ("-accel", "kvm" if NATIVE else "tcg,thread=multi"),
        ("-cpu", "host" if NATIVE else "cortex-a72"),
        ("-smp", "2"),
        ("-m", "3072"),
        ("-display", "none"),
        ("-serial", f"file:{console}"),
        ("-kernel", str(IMAGES / "vmlinuz")),
        ("-initrd", str(IMAGES / "initrd")),
        ("-append", "console=ttyAMA0 quiet panic=-1 mitigations=off cryptomgr.notests"),
        ("-drive", f"if=none,id=disk,format=qcow2,cache=unsafe,file={str(disk).replace(',', ',,')}"),
        ("-device", "virtio-blk-device,drive=disk"),
        ("-netdev", f"user,id=net,restrict=on,ipv6=off{forwards}"),
        ("-device", "virtio-net-device,netdev=net"),
        ("-device", "virtio-rng-device"),
        ("-chardev", f"socket,id=monitor,fd={monitor_fd},server=on,wait=off"),
        ("-mon", "monitor,mode=control"),
    ]
    return ["qemu-system-aarch64", "-nodefaults", "-no-reboot", *(word for pair in options for word in pair)]


@contextmanager
def running(folder: Path, disk: Path, backing: Path, *extra: str) -> Iterator[subprocess.Popen[bytes]]:
    """QEMU on a new `disk` that overlays `backing`. It cannot outlive this program."""
    backing_format = "qcow2" if backing.suffix == ".qcow2" else "raw"
    subprocess.run(
        ["qemu-img", "create", "-qf", "qcow2", "-F", backing_format, "-b", backing, disk], check=True
    )
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(Machine(folder).monitor))
        listener.listen()
        command = qemu_command(disk, disk.with_suffix(".log"), listener.fileno())
        qemu = subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", *command, *extra], pass_fds=[listener.fileno()]
        )
    try:
        yield qemu
    finally:
        qemu.terminate()
        qemu.wait()


def is_ready(port: int) -> bool:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as hooks:
        try:
            hooks.request("POST", READY_HOOK)
            return hooks.getresponse().status == http.HTTPStatus.OK
        except OSError:
            return False


def snapshot(image: str) -> None:
    """Boots the image and saves it once the `ready` hook succeeds."""
    disk, state = IMAGES / f"{image}.qcow2", IMAGES / f"{image}.state"
    print(f"Booting {image}; its console is {disk.with_suffix('.log')}", file=sys.stderr)
    state.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder, running(Path(folder), disk, IMAGES / f"{image}.img"):
        machine = Machine(Path(folder))
        wait_for("the ready hook", lambda: is_ready(machine.host_port(HOOKS_PORT)), pause_s=1)
        machine.ask("stop")
        machine.ask("migrate-set-parameters", {"max-bandwidth": 1 << 34})
        machine.ask("migrate", {"uri": f"exec:cat >{shlex.quote(str(state))}"})
        wait_for("the snapshot", machine.has_migrated)


def create(image: str, folder: Path) -> None:
    """Restores the snapshot, says where it listens, and is the sandbox from then on."""
    state = IMAGES / f"{image}.state"
    if not state.exists():
        sys.exit(f"machine.py: there is no snapshot of {image}; run ci/aarch64 build image")
    incoming = ("-S", "-incoming", f"exec:cat {shlex.quote(str(state))}")
    with running(folder, folder / "disk.qcow2", IMAGES / f"{image}.qcow2", *incoming) as qemu:
        machine = Machine(folder)
        wait_for("the restore", machine.has_migrated)
        line = {
            "image": machine.proceed(),
            "emulated": not NATIVE,
            "grpc": f"127.0.0.1:{machine.host_port(GRPC_PORT)}",
            "hooks": f"127.0.0.1:{machine.host_port(HOOKS_PORT)}",
        }
        print(json.dumps(line), flush=True)
        qemu.wait()


def main() -> None:
    match sys.argv[1:]:
        case ["snapshot", image]:
            snapshot(image)
        case ["create", image]:
            create(image, Path(os.environ["CELLCHECK_DIR"]))
        case ["pause"]:
            Machine(Path(os.environ["CELLCHECK_DIR"])).ask("stop")
        case ["resume"]:
            Machine(Path(os.environ["CELLCHECK_DIR"])).proceed()
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
