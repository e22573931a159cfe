"""The gRPC server as other implementations see it: Rayito's stubs, the h2 package and nghttp2's tools."""

import contextlib
import gzip
import re
import socket
import subprocess

import h2.connection
import h2.events
import pytest
from google.protobuf import descriptor_pb2
from programs import ROOT, Agent
from rayito.v1 import (
    code_pb2,
    common_pb2,
    filesystem_pb2,
    health_pb2,
    lifecycle_pb2,
    network_pb2,
    process_pb2,
)
from rayito_stubs import Stubs, refusal

HEALTH = "/rayito.v1.HealthService/Health"
EXECUTE = "/rayito.v1.CodeService/Execute"


@pytest.fixture(scope="module")
def agent():
    agent = Agent()
    yield agent
    assert agent.stop() == 0


@pytest.fixture
def stubs(agent):
    stubs = Stubs(agent)
    with stubs.channel:
        yield stubs


def framed(message, flag=0):
    return bytes([flag]) + len(message).to_bytes(4, "big") + message


class Connection(contextlib.AbstractContextManager):
    """A bare HTTP/2 client."""

    def __init__(self, agent):
        host, port = agent.grpc.split(":")
        self.agent, self.socket = agent, socket.create_connection((host, int(port)), 60)
        self.h2 = h2.connection.H2Connection()
        self.h2.initiate_connection()

    def __exit__(self, *_):
        self.socket.close()

    def send(self, path, body, headers=None, end=True):
        stream = self.h2.get_next_available_stream_id()
        head = {":method": "POST", ":scheme": "http", ":authority": self.agent.grpc, ":path": path}
        head |= {"content-type": "application/grpc", "x-access-token": self.agent.token, **(headers or {})}
        self.h2.send_headers(stream, list(head.items()))
        self.h2.send_data(stream, body, end_stream=end)

    def until(self, kind):
        events = []
        while not any(isinstance(event, kind) for event in events):
            self.socket.sendall(self.h2.data_to_send())
            received = self.socket.recv(65536)
            assert received, "the agent closed the connection"
            events += self.h2.receive_data(received)
        return events

    def call(self, *request, **options):
        """The headers and trailers of the answer."""
        self.send(*request, **options)
        events = self.until(h2.events.StreamEnded)
        return {k.decode(): v.decode() for event in events for k, v in getattr(event, "headers", [])}


def test_our_messages_are_rayitos(tmp_path):
    compiled = tmp_path / "descriptors"
    subprocess.run(["protoc-c", f"-o{compiled}", "common/grpc/rayito.proto"], cwd=ROOT, check=True)
    (ours,) = descriptor_pb2.FileDescriptorSet.FromString(compiled.read_bytes()).file
    modules = code_pb2, common_pb2, filesystem_pb2, health_pb2, lifecycle_pb2, network_pb2, process_pb2
    files = [module.DESCRIPTOR for module in modules]
    messages = {name: message for file in files for name, message in file.message_types_by_name.items()}
    enums = {name: enum for file in files for name, enum in file.enum_types_by_name.items()}
    messages["Empty"] = messages["KeepAlive"]
    messages["ContextId"] = messages["CreateContextResponse"]
    messages["Entry"] = messages["ExecuteRequest"].fields_by_name["envs"].message_type
    renamed = {"out": "stdout", "err": "stderr", "open_stdin": "stdin"}
    field = descriptor_pb2.FieldDescriptorProto

    for message in ours.message_type:
        got = {
            (f.number, renamed.get(f.name, f.name), f.type, f.label == field.LABEL_REPEATED)
            + (f.HasField("oneof_index") or f.type == field.TYPE_MESSAGE and f.label != field.LABEL_REPEATED,)
            for f in message.field
        }
        want = {
            (f.number, f.name, field.TYPE_BYTES if f.type == field.TYPE_STRING else f.type, f.is_repeated)
            + (f.has_presence,)
            for f in messages[message.name].fields
        }
        assert got == want, message.name
    for enum in ours.enum_type:
        for value in enum.value[1:]:
            assert enums[enum.name].values_by_number[value.number].name.endswith("_" + value.name)


def test_every_part_of_an_event_reaches_its_field(stubs):
    fields = {"text": "text/plain", "svg": "image/svg+xml", "chart": "e2b/chart", "data": "e2b/data"}
    fields |= {name: f"text/{name}" for name in ("html", "markdown", "latex")}
    fields |= {name: f"image/{name}" for name in ("png", "jpeg")}
    fields |= {name: f"application/{name}" for name in ("json", "javascript", "pdf")}
    bundle = {mime: name for name, mime in fields.items()} | {"x/y": "other"}
    events = stubs.run(f"print(end='a\\0b', flush=True); display({bundle}, raw=True); raise KeyError(1)")
    started, output, result, error, end = events
    assert [event.seq for event in events] == [1, 2, 3, 4, 5]
    assert started.started.execution_count == end.end.execution_count > 0
    assert (output.stdout.text, output.stdout.timestamp_unix_ns > 10**18) == ("a\0b", True)
    assert [getattr(result.result, name) for name in fields] == list(fields)
    assert dict(result.result.extra) == {"x/y": "other"}
    assert (error.error.name, error.error.value, bool(error.error.traceback)) == ("KeyError", "1", True)


