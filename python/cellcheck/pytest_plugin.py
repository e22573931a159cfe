"""The fixtures. pytest loads this wherever the wheel is installed, so it imports an SDK only on demand."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

from cellcheck.agent import Agent

if TYPE_CHECKING:
    import rayito

    from cellcheck.rayito import LocalRayito

CLOSED_PORT = "http://127.0.0.1:9"


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "cellcheck(*flags): flags for the agents of cellcheck's fixtures")


def _flags(request: pytest.FixtureRequest) -> tuple[object, ...]:
    marker = request.node.get_closest_marker("cellcheck")
    return tuple(marker.args) if marker else ()


@pytest.fixture
def local_rayito(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator["LocalRayito"]:
    """A control plane for Rayito's SDK. Its sandboxes end with the test."""
    from cellcheck.rayito import LocalRayito

    # A call that was not given the plane must fail, and not start a real MicroVM.
    monkeypatch.setenv("AWS_ENDPOINT_URL", CLOSED_PORT)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.delenv("RAYITO_TRANSFER_BUCKET", raising=False)
    with LocalRayito(*_flags(request)) as local:
        yield local


@pytest.fixture
def rayito_sandbox(local_rayito: "LocalRayito") -> Iterator["rayito.Sandbox"]:
    """A new sandbox of Rayito's SDK."""
    with local_rayito.create() as sandbox:
        yield sandbox


@pytest.fixture
def local_e2b(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[Agent]:
    """An agent that E2B's SDKs use in place of their cloud, in this process and its children."""
    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, f"{exempt},127.0.0.1" if exempt and exempt != "*" else exempt or "127.0.0.1")
    for name in ("E2B_DEBUG", "E2B_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with Agent(*_flags(request)) as agent:
        for name, value in agent.e2b_env.items():
            monkeypatch.setenv(name, value)
        yield agent
