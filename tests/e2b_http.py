"""A plain client of the agent's HTTP dialect, for what no SDK would send or show."""

import http.client
import json
from contextlib import closing
from dataclasses import dataclass


@dataclass
class Answer:
    status: int
    type: str | None
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def events(self):
        assert self.status == 200, self.body
        return [json.loads(line) for line in self.body.split(b"\n")[:-1]]

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def stdout(self):
        return "".join(event["text"] for event in self.of("stdout"))


class Client:
    def __init__(self, agent, headers=None):
        self.address = agent.http
        self.headers = {"X-Access-Token": agent.token or ""} if headers is None else headers

    def send(self, method, path, body=None, headers=None):
        """Returns the connection, with the answer still unread."""
        connection = http.client.HTTPConnection(self.address, timeout=120)
        payload = json.dumps(body).encode() if isinstance(body, dict) else body
        connection.request(method, path, payload, self.headers | (headers or {}))
        return connection

    def call(self, method, path, body=None, headers=None):
        with closing(self.send(method, path, body, headers)) as connection:
            response = connection.getresponse()
            return Answer(response.status, response.getheader("Content-Type"), response.read())

    def execute(self, code, **fields):
        return self.call("POST", "/execute", {"code": code, **fields})
