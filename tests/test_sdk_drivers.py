"""The real SDKs through their drivers, against the reference agent."""

import json
import shlex
import sys

import pytest
from programs import ROOT, cellcheck

DRIVERS = ROOT / "conformance/drivers/python"
# One case for each operation that a driver has. `cellcheck run --sdk NAME` makes them all.
QUICK = ["sdk/callbacks", "sdk/envs-sent", "sdk/language-sent", "sdk/unknown-context"]


def run(tmp_path, *arguments, cases):
    """The exit status, and each case by its id."""
    filters = [word for case in cases for word in ("--filter", case)]
    done = cellcheck("run", *arguments, *filters, "--out", tmp_path)
    assert (tmp_path / "result.json").exists(), done.stderr
    return done.returncode, {
        case["id"]: case for case in json.loads((tmp_path / "result.json").read_text())["cases"]
    }


def verdicts(cases):
    return {name: case["verdict"] for name, case in cases.items()}


def own_driver(tmp_path, body):
    """A --sdk-command that changes the rayito driver by `body`, the source of a class's members."""
    script = tmp_path / "own driver.py"
    script.write_text(
        f"import os, sys, threading\nsys.path.insert(0, {str(DRIVERS)!r})\nimport driver, rayito_driver\n"
        f"class Own(rayito_driver.Rayito):\n{body}\ndriver.main(Own)\n"
    )
    return shlex.join([sys.executable, str(script), "sync"])


@pytest.mark.parametrize(
    "sdk", ["rayito", "rayito-async", "rayito-e2b", "e2b-python", "e2b-python-async", "e2b-js"]
)
def test_each_sdk_passes_through_its_driver(tmp_path, sdk):
    status, cases = run(tmp_path, "--sdk", sdk, cases=QUICK)
    assert (status, verdicts(cases)) == (0, dict.fromkeys(QUICK, "passed"))


def test_a_call_that_the_sdk_lacks_is_not_applicable(tmp_path):
    status, cases = run(tmp_path, "--sdk", "cubesandbox", cases=["sdk/callbacks", "context/state-persists*"])
    assert cases.pop("sdk/callbacks")["verdict"] == "passed"
    assert (status, set(verdicts(cases).values())) == (0, {"not_applicable"})


@pytest.mark.parametrize(
    ("fault", "case"),
    [
        ("driver-raw-language", "sdk/language-normalised"),
        ("driver-unimplemented-as-invalid", "sdk/unimplemented-is-not-invalid"),
    ],
)
def test_a_faulty_sdk_fails_the_case_meant_for_it(tmp_path, fault, case):
    status, cases = run(tmp_path, "--sdk", "rayito", "--fault", fault, cases=[case, "sdk/envs-sent"])
    assert (status, verdicts(cases)) == (1, {case: "failed", "sdk/envs-sent": "passed"})


def test_a_driver_that_crashes_fails_its_case_and_the_run_goes_on(tmp_path):
    crashes = """
    def run(self, request, listener):
        if "envs" in request:
            raise RuntimeError("the driver's own bug")
        return super().run(request, listener)"""
    status, cases = run(tmp_path, "--sdk-command", own_driver(tmp_path, crashes), "--jobs", 1, cases=QUICK)
    assert (status, verdicts(cases)) == (1, dict.fromkeys(QUICK, "passed") | {"sdk/envs-sent": "failed"})
    assert "the driver's own bug" in json.dumps(cases["sdk/envs-sent"])


@pytest.mark.parametrize(("rest", "verdict"), [("", "passed"), (", **ignored", "failed")])
def test_an_sdk_too_old_for_envs_must_say_so(tmp_path, rest, verdict):
    too_old = f"""
    def __init__(self, variant):
        super().__init__(variant)
        new = self.sandbox_class.run_code
        def old(self, code, on_stdout, on_stderr, on_result, on_error{rest}):
            return new(self, code)
        self.sandbox_class.run_code = old"""
    _, cases = run(tmp_path, "--sdk-command", own_driver(tmp_path, too_old), cases=["sdk/envs-*"])
    assert verdicts(cases) == {"sdk/envs-sent": "not_applicable", "sdk/envs-too-old": verdict}


def test_the_table_shows_bash_silently_wrong_on_an_old_agent(tmp_path):
    done = cellcheck("matrix", "--sdk", "rayito", "--agent", "0.1", "--agent", "base", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    table = json.loads((tmp_path / "matrix.json").read_text())
    states = {
        agent["name"]: [agent["rows"][0]["cells"][f"matrix/{call}"]["state"] for call in ("python", "bash")]
        for agent in table["agents"]
    }
    assert states == {"0.1": ["works", "silently_wrong"], "base": ["works", "refused_clearly"]}
    assert "[**silently wrong**](#case-2)" in (tmp_path / "matrix.md").read_text()
    assert 'id="case-2">id: matrix/bash&#10;' in (tmp_path / "matrix.html").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["matrix.html", "matrix.json", "matrix.md"]
