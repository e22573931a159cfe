"""Guests leave nothing behind, and launched sandboxes are capped and always destroyed."""

import json
import os
import signal
import subprocess
import urllib.request
from pathlib import Path

import pytest
from programs import BIN, ROOT, cellcheck, wait_until

GOOD = "steps: {run: '1', expect: {text: 1}}"


def contexts(agent):
    request = urllib.request.Request(f"http://{agent.http}/contexts", headers={"X-Access-Token": agent.token})
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def start_sleeper(suite, *flags, **variables):
    """Starts a run, and returns it with the id of its cell's process once that cell is running."""
    mark = suite.folder.parent / "pid"
    code = f"import os, time; os.symlink(str(os.getpid()), '{mark}'); time.sleep(600)"
    suite.add("sleeper", f"steps: [create_context: , {{run: {json.dumps(code)}, within_ms: 600000}}]")
    command = [BIN / "cellcheck", *suite.arguments(*flags)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, **variables})
    wait_until(mark.is_symlink)
    return process, os.readlink(mark)


def is_gone(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def lending(suite, agent, **keys):
    """A target whose `create` hands out the one agent, and whose commands keep a log."""
    line = json.dumps({"id": "%s", "grpc": agent.grpc, "token": agent.token})
    commands = {
        "create": f"echo \"+ $$ $CELLCHECK_ENVS\" >>log; echo booting; printf '{line}' $$",
        "destroy": 'echo "- $CELLCHECK_ID" >>log',
    }
    return suite.target(**{**commands, "features": ["python", "sandbox-envs", "pause"], **keys})


def log(suite):
    return [line.split() for line in (suite.folder / "log").read_text().splitlines()]


def test_a_guest_touches_only_its_own_contexts(suite, agent):
    suite.add("polite", "steps: [create_context: , run: '1']")
    suite.add("failing", "steps: [create_context: , run: 1/0]")
    suite.add("default", "steps: {run: {code: x = 1, context: none}}")
    suite.add("fresh", "isolate: sandbox\n" + GOOD)
    before = contexts(agent)
    suite.run(f"http://{agent.http}", CELLCHECK_TOKEN=agent.token)
    assert suite.verdicts() == {"polite": "passed", "failing": "failed"}
    assert suite.result()["partial"]["left_out"] == 2
    assert suite.result()["target"]["probed"]
    assert contexts(agent) == before
    suite.run(suite.attach(agent), "--disposable")
    assert set(suite.verdicts()) == {"polite", "failing", "default"}


def test_parallel_cases_stay_within_the_context_limit(suite, agent):
    for number in range(10):
        suite.add(f"n{number}", "steps: [{create_context: , repeat: 2}, run: '1']")
    assert suite.run(suite.attach(agent), "--jobs", 16).returncode == 0


def test_a_guest_cleans_up_after_ctrl_c(suite, agent):
    before = contexts(agent)
    process, _ = start_sleeper(suite, suite.attach(agent))
    assert len(contexts(agent)) == len(before) + 2
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 3
    assert contexts(agent) == before
    assert suite.result()["partial"]["interrupted"]
    assert suite.verdicts() == {"sleeper": "not_measured"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_kernel_outlives_a_stopped_run(suite, tmp_path_factory, number):
    scratch = tmp_path_factory.mktemp("t")
    process, kernel = start_sleeper(suite, "--dialect", "grpc", "--image", "base", TMPDIR=str(scratch))
    process.send_signal(number)
    process.wait(60)
    wait_until(lambda: is_gone(kernel))
    assert (suite.result()["exit_status"], suite.result()["partial"]["interrupted"]) == (3, True)
    if number == signal.SIGINT:
        assert list(scratch.iterdir()) == []


def test_sandboxes_are_capped_and_each_is_destroyed(suite, agent):
    for number in range(4):
        suite.add(f"n{number}", "isolate: sandbox\nsteps: {health: }")
    suite.add("variables", "sandbox: {envs: {A: it's}}\nsteps: {health: , expect: {outcome: broken}}")
    suite.add("twice", "steps: [health: , new_sandbox: , pause: , resume: , health: ]")
    suite.add("elsewhere", "isolate: sandbox\nneeds: network\n" + GOOD)
    target = lending(
        suite, agent, max_sandboxes=2, pause="echo = paused >>log", resume="echo = resumed >>log"
    )
    assert suite.run(target).returncode == 1
    made, ended = ([line[1] for line in log(suite) if line[0] == sign] for sign in "+-")
    assert len(made) == 8  # the failure is tried again
    assert sorted(made) == sorted(ended)
    assert [line[1] for line in log(suite) if line[0] == "="] == ["paused", "resumed"]
    assert """{"A":"it's"}""" in [line[-1] for line in log(suite)]
    alive = 0
    for line in log(suite):
        alive += {"+": 1, "-": -1}.get(line[0], 0)
        assert alive <= 2


def test_a_sandbox_that_is_being_made_at_ctrl_c_is_destroyed(suite, agent):
    suite.add("good", GOOD)
    os.mkfifo(suite.folder / "gate")
    target = lending(suite, agent, create="""cat gate; echo '{"id": "late", "grpc": "127.0.0.1:9"}'""")
    process = subprocess.Popen([BIN / "cellcheck", *suite.arguments(target)], stdout=subprocess.DEVNULL)
    with (suite.folder / "gate").open("w"):
        process.send_signal(signal.SIGINT)
    assert process.wait(60) == 3
    assert log(suite) == [["-", "late"]]


@pytest.mark.parametrize(
    ("keys", "status", "message"),
    [
        ({"create": "echo no quota >&2; exit 7"}, 3, "no quota"),
        ({"create": ["no-such-program"]}, 3, "no-such-program: No such file"),
        ({"create": "sleep 600", "command_timeout_ms": 100}, 3, "printed no JSON line in time"),
        ({"create": """echo '{"http": "127.0.0.1:9"}'"""}, 3, 'has no "grpc" address'),
        (
            {"create": """echo '{"grpc": "127.0.0.1:9", "image": "base"}'""", "image": "poly"},
            3,
            "file says poly",
        ),
        ({"destroy": "exit 1"}, 1, "may still exist"),
        ({"token": {"env": "NOT_SET_ANYWHERE"}}, 2, "the variable NOT_SET_ANYWHERE is not set"),
        ({"max_sandbox": 1}, 2, "did you mean 'max_sandboxes'"),
        ({"url": "grpc://127.0.0.1:9"}, 2, "either a 'url' or a 'create'"),
    ],
)
def test_trouble_with_a_target_is_named(suite, agent, keys, status, message):
    suite.add("good", GOOD)
    ran = suite.run(lending(suite, agent, **keys))
    assert ran.returncode == status
    assert message in ran.stdout + ran.stderr


def test_the_example_target_starts_its_sandbox_by_the_hooks():
    ran = cellcheck("run", ROOT / "fixtures/targets/local.yaml", "--filter", "env/no-leak-after-reset")
    assert ran.returncode == 0