def test_the_token_is_checked_before_the_method(agent, stubs):
    absent = stubs.channel.unary_unary("/rayito.v1.FilesystemService/WatchDir")
    assert refusal(absent, b"")[0] == "UNAUTHENTICATED"
    assert refusal(absent, b"", metadata=stubs.auth)[0] == "UNIMPLEMENTED"
    assert refusal(Stubs(agent, "w" * 43).run, "1")[0] == "UNAUTHENTICATED"


@pytest.mark.parametrize(
    ("headers", "body", "end", "want"),
    [
        ({"origin": "http://page.invalid"}, framed(b""), True, {"grpc-status": "7"}),
        ({":authority": "rebound.invalid"}, framed(b""), True, {"grpc-status": "7"}),
        ({":method": "PUT"}, b"", True, {":status": "405"}),
        ({"content-type": "application/grpc-web"}, b"", True, {":status": "415"}),
        ({"padding": "x" * 33000}, framed(b""), True, {"grpc-status": "8"}),
        ({}, b"\0\x7f\xff\xff\xff", False, {"grpc-status": "8"}),
        ({"grpc-encoding": "gzip"}, framed(gzip.compress(b"", mtime=0), 1), True, {"grpc-status": "12"}),
        ({}, b"", True, {"grpc-status": "13"}),
        ({}, framed(b"\x12\x011")[:-1], True, {"grpc-status": "13"}),
        ({}, framed(b"\x12\x7f"), True, {"grpc-status": "13"}),
        ({}, framed(b"\x12\x01\xff"), True, {"grpc-status": "3"}),
        ({}, framed(b"\x12\x011\x98\x06\x01"), False, {"grpc-status": "0"}),
    ],
    ids=[
        "origin",
        "host",
        "method",
        "type",
        "headers",
        "size",
        "gzip",
        "empty",
        "cut",
        "protobuf",
        "utf8",
        "unknown-field",
    ],
)
def test_an_odd_request_is_answered_and_the_connection_serves_on(agent, headers, body, end, want):
    with Connection(agent) as connection:
        assert want.items() <= connection.call(EXECUTE, body, headers, end=end).items()
        assert connection.call(HEALTH, framed(b""))["grpc-status"] == "0"


def test_size_limits(stubs):
    assert stubs.stdout("print(1)#".ljust(2**20)) == "1\n"
    assert refusal(stubs.run, "#" * (2**20 + 1))[0] == "INVALID_ARGUMENT"
    assert refusal(stubs.run, "#" * 2**23)[0] == "RESOURCE_EXHAUSTED"


def test_a_connection_past_the_limit_is_told_why(start_agent):
    agent = start_agent("--image", "base")
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(Connection(agent)) for _ in range(256)]
        assert held[-1].call(HEALTH, framed(b""))["grpc-status"] == "0"
        with socket.create_connection(held[0].socket.getpeername(), 60) as refused:
            assert b"too many connections" in refused.makefile("rb").read()


def test_a_reader_that_stalls_holds_up_nobody_and_its_leaving_frees_the_context(agent, stubs):
    flood = code_pb2.ExecuteRequest(code="import time\nprint('x' * 5_000_000, flush=True)\ntime.sleep(600)")
    with Connection(agent) as connection:
        connection.send(EXECUTE, framed(flood.SerializeToString()))
        while connection.h2.remote_flow_control_window(1) > 0:
            connection.until(h2.events.DataReceived)
        assert stubs.stdout("echo free", language="bash") == "free\n"
    assert stubs.stdout("print('next')") == "next\n"


def test_a_flood_arrives_whole(stubs):
    events = stubs.start("seq 3000000", language="bash")
    assert "".join(event.stdout.text for event in events) == "\n".join(map(str, range(1, 3000001))) + "\n"


def test_commands_that_cannot_be_served_are_refused(stubs):
    def start(**fields):
        request = process_pb2.StartRequest(**{"process": {"cmd": "true"}, **fields})
        return list(stubs.process.Start(request, metadata=stubs.auth))

    assert start(user={"username": "user"})[-1].end.status == "exited"
    assert refusal(start, process=None)[0] == "INVALID_ARGUMENT"
    assert refusal(start, user={"username": "root"})[0] == "PERMISSION_DENIED"
    assert refusal(start, process={"cmd": "true", "envs": {"A=": ""}})[0] == "INVALID_ARGUMENT"


def test_nghttp2s_clients_find_no_protocol_fault(agent, tmp_path):
    body = tmp_path / "body"
    headers = ["-H", "content-type: application/grpc", "-H", f"x-access-token: {agent.token}"]

    def output(*command, path):
        arguments = [*command, *headers, "-d", body, f"http://{agent.grpc}{path}"]
        return subprocess.run(arguments, capture_output=True, check=True, timeout=120).stdout

    request = code_pb2.ExecuteRequest(code="seq 50000", language="bash")
    body.write_bytes(framed(request.SerializeToString()))
    trace = output("nghttp", "-nv", "--padding=7", "--window-bits=10", path=EXECUTE)
    assert b"grpc-status: 0" in trace
    assert set(re.findall(rb"error_code=(\w+)", trace)) == {b"NO_ERROR"}
    assert b"[INVALID" not in trace

    body.write_bytes(framed(b""))
    report = output("h2load", "-n2000", "-c4", "-m256", path=HEALTH)
    assert b"2000 succeeded, 0 failed, 0 errored" in report
