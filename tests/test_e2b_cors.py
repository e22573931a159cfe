"""--allow-origin lets the pages that it names call the HTTP dialect, and lifts no other guard."""

import http.client
import subprocess
from contextlib import closing

import pytest
from e2b_http import Client
from programs import BIN, Agent

PAGE = "https://app.test"
PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-access-token"}


@pytest.fixture(scope="module")
def agent():
    origins = (PAGE, "http://localhost:*", "http://[::1]:3000")
    agent = Agent("--image", "base", *(f"--allow-origin={origin}" for origin in origins))
    yield agent
    assert agent.stop() == 0


def ask(client, method, headers, code="1"):
    with closing(client.send(method, "/execute", {"code": code}, headers)) as connection:
        response = connection.getresponse()
        response.read()
        return response.status, response.headers


@pytest.mark.parametrize("origin", [PAGE, "http://localhost:5173", "http://[::1]:3000"])
def test_an_allowed_page_may_read_its_answer(agent, origin):
    status, headers = ask(Client(agent), "POST", {"Origin": origin})
    assert (status, headers["Access-Control-Allow-Origin"], headers["Vary"]) == (200, origin, "Origin")
    assert "Access-Control-Allow-Credentials" not in headers


@pytest.mark.parametrize("method", ["POST", "OPTIONS"])
@pytest.mark.parametrize("origin", [PAGE + ".other.test", PAGE + ":8443", "http://app.test", "null", ""])
def test_any_other_page_is_refused(agent, method, origin):
    status, headers = ask(Client(agent), method, {"Origin": origin} | PREFLIGHT)
    assert (status, headers["Access-Control-Allow-Origin"]) == (403, None)


def test_a_preflight_needs_no_token_and_runs_nothing(agent):
    status, headers = ask(Client(agent, {}), "OPTIONS", {"Origin": PAGE} | PREFLIGHT, "ran = 1")
    assert (status, headers["Access-Control-Allow-Headers"]) == (204, "x-access-token")
    assert Client(agent).execute("print('ran' in dir())").stdout == "False\n"


def test_an_allowed_page_needs_the_token_and_may_read_that(agent):
    status, headers = ask(Client(agent, {}), "POST", {"Origin": PAGE} | PREFLIGHT)
    assert (status, headers["Access-Control-Allow-Origin"]) == (401, PAGE)


@pytest.mark.parametrize("method", ["POST", "OPTIONS"])
def test_an_allowed_page_needs_an_allowed_host(agent, method):
    assert ask(Client(agent), method, {"Origin": PAGE, "Host": "other.test"} | PREFLIGHT)[0] == 403


def test_a_call_with_no_origin_gets_no_cors_header(agent):
    status, headers = ask(Client(agent), "POST", {})
    assert (status, headers["Access-Control-Allow-Origin"]) == (200, None)


def test_no_page_reaches_the_hooks():
    agent = Agent("--image", "base", "--hooks", "127.0.0.1:0", "--allow-origin", "*")
    try:
        with closing(http.client.HTTPConnection(agent.hooks, timeout=60)) as connection:
            connection.request("POST", "/ready", headers={"Origin": PAGE})
            assert connection.getresponse().status == 403
    finally:
        assert agent.stop() == 0


@pytest.mark.parametrize("flags", [("*", "--no-auth"), ("app.test",), (PAGE + "/",), ("https://",), ("",)])
def test_an_unsafe_or_unmatchable_origin_is_bad_usage(flags):
    command = [BIN / "cellcheck-agent", "--http", "127.0.0.1:0", "--allow-origin", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert done.returncode == 2
    assert "--allow-origin" in done.stderr
