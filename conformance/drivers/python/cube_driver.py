"""The `cubesandbox` package, which has cells and commands but no contexts."""

import importlib.metadata
from typing import Any
from urllib.parse import urlsplit

import cubesandbox
import driver
from interpreter import Interpreter, Json


class Cube(Interpreter):
    name = "cubesandbox"
    version = importlib.metadata.version("cubesandbox")
    family = "cube"
    dialect = "http"
    sandbox_class = cubesandbox.Sandbox
    kinds = {"AuthenticationError": "unauthenticated", "CubeSandboxError": "sdk_error"}

    def __init__(self, variant: str) -> None:
        pass

    def attach(self, request: Json) -> Any:
        url = urlsplit(request["url"])
        if url.scheme != "http":
            raise ValueError("cubesandbox reaches a sandbox over plain HTTP only")

        class Local(cubesandbox.Sandbox):
            def get_host(self, port: int) -> str:
                return str(url.netloc)

        token = request.get("token")
        data = {"sandboxID": request["sandbox_id"], "trafficAccessToken": token, "envdAccessToken": token}
        return Local(data, cubesandbox.Config())

    def detach(self) -> Any:
        return self.sandbox.close()

    def describe(self, error: Exception) -> Json:
        found = super().describe(error)
        # The SDK has no timeout class, and lets httpx's through.
        return found | {"raised": "timeout"} if found.get("exception") == "ReadTimeout" else found

    def status(self, error: Exception) -> int | None:
        return getattr(error, "status_code", None)


if __name__ == "__main__":
    driver.main(Cube)
