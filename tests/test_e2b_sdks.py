"""E2B's unmodified SDKs, pointed at the agent by the three variables that it prints."""

import asyncio
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from e2b import (
    AuthenticationException,
    CommandExitException,
    NotFoundException,
    RateLimitException,
    SandboxException,
    SandboxQuery,
    SandboxState,
    TimeoutException,
)
from e2b_code_interpreter import AsyncSandbox, Sandbox
from programs import HOME, ROOT, Agent, wait_until

JAVASCRIPT_SDK = ("@e2b/code-interpreter", "2.9.1")
DENO = HOME / "kernels/bin/deno"


@pytest.fixture(scope="module")
def agent():
    agent = Agent("--max-sandboxes", 2, "--env", "FROM_FLAG=flag")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("E2B_API_URL", "E2B_SANDBOX_URL", "E2B_API_KEY"):
            patch.setenv(name, agent.ready["e2b_env"][name])
        yield agent
    assert agent.stop() == 0


@pytest.fixture
def sandbox(agent):
    with Sandbox.create(envs={"GREETING": "it's é"}, metadata={"team": "sdk"}) as sandbox:
        yield sandbox


def printed(execution):
    assert execution.error is None, execution.error
    return "".join(execution.logs.stdout)


def test_sandbox_variables_reach_every_language_and_commands(sandbox):
    javascript = "console.log(process.env.GREETING, process.env.FROM_FLAG)"
    cells = {
        "python": "import os; print(os.environ['GREETING'], os.environ['FROM_FLAG'])",
        "bash": 'echo "$GREETING $FROM_FLAG"',
        "js": javascript,
        "ts": javascript,
    }
    for language, code in cells.items():
        assert printed(sandbox.run_code(code, language=language, envs={"GREETING": "call"})) == "call flag\n"
        assert printed(sandbox.run_code(code, language=language)) == "it's é flag\n"
    assert sandbox.commands.run(cells["bash"]).stdout == "it's é flag\n"


def test_results_errors_and_awkward_characters(sandbox):
    assert printed(sandbox.run_code(r"print('a\x85b\u2028c\U0001f600\0')")) == "a\x85b\u2028c\U0001f600\0\n"
    assert sandbox.run_code("{'a': [1]}").results[0].json == {"a": [1]}
    assert sandbox.run_code("import pandas; pandas.DataFrame({'a': [1, 2]})").results[0].data == {"a": [1, 2]}
    chart = sandbox.run_code("import matplotlib.pyplot as plt; plt.plot([1, 2], [3, 4]); plt.show()").results[
        0
    ]
    assert chart.png and chart.chart.elements[0].points == [(1, 3), (2, 4)]
    error = sandbox.run_code("1 / 0").error
    assert (error.name, error.value) == ("ZeroDivisionError", "division by zero")
    assert len(error.traceback.splitlines()) > 2


def test_contexts(sandbox):
    context = sandbox.create_code_context(cwd="/tmp")
    assert sandbox.list_code_contexts()[-1].id == context.id
    assert sandbox.run_code("import os; x = os.getcwd(); x", context=context).text == "/tmp"
    sandbox.restart_code_context(context)
    assert sandbox.run_code("x", context=context).error.name == "NameError"
    sandbox.remove_code_context(context)
    with pytest.raises(NotFoundException):
        sandbox.run_code("1", context=context)


def test_the_cell_after_a_timeout_runs_at_once(sandbox):
    sandbox.run_code("kept = 1")
    with pytest.raises(TimeoutException):
        sandbox.run_code("import time; time.sleep(600)", timeout=1)
    assert sandbox.run_code("kept").text == "1"


def test_commands(sandbox):
    with pytest.raises(CommandExitException) as failure:
        sandbox.commands.run("echo $A; pwd >&2; exit 3", envs={"A": "a"}, cwd="/usr")
    assert (failure.value.exit_code, failure.value.stdout, failure.value.stderr) == (3, "a\n", "/usr\n")
    with pytest.raises(TimeoutException):
        sandbox.commands.run("sleep 600", timeout=0.5)

    started = sandbox.commands.run("sleep 600", background=True)
    started.disconnect()
    again = sandbox.commands.connect(started.pid)
    assert sandbox.commands.kill(started.pid)
    with pytest.raises(CommandExitException) as failure:
        again.wait()
    assert failure.value.exit_code == -1
    assert not sandbox.commands.kill(2**31)


def test_sandboxes_are_separate_and_capped(sandbox):
    home = sandbox.run_code("import os; mine = 1; os.getcwd()").text
    assert Sandbox.connect(sandbox.sandbox_id).run_code("mine").text == "1"
    assert sandbox.get_info().metadata == {"team": "sdk"}
    with Sandbox.create() as other:
        assert other.run_code("mine").error.name == "NameError"
        assert other.commands.run("echo $GREETING $PWD").stdout not in (f"it's é {home}\n", f"{home}\n")
        with pytest.raises(RateLimitException):
            Sandbox.create(retries=0)


