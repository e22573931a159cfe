"""The HTTP dialect byte by byte, in the agent's own form and as each vendor's server."""

import json
import struct
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from e2b.envd.filesystem import filesystem_pb
from e2b.envd.process import process_pb
from e2b_http import Client
from programs import Agent, wait_until
from protobuf import Oneof

SHOW = "import os; print(os.getenv('A'), os.getenv('B'))"


@pytest.fixture(scope="module")
def agents():
    """One agent for each form, started when first asked for."""
    started = {}

    def client(form):
        if form not in started:
            started[form] = Agent("--image", "base", *(["--emulate", form] if form else []))
        return Client(started[form])

    yield client
    assert {agent.stop() for agent in started.values()} <= {0}


@pytest.fixture
def client(agents):
    return agents(None)


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (b"{", 422, "body"),
        (b"[]", 422, "body"),
        (b'{"code": "\xff"}', 422, "body"),
        (b"[" * 100_000, 422, "body"),
        ({}, 422, "code"),
        ({"code": 1}, 422, "code"),
        ({"code": "#" * (2**20 + 1)}, 400, "code"),
        ({"code": "", "language": 1}, 422, "language"),
        ({"code": "", "language": "python\0"}, 400, "language"),
        ({"code": "", "language": "bash"}, 501, "language"),
        ({"code": "", "language": "R"}, 501, "language"),
        ({"code": "", "language": "python", "context_id": "default"}, 400, "context_id"),
        ({"code": "", "context_id": "default\0"}, 404, "Context"),
        ({"code": "", "context_id": "no such"}, 404, "no such"),
        ({"code": "", "env_vars": []}, 422, "env_vars"),
        ({"code": "", "env": {"A": 1}}, 422, "env"),
        ({"code": "", "env_vars": {"A=B": "secret"}}, 400, "env_vars"),
        ({"code": "", "env_vars": {"A": "secret\0"}}, 400, "env_vars"),
        ({"code": "", "timeout": "1"}, 422, "timeout"),
        ({"code": "", "timeout": -1}, 422, "timeout"),
        ({"code": "", "cwd": "/tmp"}, 400, "cwd"),
    ],
    ids=lambda value: str(value)[:60],
)
def test_bad_input_is_refused_by_its_field(client, body, status, named):
    answer = client.call("POST", "/execute", body)
    assert answer.status == status
    assert named in answer.body.decode()
    assert b"secret" not in answer.body
    assert answer.type == ("application/json" if status == 422 else "text/plain; charset=utf-8")


def test_routes_answer_as_the_vendors_do(client):
    assert client.call("GET", "/health").json == "OK"
    assert client.call("GET", "/health", headers={"E2b-Sandbox-Port": "49983"}).status == 204
    assert client.call("GET", "/nowhere").json == {"detail": "Not Found"}
    assert client.call("GET", "/execute").json == {"detail": "Method Not Allowed"}
    assert client.call("POST", "/files/compose", {}).status == 501
    assert client.call("DELETE", "/contexts/default").status == 400
    made = client.call("POST", "/contexts", {"language": " Python3 ", "cwd": "/tmp"}).json
    assert made == {"id": made["id"], "language": "python", "cwd": "/tmp"}
    assert client.call("POST", f"/contexts/{made['id']}/restart").body == b"null"
    assert client.call("DELETE", f"/contexts/{made['id']}").body == b"null"
    assert client.call("DELETE", f"/contexts/{made['id']}").status == 404


def test_a_chunked_request_with_nulls_runs(client):
    body = b'{"code": "6 * 7", "context_id": null, "language": null, "env_vars": null, "new": 1}'
    assert client.call("POST", "/execute", iter([body[:9], body[9:]])).of("result")[0]["text"] == "42"


def test_the_head_of_a_queued_cell_comes_before_its_turn_and_leaving_drops_it(client, tmp_path):
    gate, ran = tmp_path / "gate", tmp_path / "ran"
    wait = f"import os, time\nwhile not os.path.exists('{gate}'): time.sleep(0.01)"
    with closing(client.send("POST", "/execute", {"code": wait})) as first:
        running = first.getresponse()
        running.readline()
        with closing(client.send("POST", "/execute", {"code": f"open('{ran}', 'w')"})) as second:
            assert second.getresponse().status == 200
        assert client.call("GET", "/health").status == 200
        gate.touch()
        assert running.read().endswith(b'{"type": "end_of_execution"}\n')
    assert client.execute("print(1)").stdout == "1\n"
    assert not ran.exists()


