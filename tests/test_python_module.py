"""The `cellcheck` Python module and its fixtures. test_rayito_sdk.py has the calls within one sandbox."""

from concurrent.futures import ThreadPoolExecutor

import e2b_code_interpreter
import pytest
import rayito
from cellcheck import Agent, AgentError
from cellcheck.rayito import LocalRayito
from programs import wait_until


def test_many_sandboxes_at_once_from_create_to_kill(local_rayito, monkeypatch):
    monkeypatch.setenv("grpc_proxy", "http://127.0.0.1:9")
    options = local_rayito.options

    def create(number):
        return local_rayito.create(
            f"image-{number % 2}", envs={"N": str(number)}, metadata={"n": str(number)}
        )

    def listed(**filters):
        return {item.sandbox_id for item in rayito.Sandbox.list(**filters, **options)}

    with ThreadPoolExecutor(3) as pool:
        sandboxes = list(pool.map(create, range(3)))
    ids = [sandbox.sandbox_id for sandbox in sandboxes]
    assert [sandbox.run_code("import os; int(os.environ['N'])").text for sandbox in sandboxes] == list("012")
    assert listed() == set(ids)
    assert listed(template="image-0") == {ids[0], ids[2]}
    assert listed(metadata={"n": "1"}) == {ids[1]}
    first = local_rayito.list_microvms_page(
        image_arn=None, image_version=None, max_results=2, next_token=None
    )
    rest = local_rayito.list_microvms_page(
        image_arn=None, image_version=None, max_results=2, next_token=first.next_token
    )
    assert (len(first.items), len(rest.items), rest.next_token) == (2, 1, None)

    sandboxes[1].run_code("kept = 7")
    sandboxes[1].pause()
    assert listed(states=["SUSPENDED"]) == {ids[1]}
    again = rayito.Sandbox.connect(ids[1], access_token=sandboxes[1].access_token, **options)
    assert again.run_code("kept").text == "7"

    assert sandboxes[0].kill()
    assert listed() == set(ids[1:])
    assert not rayito.Sandbox.kill("unknown", control_plane=local_rayito)
    with pytest.raises(rayito.SandboxNotFoundException):
        rayito.Sandbox.connect("unknown", access_token=again.access_token, **options)

    local_rayito.close()
    assert [local_rayito.agent(sandbox_id).process.returncode for sandbox_id in ids] == [0, 0, 0]
    with pytest.raises(AgentError, match="closed"):
        local_rayito.create()


def test_a_sandbox_ends_when_its_time_is_up(local_rayito):
    class Request:
        image_arn, image_version, maximum_duration_seconds = "local", None, 1
        run_hook_payload = '{"v": 1, "token_sha256": "%s"}' % ("0" * 64)

    info = local_rayito.run_microvm(Request)
    assert info.state == "RUNNING"
    wait_until(lambda: local_rayito.get_microvm(info.sandbox_id).state == "TERMINATED")


@pytest.mark.cellcheck("--env", "HUE=teal")
def test_e2b_needs_no_argument(local_e2b):
    with e2b_code_interpreter.Sandbox.create() as sandbox:
        assert sandbox.commands.run("echo $HUE").stdout == "teal\n"


def test_an_agent_that_cannot_start_says_so(capfd, monkeypatch, tmp_path):
    with LocalRayito("--image", "missing") as local, pytest.raises(AgentError, match="status 2"):
        local.create()
    assert "missing: No such file" in capfd.readouterr().err
    monkeypatch.setenv("CELLCHECK_BIN", str(tmp_path))
    with pytest.raises(AgentError, match="cannot start"):
        Agent()
