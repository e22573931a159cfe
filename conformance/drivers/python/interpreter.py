"""Requests as calls on an SDK with E2B's `run_code` interface, which Rayito and CubeSandbox share."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

Json = dict[str, Any]

RESULT_FORMATS = [
    *("text", "html", "markdown", "latex", "json", "javascript"),
    *("png", "jpeg", "svg", "pdf", "data", "chart", "extra"),
]

# Past these, what the callbacks saw is not reported beside the returned execution.
MAX_ECHOED_CHARACTERS = 65536
MAX_ECHOED_RESULTS = 16

# The nearest base class listed here gives an exception its neutral kind.
KINDS = {
    "InvalidArgumentException": "invalid_argument",
    "UnimplementedError": "unimplemented",
    "NotFoundException": "not_found",
    "RateLimitException": "resource_exhausted",
    "AuthenticationException": "unauthenticated",
    "TimeoutException": "timeout",
    "SandboxException": "sdk_error",
}


@dataclasses.dataclass
class Call:
    """One call on the SDK, and how to report its value or what had arrived before it raised."""

    function: Callable[[], Any]
    report: Callable[[Any], Json] = lambda _: {}
    partial: Callable[[], Json] = dict


def plain_chart(chart: Any) -> Any:
    if dataclasses.is_dataclass(chart) and not isinstance(chart, type):
        return dataclasses.asdict(chart)
    return chart if isinstance(chart, dict) else chart.to_dict()


def report_result(result: Any) -> Json:
    found = {name: value for name in RESULT_FORMATS if (value := getattr(result, name, None)) is not None}
    if "chart" in found:
        found["chart"] = plain_chart(found["chart"])
    return found | {"is_main": result.is_main_result}


def report_error(error: Any) -> Json:
    return {"name": error.name, "value": error.value, "traceback": error.traceback}


def report_context(context: Any) -> Json:
    return {"id": context.id, "language": context.language, "cwd": context.cwd}


def report_command(result: Any) -> Json:
    return {"stdout": result.stdout, "stderr": result.stderr, "exit_code": result.exit_code}


def given(request: Json, *names: str) -> Json:
    """The arguments that the request names. The others keep the SDK's own defaults."""
    arguments = {name: request[name] for name in names if name in request}
    if "timeout_ms" in request:
        arguments["timeout"] = request["timeout_ms"] / 1000
    return arguments


class Listener:
    """Collects what the callbacks of one `run_code` are given."""

    def __init__(self, on_first_output: Callable[[], None] | None) -> None:
        self.seen: dict[str, list[Any]] = {"stdout": [], "stderr": [], "result": [], "error": []}
        self.on_first_output = on_first_output

    def callbacks(self) -> Json:
        return {f"on_{kind}": partial(self.hear, kind) for kind in self.seen}

    def hear(self, kind: str, item: Any) -> None:
        self.seen[kind].append(item)
        if self.on_first_output:
            self.on_first_output()
            self.on_first_output = None

    def small(self) -> bool:
        size = sum(len(message.line) for message in self.seen["stdout"] + self.seen["stderr"])
        return size <= MAX_ECHOED_CHARACTERS and len(self.seen["result"]) <= MAX_ECHOED_RESULTS

    def report(self) -> Json:
        return {
            "stdout": "".join(message.line for message in self.seen["stdout"]),
            "stderr": "".join(message.line for message in self.seen["stderr"]),
            "results": [report_result(result) for result in self.seen["result"]],
            "errors": [report_error(error) for error in self.seen["error"]],
        }


