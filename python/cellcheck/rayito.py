"""Stands in for AWS under Rayito's unmodified SDK: each MicroVM is a reference agent on loopback."""

import contextlib
import dataclasses
import datetime
import ipaddress
import socket
import subprocess
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from typing import Any, Self

import grpc
import rayito

from cellcheck.agent import PATIENCE_S, Agent, AgentError

LOOPBACK = ipaddress.IPv4Address("127.0.0.1")
POLL_S = 0.02


@dataclasses.dataclass
class _Machine:
    agent: Agent
    info: rayito.SandboxInfo
    expiry: threading.Timer

    def describe(self) -> rayito.SandboxInfo:
        ended = self.agent.process.poll() is not None
        return dataclasses.replace(self.info, state="TERMINATED") if ended else self.info

    def change(self, hook: str, before: str, after: str) -> bool:
        if self.describe().state != before or self.agent.hook(hook).get("outcome") != "changed":
            return False
        self.info = dataclasses.replace(self.info, state=after)
        return True


class LocalRayito:
    """A control plane for the SDK's `control_plane=`. Its agents get these flags. Threads may share it."""

    region = "local"

    def __init__(self, *flags: object) -> None:
        self._flags = flags
        self._lock = threading.Lock()
        self._machines: dict[str, _Machine] = {}
        self._address = LOOPBACK
        # The SDK dials one port whatever the sandbox, so each agent gets a loopback address of its own.
        # Holding that port on 127.0.0.1 keeps every other plane from choosing it.
        self._reservation = socket.socket()
        self._reservation.bind((str(LOOPBACK), 0))
        self.transport = rayito.TransportSettings(
            channel_credentials=grpc.local_channel_credentials(grpc.LocalConnectionType.LOCAL_TCP),
            port=self._reservation.getsockname()[1],
            options=(*rayito.TransportSettings().options, ("grpc.enable_http_proxy", 0)),
        )

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that point the SDK's `create`, `connect` and `list` here."""
        return {"control_plane": self, "transport": self.transport}

    def create(self, template: str = "local", **options: Any) -> rayito.Sandbox:
        """Short for `rayito.Sandbox.create` with `self.options`."""
        return rayito.Sandbox.create(template, **self.options, **options)

    def agent(self, sandbox_id: str) -> Agent:
        """The agent behind a sandbox, also after it has ended."""
        return self._machine(sandbox_id).agent

    def close(self) -> None:
        """Ends every sandbox."""
        with self._lock:
            self._reservation.close()
            sandbox_ids = list(self._machines)
        for sandbox_id in sandbox_ids:
            self.terminate_microvm(sandbox_id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _machine(self, sandbox_id: str) -> _Machine:
        if machine := self._machines.get(sandbox_id):
            return machine
        raise rayito.SandboxNotFoundException(f"no local sandbox has the id {sandbox_id}")

    def _launch(self, request: Any) -> _Machine:
        sandbox_id = f"microvm-{uuid.uuid4()}"
        with self._lock:
            if self._reservation.fileno() < 0:
                raise AgentError("this LocalRayito is closed")
            self._address += 1
            address = f"{self._address}:{self.transport.port}"
            agent = Agent(*self._flags, "--grpc", address, "--hooks", f"{LOOPBACK}:0")
            info = rayito.SandboxInfo(
                sandbox_id=sandbox_id,
                state="PENDING",
                endpoint=str(self._address),
                template=request.image_arn,
                template_version=request.image_version or "1",
                started_at=datetime.datetime.now(datetime.UTC),
                maximum_duration_seconds=request.maximum_duration_seconds,
            )
            expiry = threading.Timer(info.maximum_duration_seconds, self.terminate_microvm, [sandbox_id])
            expiry.daemon = True
            self._machines[sandbox_id] = _Machine(agent, info, expiry)
        return self._machines[sandbox_id]

    # The rest is what the SDK calls.

    def resolve_template_arn(self, template: str) -> str:
        return template

    def create_auth_token(self, sandbox_id: str, ports: object) -> str:
        return "no-proxy"

    def run_microvm(self, request: Any) -> rayito.SandboxInfo:
        machine = self._launch(request)
        body = {"microvmId": machine.info.sandbox_id, "runHookPayload": request.run_hook_payload}
        try:
            # The agent itself bounds this wait.
            while machine.agent.hook("ready")["status"] == 503:
                time.sleep(POLL_S)
            if (outcome := machine.agent.hook("run", body).get("outcome")) != "installed":
                raise AgentError(f"the agent answered the hook run with {outcome}; its stderr says why")
        except BaseException:
            machine.agent.stop()
            raise
        machine.info = dataclasses.replace(machine.info, state="RUNNING")
        machine.expiry.start()
        return machine.info

    def get_microvm(self, sandbox_id: str) -> rayito.SandboxInfo:
        return self._machine(sandbox_id).describe()

    def suspend_microvm(self, sandbox_id: str) -> bool:
        return self._machine(sandbox_id).change("suspend", "RUNNING", "SUSPENDED")

    def resume_microvm(self, sandbox_id: str) -> bool:
        return self._machine(sandbox_id).change("resume", "SUSPENDED", "RUNNING")

    def terminate_microvm(self, sandbox_id: str) -> bool:
        if not (machine := self._machines.get(sandbox_id)):
            return False
        machine.expiry.cancel()
        if machine.describe().state != "TERMINATED":
            # If it has just ended by itself, or hangs, stopping it is all that is left to do.
            with contextlib.suppress(AgentError, subprocess.TimeoutExpired):
                machine.agent.hook("terminate")
                machine.agent.process.wait(PATIENCE_S)
        machine.agent.stop()
        return True

    def _list(self, image_arn: str | None, image_version: str | None) -> list[rayito.SandboxListItem]:
        with self._lock:
            infos = [machine.describe() for machine in self._machines.values()]
        return [
            rayito.SandboxListItem(
                info.sandbox_id, info.state, info.template, info.template_version, info.started_at
            )
            for info in infos
            if image_arn in (None, info.template) and image_version in (None, info.template_version)
        ]

    def list_microvms(
        self,
        *,
        image_arn: str | None = None,
        image_version: str | None = None,
        states: Iterable[str] | None = None,
    ) -> Iterator[rayito.SandboxListItem]:
        wanted = {"PENDING", "RUNNING", "SUSPENDED"} if states is None else set(states)
        return (item for item in self._list(image_arn, image_version) if item.state in wanted)

    def list_microvms_page(
        self, *, image_arn: str | None, image_version: str | None, max_results: int, next_token: str | None
    ) -> rayito.MicrovmListPage:
        items = self._list(image_arn, image_version)
        start = int(next_token or 0)
        end = start + max_results
        return rayito.MicrovmListPage(tuple(items[start:end]), str(end) if end < len(items) else None)

    def get_microvm_image_version(self, image_arn: str, image_version: str) -> Any:
        raise NotImplementedError("a local sandbox has no image versions or sizes")