@pytest.mark.parametrize(
    ("form", "stream_type", "sees", "empty_code", "cobol", "bash", "times_out"),
    [
        (None, "application/x-ndjson", "env env_vars\n", 200, 400, 501, True),
        ("e2b", None, "None env_vars\n", 200, 500, 500, False),
        ("cube", "application/x-ndjson", "env env_vars\n", 422, 400, 400, False),
    ],
)
def test_each_form_has_its_fields_and_statuses(
    agents, form, stream_type, sees, empty_code, cobol, bash, times_out
):
    client = agents(form)
    answer = client.execute(SHOW, env={"A": "env", "B": "env"}, env_vars={"B": "env_vars"})
    assert (answer.type, answer.stdout) == (stream_type, sees)
    assert client.execute("").status == empty_code
    assert [client.execute("1", language=name).status for name in ("cobol", "bash")] == [cobol, bash]
    errors = client.execute("import time; time.sleep(0.5)", timeout=0.05).of("error")
    assert [error["name"] for error in errors] == ["ExecutionTimeout"] * times_out

    answer = client.execute("'é'")
    assert answer.body.isascii() == (form != "cube")
    assert answer.of("result")[0]["text"] == "é"
    assert ("html" in answer.of("result")[0]) == (form == "cube")


@pytest.mark.parametrize(("form", "by_alias"), [("e2b", 200), ("cube", 404)])
def test_emulated_context_ids_are_uuids(agents, form, by_alias):
    client = agents(form)
    made = client.call("POST", "/contexts", {}).json["id"]
    listed = [context["id"] for context in client.call("GET", "/contexts").json]
    assert [str(uuid.UUID(text)) for text in listed] == listed
    assert listed[-1] == made
    client.execute("where = 'default'")
    assert client.execute("print(where)", context_id=listed[0]).stdout == "default\n"
    assert client.execute("print(where)", context_id=made).of("error")
    assert client.execute("1", context_id="default").status == by_alias
    assert client.call("DELETE", f"/contexts/{made}").status == 200
    assert made in client.execute("1", context_id=made).body.decode()


def test_cube_confines_a_cwd_and_gives_a_cell_with_one_a_context(agents):
    client = agents("cube")
    before = client.call("GET", "/contexts").json
    home = before[0]["cwd"]
    for outside in ("/tmp", f"{home}/../elsewhere", f"{home}x"):
        answer = client.call("POST", "/contexts", {"cwd": outside})
        assert (answer.status, list(answer.json)) == (400, ["detail"])
    assert client.execute("import os; print(os.getcwd())", cwd=f"{home}/a/b").stdout == f"{home}/a/b\n"
    assert len(client.call("GET", "/contexts").json) == len(before) + 1


def test_cube_lets_a_cell_run_on_after_a_hang_up(agents, tmp_path):
    client = agents("cube")
    code = f"import time; time.sleep(0.5); open('{tmp_path}/ran', 'w')"
    with closing(client.send("POST", "/execute", {"code": code})) as connection:
        connection.getresponse().readline()
    wait_until((tmp_path / "ran").exists)


def enveloped_call(client, method, payload, headers):
    """The flags and the message of each envelope in the answer."""
    body = struct.pack(">BI", 0, len(payload)) + payload
    answer = client.call("POST", f"/process.Process/{method}", body, headers)
    assert (answer.status, answer.type) == (200, headers["Content-Type"])
    rest, frames = answer.body, []
    while rest:
        flags, size = struct.unpack_from(">BI", rest)
        frames.append((flags, rest[5 : 5 + size]))
        rest = rest[5 + size :]
    return frames


def stream_call(client, method, codec, payload):
    """The messages of a Connect stream, and the object that ends it."""
    frames = enveloped_call(client, method, payload, {"Content-Type": f"application/connect+{codec}"})
    assert [flags for flags, _ in frames] == [0] * (len(frames) - 1) + [2]
    return [message for _, message in frames[:-1]], json.loads(frames[-1][1])


