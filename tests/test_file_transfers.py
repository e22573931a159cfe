"""Transfers that are large, cut off or malformed, on the wire of each dialect."""

import gzip
import hashlib
import os
import random
import re
import resource
import socket
from contextlib import closing, suppress
from pathlib import Path
from threading import Event

import pytest
from e2b_http import Client
from programs import Agent, wait_until
from rayito.v1 import filesystem_pb2, filesystem_pb2_grpc
from rayito_stubs import Stubs, refusal

MIB = 2**20
OCTETS = {"Content-Type": "application/octet-stream"}
FORM = {"Content-Type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="x"\r\n\r\n'
LARGE_MIB = int(os.environ.get("CELLCHECK_LARGE_MIB", "128"))


@pytest.fixture(scope="module")
def agent():
    """AddressSanitizer would hold on to freed memory."""
    running = Agent("--image", "base", env=os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=1"})
    yield running
    assert running.stop() == 0


class Http:
    def __init__(self, agent):
        self.client = Client(agent)

    def write(self, path, pieces):
        return self.client.call("POST", f"/files?path={path}", pieces, OCTETS)

    def read(self, path):
        with closing(self.client.send("GET", f"/files?path={path}")) as connection:
            response = connection.getresponse()
            yield from iter(lambda: response.read(MIB), b"")

    def is_healthy(self):
        return self.client.call("GET", "/health").status == 200


class Grpc:
    def __init__(self, agent):
        self.stubs = Stubs(agent)
        self.files = filesystem_pb2_grpc.FilesystemServiceStub(self.stubs.channel)

    def start_write(self, path, pieces):
        requests = (
            filesystem_pb2.WriteRequest(chunk=piece, path=None if n else str(path))
            for n, piece in enumerate(pieces)
        )
        return self.files.Write.future(requests, metadata=self.stubs.auth)

    def write(self, path, pieces):
        return self.start_write(path, pieces).result()

    def read(self, path):
        request = filesystem_pb2.ReadRequest(path=str(path))
        call = self.files.Read(request, metadata=self.stubs.auth)
        try:
            yield from (response.chunk for response in call)
        finally:
            call.cancel()

    def is_healthy(self):
        return self.stubs.health().agent_ready


@pytest.fixture
def old(tmp_path):
    """A file that must come through the test unchanged, and alone."""
    path = tmp_path / "old"
    path.write_text("old")
    yield path
    wait_until(lambda: list(tmp_path.iterdir()) == [path])
    assert path.read_text() == "old"


def wait_for_draft(old):
    wait_until(lambda: any(path.stat().st_size for path in old.parent.glob(".cellcheck-upload-*")))


@pytest.mark.parametrize("dialect", [Http, Grpc])
def test_a_large_file_goes_up_and_down_in_bounded_memory(agent, dialect, tmp_path):
    wire, sent, received = dialect(agent), hashlib.sha1(), hashlib.sha1()
    block = random.Random(0).randbytes(MIB - 8)

    def pieces():
        for n in range(LARGE_MIB):
            assert n % 16 or wire.is_healthy()
            sent.update(piece := n.to_bytes(8, "big") + block)
            yield piece

    wire.write(tmp_path / "large", pieces())
    for n, piece in enumerate(wire.read(tmp_path / "large")):
        assert n % 16 or wire.is_healthy()
        received.update(piece)
    (tmp_path / "large").unlink()
    peak_kib = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{agent.process.pid}/status").read_text())[1])
    print(f"{dialect.__name__}: {LARGE_MIB} MiB each way, with the agent's peak at {peak_kib} KiB")
    assert received.digest() == sent.digest()
    assert peak_kib * 1024 < 64_000_000


def test_an_http_write_that_is_cut_off_leaves_the_old_file(agent, old):
    headers = OCTETS | {"Content-Length": str(2 * MIB)}
    with closing(Client(agent).send("POST", f"/files?path={old}", bytes(MIB), headers)):
        wait_for_draft(old)


def test_a_grpc_write_that_is_cancelled_leaves_the_old_file(agent, old):
    cancelled = Event()

    def pieces():
        yield bytes(MIB)
        cancelled.wait(60)

    wire = Grpc(agent)
    call = wire.start_write(old, pieces())
    wait_for_draft(old)
    assert call.cancel()
    cancelled.set()


def test_a_write_that_finds_no_room_leaves_the_old_file_and_says_so(agent, old):
    usual = resource.prlimit(agent.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(agent.process.pid, resource.RLIMIT_FSIZE, (MIB, usual[1]))
    try:
        answer = Http(agent).write(old, [bytes(MIB)] * 20)
        assert (answer.status, answer.json["message"]) == (507, "File too large")
        assert refusal(Grpc(agent).write, old, [bytes(MIB)] * 20) == ("RESOURCE_EXHAUSTED", "disk_full")
    finally:
        resource.prlimit(agent.process.pid, resource.RLIMIT_FSIZE, usual)


def test_a_sandbox_that_ends_takes_its_transfers_with_it(agent, old):
    control = Client(agent, {"X-API-Key": agent.token})
    sandbox = control.call("POST", "/sandboxes", {}).json
    client = Client(agent, {"X-Access-Token": sandbox["envdAccessToken"]})
    home = Path(client.call("POST", "/files?path=a", b"", OCTETS).json[0]["path"]).parent

    def pieces():
        yield bytes(MIB)
        wait_for_draft(old)
        control.call("DELETE", f"/sandboxes/{sandbox['sandboxID']}")
        wait_until(lambda: not home.exists())
        yield bytes(MIB)

    assert client.call("POST", f"/files?path={old}", pieces(), OCTETS).status == 502


def test_an_agent_that_stops_leaves_no_draft(start_agent, old):
    agent = start_agent("--image", "base")
    headers = OCTETS | {"Content-Length": str(2 * MIB)}
    with closing(Client(agent).send("POST", f"/files?path={old}", bytes(MIB), headers)):
        wait_for_draft(old)
        assert agent.stop() == 0


@pytest.mark.parametrize("dialect", [Http, Grpc])
def test_a_reader_that_leaves_frees_the_file(agent, dialect, tmp_path):
    def is_open():
        for descriptor in Path(f"/proc/{agent.process.pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                if descriptor.readlink() == path:
                    return True
        return False

    path = tmp_path / "sparse"
    path.touch()
    os.truncate(path, 4096 * MIB)
    with closing(dialect(agent).read(path)) as pieces:
        next(pieces)
        assert is_open()
    wait_until(lambda: not is_open())


@pytest.mark.parametrize(
    ("headers", "body", "status", "word"),
    [
        (OCTETS | {"X-Access-Token": "wrong"}, bytes(12 * MIB), 401, "token"),
        (OCTETS | {"X-Metadata-Owner": "me"}, b"x", 501, "metadata"),
        (OCTETS | {"Content-Encoding": "br"}, b"x", 400, "gzip"),
        (OCTETS | {"Content-Encoding": "gzip"}, b"not gzip", 400, "gzip"),
        (OCTETS | {"Content-Encoding": "gzip"}, gzip.compress(b"new")[:-1], 400, "too early"),
        (OCTETS | {"Transfer-Encoding": "chunked"}, b"3\r\nnew\r\nzz\r\n", 400, "chunks"),
        ({"Content-Type": "text/plain"}, b"x", 400, "Content-Type"),
        (FORM, PART + b"new", 400, "too early"),
        (FORM, PART.replace(b'"file"', b'"other"') + b"new\r\n--b--", 400, "named"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_is_refused(agent, old, headers, body, status, word):
    answer = Client(agent).call("POST", f"/files?path={old}", body, headers)
    assert answer.status == status
    assert word in answer.json["message"]


def test_requests_follow_an_upload_on_its_connection(agent, tmp_path):
    head = f"HTTP/1.1\r\nX-Access-Token: {agent.token}\r\nContent-Type: application/octet-stream\r\n"
    post = f"POST /files?path={tmp_path}/a {head}Content-Length: 3\r\n"
    host, port = agent.http.split(":")
    with socket.create_connection((host, int(port)), 60) as connection, connection.makefile("rb") as answers:
        connection.sendall(f"{post}Expect: 100-continue\r\n\r\n".encode())
        assert answers.readline() == b"HTTP/1.1 100 Continue\r\n"
        connection.sendall(
            f"one{post}\r\ntwoGET /files?path={tmp_path}/a {head}Connection: close\r\n\r\n".encode()
        )
        rest = answers.read()
    assert rest.count(b"HTTP/1.1 200 OK") == 3
    assert b"\r\ntwo" in rest


def test_a_bad_grpc_write_is_refused(agent, old):
    wire, request = Grpc(agent), filesystem_pb2.WriteRequest

    def status(*requests):
        return refusal(wire.files.Write, iter(requests), metadata=wire.stubs.auth)[0]

    assert status(request(chunk=b"x")) == "INVALID_ARGUMENT"
    assert status(request(path=f"{old}\0")) == "INVALID_ARGUMENT"
    assert status(request(path=str(old), metadata={"a": "b"})) == "UNIMPLEMENTED"
    assert status(request(path=str(old), chunk=b"new"), request(chunk=bytes(5 * MIB))) == "RESOURCE_EXHAUSTED"
