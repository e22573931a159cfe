"""Points Rayito's own SDK and generated stubs at a reference agent on loopback."""

import datetime
import http.client
import json

import grpc
import rayito
from programs import wait_until
from rayito.v1 import code_pb2, code_pb2_grpc, health_pb2, health_pb2_grpc, process_pb2_grpc

HOOKS = ("--hooks", "127.0.0.1:0")
HOOK_PATH = "/aws/lambda-microvms/runtime/v1/"


def hook(agent, name, body=None, headers=None):
    """Calls a lifecycle hook, and returns its reply with the HTTP status under `status`."""
    connection = http.client.HTTPConnection(agent.hooks, timeout=60)
    try:
        connection.request("POST", HOOK_PATH + name, body and json.dumps(body), headers or {})
        response = connection.getresponse()
        text = response.read()
        return {"status": response.status, **(json.loads(text) if text.startswith(b"{") else {})}
    finally:
        connection.close()


class LocalPlane:
    """Stands in for AWS: its one MicroVM is an agent that was started with hooks."""

    region = "local"

    def __init__(self, agent):
        self.agent, self.state = agent, "PENDING"
        self.started_at = datetime.datetime.now(datetime.UTC)

    def create(self, sandbox_class=rayito.Sandbox, **options):
        credentials = grpc.local_channel_credentials(grpc.LocalConnectionType.LOCAL_TCP)
        port = int(self.agent.grpc.rpartition(":")[2])
        transport = rayito.TransportSettings(channel_credentials=credentials, port=port)
        return sandbox_class.create("local", control_plane=self, transport=transport, **options)

    def _change(self, name, state, outcome="changed", body=None):
        assert hook(self.agent, name, body)["outcome"] == outcome
        self.state = state
        return True

    def resolve_template_arn(self, template):
        return template

    def create_auth_token(self, sandbox_id, ports):
        return "no-proxy"

    def run_microvm(self, request):
        wait_until(lambda: hook(self.agent, "ready")["status"] == 200)
        body = {"microvmId": "vm-local", "runHookPayload": request.run_hook_payload}
        self._change("run", "RUNNING", "installed", body)
        return self.get_microvm("vm-local")

    def get_microvm(self, sandbox_id):
        return rayito.SandboxInfo(
            sandbox_id=sandbox_id,
            state=self.state,
            endpoint="127.0.0.1",
            template="local",
            template_version="1",
            started_at=self.started_at,
            maximum_duration_seconds=3600,
        )

    def suspend_microvm(self, sandbox_id):
        return self._change("suspend", "SUSPENDED")

    def resume_microvm(self, sandbox_id):
        return self._change("resume", "RUNNING")

    def terminate_microvm(self, sandbox_id):
        self._change("terminate", "TERMINATED", "terminating")
        self.agent.process.wait(60)
        return True


class Stubs:
    """Rayito's generated stubs on a plain channel."""

    def __init__(self, agent, token=None, options=()):
        self.channel = grpc.insecure_channel(agent.grpc, [("grpc.max_receive_message_length", -1), *options])
        self.code = code_pb2_grpc.CodeServiceStub(self.channel)
        self.process = process_pb2_grpc.ProcessServiceStub(self.channel)
        self.auth = [("x-access-token", token or agent.token or "")]

    def health(self):
        return health_pb2_grpc.HealthServiceStub(self.channel).Health(health_pb2.HealthRequest())

    def start(self, code, **fields):
        return self.code.Execute(code_pb2.ExecuteRequest(code=code, **fields), metadata=self.auth)

    def run(self, code, **fields):
        return [event for event in self.start(code, **fields) if not event.HasField("keepalive")]

    def stdout(self, code, **fields):
        return "".join(event.stdout.text for event in self.run(code, **fields))


def refusal(call, *arguments, **options):
    """The name of the status that a call fails with, and its message."""
    try:
        call(*arguments, **options)
    except grpc.RpcError as error:
        return error.code().name, error.details()
    raise AssertionError("the call succeeded")
