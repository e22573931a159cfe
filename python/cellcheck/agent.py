"""A reference agent as a child process."""

import atexit
import contextlib
import http.client
import importlib.metadata
import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

PROGRAM = "cellcheck-agent"
HOOK_PATH = "/aws/lambda-microvms/runtime/v1/"
PATIENCE_S = 60


class AgentError(RuntimeError):
    """The agent is not installed, did not start, or refused a hook."""


def find_program() -> Path:
    """The agent in $CELLCHECK_BIN, else the one that came in the same wheel, else the one on the PATH."""
    if folder := os.environ.get("CELLCHECK_BIN"):
        return Path(folder, PROGRAM)
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("cellcheck") or ():
            if file.match(f"bin/{PROGRAM}"):
                return Path(file.locate())
    if found := shutil.which(PROGRAM):
        return Path(found)
    raise AgentError(f"{PROGRAM} is not on the PATH: install cellcheck's wheel, or set CELLCHECK_BIN")


class Agent:
    """Starts an agent with these flags, and returns once it has announced itself.

    Both dialects are on free loopback ports unless a flag says otherwise. Keywords go to `subprocess.Popen`.
    """

    def __init__(self, *flags: object, **popen: Any) -> None:
        addresses = ["--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        command = [str(part) for part in (find_program(), *addresses, *flags)]
        try:
            self.process: subprocess.Popen[bytes] = subprocess.Popen(command, stdout=subprocess.PIPE, **popen)
        except OSError as error:
            raise AgentError(f"cannot start {command[0]}: {error.strerror}") from error
        atexit.register(self.stop)
        try:
            self.ready = self._read_announcement()
        except BaseException:
            self.stop()
            raise
        self.grpc: str = self.ready["grpc"]
        self.http: str = self.ready["http"]
        self.hooks: str | None = self.ready.get("hooks")
        self.token: str | None = self.ready.get("token")
        self.e2b_env: dict[str, str] = self.ready["e2b_env"]

    def _read_announcement(self) -> dict[str, Any]:
        assert self.process.stdout
        if line := self.process.stdout.readline():
            return dict(json.loads(line))
        status = self.process.wait(PATIENCE_S)
        raise AgentError(f"{PROGRAM} ended with status {status} before it was ready; its stderr says why")

    def hook(
        self, name: str, body: Mapping[str, Any] | None = None, headers: Mapping[str, str] | None = None
    ) -> dict[str, Any]:
        """Calls a lifecycle hook, and returns its reply with the HTTP status under `status`."""
        if not self.hooks:
            raise AgentError("this agent was started without --hooks")
        with contextlib.closing(http.client.HTTPConnection(self.hooks, timeout=PATIENCE_S)) as connection:
            try:
                connection.request(
                    "POST", HOOK_PATH + name, json.dumps(body) if body else None, headers or {}
                )
                response = connection.getresponse()
                text = response.read()
            except (OSError, http.client.HTTPException) as error:
                raise AgentError(f"the agent did not answer the hook {name}: {error}") from error
        return {"status": response.status, **(json.loads(text) if text.startswith(b"{") else {})}

    def stop(self) -> int:
        """Ends the agent with all that it started, and returns its exit status. It may be called again."""
        atexit.unregister(self.stop)
        with self.process:
            self.process.terminate()
            try:
                self.process.wait(PATIENCE_S)
            except subprocess.TimeoutExpired:
                self.process.kill()
        return self.process.returncode

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
