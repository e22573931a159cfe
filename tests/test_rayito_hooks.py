"""The lifecycle hooks, where the suite's cases cannot reach."""

import base64
import hashlib
import json
import os
import subprocess

import pytest
from cellcheck.agent import HOOK_PATH
from programs import Agent, wait_until
from rayito.v1 import lifecycle_pb2, lifecycle_pb2_grpc
from rayito_stubs import Stubs, refusal

HOOKS = ("--hooks", "127.0.0.1:0")
SECRET = bytes(range(32))
TOKEN = base64.urlsafe_b64encode(SECRET).decode().rstrip("=")


def run(agent, **members):
    payload = {"v": 1, "token_sha256": hashlib.sha256(SECRET).hexdigest(), **members}
    return agent.hook("run", {"microvmId": "vm-1", "runHookPayload": json.dumps(payload)})["outcome"]


def test_nobody_gets_in_before_run_and_its_payload_takes_effect(start_agent, tmp_path):
    agent = start_agent(*HOOKS, "--image", "base", "--env", "A=flag", "--env", "B=flag")
    stubs = Stubs(agent, TOKEN)
    assert not agent.token
    assert refusal(stubs.run, "1")[0] == "UNAUTHENTICATED"
    assert agent.hook("validate")["outcome"] == "validating"
    wait_until(lambda: agent.hook("validate")["status"] == 200)
    assert agent.hook("validate")["outcome"] == "validated"

    assert run(agent, envs={"B": "run"}, workdir=str(tmp_path), metadata={"k": "v"}) == "installed"
    code = "import os; print(os.getenv('A'), os.getenv('B'), os.getcwd(), 'pandas' in dir())"
    assert stubs.stdout(code) == f"flag run {tmp_path} False\n"
    health = stubs.health()
    assert (health.sandbox_id, dict(health.metadata)) == ("vm-1", {"k": "v"})
    assert health.lifecycle.phase == lifecycle_pb2.LIFECYCLE_PHASE_UNMANAGED


def test_a_sandbox_ends_at_its_lifecycle_timeout():
    agent = Agent(*HOOKS, "--image", "base")
    try:
        lifecycle = {"timeout_s": 3, "cap_s": 120, "on_timeout": "kill", "auto_resume": False}
        stubs = Stubs(agent)
        stubs.health()
        assert run(agent, lifecycle=lifecycle) == "installed"
        state = stubs.health().lifecycle
        assert (state.phase, state.timeout_ms) == (lifecycle_pb2.LIFECYCLE_PHASE_ACTIVE, 3000)
        assert agent.process.wait(60) == 124
    finally:
        agent.stop()


def test_a_sandbox_that_is_never_frozen_reopens(start_agent):
    agent = start_agent(*HOOKS, "--image", "base")
    stubs = Stubs(agent, TOKEN)
    run(agent)
    agent.hook("suspend")
    assert refusal(stubs.run, "1") == ("UNAVAILABLE", "suspending")
    wait_until(lambda: stubs.health().hook_anomalies == 1)
    assert stubs.stdout("print(1)") == "1\n"
    assert stubs.health().resume_generation == 0
    assert agent.hook("resume")["outcome"] == "changed"


def test_web_pages_and_unknown_hooks_are_refused(start_agent):
    agent = start_agent(*HOOKS, "--image", "base")
    assert agent.hook("terminate", headers={"Origin": "http://page.invalid"})["status"] == 403
    assert agent.hook("terminate", headers={"Host": "rebound.invalid"})["status"] == 403
    assert agent.hook("reboot")["status"] == 404
    assert run(agent) == "installed"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can call as another user")
def test_another_local_user_is_refused(start_agent):
    agent = start_agent(*HOOKS, "--image", "base")
    request = rf"POST {HOOK_PATH}run HTTP/1.0\r\nContent-Length: 0\r\n\r\n"
    send = f"exec 3<>/dev/tcp/{agent.hooks.replace(':', '/')}; printf '{request}' >&3"

    def as_nobody(script):
        return subprocess.check_output(["bash", "-c", script], user=65534, cwd="/", text=True)

    assert "peer_refused" in as_nobody(send + "; cat <&3")
    as_nobody(send)  # a socket that its owner has closed is listed as root's
    assert run(agent) == "installed"


def test_set_timeout_reopens_an_expired_sandbox(start_agent):
    agent = start_agent(*HOOKS, "--image", "base")
    stubs = Stubs(agent, TOKEN)
    lifecycle = lifecycle_pb2_grpc.LifecycleServiceStub(stubs.channel)

    def set_timeout(seconds, mode=lifecycle_pb2.TIMEOUT_MODE_AT_LEAST):
        request = lifecycle_pb2.SetTimeoutRequest(timeout_ms=seconds * 1000, mode=mode)
        return lifecycle.SetTimeout(request, metadata=stubs.auth)

    run(agent, lifecycle={"timeout_s": 1, "cap_s": 9000, "on_timeout": "pause", "auto_resume": False})
    wait_until(lambda: stubs.health().lifecycle.phase == lifecycle_pb2.LIFECYCLE_PHASE_EXPIRED)
    assert refusal(stubs.run, "1") == ("FAILED_PRECONDITION", "sandbox_timeout")
    assert refusal(set_timeout, 0)[0] == "INVALID_ARGUMENT"
    assert refusal(set_timeout, 9000)[1].startswith("timeout beyond cap")

    state = set_timeout(5000)
    assert (state.phase, state.extensions) == (lifecycle_pb2.LIFECYCLE_PHASE_ACTIVE, 1)
    assert stubs.stdout("print(1)") == "1\n"
    assert set_timeout(2000) == state
    assert set_timeout(2000, lifecycle_pb2.TIMEOUT_MODE_EXACT).deadline_unix_ms < state.deadline_unix_ms


def test_resume_reopens_an_expired_sandbox_that_asked_for_it(start_agent):
    agent = start_agent(*HOOKS, "--image", "base")
    stubs = Stubs(agent, TOKEN)
    run(agent, lifecycle={"timeout_s": 1, "cap_s": 9000, "on_timeout": "pause", "auto_resume": True})
    wait_until(lambda: stubs.health().lifecycle.phase == lifecycle_pb2.LIFECYCLE_PHASE_EXPIRED)
    agent.hook("suspend")
    agent.hook("resume")
    assert stubs.health().lifecycle.timeout_ms == 300_000
    assert stubs.stdout("print(1)") == "1\n"