class Interpreter:
    """A subclass says how its SDK attaches to a sandbox, and sets the class attributes."""

    name: str
    version: str
    family: str
    dialect: str
    sandbox_class: Any
    kinds = KINDS
    runs_commands = True
    sandbox: Any = None

    def attach(self, request: Json) -> Any:
        """Returns the SDK's sandbox object, or an awaitable of it."""
        raise NotImplementedError

    def detach(self) -> Any:
        """Lets go of the sandbox, which lives on."""

    def shut_down(self) -> None:
        """Runs as the driver ends."""

    def context(self, context_id: str) -> Any:
        """The SDK's way to name a context."""
        return context_id

    def status(self, error: Exception) -> int | None:
        """The gRPC code or HTTP status that the exception lets its catcher see."""
        return None

    @property
    def asynchronous(self) -> bool:
        return inspect.iscoroutinefunction(self.sandbox_class.run_code)

    def takes(self, method: str, parameter: str) -> bool:
        function = getattr(self.sandbox_class, method, None)
        return function is not None and parameter in inspect.signature(function).parameters

    def hello(self) -> Json:
        capabilities = {
            "envs": self.takes("run_code", "envs"),
            "language": self.takes("run_code", "language"),
            "contexts": self.takes("run_code", "context"),
            "manage-contexts": hasattr(self.sandbox_class, "remove_code_context"),
            "context-envs": self.takes("create_code_context", "envs"),
            "commands": self.runs_commands,
            "health": hasattr(self.sandbox_class, "get_health"),
            "cancel": self.asynchronous,
        }
        return {
            "sdk": self.name,
            "version": self.version,
            "family": self.family,
            "dialect": self.dialect,
            "capabilities": [name for name, present in capabilities.items() if present],
        }

    def describe(self, error: Exception) -> Json:
        classes = [base.__name__ for base in type(error).__mro__]
        if "CommandExitException" in classes:
            return report_command(error)
        # Libraries under an SDK reuse these names, so only a class from the SDK's own package counts.
        own = [base.__name__ for base in type(error).__mro__ if self.owns(base)]
        kind = next((self.kinds[name] for name in own if name in self.kinds), "foreign_error")
        return {"raised": kind, "exception": classes[0], "message": str(error), "status": self.status(error)}

    def owns(self, exception: type) -> bool:
        package: str = self.sandbox_class.__module__.partition(".")[0]
        return package.startswith(exception.__module__.partition(".")[0])

    def prepare(self, request: Json, on_first_output: Callable[[], None]) -> Call:
        sandbox = self.sandbox
        match request["op"]:
            case "connect":
                return Call(partial(self.attach, request), self.keep)
            case "disconnect":
                return Call(self.detach)
            case "run":
                return self.run(request, Listener(on_first_output if request.get("notify") else None))
            case "create_context":
                create = partial(sandbox.create_code_context, **given(request, "language", "cwd", "envs"))
                return Call(create, lambda made: {"context": report_context(made)})
            case "list_contexts":
                return Call(
                    sandbox.list_code_contexts, lambda found: {"contexts": [*map(report_context, found)]}
                )
            case "restart_context":
                return Call(partial(sandbox.restart_code_context, self.context(request["context"])))
            case "remove_context":
                return Call(partial(sandbox.remove_code_context, self.context(request["context"])))
            case "command":
                run = partial(sandbox.commands.run, request["command"], **given(request, "envs", "cwd"))
                return Call(run, report_command)
            case "health":
                return Call(sandbox.get_health, lambda health: {"health": self.report_health(health)})
        raise ValueError(f"unknown op {request['op']!r}")

    def keep(self, sandbox: Any) -> Json:
        self.sandbox = sandbox
        return {}

    def report_health(self, health: Any) -> Json:
        return {
            name: value for name, value in vars(health).items() if isinstance(value, bool | int | str | dict)
        }

    def run(self, request: Json, listener: Listener) -> Call:
        arguments = given(request, "language", "envs") | listener.callbacks()
        if "context" in request:
            arguments["context"] = self.context(request["context"])

        def report(execution: Any) -> Json:
            return {
                "stdout": "".join(execution.logs.stdout),
                "stderr": "".join(execution.logs.stderr),
                "results": [report_result(result) for result in execution.results],
                "error": execution.error and report_error(execution.error),
                "count": execution.execution_count,
                "callbacks": listener.report() if listener.small() else None,
            }

        return Call(partial(self.sandbox.run_code, request["code"], **arguments), report, listener.report)
