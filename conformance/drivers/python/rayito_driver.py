"""The `rayito` package: variants sync, async and e2b (its E2B shim)."""

import datetime
import importlib.metadata
from typing import Any
from urllib.parse import urlsplit

import driver
import grpc
import rayito
import rayito.e2b
from interpreter import Interpreter, Json

PROXY_AUTH = "x-aws-proxy-auth"
SET_BY_THE_SDK = (PROXY_AUTH, "x-aws-proxy-port", "x-aws-proxy-force-h2", "x-access-token")
# The SDK insists on a well-formed token even where the agent asks for none.
NO_TOKEN = "A" * 43


class RunningPlane:
    """Stands in for AWS: it knows one sandbox, which the harness has started. With a plane of its own
    the SDK builds no boto3 session."""

    region = "us-east-1"

    def __init__(self, host: str, proxy_token: str) -> None:
        self.host, self.proxy_token = host, proxy_token

    def create_auth_token(self, sandbox_id: str, ports: Any) -> str:
        return self.proxy_token

    def get_microvm(self, sandbox_id: str) -> Any:
        return rayito.SandboxInfo(
            sandbox_id=sandbox_id,
            state="RUNNING",
            endpoint=self.host,
            template="cellcheck",
            template_version="1",
            started_at=datetime.datetime.now(datetime.UTC),
            maximum_duration_seconds=28800,
        )


class Rayito(Interpreter):
    name = "rayito"
    version = importlib.metadata.version("rayito")
    dialect = "grpc"

    def __init__(self, variant: str) -> None:
        classes = {"sync": rayito.Sandbox, "async": rayito.AsyncSandbox, "e2b": rayito.e2b.Sandbox}
        self.sandbox_class = classes[variant]
        self.family = "rayito-e2b" if variant == "e2b" else "rayito"

    def attach(self, request: Json) -> Any:
        url = urlsplit(request["url"])
        headers = {name.lower(): value for name, value in request["headers"].items()}
        if url.scheme == "grpcs":
            credentials = grpc.ssl_channel_credentials()
        else:
            credentials = grpc.local_channel_credentials(grpc.LocalConnectionType.LOCAL_TCP)
        extra = tuple(header for header in headers.items() if header[0] not in SET_BY_THE_SDK)
        host = url.netloc.removesuffix(f":{url.port}")
        return self.sandbox_class.connect(
            request["sandbox_id"],
            access_token=request.get("token") or headers.get("x-access-token", NO_TOKEN),
            control_plane=RunningPlane(host, headers.get(PROXY_AUTH, "none")),
            transport=rayito.TransportSettings(
                channel_credentials=credentials, port=url.port or 443, extra_metadata=extra
            ),
        )

    def detach(self) -> Any:
        return getattr(self.sandbox, "native", self.sandbox).close()

    def status(self, error: Exception) -> int | None:
        code = getattr(error, "grpc_code", None)
        return int(code.value[0]) if code else None


if __name__ == "__main__":
    driver.main(Rayito)
