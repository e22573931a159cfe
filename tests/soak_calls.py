"""The soak's two clients. Each reduces a cell's stream to the same record."""

import json
from contextlib import closing
from dataclasses import dataclass, field

import grpc
from e2b_http import Client
from rayito.v1 import code_pb2, code_pb2_grpc


@dataclass
class Seen:
    kinds: list[str] = field(default_factory=list)
    stdout: str = ""
    stderr: str = ""
    error: str | None = None


class OverHttp:
    scopes_variables = ("python", "bash", "javascript")

    def __init__(self, agent):
        self.client = Client(agent)

    def run(self, context, code, variables, timeout_ms, leave_after):
        """Hangs up once `leave_after` events have come, unless that is None."""
        body = {"code": code, "context_id": context, "env_vars": variables, "timeout": timeout_ms / 1000}
        seen = Seen()
        with closing(self.client.send("POST", "/execute", body)) as connection:
            if leave_after == 0:
                return seen
            response = connection.getresponse()
            assert response.status == 200, response.read()
            while len(seen.kinds) != leave_after and (line := response.readline()):
                event = json.loads(line)
                kind = {"number_of_executions": "started", "end_of_execution": "end"}.get(
                    event["type"], event["type"]
                )
                note(seen, kind, event.get("text"), event.get("name"))
        return seen

    def restart(self, context):
        assert self.client.call("POST", f"/contexts/{context}/restart").status in (200, 409)

    def close(self):
        pass


class OverGrpc:
    scopes_variables = ("python",)

    def __init__(self, agent):
        self.channel = grpc.insecure_channel(agent.grpc, [("grpc.use_local_subchannel_pool", 1)])
        self.stub = code_pb2_grpc.CodeServiceStub(self.channel)
        self.options = {"metadata": [("x-access-token", agent.token)], "timeout": 120}

    def run(self, context, code, variables, timeout_ms, leave_after):
        request = code_pb2.ExecuteRequest(
            context_id=context, code=code, envs=variables, timeout_ms=timeout_ms
        )
        stream, seen = self.stub.Execute(request, **self.options), Seen()
        while len(seen.kinds) != leave_after and (event := next(stream, None)):
            note(seen, event.WhichOneof("event"), event.stdout.text or event.stderr.text, event.error.name)
        stream.cancel()
        return seen

    def restart(self, context):
        try:
            self.stub.RestartContext(code_pb2.RestartContextRequest(context_id=context), **self.options)
        except grpc.RpcError as error:
            assert error.code() == grpc.StatusCode.ABORTED

    def close(self):
        self.channel.close()


def note(seen, kind, text, error):
    if kind != "keepalive":
        seen.kinds.append(kind)
    if kind in ("stdout", "stderr"):
        setattr(seen, kind, getattr(seen, kind) + text)
    if kind == "error":
        seen.error = error