def test_commands_speak_protobuf_as_the_sdks_own_stubs_do(client):
    script = r'printf "$A\0\377"; pwd >&2; exit 3'
    config = process_pb.ProcessConfig(cmd="bash", args=["-c", script], envs={"A": "é"}, cwd="/usr")
    messages, end = stream_call(client, "Start", "proto", process_pb.StartRequest(process=config).to_binary())
    started, *output, ended = [process_pb.StartResponse.from_binary(data).event.event for data in messages]
    written = {"stdout": b"", "stderr": b""}
    for event in output:
        written[event.value.output.field] += event.value.output.value
    assert (started.field, end) == ("start", {})
    assert written == {"stdout": "é".encode() + b"\0\xff", "stderr": b"/usr\n"}
    assert (ended.value.exit_code, ended.value.exited, ended.value.status) == (3, True, "exit status 3")

    nobody = process_pb.ProcessSelector(selector=Oneof("pid", 2**31))
    kill = process_pb.SendSignalRequest(process=nobody, signal=process_pb.Signal.SIGKILL).to_binary()
    answer = client.call("POST", "/process.Process/SendSignal", kill, {"Content-Type": "application/proto"})
    assert (answer.status, answer.json["code"]) == (404, "not_found")


@pytest.mark.parametrize(
    ("codec", "payload", "code"),
    [
        ("proto", b"\xff\xff", "invalid_argument"),
        ("proto", b"\x0a\x03\x0a\x01\xff", "invalid_argument"),
        ("json", b"{}", "invalid_argument"),
        ("json", b'{"process": {"cmd": "true", "args": [1]}}', "invalid_argument"),
        ("json", b'{"process": {"cmd": "true", "envs": {"": "x"}}}', "invalid_argument"),
        ("json", b'{"process": {"cmd": "true", "cwd": "/no/such/folder"}}', "invalid_argument"),
        ("json", b'{"process": {"cmd": "bash"}, "pty": {}}', "unimplemented"),
    ],
)
def test_a_bad_command_ends_its_stream_with_an_error(client, codec, payload, code):
    messages, end = stream_call(client, "Start", codec, payload)
    assert (messages, end["error"]["code"]) == ([], code)


def test_commands_speak_grpc_web(client):
    def call(method, message, **headers):
        headers["Content-Type"] = "application/grpc-web+proto"
        *messages, (flags, trailers) = enveloped_call(client, method, message.to_binary(), headers)
        assert flags == 0x80
        return [data for _, data in messages], trailers

    config = process_pb.ProcessConfig(cmd="cat")
    start = process_pb.StartRequest(process=config, stdin=True, tag="mine")
    mine = process_pb.ProcessSelector(selector=Oneof("tag", "mine"))
    typed = process_pb.ProcessInput(input=Oneof("stdin", b"\xff\0"))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(call, "Start", start, **{"Grpc-Timeout": "60S"})
        listing = wait_until(lambda: call("List", process_pb.ListRequest())[0][0])
        (listed,) = process_pb.ListResponse.from_binary(listing).processes
        assert (listed.tag, listed.config.cmd) == ("mine", "cat")
        sent = call("SendInput", process_pb.SendInputRequest(process=mine, input=typed))
        assert sent == call("CloseStdin", process_pb.CloseStdinRequest(process=mine))
        assert sent == ([b""], b"grpc-status: 0\r\n")
    messages, trailers = running.result()
    output = process_pb.StartResponse.from_binary(messages[1]).event.event.value.output.value
    assert (output, trailers) == (b"\xff\0", b"grpc-status: 0\r\n")
    assert call("Start", start, **{"Grpc-Timeout": "50m"})[1].startswith(b"grpc-status: 4\r\ngrpc-message: ")
    assert call("Update", process_pb.UpdateRequest())[1].startswith(b"grpc-status: 12\r\n")


def test_files_speak_protobuf_as_the_sdks_own_stubs_do(client, tmp_path):
    (tmp_path / "\udcff").write_text("four")
    request = filesystem_pb.ListDirRequest(path=str(tmp_path)).to_binary()
    answer = client.call(
        "POST", "/filesystem.Filesystem/ListDir", request, {"Content-Type": "application/proto"}
    )
    (entry,) = filesystem_pb.ListDirResponse.from_binary(answer.body).entries
    assert (entry.name, entry.size, entry.type) == ("\ufffd", 4, filesystem_pb.FileType.FILE)
    assert entry.modified_time.seconds == int((tmp_path / "\udcff").stat().st_mtime)
