"""The agent's --fault and --journal flags. `cellcheck selftest` shows that the cases catch each fault."""

import http.client
import json
import subprocess

import pytest
from programs import BIN
from rayito.v1 import code_pb2
from rayito_stubs import Stubs, refusal


def post(agent, path, body):
    connection = http.client.HTTPConnection(agent.http, timeout=60)
    headers = {"X-Access-Token": agent.token, "Content-Type": "application/json"}
    try:
        connection.request("POST", path, json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def test_faults_are_listed_once_each_and_an_unknown_one_is_bad_usage():
    def agent(*flags):
        return subprocess.run([BIN / "cellcheck-agent", *flags], capture_output=True, text=True, timeout=60)

    names = [line.split()[0] for line in agent("--list-faults").stdout.splitlines()]
    assert len(set(names)) == len(names) >= 40
    unknown = agent("--grpc", "127.0.0.1:0", "--fault", "no-such")
    assert (unknown.returncode, "no-such" in unknown.stderr) == (2, True)


def test_faults_combine_on_both_dialects(start_agent):
    faults = ["stream-cut", "unknown-field", "stderr-as-stdout", "refuse-on-demand"]
    agent = start_agent("--image", "base", *[flag for name in faults for flag in ("--fault", name)])
    stubs, code = Stubs(agent), "import sys; sys.stderr.write('a')"

    assert [event.WhichOneof("event") for event in stubs.run(code)] == ["started", "stdout"]
    events = [json.loads(line) for line in post(agent, "/execute", {"code": code})[1].splitlines()]
    assert [(event["type"], event["novelty"]) for event in events] == [
        ("number_of_executions", 1),
        ("stdout", 1),
    ]
    assert refusal(stubs.run, "refuse 14 kernel not ready: é") == ("UNAVAILABLE", "kernel not ready: é")
    assert post(agent, "/execute", {"code": "refuse 502 gone"}) == (502, "gone")


def test_a_reset_stream_breaks_after_its_first_output(start_agent):
    agent = start_agent("--image", "base", "--fault", "stream-reset")
    stream = Stubs(agent).start("print(1)")
    assert refusal(list, stream)[0] == "INTERNAL"
    with pytest.raises(http.client.IncompleteRead) as raised:
        post(agent, "/execute", {"code": "print(1)"})
    assert b'"stdout"' in raised.value.partial


def test_the_journal_has_the_shape_of_each_request_and_none_of_its_content(start_agent, tmp_path):
    journal = tmp_path / "journal"
    agent = start_agent("--image", "base", "--journal", journal)
    stubs = Stubs(agent)
    request = code_pb2.ExecuteRequest(code="'secret'", envs={"B": "secret", "A": ""}, timeout_ms=90000)
    list(stubs.code.Execute(request, metadata=stubs.auth, timeout=100))
    refusal(Stubs(agent, "secret" * 8).run, "1", language="JS", context_id="")
    stubs.health()
    post(
        agent, "/execute", {"code": "'secret'", "language": None, "env_vars": {"C": "secret"}, "timeout": 90}
    )
    post(agent, "/contexts/nowhere/restart", None)

    lines = [json.loads(line) for line in journal.read_text().splitlines()]
    assert 60000 < lines[0].pop("deadline_ms") <= 101000
    over_grpc, over_http = {"dialect": "grpc", "env_names": []}, {"dialect": "http", "env_names": []}
    assert lines == [
        over_grpc | {"op": "run", "env_names": ["A", "B"], "timeout_ms": 90000, "code_bytes": 8},
        over_grpc | {"op": "run", "language": "JS", "context": "", "timeout_ms": 0, "code_bytes": 1},
        over_http | {"op": "run", "env_names": ["C"], "timeout_ms": 90000, "code_bytes": 8},
        over_http | {"op": "restart_context", "context": "nowhere"},
    ]
