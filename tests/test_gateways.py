"""Trouble in front of the agent is retried where that is safe, and is never the agent's failure."""

import contextlib
import http.client
import http.server
import threading

import pytest
from own_cases import GOOD, counting
from programs import BIN


@contextlib.contextmanager
def gateway(agent, refusal, passes_on=False):
    """Yields the URL of a relay to the agent. `refusal` maps the paths so far to a status, or to None."""
    paths = []

    class Relay(http.server.BaseHTTPRequestHandler):
        def relay(self):
            paths.append(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, answer = refusal(paths), b"the gateway says no"
            if not status or passes_on:
                with contextlib.closing(http.client.HTTPConnection(agent.http)) as behind:
                    behind.request(self.command, self.path, body, {**self.headers, "Host": agent.http})
                    response = behind.getresponse()
                    status, answer = status or response.status, response.read()
            self.send_response(status)
            self.end_headers()
            self.wfile.write(answer)

        do_GET = do_POST = do_DELETE = relay

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def cells(paths):
    """Which of the case's cells this request is, or 0. The harness's own cell comes first."""
    return paths.count("/execute") - 1 if paths[-1] == "/execute" else 0


@pytest.mark.parametrize("status", [403, 429, 502, 504])
@pytest.mark.parametrize(("times", "exit_status"), [(2, 0), (1000, 3)])
def test_a_gateways_refusal_is_not_the_agents(suite, agent, status, times, exit_status):
    suite.add("good", GOOD)
    with gateway(agent, lambda paths: status if 0 < cells(paths) <= times else None) as url:
        ran = suite.run(suite.attach(agent, contract="e2b", url=url))
    assert (ran.returncode, suite.findings()) == (exit_status, []), ran.stdout
    assert (f"did not reach the agent (status {status}" in ran.stdout) == (exit_status == 3)


@pytest.mark.parametrize(("later", "verdict"), [(None, "passed"), (500, "failed"), (502, "not_measured")])
def test_a_context_that_does_not_start_counts_only_at_a_second_try(suite, agent, later, verdict):
    def refusal(paths):
        if paths[-1] != "/contexts" or "/execute" not in paths:
            return None
        return later if paths[paths.index("/execute") :].count("/contexts") > 1 else 500

    suite.add("good", GOOD)
    with gateway(agent, refusal) as url:
        suite.run(suite.attach(agent, contract="e2b", url=url))
    assert suite.verdicts() == {"good": verdict}


def test_a_cell_that_may_have_run_is_not_sent_again_to_its_context(suite, agent):
    suite.add("adds", "steps: [{run: x = 0}, {run: x += 1; x, expect: {text: 1}}]")
    with gateway(agent, lambda paths: 502 if cells(paths) == 2 else None, passes_on=True) as url:
        assert suite.run(suite.attach(agent, contract="e2b", url=url)).returncode == 0


@pytest.mark.parametrize(("everything", "verdict"), [(True, "not_measured"), (False, "failed")])
def test_an_expired_token_is_told_from_a_cell_that_is_refused(suite, agent, everything, verdict):
    def refusal(paths):
        return 401 if cells(paths) > 0 or (everything and paths.count("/execute") > 1) else None

    suite.add("good", GOOD)
    with gateway(agent, refusal) as url:
        suite.run(suite.attach(agent, contract="e2b", url=url))
    assert suite.verdicts() == {"good": verdict}


def test_a_launch_that_fails_is_tried_again(suite, tmp_path):
    suite.add("good", f"steps: {{run: {counting(tmp_path, 'ran')}, expect: {{text: 0}}}}")
    agent = f"exec '{BIN}/cellcheck-agent' --image base --grpc 127.0.0.1:0"
    assert suite.run(suite.target(create=f"mkdir tried 2>/dev/null && exit 1; {agent}")).returncode == 0
    assert suite.result()["sandboxes"] == 2
