"""Targets behind TLS, proxies and delay, and the example target files."""

import json
import os
import sys
from pathlib import Path

import pytest
from programs import BIN, ROOT, Agent, cellcheck
from proxies import certify, connect_proxy, relay, tls_proxy

EXAMPLES = ROOT / "fixtures/targets/examples"
CONTRACTS = {"grpcs": "rayito-0.3", "https": "e2b"}
both_schemes = pytest.mark.parametrize("scheme", CONTRACTS)

CASES = """
id: remote/cell
title: A cell runs
clauses: [CTX-STATE]
steps:
  - run: print(6 * 7)
    expect: {stdout: "42\\n"}
---
id: remote/volume
title: Large code and output get through
clauses: [CTX-STATE]
steps:
  - run: {code: ["print('é' * 2_000_000) ", {repeat: "#", times: 300000}]}
    expect: {stdout: {length: 4000001}}
---
id: remote/hang-up
title: A hang-up gets through, and frees the context
clauses: [CTX-STATE]
steps:
  - run: {code: "import time; kept = 7; print(flush=True); time.sleep(600)", hang_up: output}
    expect: {outcome: cancelled}
  - run: kept
    expect: {text: "7"}
"""


@pytest.fixture(scope="module")
def agent():
    agent = Agent("--image", "base", "--max-sandboxes", 1)
    yield agent
    assert agent.stop() == 0


@pytest.fixture(scope="module")
def proxy(agent, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    with tls_proxy(folder, agent) as path, relay(path, 0) as near, relay(path, 0.1) as far:
        yield {"ca": folder / "ca.pem", "log": folder / "access.log", "port": near, "far_port": far}


@pytest.fixture
def run(tmp_path):
    """Runs the cases above, and returns the exit status and all that was printed or written."""

    def run(target, *flags, cases="remote/cell", **variables):
        (tmp_path / "cases.yaml").write_text(CASES)
        out = tmp_path / "out"
        flags = ["--cases", tmp_path / "cases.yaml", "--filter", cases, "--out", out, *flags]
        done = cellcheck("run", target, *flags, env=os.environ | variables)
        written = "".join(path.read_text() for path in out.glob("*"))
        return done.returncode, done.stdout + done.stderr + written

    return run


@pytest.fixture
def target(agent, proxy, tmp_path):
    def write(scheme, host="localhost", port=proxy["port"], **settings):
        usual = {
            "contract": CONTRACTS[scheme],
            "features": ["python"],
            "url": f"{scheme}://{host}:{port}",
            "token": agent.token,
            "ca_file": str(proxy["ca"]),
        }
        path = tmp_path / "target.yaml"
        path.write_text(json.dumps({key: value for key, value in (usual | settings).items() if value}))
        return path

    return write


@both_schemes
@pytest.mark.parametrize("port", ["port", "far_port"])
def test_cases_pass_through_tls(scheme, port, proxy, target, run, tmp_path):
    status, text = run(target(scheme, port=proxy[port]), cases="remote/*")
    assert status == 0, text
    assert json.loads((tmp_path / "out/result.json").read_text())["summary"]["passed"] == 3


@both_schemes
def test_a_certificate_must_be_trusted_and_for_this_host(scheme, target, run, tmp_path):
    other = str(certify(tmp_path, "other"))
    for settings in ({"ca_file": None}, {"ca_file": other}, {"host": "127.0.0.1"}):
        status, text = run(target(scheme, **settings))
        assert status == 3 and "certificate" in text, text


@both_schemes
def test_tls_is_never_given_up(scheme, agent, run):
    address = agent.grpc if scheme == "grpcs" else agent.http
    status, text = run(f"{scheme}://{address}", CELLCHECK_TOKEN=agent.token)
    assert status == 3 and "unreachable" in text, text


@both_schemes
def test_a_connect_proxy_is_used_and_its_password_stays_out_of_reports(scheme, proxy, target, run, tmp_path):
    with connect_proxy(tmp_path, "me", "rightpassword") as address:
        status, text = run(target(scheme, proxy=f"http://me:rightpassword@{address}"), no_proxy="*")
        assert status == 0 and "rightpassword" not in text, text
        status, text = run(target(scheme, proxy=f"http://me:wrongpassword@{address}"))
        assert status == 3 and "wrongpassword" not in text, text
    assert f"CONNECT localhost:{proxy['port']}" in (tmp_path / "tiny.log").read_text()


@both_schemes
def test_the_environment_s_proxy_is_not_for_loopback(scheme, target, run, tmp_path):
    with connect_proxy(tmp_path, "me", "password") as address:
        variables = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), f"http://{address}")
        status, text = run(target(scheme), **variables)
        assert status == 0, text
        # The proxy refuses for want of a password, so the name is never looked up.
        status, text = run(target(scheme, host="sandbox.invalid"), **variables)
        assert status == 3 and "407" in text, text


def test_the_rayito_example_sends_its_headers(agent, proxy, run, tmp_path):
    example = (EXAMPLES / "rayito-microvm.yaml").read_text()
    assert "microvm.example" in example
    path = tmp_path / "rayito.yaml"
    path.write_text(example.replace("microvm.example", f"localhost:{proxy['port']}"))
    secrets = {"RAYITO_ACCESS_TOKEN": agent.token, "RAYITO_PROXY_TOKEN": "from-the-control-plane"}
    status, text = run(path, "--ca-file", proxy["ca"], **secrets)
    assert status == 0 and not any(secret in text for secret in secrets.values()), text
    assert "/rayito.v1.CodeService/Execute from-the-control-plane 8080" in proxy["log"].read_text()


def test_the_e2b_example_creates_and_destroys_a_sandbox(agent, run):
    # The second run finds room only if the first has destroyed its sandbox.
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    for _ in range(2):
        status, text = run(EXAMPLES / "e2b-sandbox.yaml", PATH=path, **agent.ready["e2b_env"])
        assert status == 0, text


def stand_in(folder, name, script):
    """Returns a PATH on which `name` is this shell script."""
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def test_the_docker_example_removes_its_container(agent, run, tmp_path):
    script = f"case $1 in run) echo c0ffee;; port) echo {agent.http};; rm) touch '{tmp_path}'/$3;; esac"
    variables = {"PATH": stand_in(tmp_path, "docker", script), "AGENT_IMAGE": "image"}
    (tmp_path / "token").write_text(agent.token)
    status, text = run(EXAMPLES / "docker.yaml", "--token-file", tmp_path / "token", **variables)
    assert status == 0, text
    assert (tmp_path / "c0ffee").exists()


def test_the_ssh_example_reads_the_agent_s_line(run, tmp_path):
    script = f"while [ $1 != host ]; do shift; done; program=$2; shift 2; exec '{BIN}'/$program $@"
    variables = {"PATH": stand_in(tmp_path, "ssh", script), "AGENT_HOST": "host", "AGENT_PORT": "0"}
    status, text = run(EXAMPLES / "ssh.yaml", **variables)
    assert status == 0, text
