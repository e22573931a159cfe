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
        (bench(STEADY), bench(STEADY), None, 0, "1 timings and 0 memory figures of mine"),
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
        (bench(STEADY, partial="--metric health"), bench(STEADY), None, 3, "narrowed by --metric health"),
        (bench(STEADY), bench(STEADY, partial="--language bash"), None, 3, "baseline's benchmark is partial"),
        (bench(STEADY, memory=[110]), bench(STEADY, memory=[100]), None, 0, "1 memory figures"),
        (bench(STEADY, memory=[130]), bench(STEADY, memory=[100]), None, 4, "tree_heap on mine takes 130 MB"),
        (bench(STEADY, vs=STEADY, memory=[130, 100]), None, None, 4, "against 100 for theirs"),
        (bench(STEADY, vs=STEADY, memory=[130, 100]), None, "regressions: {max_memory_ratio: 2}", 0, ""),
        (bench(STEADY, vs=STEADY, memory=[6, 3]), None, None, 0, "1 memory figures"),
        (bench(STEADY, vs=STEADY, memory=[6, 3]), None, "regressions: {min_difference_mb: 1}", 4, "6.00 MB"),
        (bench(STEADY), bench(STEADY, memory=[100]), None, 3, "tree_heap on mine has no sample"),
        (bench([250] * 4, contention=2), bench([100] * 4), None, 0, "2.0x as busy"),
        (bench(STEADY, contention=6), bench(STEADY), None, 3, "6.0x as busy"),
        (bench(STEADY, vs=STEADY, contention=6), bench(STEADY), None, 0, "6.0x as busy"),
        (bench([8] * 4, contention=2), bench([1] * 4), None, 0, "2.0x as busy"),
        (bench([400] * 4, contention=2), bench([100] * 4), None, 4, "where 3x is allowed"),
        (bench([250] * 4, contention=2), bench([100] * 4, contention=2), None, 4, "where 1.5x"),
        (bench([160] * 4, contention=1.1), bench([100] * 4), None, 4, "where 1.5x"),
        (bench([130] * 4, vs=[100] * 4, contention=2), None, None, 4, "where 1.2x"),
        (bench(STEADY), bench(STEADY, contention=2), None, 0, "can hide a slowdown"),
        (bench(STEADY, memory=[130], contention=2), bench(STEADY, memory=[100]), None, 4, "130 MB"),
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


def test_a_kernel_that_is_no_longer_pre_started_is_a_slowdown_on_a_busy_machine_too(gate):
    now, then = bench(SLOW, name="first_cell", contention=4), bench(STEADY, name="first_cell")
    now["metrics"][0]["start"], then["metrics"][0]["start"] = "lazy", "pre-started"
    status, said = gate({"bench": now}, {"bench": then})
    assert (status, "was pre-started in the baseline" in said) == (4, True), said


@pytest.mark.parametrize(("more", "status"), [({}, 0), ({"optional": ["recovery"]}, 3)])
def test_an_optional_metric_is_missed_only_if_the_baseline_asked_for_it(gate, more, status):
    then = bench(STEADY, **more)
    then["metrics"] += bench(STEADY, name="recovery")["metrics"]
    assert gate({"bench": bench(STEADY, optional=["recovery"])}, {"bench": then})[0] == status


RIGHT, WRONG = [10] * 5, [None] * 5
ONCE, TWICE, THRICE = ([None] * count + [10] * (5 - count) for count in (1, 2, 3))
WAIVER = "wrong_samples: {waive: [{metric: steady_*, language: %s}]}"


@pytest.mark.parametrize(
    ("now", "then", "policy", "status", "words"),
    [
        (WRONG, RIGHT, None, 1, "5 of 5 samples of steady_cell in python on mine failed (none did before)"),
        (TWICE, RIGHT, None, 1, "none did before"),
        (ONCE, RIGHT, None, 0, "only in 1 of 5 sandboxes"),
        ([[None] * 9, *RIGHT], RIGHT, None, 0, "only in 1 of 6 sandboxes"),
        (ONCE, RIGHT, "wrong_samples: {min_rounds: 1}", 1, "none did before"),
        (THRICE, ONCE, None, 0, "has 1 of 5"),
        (RIGHT, THRICE, None, 0, "too few samples were right"),
        (WRONG, WRONG, None, 0, "has 5 of 5"),
        ([[None] * 9] * 5, [[None] + [10] * 8] * 5, None, 1, "far more than before, when 5 of 45 did"),
        ([[None] * 9] * 2 + [[10] * 9] * 3, [[None] + [10] * 8] + [[10] * 9] * 4, None, 0, "has 1 of 45"),
        (WRONG, RIGHT, WAIVER % "python", 0, "the policy waives it"),
        (WRONG, RIGHT, WAIVER % "bash", 1, "none did before"),
    ],
)
@pytest.mark.parametrize("paired", [False, True])
def test_only_a_newly_wrong_sample_stops_a_release(gate, paired, now, then, policy, status, words):
    if paired:
        documents = {"bench": with_health(bench(now, vs=then))}, None
    else:
        documents = {"bench": with_health(bench(now))}, {"bench": with_health(bench(then))}
    got, said = gate(*documents, policy)
    assert (got, words in said) == (status, True), said


