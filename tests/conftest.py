"""What every test of the built programs shares."""

import os

import pytest
from documents import save
from own_cases import Suite
from programs import Agent, cellcheck

pytest_plugins = ["cellcheck.pytest_plugin"]

# No SDK may find its way to a cloud, a proxy or a metadata address.
for name in list(os.environ):
    if name.startswith(("AWS_", "E2B_", "RAYITO_", "CUBE_")) or name.lower().endswith("_proxy"):
        del os.environ[name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
    E2B_API_URL="http://127.0.0.1:9",
    E2B_SANDBOX_URL="http://127.0.0.1:9",
)


@pytest.fixture
def start_agent():
    """Starts agents with the given flags, and checks afterwards that each ends cleanly."""
    agents = []

    def start(*flags, **popen):
        agents.append(Agent(*flags, **popen))
        return agents[-1]

    yield start
    assert [agent.stop() for agent in agents] == [0] * len(agents)


@pytest.fixture(scope="module")
def agent():
    """An agent with Python alone, which a module's tests share."""
    running = Agent("--image", "base")
    yield running
    assert running.stop() == 0


@pytest.fixture
def suite(tmp_path):
    return Suite(tmp_path)


@pytest.fixture
def gate(tmp_path):
    """Gates folders of these documents, and gives the status and the output."""

    def run(now, baseline=None, policy=None):
        flags = ["--baseline", save(tmp_path / "then", **baseline)] if baseline else []
        if policy:
            (tmp_path / "policy.yaml").write_text(policy)
            flags += ["--policy", tmp_path / "policy.yaml"]
        done = cellcheck("gate", save(tmp_path / "now", **now), *flags)
        assert done.stdout.startswith("PASS") == (done.returncode == 0)
        return done.returncode, done.stdout + done.stderr

    return run
