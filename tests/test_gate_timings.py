"""How cellcheck gate judges a benchmark and reads a policy, on documents made to order."""

import re

import pytest
from documents import bench, result
from programs import ROOT

GOOD = {"a/one": "passed", "a/two": "passed"}
STEADY, SLOW, NOISY = [10, 10.2, 9.9, 10.1], [30, 30.5, 29.7, 30.2], [8, 40, 9, 60]


@pytest.mark.parametrize(
    ("now", "then", "policy", "status", "words"),
    [
        (bench(STEADY), bench(STEADY), None, 0, "1 timings of mine were compared with the baseline"),
        (bench(SLOW), bench(STEADY), None, 4, "steady_cell in python on mine takes 30.1 ms"),
        (bench(NOISY), bench(STEADY), None, 0, "within the noise"),
        (bench(SLOW), bench(STEADY), "regressions: {max_ratio_across_runs: 4}", 0, "compared"),
        (bench([0.3] * 4), bench([0.1] * 4), None, 0, "compared"),
        (bench(SLOW[:2]), bench(STEADY), None, 3, "needs 3 rounds"),
        (bench(STEADY, name="health"), bench(STEADY), None, 3, "has no sample"),
        (bench(SLOW), bench(STEADY), "regressions: {ignore: steady_*}", 3, "0 timings"),
        (bench(STEADY, cpus=4), bench(STEADY), None, 3, "the machines differ"),
        (bench(STEADY, emulated=True), bench(STEADY), None, 3, "emulated"),
        (bench(STEADY, vs=STEADY, emulated=True), None, None, 3, "emulated"),
        (bench(SLOW, vs=SLOW, cpus=4), bench(STEADY), None, 0, "the machines differ"),
        (bench(SLOW, vs=STEADY, cpus=4), bench(SLOW), None, 4, "for theirs"),
        (bench([2 * ms for ms in NOISY], vs=NOISY), None, None, 4, "2.00x"),
        (bench(STEADY, failures=1), bench(STEADY), None, 1, "1 samples"),
        (bench(STEADY, interrupted=True), bench(STEADY), None, 3, "interrupted"),
        (bench(STEADY), None, None, 3, "nothing was judged"),
        (bench(STEADY), None, "budgets: {metric: steady_*, median_ms: 11}", 0, "held to a budget"),
        (bench(STEADY), None, "budgets: {metric: steady_*, max_ms: 10}", 4, "over its budget"),
        (bench(STEADY), None, "budgets: {metric: steady_*, p95_ms: 99}", 3, "too few samples"),
        (bench(STEADY), None, "budgets: {metric: '*', language: bash, max_ms: 99}", 3, "fits nothing"),
    ],
)
def test_timings(gate, now, then, policy, status, words):
    got, said = gate({"bench": now}, then and {"bench": then}, policy)
    assert (got, words in said) == (status, True), said


@pytest.mark.parametrize("kept", ["result", "bench"])
def test_what_the_baseline_has_may_not_go_missing(gate, kept):
    both = {"result": result(GOOD), "bench": bench(STEADY)}
    assert gate({kept: both[kept]}, both)[0] == 3


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        ("format: 1\nbudget: []", "policy.yaml:2"),
        ("regressions: {max_ratio: 0.2}", "at least 1"),
        ("budgets: [{metric: health}]", "needs median_ms"),
    ],
)
def test_a_bad_policy_is_named(gate, policy, words):
    status, said = gate({"result": result(GOOD)}, policy=policy)
    assert (status, words in said) == (2, True), said


def test_the_documented_policy_loads_as_windows_saves_it(gate):
    policy = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/release-gating.md").read_text(), re.S)[1]
    status, said = gate({"bench": bench(STEADY)}, policy="\ufeff" + policy.replace("\n", " \r\n"))
    assert (status, "the budget for first_cell in bash" in said) == (3, True), said