def with_health(document):
    """Adds a metric that is always right, so that there is a timing to compare."""
    others = bench(RIGHT, vs=RIGHT if len(document["targets"]) > 1 else None, name="health")
    return document | {"metrics": document["metrics"] + others["metrics"]}


def judged(verdict="passed", clause="OUT-COMPLETE", language="python", **target):
    """A result of the benchmark's target, in which one case has that verdict for breaking `clause`."""
    document = result({"a/one": "passed", "a/two": verdict})
    document["target"] |= {"contracts": {"grpc": "rayito-0.3"}, **target}
    if verdict != "passed":
        texts = dict.fromkeys(["step", "file", "field", "expected", "observed", "message"], "")
        failure = {**texts, "clause": clause, "level": "should", "line": 1}
        document["cases"][1] |= {"language": language, "failures": [failure]}
    return document


@pytest.mark.parametrize(
    ("document", "status", "words"),
    [
        (judged("known"), 0, "OUT-COMPLETE is a known failure"),
        (judged("known", language="bash"), 1, "no baseline or known failure explains it"),
        (judged("known", clause="OUT-EXACT"), 1, "no baseline or known failure explains it"),
        (judged("warned"), 1, "no baseline or known failure explains it"),
    ],
)
def test_a_known_failure_explains_wrong_samples_of_its_clause_and_language(gate, document, status, words):
    got, said = gate({"result": document, "bench": bench(WRONG)})
    assert (got, words in said) == (status, True), said


@pytest.mark.parametrize(("times", "status"), [(THRICE, 0), (WRONG, 1)])
@pytest.mark.parametrize("shown_by", ["a case", "another metric"])
def test_an_old_fault_excuses_a_metric_that_it_only_sometimes_spoils(gate, shown_by, times, status):
    cases = judged("warned" if shown_by == "a case" else "passed")
    now, then = with_health(bench(times)), with_health(bench(RIGHT))
    if shown_by == "another metric":
        for document in now, then:
            document["metrics"] += bench(ONCE, name="output_1mb")["metrics"]
    got, said = gate({"result": cases, "bench": now}, {"result": cases, "bench": then})
    assert got == status, said


@pytest.mark.parametrize(
    ("target", "timed", "words"),
    [
        ({"name": "min"}, {}, "name"),
        ({"name": "another"}, {"identity": {"name": "mine", "faults": []}}, "name"),
        ({"image": "base"}, {"image": "poly"}, "image"),
        ({"contracts": {"http": "e2b"}}, {}, "dialect"),
        ({"sdk": "rayito@1"}, {}, "SDK"),
        ({"sdk": "rayito@1"}, {"sdk": "rayito", "sdk_version": "2"}, "SDK"),
        ({"emulate": "0.1"}, {"identity": {"name": "mine", "faults": []}}, "emulation"),
        ({"faults": ["slow-cells"]}, {"identity": {"name": "mine", "faults": []}}, "faults"),
        (
            {"file_sha256": "a"},
            {"identity": {"name": "mine", "faults": [], "file_sha256": "b"}},
            "target file",
        ),
        ({"sdk": "rayito@1"}, {"name": "mine through rayito", "sdk": "rayito", "sdk_version": "1"}, None),
    ],
)
def test_a_result_and_a_benchmark_must_be_of_one_target(gate, target, timed, words):
    document = bench(STEADY)
    document["targets"][0] |= timed
    status, said = gate({"result": judged(**target), "bench": document})
    assert (status, f"differ in their {words}" in said) == ((3, True) if words else (0, False)), said


@pytest.mark.parametrize("kept", ["result", "bench"])
def test_what_the_baseline_has_may_not_go_missing(gate, kept):
    both = {"result": judged(), "bench": bench(STEADY)}
    assert gate({kept: both[kept]}, both)[0] == 3


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        ("format: 1\nbudget: []", "policy.yaml:2"),
        ("regressions: {max_ratio: 0.2}", "at least 1"),
        ("wrong_samples: {waive: [{language: bash}]}", "metric"),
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