def test_a_kill_ends_the_running_cell_its_kernel_and_its_directory(sandbox):
    pid, home = printed(sandbox.run_code("import os; print(os.getpid(), os.getcwd())")).split()
    command = sandbox.commands.run("sleep 600", background=True)
    assert sandbox.is_running()
    with pytest.raises(TimeoutException, match="killed"):
        sandbox.run_code(
            "print(1, flush=True); __import__('time').sleep(600)", on_stdout=lambda _: sandbox.kill()
        )
    with pytest.raises(TimeoutException, match="was killed or reached"):
        command.wait()
    assert not sandbox.is_running()
    assert not sandbox.kill()
    with pytest.raises(NotFoundException):
        Sandbox.connect(sandbox.sandbox_id)
    wait_until(lambda: not Path("/proc", pid).exists() and not Path(home).exists())


def test_a_sandbox_ends_at_its_timeout(sandbox):
    brief = Sandbox.create(timeout=1)
    wait_until(lambda: not brief.is_running())
    assert sandbox.is_running()
    sandbox.set_timeout(1)
    wait_until(lambda: not sandbox.is_running())


def test_what_the_agent_cannot_give_is_refused(agent):
    with pytest.raises(AuthenticationException):
        Sandbox.create(api_key="e2b_" + "0" * 40)
    with pytest.raises(SandboxException, match="allow_internet_access"):
        Sandbox.create(allow_internet_access=False)
    with pytest.raises(SandboxException, match="egressProxy"):
        Sandbox.create(network={"egress_proxy": {"address": "127.0.0.1:9"}})
    with pytest.raises(SandboxException, match="rules"):
        Sandbox.create(network={"rules": {"localhost": [{"transform": {"headers": {"A": "b"}}}]}})
    with pytest.raises(SandboxException, match="cpuCount"):
        Sandbox.create(cpu_count=1)


def listed(limit=None, order=None, **query):
    pages, found = Sandbox.list(SandboxQuery(**query), limit=limit, order=order), []
    while pages.has_next:
        found.append([info.sandbox_id for info in pages.next_items()])
    return found


def test_sandboxes_are_listed_by_filter_and_page(sandbox):
    with Sandbox.create("other", metadata={"team": "a&b=c é+"}) as other:
        first, second = sandbox.sandbox_id, other.sandbox_id
        assert listed() == [[second, first]]
        assert listed(limit=1) == [[second], [first]]
        assert listed(limit=1, order="asc") == [[first], [second]]
        assert listed(metadata={"team": "a&b=c é+"}) == listed(template="other") == [[second]]
        assert listed(started_after=other.get_info().started_at) == [[second]]
        other.pause()
        assert listed(state=[SandboxState.PAUSED]) == [[second]]
        assert listed(state=[SandboxState.RUNNING]) == [[first]]


def test_a_paused_sandbox_takes_no_call_and_resumes_with_its_state(sandbox):
    sandbox.run_code("kept = 42")
    reader = sandbox.commands.run("cat", background=True, stdin=True)
    with pytest.raises(SandboxException, match="memory"):
        sandbox.pause(mode="filesystem")
    assert (sandbox.pause(), sandbox.pause(), sandbox.is_running()) == (True, False, False)
    with pytest.raises(TimeoutException):
        sandbox.run_code("kept = 0")
    sandbox.connect()
    assert sandbox.run_code("kept").text == "42"
    again = sandbox.commands.connect(reader.pid)
    again.send_stdin("still here")
    again.close_stdin()
    assert again.wait().stdout == "still here"


def test_a_sandbox_can_pause_at_its_timeout(agent):
    with Sandbox.create(timeout=1, lifecycle={"on_timeout": "pause"}) as sandbox:
        wait_until(lambda: sandbox.get_info().state == SandboxState.PAUSED)
        assert sandbox.connect().is_running()


def test_the_asynchronous_sdk(agent):
    async def use():
        async with await AsyncSandbox.create() as sandbox:
            cells = await asyncio.gather(*(sandbox.run_code(f"{n} * 2") for n in range(20)))
            return [cell.text for cell in cells], (await sandbox.commands.run("echo hi")).stdout

    assert asyncio.run(use()) == ([str(n * 2) for n in range(20)], "hi\n")


def test_debug_mode_needs_no_key(start_agent):
    agent = start_agent("--image", "base", "--no-auth")
    sandbox = Sandbox.create(debug=True, sandbox_url=f"http://{agent.http}")
    assert sandbox.run_code("1 + 1").text == "2"
    assert sandbox.commands.run("echo hi").stdout == "hi\n"


def test_the_javascript_sdk(agent, tmp_path):
    folder = HOME / "sdks" / "tests-e2b-js"
    subprocess.run([ROOT / "conformance/drivers/install", "npm", *JAVASCRIPT_SDK, folder, DENO], check=True)
    (tmp_path / "node_modules").symlink_to(folder / "node_modules")
    for file in (folder / "package.json", folder / "deno.json", ROOT / "tests/e2b_sdk.mjs"):
        shutil.copy(file, tmp_path)
    deno = [DENO, "run", f"--allow-net={agent.http}", "--allow-env", "--allow-read", "--allow-sys"]
    environment = os.environ | {
        "DENO_DIR": str(tmp_path / "cache"),
        "DENO_NO_UPDATE_CHECK": "1",
        "NO_COLOR": "1",
    }
    ran = subprocess.run(
        [*deno, "e2b_sdk.mjs"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout) == (0, "done\n"), ran.stderr
