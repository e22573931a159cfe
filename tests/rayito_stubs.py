"""Rayito's generated stubs, pointed at a reference agent."""

import grpc
from rayito.v1 import code_pb2, code_pb2_grpc, health_pb2, health_pb2_grpc, process_pb2_grpc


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
