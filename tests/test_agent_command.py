"""`cellcheck-agent -- COMMAND`, and `--home`."""

import signal
import subprocess
import sys

import pytest
from e2b_http import Client
from programs import BIN, wait_until

AGENT = [BIN / "cellcheck-agent", "--image", "base", "--"]

SUITE = """
import os, sys, urllib.request, json
from e2b_code_interpreter import Sandbox

with Sandbox.create() as sandbox:
    print(sandbox.run_code(sys.stdin.read()).text)

# As CubeSandbox's SDK finds a sandbox: through its proxy, by the Host.
def post(url, body, headers):
    return urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers))

cube = {name[5:]: value for name, value in os.environ.items() if name.startswith("CUBE_")}
key = {"X-API-Key": cube["API_KEY"]}
made = json.load(post(cube["API_URL"] + "/sandboxes", {"templateID": cube["TEMPLATE_ID"]}, key))
host = f"49999-{made['sandboxID']}.{cube['SANDBOX_DOMAIN']}"
url = f"http://{cube['PROXY_NODE_IP']}:{cube['PROXY_PORT_HTTP']}/execute"
print(post(url, {"code": "1"}, {"Host": host, "E2B-Traffic-Access-Token": made["trafficAccessToken"]}).status)
sys.exit(7)
"""


def test_the_command_finds_the_agent_and_gives_its_status(monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    done = subprocess.run(
        [*AGENT, sys.executable, "-c", SUITE], input="6 * 7", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (7, "42\n200\n"), done.stderr


@pytest.mark.parametrize(
    ("script", "sent", "status"),
    [("trap 'exit 5' INT", signal.SIGINT, 5), (":", signal.SIGTERM, 143), (":", signal.SIGKILL, -9)],
)
def test_signals_reach_the_command(script, sent, status, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # SIGKILL leaves the agent's folder
    command = [*AGENT, "bash", "-c", f"{script}; echo $$; read"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        command, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as agent:
        assert int(agent.stdout.readline()) != agent.pid
        agent.send_signal(sent)
        assert agent.wait(60) == status
        assert agent.stdout.read() == b""


@pytest.mark.parametrize(
    ("command", "status", "word"), [([], 2, "must follow"), (["no-such"], 127, "no-such")]
)
def test_a_command_that_cannot_run_is_named(command, status, word):
    done = subprocess.run([*AGENT, *command], capture_output=True, text=True)
    assert done.returncode == status
    assert word in done.stderr


def test_a_chosen_home_is_removed_only_if_the_agent_made_it(start_agent, tmp_path):
    home = tmp_path / "user"
    agent = start_agent("--image", "base", "--home", home)
    control = Client(agent, {"X-API-Key": agent.token})

    def create(name):
        made = control.call("POST", "/sandboxes", {}).json
        client = Client(agent, {"X-Access-Token": made["envdAccessToken"]})
        assert (
            client.execute(f"import os; open('{name}', 'w'); print(os.environ['HOME'])").stdout == f"{home}\n"
        )
        return f"/sandboxes/{made['sandboxID']}"

    first, second = create("a"), create("b")
    control.call("DELETE", first)
    assert (home / "a").exists()
    control.call("DELETE", second)
    assert not home.exists()
    wait_until(lambda: not list(tmp_path.iterdir()))

    home.mkdir()
    control.call("DELETE", create("kept"))
    assert agent.stop() == 0
    assert (home / "kept").exists()
