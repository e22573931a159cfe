"""The CI templates and their script, with a stand-in for cellcheck that ends each step as it is told."""

import os
import re
import subprocess

import pytest
from programs import ROOT

WORKFLOWS = ROOT / "ci/workflows"
# Takes its ending from the next line of `endings`: a status, KILL, or "silent" for status 1 without a file.
STAND_IN = """#!/bin/bash
echo "$*" >>calls
ending=$(sed -n "$(wc -l <calls)p" endings)
[[ $ending == silent ]] && exit 1
if [[ $1 != gate ]]; then
    mkdir -p "${*: -1}"
    echo {} >"${*: -1}/${1/run/result}.json"
fi
[[ $ending == KILL ]] && kill -KILL $$
exit "$ending"
"""


@pytest.fixture
def gate_release(tmp_path):
    """Gives the script's status, and the arguments of each call that it made."""
    (tmp_path / "cellcheck").write_text(STAND_IN)
    (tmp_path / "cellcheck").chmod(0o755)

    def run(endings, *arguments, **variables):
        (tmp_path / "endings").write_text("".join(f"{ending}\n" for ending in endings))
        (tmp_path / "calls").write_text("")
        command = [WORKFLOWS / "gate-release", *(arguments or ["old.yaml", "new.yaml", "out"])]
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", **variables}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, check=False)
        return done.returncode, (tmp_path / "calls").read_text().splitlines()

    return run


@pytest.mark.parametrize("endings", [[0, 0, 0, 0], [1, 1, 1, 0], [3, 3, 3, 3], [0, 0, 0, 4]])
def test_verdicts_are_left_to_the_gate(gate_release, endings):
    assert gate_release(endings) == (
        endings[-1],
        [
            "run old.yaml --out out/baseline",
            "run new.yaml --baseline out/baseline --vs old.yaml --out out/candidate",
            "bench new.yaml --vs old.yaml --out out/candidate",
            "gate out/candidate --baseline out/baseline",
        ],
    )


@pytest.mark.parametrize("ending", [2, 127, 134, "KILL", "silent"])
@pytest.mark.parametrize("step", range(3))
def test_a_crashed_step_ends_the_job_whatever_an_earlier_job_left(gate_release, step, ending):
    assert gate_release([0] * 4)[0] == 0
    status, calls = gate_release([0] * step + [ending, 0, 0, 0])
    assert (status, len(calls)) == (2, step + 1)


def test_an_sdk_a_policy_and_known_failures_reach_their_steps(gate_release):
    arguments = ["reference,sdk=rayito@1", "reference,sdk=rayito@./sdk", "out", "--policy", "p.yaml"]
    assert gate_release([0] * 4, *arguments, CELLCHECK_KNOWN="k.yaml")[1] == [
        "run reference --sdk rayito@1 --out out/baseline",
        "run reference --sdk rayito@./sdk --baseline out/baseline --vs reference,sdk=rayito@1"
        " --known k.yaml --out out/candidate",
        "bench reference,sdk=rayito@./sdk --vs reference,sdk=rayito@1 --out out/candidate",
        "gate out/candidate --baseline out/baseline --policy p.yaml",
    ]


@pytest.mark.parametrize("name", ["github.yml", "gitlab.yml"])
def test_a_template_ends_as_the_script_does_and_needs_nothing_that_a_fork_lacks(name):
    text = (WORKFLOWS / name).read_text()
    assert re.search(
        r'/ci/workflows/gate-release"? "\$RELEASED" "\$CANDIDATE" cellcheck-results$', text, re.M
    )
    assert not re.search(r"\b(vars|secrets)\.|continue-on-error|allow_failure", text)
