"""cellcheck probe."""

import os
import socket

import pytest
import yaml
from programs import Agent, cellcheck


@pytest.fixture(scope="module")
def agent():
    agent = Agent()
    yield agent
    assert agent.stop() == 0


def probe(address, token, *flags):
    return cellcheck("probe", address, *flags, env=os.environ | {"CELLCHECK_TOKEN": token})


def findings(done):
    assert done.returncode == 0, done.stderr
    lines = [line[2:].split(":", 1) for line in done.stdout.splitlines() if line.startswith("# ")]
    return {line[0]: line[1].strip() for line in lines if len(line) == 2}


@pytest.mark.parametrize(
    ("flags", "dialect", "generation", "contract", "languages"),
    [
        (["--emulate", "0.2"], "grpc", "rayito-0.2", "rayito-0.3", "python, bash"),
        (["--emulate", "0.1"], "grpc", "rayito-0.1", "rayito-0.3", "python"),
        (["--emulate", "e2b", "--image", "base"], "http", "e2b", "e2b", "python"),
        (["--emulate", "cube"], "http", "cube", "cube", "python"),
    ],
)
def test_it_finds_the_generation_but_never_picks_an_older_contract(
    flags, dialect, generation, contract, languages, start_agent
):
    agent = start_agent(*flags)
    done = probe(f"{dialect}://{agent.ready[dialect]}", agent.token)
    found = findings(done)
    assert (found["dialect"], found["generation"], found["languages"]) == (dialect, generation, languages)
    assert yaml.safe_load(done.stdout)["contract"] == contract
    assert ("ignores `language`" in done.stderr) == (generation == "rayito-0.1")


def test_the_starter_file_works_and_the_sandbox_is_left_as_it_was(agent, tmp_path):
    token, starter, case = tmp_path / "my token", tmp_path / "target.yaml", tmp_path / "case.yaml"
    token.write_text(agent.token + "\n")
    found = findings(probe(f"http://{agent.grpc}", "", "--token-file", token, "--out", starter))
    assert (found["generation"], found["languages"]) == ("rayito-0.3", "python, bash, javascript, typescript")
    assert yaml.safe_load(starter.read_text())["url"] == f"grpc://{agent.grpc}"
    assert agent.token not in starter.read_text()

    case.write_text(
        "id: probe/untouched\ntitle: Nothing was left\nclauses: [CTX-STATE]\nsteps:\n"
        "  - {list_contexts: {}, expect: {contexts: {length: 1}}}\n"
        "  - {run: {code: '1', context: none}, expect: {count: 1}}\n"
    )
    flags = ["--cases", case, "--filter", "probe/*", "--disposable", "--out", tmp_path / "out"]
    done = cellcheck("run", starter, *flags)
    assert done.returncode == 0, done.stdout + done.stderr

    again = probe(agent.http, agent.token, "--out", starter)
    assert again.returncode == 2 and "File exists" in again.stderr
    assert "dialect:    http" in again.stdout


def test_it_names_what_stopped_it(agent):
    for url in (f"grpc://{agent.grpc}", f"http://{agent.http}"):
        done = probe(url, "")
        assert done.returncode == 3 and "--token-file" in done.stderr and not done.stdout
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = probe(f"grpc://127.0.0.1:{closed.getsockname()[1]}", "")
    assert done.returncode == 3 and "unreachable" in done.stderr


def test_it_launches_the_reference_agent():
    found = findings(cellcheck("probe", "reference", "--dialect", "http", "--image", "base"))
    assert (found["dialect"], found["languages"], found["commands"]) == ("http", "python", "yes")
