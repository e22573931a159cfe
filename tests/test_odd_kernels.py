"""Kernels that misbehave, and languages added by an image file."""

import shutil
import subprocess

import pytest
from e2b_http import Client
from programs import BIN, ROOT

MISBEHAVING = ROOT / "fixtures/kernels/misbehaving/image.yaml"


def errors(answer):
    return [event["name"] for event in answer.of("error")]


@pytest.mark.parametrize(
    ("cell", "stdout", "error"),
    [
        ("wrong signature", "", "OutputTruncated"),
        ("garbage frames", "", "OutputTruncated"),
        ("odd messages", "a\ufffd\ufffdz", None),
        ("output after errors", "late", "Last"),
        ("aborted", "", "ExecutionAborted"),
        ("no reply", "", "ExecutionAborted"),
        ("no idle", "whole", None),
        ("closes sockets", "", "KernelDied"),
    ],
)
def test_the_cell_ends_truthfully_and_the_next_one_runs(start_agent, cell, stdout, error):
    client = Client(start_agent("--image", MISBEHAVING))
    answer = client.execute(cell)
    assert (answer.stdout, errors(answer)) == (stdout, [error] if error else [])
    after = client.execute("next")
    assert (after.stdout, errors(after)) == ("next", [])


@pytest.mark.parametrize("language", ["dies-at-start", "never-starts", "wrong-key"])
def test_a_kernel_that_does_not_start_is_refused_and_logged(start_agent, tmp_path, language):
    with open(tmp_path / "log", "w") as log:
        client = Client(start_agent("--image", MISBEHAVING, stderr=log))
    answer = client.execute("1", language=language)
    assert answer.status == 503
    assert b"kernel not ready" in answer.body
    assert f"the {language} kernel" in (tmp_path / "log").read_text()
    assert len(client.call("GET", "/contexts").json) == 1


def test_a_missing_kernel_is_not_announced_and_the_log_names_it(start_agent, tmp_path):
    with open(tmp_path / "log", "w") as log:
        agent = start_agent("--image", MISBEHAVING, stderr=log)
    assert "missing" not in agent.ready["languages"]
    assert Client(agent).execute("1", language="missing").status == 501
    assert "the kernel for missing is not installed" in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("image", "status", "message"),
    [
        ("languages:\n  python: {kernal: ipykernel}\n", 2, "image.yaml:2"),
        ("languages:\n  python:\n", 2, "its kernel must be installed"),
        ("languages:\n  python: {kernel: {argv: [sh, -c, 'echo broken >&2']}}\n", 1, "broken"),
        ("languages:\n  python: {kernel: {argv: []}}\n", 2, "argv is empty"),
    ],
)
def test_an_unusable_image_ends_the_agent_with_the_cause(tmp_path, image, status, message):
    (tmp_path / "image.yaml").write_text(image)
    command = [BIN / "cellcheck-agent", "--http", "127.0.0.1:0", "--image", tmp_path / "image.yaml"]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stdout) == (status, "")
    assert message in ended.stderr


@pytest.mark.skipif(not shutil.which("R"), reason="R is not installed")
def test_r_needs_only_an_image_entry(start_agent):
    client = Client(start_agent("--image", "python-r"))

    def run(code, **fields):
        return client.execute(code, language="r", **fields)

    assert run("kept <- 6; cat(kept * 7)").stdout == "42"
    assert run("stop('no')").of("error")[0]["value"].strip().endswith("no")
    show = 'cat(Sys.getenv("HUE", "unset"), Sys.getenv("LANG"))'
    assert run(show, env_vars={"HUE": "é'\"\\", "LANG": "C"}).stdout == "é'\"\\ C"
    assert run(show).stdout == "unset C.UTF-8"
    assert errors(run("Sys.sleep(60)", timeout=1)) == ["ExecutionTimeout"]
    assert run("cat(ls(), kept)").stdout == "kept 6"
