"""Who is let in over HTTP, and how much they may send."""

import select
import socket
from contextlib import ExitStack, suppress

import pytest
from e2b_http import Client
from programs import Agent, wait_until

GUARDED = [
    ("POST", "/execute"),
    ("POST", "/contexts"),
    ("GET", "/contexts"),
    ("POST", "/contexts/default/restart"),
    ("DELETE", "/contexts/default"),
    ("POST", "/process.Process/Start"),
    ("POST", "/process.Process/Connect"),
    ("POST", "/process.Process/SendSignal"),
    ("POST", "/sandboxes"),
    ("POST", "/v2/sandboxes"),
    ("GET", "/sandboxes/x"),
    ("DELETE", "/sandboxes/x"),
    ("POST", "/v2/sandboxes/x/connect"),
    ("POST", "/sandboxes/x/timeout"),
]


@pytest.fixture(scope="module")
def agent():
    agent = Agent("--image", "base", "--allow-host", "agent.test")
    yield agent
    assert agent.stop() == 0


def connect(agent):
    host, port = agent.http.split(":")
    return socket.create_connection((host, int(port)), timeout=60)


def create(agent):
    return Client(agent, {"X-API-Key": agent.token or "any"}).call("POST", "/sandboxes", {}).json


@pytest.mark.parametrize(("method", "path"), GUARDED)
def test_every_route_but_health_needs_the_token(agent, method, path):
    wrong = dict.fromkeys(["X-Access-Token", "E2B-Traffic-Access-Token", "X-API-Key"], agent.token[:-1] + "g")
    for headers in ({}, wrong):
        assert Client(agent, headers).call(method, path, {"code": "1"}).status == 401


def test_either_header_carries_the_token(agent):
    for name in ("X-Access-Token", "e2b-traffic-access-token"):
        assert Client(agent, {name: agent.token}).execute("print(1)").stdout == "1\n"


def test_a_sandboxs_token_opens_only_that_sandbox(agent):
    one, other = create(agent), create(agent)
    token = one["envdAccessToken"]
    assert (
        Client(agent, {"X-Access-Token": token, "E2b-Sandbox-Id": one["sandboxID"]}).execute("").status == 200
    )
    assert (
        Client(agent, {"X-Access-Token": token, "E2b-Sandbox-Id": other["sandboxID"]}).execute("").status
        == 401
    )
    assert Client(agent, {"X-API-Key": token}).call("POST", "/sandboxes", {}).status == 401
    Client(agent).execute("secret = 1")
    assert Client(agent, {"X-Access-Token": token}).execute("secret").of("error")[0]["name"] == "NameError"


def test_an_ended_sandbox_is_never_taken_for_the_first_one(start_agent):
    agent = start_agent("--image", "base", "--no-auth", "--allow-host", "*.box.test")
    made = create(agent)["sandboxID"]
    assert Client(agent, {}).call("DELETE", f"/sandboxes/{made}").status == 204
    assert Client(agent, {"E2b-Sandbox-Id": made}).execute("1").status == 502
    assert Client(agent, {"Host": f"49999-{made}.box.test"}).execute("1").status == 502
    assert Client(agent, {"E2b-Sandbox-Id": "debug_sandbox_id"}).execute("print(1)").stdout == "1\n"


@pytest.mark.parametrize(
    ("headers", "status"),
    [({"Origin": "http://localhost"}, 403), ({"Host": "other.test"}, 403), ({"Host": "agent.test:1"}, 200)],
)
def test_web_pages_are_refused_even_with_the_token(agent, headers, status):
    assert Client(agent).call("POST", "/execute", {"code": "1"}, headers).status == status


def test_the_largest_code_fits_however_it_is_escaped_and_a_larger_body_is_refused(agent):
    assert not Client(agent).execute("#" + "\1" * (2**20 - 1)).of("error")
    assert Client(agent).call("POST", "/execute", b" " * (10 * 2**20 + 1)).status == 413


@pytest.mark.parametrize(
    "request_bytes",
    [
        b"GET /health HTTP/1.1\r\nX: " + b"x" * 33_000 + b"\r\n\r\n",
        b"not http\r\n\r\n",
        b"POST /execute HTTP/1.1\r\nContent-Length: many\r\n\r\n",
    ],
    ids=["long header", "no HTTP", "bad length"],
)
def test_a_malformed_request_gets_400(agent, request_bytes):
    with connect(agent) as peer:
        peer.sendall(request_bytes)
        assert peer.recv(100).startswith(b"HTTP/1.1 400")


def test_pipelined_requests_are_answered_in_order(agent):
    head = f"POST /execute HTTP/1.1\r\nX-Access-Token: {agent.token}\r\nContent-Length: 15\r\n"
    with connect(agent) as peer:
        peer.sendall(f'{head}\r\n{{"code": "4+4"}}{head}Connection: close\r\n\r\n{{"code": "4+5"}}'.encode())
        answers = peer.makefile("rb").read()
    assert answers.index(b'"text": "8"') < answers.index(b'"text": "9"')


def test_a_connection_past_the_limit_is_refused_until_one_closes(start_agent):
    agent = start_agent("--image", "base")
    with ExitStack() as held:
        peers = [held.enter_context(connect(agent)) for _ in range(512)]
        peers[-1].sendall(b"GET /health HTTP/1.1\r\n\r\n")
        assert peers[-1].recv(100).startswith(b"HTTP/1.1 200")
        assert held.enter_context(connect(agent)).recv(100).startswith(b"HTTP/1.1 503")

    def is_served():
        try:
            return Client(agent).call("GET", "/health").status == 200
        except ConnectionError:
            return False

    wait_until(is_served)


def test_unfinished_requests_cannot_fill_the_memory_or_lock_out_small_ones(agent):
    unfinished = b"POST /execute HTTP/1.1\r\nContent-Length: 10000001\r\n\r\n" + b" " * 10_000_000
    with ExitStack() as held:
        peers = [held.enter_context(connect(agent)) for _ in range(14)]
        for peer in peers:
            with suppress(ConnectionError):
                peer.sendall(unfinished)
        assert len(select.select(peers, [], [], 60)[0]) == 1
        assert Client(agent).execute("print(1)").stdout == "1\n"
