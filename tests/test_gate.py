"""cellcheck gate, on documents made to order."""

import json
import re

import pytest
from documents import bench, result, save
from programs import ROOT, cellcheck

GOOD = {"a/one": "passed", "a/two": "passed"}
STEADY, SLOW, NOISY = [10, 10.2, 9.9, 10.1], [30, 30.5, 29.7, 30.2], [8, 40, 9, 60]


@pytest.fixture
def gate(tmp_path):
    def run(now, baseline=None, policy=None):
        flags = ["--baseline", save(tmp_path / "then", **baseline)] if baseline else []
        if policy:
            (tmp_path / "policy.yaml").write_text(policy)
            flags += ["--policy", tmp_path / "policy.yaml"]
        done = cellcheck("gate", save(tmp_path / "now", **now), *flags)
        assert done.stdout.startswith("PASS") == (done.returncode == 0)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("then", "now", "policy", "status", "words"),
    [
        ("passed", "passed", None, 0, "2 passed"),
        ("passed", "failed", None, 1, "a/two (grpc) newly fails"),
        ("passed", "warned", None, 1, "newly fails"),
        ("warned", "warned", None, 0, "1 warned"),
        ("passed", "known", None, 0, "has become a known failure"),
        ("failed", "failed", None, 1, "as in the baseline"),
        ("failed", "failed", "cases: {allow_old_failures: true}", 0, "as in the baseline"),
        ("passed", "failed", "cases: {allow_old_failures: true}", 1, "newly fails"),
        (None, "failed", None, 1, "a/two (grpc) fails"),
        ("passed", "not_measured", None, 3, "was not measured"),
        ("passed", "not_applicable", None, 3, "no longer applies"),
        ("passed", None, None, 3, "has vanished"),
        ("passed", None, "cases: {retired: [a/t*]}", 0, "1 passed"),
        ("not_applicable", None, None, 0, "1 passed"),
    ],
)
def test_a_case_against_its_baseline(gate, then, now, policy, status, words):
    def run_with(verdict):
        return {"result": result({"a/one": "passed"} | ({"a/two": verdict} if verdict else {}))}

    got, said = gate(run_with(now), run_with(then), policy)
    assert (got, words in said) == (status, True), said


@pytest.mark.parametrize(
    ("document", "status", "words"),
    [
        (result(GOOD), 0, "no baseline"),
        (result(GOOD, partial={"filter": ["a/*"]}), 3, "--filter a/*"),
        (result(GOOD, partial={"shard": {"index": 1, "count": 2}}), 3, "shard 1 of 2"),
        (result(GOOD, partial={"interrupted": True}), 3, "interrupted"),
        (result(GOOD, partial={}), 3, "partial"),
        (result(GOOD, probed=True), 3, "probed"),
        (result(GOOD, plan={"count": 3, "hash": "0"}), 3, "2 of 3 planned"),
        (result(GOOD, problems=["a known failure is stale"]), 1, "stale"),
        (result({"a/one": "not_applicable"}), 3, "no case ran"),
    ],
)
def test_only_a_whole_run_passes(gate, document, status, words):
    got, said = gate({"result": document})
    assert (got, words in said) == (status, True), said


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


@pytest.mark.parametrize(("clause", "status"), [("OLD", 0), ("NEW", 1)])
def test_an_old_warning_does_not_cover_a_new_one(gate, clause, status):
    def warned_for(name):
        document = result({"a/one": "warned"})
        texts = dict.fromkeys(["step", "file", "field", "expected", "observed", "message"], "")
        document["cases"][0]["failures"] = [{**texts, "clause": name, "level": "should", "line": 1}]
        return {"result": document}

    assert gate(warned_for(clause), warned_for("OLD"))[0] == status


def test_a_partial_baseline_is_refused(gate):
    assert gate({"result": result(GOOD)}, {"result": result(GOOD, partial={"skip": ["b/*"]})})[0] == 3


def test_many_failures_take_few_lines(gate):
    status, said = gate({"result": result({f"a/{n}\x1b[2J": "failed" for n in range(100)})})
    assert status == 1 and "and 92 more" in said and "\x1b" not in said
    assert len(said.splitlines()) < 15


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


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "has neither"),
        (json.dumps(result(GOOD))[:-20], "result.json:1"),
        ('{"format": 1}', "damaged"),
        ('{"format": 2}', "later cellcheck"),
        ("[]", "no format"),
    ],
)
def test_a_missing_or_damaged_result_is_an_error(tmp_path, text, words):
    if text:
        (tmp_path / "result.json").write_text(text)
    done = cellcheck("gate", tmp_path)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
