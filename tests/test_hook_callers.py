"""How `cellcheck run` meets hooks that are slow to answer, or that turn it away with status 200."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

BOOTING = "sandbox: {booting: true}\nsteps: {hook: validate}"


@pytest.fixture
def hooks_target(suite, agent):
    """A target whose hooks answer with these outcomes, after hanging up on the first `deaf` calls."""
    servers = []

    def make(outcomes, deaf=0):
        calls = []

        class Hooks(BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                calls.append(self.path.rsplit("/", 1)[1])
                if len(calls) > deaf:
                    self.send_response(200)
                    self.end_headers()
                    self.wfile.write(json.dumps({"outcome": outcomes.get(calls[-1], "changed")}).encode())

        servers.append(HTTPServer(("127.0.0.1", 0), Hooks))
        threading.Thread(target=servers[-1].serve_forever).start()
        line = json.dumps({"grpc": agent.grpc, "hooks": f"127.0.0.1:{servers[-1].server_port}"})
        return suite.target(create=f"echo '{line}'", destroy="true", features=["python", "hooks"])

    yield make
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(
    ("body", "outcomes", "cause"),
    [
        (BOOTING, {"validate": "peer_refused"}, "uids 1000 to 65535"),
        ("steps: {run: '1'}", {"run": "sandbox_origin"}, "uids 1000 to 65535"),
        ("steps: {run: '1'}", {"run": "already_ran"}, "already_ran"),
    ],
)
def test_a_hook_that_was_turned_down_measures_nothing(suite, hooks_target, body, outcomes, cause):
    suite.add("refused", body)
    assert suite.run(hooks_target(outcomes)).returncode == 3
    assert suite.verdicts() == {"refused": "not_measured"}
    assert cause in json.dumps(suite.result()["cases"])


def test_a_booting_case_waits_for_the_hooks(suite, hooks_target):
    suite.add("booting", BOOTING)
    suite.run(hooks_target({}, deaf=5))
    assert suite.verdicts() == {"booting": "passed"}
