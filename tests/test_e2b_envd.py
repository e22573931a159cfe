"""Sandbox variables from another envd (--envd)."""

import os
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from e2b_http import Client
from programs import wait_until

SHOW = "import os; print(os.getenv('A'), os.getenv('B'))"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers["X-Access-Token"]))
        self.server.may_answer.wait()
        status, body = self.server.answer
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def envd():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.seen, server.may_answer = (200, b'{"A": "envd"}'), [], threading.Event()
        server.handle_error = lambda *_: None
        server.flags = ["--image", "base", "--envd", f"http://127.0.0.1:{server.server_port}"]
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def with_timeout(seconds):
    return os.environ | {"ENVD_TIMEOUT": seconds}


def test_variables_are_read_once_for_each_kernel(start_agent, envd):
    agent = start_agent(*envd.flags, "--env", "A=flag", "--env", "B=flag", env=with_timeout("60"))
    client = Client(agent)
    assert client.execute(SHOW).stdout == "envd flag\n"
    envd.answer = (200, b'{"B": "later"}')
    assert client.execute(SHOW).stdout == "envd flag\n"
    assert envd.seen == [("/envs", agent.token)]
    client.call("POST", "/contexts/default/restart")
    assert client.execute(SHOW).stdout == "flag later\n"


def test_each_failure_is_a_502_and_the_next_request_tries_again(start_agent, envd):
    client = Client(start_agent(*envd.flags, env=with_timeout("60")))
    nonsense = [b"", b"<html>", b"null", b"[1]", b'{"A": 1}', b'{"A=B": "x"}', b" " * 5_000_000 + b"{}"]
    for envd.answer in [(401, b'{"code": "x"}'), (302, b"{}"), *((200, body) for body in nonsense)]:
        answer = client.execute(SHOW)
        assert (answer.status, b"envd" in answer.body) == (502, True)
    envd.answer = (200, b'{"A": "at last"}')
    assert client.execute(SHOW).stdout == "at last None\n"


def test_a_silent_envd_runs_into_the_timeout(start_agent, envd):
    envd.may_answer.clear()
    assert Client(start_agent(*envd.flags, env=with_timeout("0.2"))).execute("1").status == 502


def test_the_wait_holds_up_nobody_and_a_caller_may_leave_during_it(start_agent, envd):
    client = Client(start_agent(*envd.flags, env=with_timeout("60")))
    envd.may_answer.clear()
    with closing(client.send("POST", "/execute", {"code": "left = True"})):
        wait_until(lambda: envd.seen)
    assert client.call("GET", "/health").status == 200
    envd.may_answer.set()
    assert client.execute("left").of("error")[0]["name"] == "NameError"


def test_the_agent_can_stop_during_the_wait(start_agent, envd):
    agent = start_agent(*envd.flags, env=with_timeout("60"))
    envd.may_answer.clear()
    with closing(Client(agent).send("POST", "/execute", {"code": "1"})) as connection:
        wait_until(lambda: envd.seen)
        assert agent.stop() == 0
        assert connection.getresponse().status == 502
