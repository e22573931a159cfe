"""The benchmark's baseline: jupyter_client straight to stock kernels, with no agent in between."""

import contextlib
import importlib.metadata
import os
import threading
import uuid
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import driver
from interpreter import Interpreter, Json
from stock_kernel import COMMANDS, CellEnded, Kernel

MIME_TYPES = {"text": "text/plain", "html": "text/html", "png": "image/png", "json": "application/json"}

SET_VARIABLES = """import os as _os
_saved = {{name: _os.environ.get(name) for name in {0!r}}}
_os.environ.update({0!r})"""
RESTORE_VARIABLES = """for _name, _value in _saved.items():
    _os.environ.pop(_name, None) if _value is None else _os.environ.update({_name: _value})"""


class Refusal(Exception):
    """The first argument is the neutral kind."""


class Execution:
    """What one cell published, in the shape that the SDKs give it."""

    def __init__(self, callbacks: Json) -> None:
        self.callbacks = callbacks
        self.logs = SimpleNamespace(stdout=[], stderr=[])
        self.results: list[Any] = []
        self.error: Any = None
        self.execution_count = None

    def take(self, message: Json) -> None:
        kind, content = message["msg_type"], message["content"]
        if kind == "stream":
            getattr(self.logs, content["name"]).append(content["text"])
            self.callbacks[f"on_{content['name']}"](SimpleNamespace(line=content["text"]))
        elif kind in ("execute_result", "display_data"):
            formats = {name: content["data"].get(mime) for name, mime in MIME_TYPES.items()}
            self.results.append(SimpleNamespace(is_main_result=kind == "execute_result", **formats))
            self.callbacks["on_result"](self.results[-1])

    def fail(self, name: str, value: str = "", traceback: str = "") -> None:
        self.error = SimpleNamespace(name=name, value=value, traceback=traceback)
        self.callbacks["on_error"](self.error)


class Kernels:
    """Contexts with the SDKs' method names. Python starts at once, and the other languages when named."""

    def __init__(self, envs: dict[str, str]) -> None:
        self.envs = envs
        self.kernels: dict[str, Kernel] = {}
        self.adding = threading.Lock()
        self.default("python").start()

    def add(self, context: str, language: str, cwd: str | None, envs: dict[str, str]) -> Kernel:
        if language not in COMMANDS:
            raise Refusal("invalid_argument", f"no kernel for {language}")
        self.kernels[context] = Kernel(context, language, cwd or os.getcwd(), self.envs | envs)
        return self.kernels[context]

    def default(self, language: str) -> Kernel:
        context = "default" if language == "python" else f"default-{language}"
        with self.adding:
            return self.kernels.get(context) or self.add(context, language, None, {})

    def find(self, context: str) -> Kernel:
        if context not in self.kernels:
            raise Refusal("not_found", "no such context")
        return self.kernels[context]

    def create_code_context(self, language: str = "", cwd: str = "", envs: Json | None = None) -> Kernel:
        kernel = self.add(f"ctx-{uuid.uuid4().hex[:12]}", language or "python", cwd, envs or {})
        with kernel.turn:
            kernel.start()
        return kernel

    def list_code_contexts(self) -> list[Kernel]:
        return list(self.kernels.values())

    def restart_code_context(self, context: str) -> None:
        kernel = self.find(context)
        with kernel.turn:
            kernel.stop()
            kernel.start()

    def remove_code_context(self, context: str) -> None:
        kernel = self.find(context)
        del self.kernels[context]
        with kernel.turn:
            kernel.stop()

    def run_code(
        self,
        code: str,
        language: str = "",
        context: str = "",
        envs: Json | None = None,
        timeout: float = 300,
        **callbacks: Any,
    ) -> Execution:
        kernel = self.find(context) if context else self.default(language or "python")
        if envs and kernel.language != "python":
            raise Refusal("invalid_argument", "per-call variables are for Python only")
        execution = Execution(callbacks)
        try:
            with kernel.turn, running(kernel, envs):
                reply = kernel.execute(code, timeout, execution.take)
        except CellEnded as ended:
            execution.fail(ended.args[0])
            return execution
        execution.execution_count = reply.get("execution_count")
        if reply["status"] == "error":
            execution.fail(reply["ename"], reply["evalue"], "\n".join(reply["traceback"]))
        return execution


@contextlib.contextmanager
def running(kernel: Kernel, envs: Json | None) -> Iterator[None]:
    """Starts the kernel if need be, and scopes variables with two silent cells, as Rayito's agent does.
    Nobody waits for the second: the kernel runs it before the next cell."""
    if not kernel.manager:
        kernel.start()
    if envs:
        kernel.execute(SET_VARIABLES.format(envs), 60, lambda _: None, silent=True)
    try:
        yield
    finally:
        if envs and kernel.manager:
            kernel.client.execute(RESTORE_VARIABLES, silent=True, stop_on_error=False)


class Jupyter(Interpreter):
    name = "jupyter-client"
    version = importlib.metadata.version("jupyter_client")
    family = "jupyter"
    dialect = "none"
    sandbox_class = Kernels
    runs_commands = False

    def __init__(self, variant: str) -> None:
        pass

    def attach(self, request: Json) -> Kernels:
        return Kernels(request["envs"])

    def shut_down(self) -> None:
        for kernel in self.sandbox.list_code_contexts() if self.sandbox else []:
            kernel.stop()

    def describe(self, error: Exception) -> Json:
        found = super().describe(error)
        return found | {"raised": error.args[0]} if isinstance(error, Refusal) else found


if __name__ == "__main__":
    driver.main(Jupyter)
