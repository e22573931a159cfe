"""How cellcheck gate judges cases, on documents made to order."""

import json

import pytest
from documents import failure, result
from programs import cellcheck

GOOD = {"a/one": "passed", "a/two": "passed"}


@pytest.mark.parametrize(
    ("then", "now", "policy", "status", "words"),
    [
        ("passed", "passed", None, 0, "2 passed"),
        ("passed", "failed", None, 1, "new: OWN:  (a/two, step 1, stdout)"),
        ("passed", "warned", None, 1, "new: OWN"),
        ("warned", "warned", None, 0, "1 warned"),
        ("passed", "known", None, 0, "has become a known failure"),
        ("failed", "failed", None, 0, "the baseline has too: 1"),
        ("failed", "failed", "cases: {allow_old_failures: false}", 1, "as in the baseline"),
        (None, "failed", None, 1, "new: OWN"),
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
        (result(GOOD, cases=[result(GOOD)["cases"][0]] * 2), 3, "more than once"),
        (result(GOOD, format=1), 0, "Harm not judged"),
        (result({"a/one": [failure(level="should", harm="leak")]}), 1, "OWN/leak"),
        (result(GOOD, problems=["a known failure is stale"]), 1, "stale"),
        (result({"a/one": "not_applicable"}), 3, "no case ran"),
    ],
)
def test_only_a_whole_run_passes(gate, document, status, words):
    got, said = gate({"result": document})
    assert (got, words in said) == (status, True), said


HANG, MILD = failure(level="should", harm="hang"), failure(level="should")
STEADY, RARE = {"failed": 5, "tries": 5}, {"failed": 1, "tries": 5}


@pytest.mark.parametrize(
    ("then", "now", "status"),
    [
        # An old failure hides no other clause, step, field or harm.
        ({"a": [MILD]}, {"a": [MILD]}, 0),
        ({"a": [MILD]}, {"a": [MILD, MILD | {"clause": "NEW"}]}, 1),
        ({"a": [MILD]}, {"a": [MILD, MILD | {"step": "2"}]}, 1),
        ({"a": [MILD]}, {"a": [MILD, MILD | {"field": "stderr"}]}, 1),
        ({"a": [MILD]}, {"a": [HANG]}, 1),
        # Harm that has shrunk to a warning is no regression, but a warning elsewhere is.
        ({"a": [HANG]}, {"a": [MILD]}, 0),
        ({"a": [HANG]}, {"a": [MILD | {"step": "2"}]}, 1),
        # A fault that comes and goes may land on another case, but a steady one may not spread.
        ({"a": [HANG | STEADY]}, {"b": [HANG | RARE]}, 0),
        ({"a": [HANG | RARE]}, {"b": [HANG | STEADY]}, 0),
        ({"a": [HANG | STEADY]}, {"a": [HANG], "b": [HANG | STEADY]}, 1),
        # What is new and rare stops a release if it does harm.
        ({}, {"a": [HANG | RARE]}, 1),
        ({}, {"a": [MILD | RARE]}, 0),
    ],
)
def test_old_and_new_failures_are_told_apart(gate, then, now, status):
    def run_with(failures):
        return {"result": result({"a": "passed", "b": "passed"} | failures)}

    got, said = gate(run_with(now), run_with(then))
    assert got == status, said


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"partial": {"skip": ["b/*"]}}, "--skip"),
        ({"time_scale": 5}, "--time-scale"),
        ({"repeat": 3}, "--repeat"),
    ],
)
def test_an_unlike_baseline_is_refused(gate, change, words):
    status, said = gate({"result": result(GOOD)}, {"result": result(GOOD, **change)})
    assert (status, words in said) == (3, True), said


def test_a_baseline_of_format_1_covers_its_failures_whatever_their_harm(gate):
    assert gate({"result": result({"a": [HANG]})}, {"result": result({"a": [MILD]}, format=1)})[0] == 0


def test_many_failures_take_few_lines(gate):
    status, said = gate({"result": result({f"a/{n}\x1b[2J": [failure(f"C{n}")] for n in range(100)})})
    assert status == 1 and "and 92 more" in said and "\x1b" not in said
    assert len(said.splitlines()) < 15


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "has neither"),
        (json.dumps(result(GOOD))[:-20], "result.json:1"),
        ('{"format": 1}', "damaged"),
        ('{"format": 3}', "later cellcheck"),
        ("[]", "no format"),
    ],
)
def test_a_missing_or_damaged_result_is_an_error(tmp_path, text, words):
    if text:
        (tmp_path / "result.json").write_text(text)
    done = cellcheck("gate", tmp_path)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
