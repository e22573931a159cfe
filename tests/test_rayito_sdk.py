"""The unmodified `rayito` package against the reference agent."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import rayito
import rayito.e2b
from cellcheck.rayito import LocalRayito
from programs import wait_until


@pytest.fixture(scope="module")
def sandbox():
    with LocalRayito() as local:
        sandbox = local.create(envs={"HUE": "teal é"}, metadata={"team": "blue"})
        yield sandbox
        sandbox.kill()
        assert local.agent(sandbox.sandbox_id).process.returncode == 0


def stdout(execution):
    assert execution.error is None
    return "".join(execution.logs.stdout)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (None, "import os; print(os.environ['HUE'])"),
        ("Bash", 'echo "$HUE"'),
        ("js", "console.log(Deno.env.get('HUE'))"),
        ("typescript", "const hue: string = Deno.env.get('HUE')!; console.log(hue)"),
    ],
)
def test_each_language_runs_and_sees_the_sandbox_variables(sandbox, language, code):
    assert stdout(sandbox.run_code(code, language=language)) == "teal é\n"


def test_results_errors_and_timeouts(sandbox):
    assert sandbox.run_code("kept = 6 * 7; kept").text == "42"
    assert sandbox.run_code("1 / 0").error.name == "ZeroDivisionError"
    assert sandbox.run_code("import time; time.sleep(600)", timeout=1).error.name == "ExecutionTimeout"
    assert sandbox.run_code("kept").text == "42"


def test_contexts(sandbox, tmp_path):
    context = sandbox.create_code_context(language="bash", cwd=str(tmp_path), envs={"OWN": "1"})
    assert (context.language, context.cwd) == ("bash", str(tmp_path))
    assert stdout(sandbox.run_code("v=2; echo $OWN $v", context=context)) == "1 2\n"
    sandbox.restart_code_context(context)
    assert stdout(sandbox.run_code("echo $OWN $v", context=context)) == "1\n"
    sandbox.remove_code_context(context)
    assert context.id not in [listed.id for listed in sandbox.list_code_contexts()]


def test_commands(sandbox):
    result = sandbox.commands.run('echo "$HUE" $OWN; echo oops >&2', envs={"OWN": "1"})
    assert (result.stdout, result.stderr, result.exit_code) == ("teal é 1\n", "oops\n", 0)
    with pytest.raises(rayito.CommandExitException) as raised:
        sandbox.commands.run("exit 7")
    assert raised.value.exit_code == 7
    with pytest.raises(rayito.TimeoutException):
        sandbox.commands.run("sleep 600", timeout=1)

    sleeper = sandbox.commands.run("sleep 600", background=True)
    assert sleeper.kill()
    with pytest.raises(rayito.CommandExitException) as raised:
        sleeper.wait()
    assert raised.value.exit_code == 137


def test_a_cell_and_a_command_lose_nothing_to_a_pause(sandbox, tmp_path):
    go, done, printing = tmp_path / "go", tmp_path / "done", threading.Event()
    cell = f"""import os, time
print('before', flush=True)
while not os.path.exists('{go}'): time.sleep(0.01)
for line in range(20000): print(line)
open('{done}', 'w').close()
while os.path.exists('{go}'): time.sleep(0.01)
print('after')"""
    script = f"echo before; until [ -e {done} ]; do sleep 0.01; done; echo after"
    command = sandbox.commands.run(script, background=True)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(sandbox.run_code, cell, on_stdout=lambda _: printing.set())
        assert printing.wait(60)
        sandbox.pause()
        go.touch()
        wait_until(done.exists)
        sandbox.resume()
        go.unlink()
        lines = ["before", *range(20000), "after"]
        assert stdout(running.result(60)) == "".join(f"{line}\n" for line in lines)
    assert command.wait().stdout == "before\nafter\n"


@pytest.mark.cellcheck("--image", "base")
def test_base_image_raises_unimplemented_and_the_async_client_works(local_rayito):
    async def use():
        sandbox = await rayito.AsyncSandbox.create("local", **local_rayito.options)
        with pytest.raises(rayito.UnimplementedError, match="rayito-base-poly"):
            await sandbox.run_code("echo hi", language="bash")
        assert (await sandbox.run_code("1 + 1")).text == "2"
        await sandbox.kill()

    asyncio.run(use())


def test_the_e2b_shim(local_rayito):
    sandbox = rayito.e2b.Sandbox.create("local", envs={"HUE": "red"}, **local_rayito.options)
    assert stdout(sandbox.run_code("echo $HUE", language="bash")) == "red\n"
    assert sandbox.commands.run("echo $HUE").stdout == "red\n"
    sandbox.kill()


@pytest.mark.cellcheck("--emulate", "0.2")
def test_the_e2b_shim_gives_up_on_an_old_agent(local_rayito):
    with pytest.raises(rayito.UnimplementedError):
        rayito.e2b.Sandbox.create("local", **local_rayito.options)
