"""How cellcheck gate judges cases, on documents made to order."""

import json

import pytest
from documents import result
from programs import cellcheck

GOOD = {"a/one": "passed", "a/two": "passed"}


@pytest.mark.parametrize(
    ("then", "now", "policy", "status", "words"),
    [
        ("passed", "passed", None, 0, "2 passed"),
        ("passed", "failed", None, 1, "a/two (grpc) newly fails"),
        ("passed", "warned", None, 1, "newly fails"),
        ("warned", "warned", None, 0, "1 warned"),
        ("passed", "known", None, 0, "has become a known failure"),
        ("failed", "failed", None, 0, "as in the baseline"),
        ("failed", "failed", "cases: {allow_old_failures: false}", 1, "as in the baseline"),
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
