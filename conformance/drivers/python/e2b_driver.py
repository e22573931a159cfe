"""The `e2b-code-interpreter` package: variants sync and async."""

import importlib.metadata
import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import driver
import e2b_code_interpreter
from interpreter import Interpreter, Json

# Earlier releases send only envd's traffic to E2B_SANDBOX_URL, and cells to E2B's domain.
FIRST_TO_READ_SANDBOX_URL = [2, 9]


class ControlApi(BaseHTTPRequestHandler):
    """Stands in for E2B's cloud on loopback: `connect` learns the sandbox's tokens from it."""

    sandbox: Json = {}

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.dumps(self.sandbox).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class E2B(Interpreter):
    name = "e2b-code-interpreter"
    version = importlib.metadata.version("e2b-code-interpreter")
    family = "e2b"
    dialect = "http"

    def __init__(self, variant: str) -> None:
        classes = {"sync": e2b_code_interpreter.Sandbox, "async": e2b_code_interpreter.AsyncSandbox}
        self.sandbox_class = classes[variant]
        api = HTTPServer(("127.0.0.1", 0), ControlApi)
        threading.Thread(target=api.serve_forever, daemon=True).start()
        os.environ.update(E2B_API_URL=f"http://127.0.0.1:{api.server_port}", E2B_API_KEY="e2b_" + "0" * 40)

    def attach(self, request: Json) -> Any:
        headers = {name.lower(): value for name, value in request["headers"].items()}
        tokens = {
            "envdAccessToken": headers.get("x-access-token", request.get("token")),
            "trafficAccessToken": headers.get("e2b-traffic-access-token", request.get("token")),
        }
        ControlApi.sandbox = {
            "sandboxID": headers.get("e2b-sandbox-id", request["sandbox_id"]),
            "templateID": "cellcheck",
            "clientID": "cellcheck",
            "envdVersion": "0.5.0",
        } | {name: token for name, token in tokens.items() if token}
        url = os.environ["E2B_SANDBOX_URL"] = request["url"]
        sandbox_class: Any = self.sandbox_class
        if [*map(int, re.findall(r"\d+", self.version))] < FIRST_TO_READ_SANDBOX_URL:
            sandbox_class = type("Local", (sandbox_class,), {"_jupyter_url": url})
        return sandbox_class.connect(ControlApi.sandbox["sandboxID"])

    def context(self, context_id: str) -> Any:
        return e2b_code_interpreter.Context(context_id, "", "")

    def status(self, error: Exception) -> int | None:
        if "likely due to sandbox timeout" in str(error):
            return 502
        found = re.match(r"([45]\d\d)\b", str(error))
        return int(found[1]) if found else None


if __name__ == "__main__":
    driver.main(E2B)
