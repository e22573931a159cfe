"""The reports, and the merging of shards, on real runs."""

import json
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from documents import bench, load, result, save
from programs import ROOT, cellcheck

MARKUP = "</script><img src=x onerror=alert(1)>]]> | ``` \x1b[2J\x00\nok 99 # SKIP\n</details>"
CASES = [
    {"id": "mine/markup", "steps": [{"run": f"print({MARKUP!r})", "expect": {"stdout": "calm"}}]},
    {"id": "mine/absent", "needs": ["bash"], "steps": [{"run": "1"}]},
    *({"id": f"mine/sum-{n}", "steps": [{"run": f"{n} + 1", "expect": {"text": n + 1}}]} for n in range(4)),
]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A folder with one run as `whole`, and the same as shards `1` to `3`."""
    folder = tmp_path_factory.mktemp("runs")
    cases = [json.dumps({**case, "title": "<b>A case</b>", "clauses": ["CTX-STATE"]}) for case in CASES]
    (folder / "mine.yaml").write_text("\n---\n".join(cases))
    flags = ["--cases", folder / "mine.yaml", "--filter", "mine/*", "--dialect", "grpc", "--image", "base"]
    assert cellcheck("run", *flags, "--out", folder / "whole").returncode == 1
    for index in "123":
        assert cellcheck("run", *flags, "--shard", f"{index}/3", "--out", folder / index).returncode in (0, 1)
    return folder


def verdicts(document):
    return {(case["id"], case["dialect"]): case["verdict"] for case in document["cases"]}


def test_merged_shards_are_the_whole_run(runs, tmp_path):
    assert cellcheck("report", runs / "3", runs / "1", runs / "2", "--out", tmp_path).returncode == 0
    whole, merged = load(runs / "whole", "result"), load(tmp_path, "result")
    assert verdicts(merged) == verdicts(whole)
    for key in ("answers", "findings", "summary", "exit_status", "partial", "clauses"):
        assert merged[key] == whole[key]


@pytest.mark.parametrize(
    ("shards", "words"), [("13", "2/3 of .* is missing"), ("1223", "2/3 of .* is repeated")]
)
def test_a_missing_or_repeated_shard_is_an_error(runs, tmp_path, shards, words):
    done = cellcheck("report", *(runs / index for index in shards), "--out", tmp_path / "out")
    assert done.returncode == 2 and re.search(words, done.stderr), done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "change",
    [
        {"strict": True},
        {"time_scale": 5},
        {"repeat": 2},
        {"plan": {"count": 6, "hash": "other"}},
        {"cases": []},
    ],
)
def test_a_shard_of_another_run_is_an_error(runs, tmp_path, change):
    other = save(tmp_path / "2", result=load(runs / "2", "result") | change)
    assert cellcheck("report", runs / "1", other, runs / "3", "--out", tmp_path / "out").returncode == 2


def test_junit_shows_a_pass_only_for_what_passed(runs):
    suite = ElementTree.parse(runs / "whole/junit.xml").find("testsuite")
    marks = {case.get("name"): [child.tag for child in case] for case in suite}
    assert (marks["mine/markup"], marks["mine/absent"], marks["mine/sum-0"]) == (["failure"], ["skipped"], [])
    assert (suite.get("tests"), suite.get("failures")) == (str(len(marks)), "1")
    assert "<img src=x" in suite.find("testcase/failure").text


def test_tap_has_no_test_that_a_target_wrote(runs):
    lines = [
        line for line in (runs / "whole/result.tap").read_text().splitlines() if not line.startswith("#")
    ]
    assert (lines[0], lines[-1]) == ("TAP version 13", "1..7")
    assert [re.match(r"(?:not )?ok (\d+) - ", line)[1] for line in lines[1:-1]] == list("1234567")
    assert sum(line.startswith("not ok") for line in lines) == 2


def test_markdown_keeps_output_as_text(runs):
    text = (runs / "whole/report.md").read_text()
    assert (
        "**Not compatible with rayito-0.3. No harm found.**" in text
        and "onerror" in text
        and "\x1b" not in text
    )
    prose = [line for line in text.splitlines() if not line.startswith("    ")]
    assert re.findall(r"(?<!\\)</?(\w+)", "\n".join(prose)) == ["details", "summary", "summary", "details"]


def test_an_empty_run_is_green_in_no_format(tmp_path):
    empty = save(tmp_path / "in", result=result({"a/one": "not_applicable"}))
    assert cellcheck("report", empty, "--out", tmp_path).returncode == 0
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("errors") == "1"
    assert "\nnot ok" in (tmp_path / "result.tap").read_text()
    assert "not fully measured" in (tmp_path / "report.md").read_text()


def tags(page):
    parser, found = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: found.append(tag)
    parser.feed(page)
    return found


def test_the_page_holds_output_as_data(runs):
    page = (runs / "whole/report.html").read_text()
    assert tags(page).count("script") == 2 and not {"img", "b"} & set(tags(page))
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    assert verdicts(data["runs"][0]["result"]) == verdicts(load(runs / "whole", "result"))


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_shows_targets_side_by_side(runs, tmp_path):
    other = save(tmp_path / "other", result=result({"a/one": "passed"}), bench=bench([1, 2, 3], vs=[4, 5]))
    assert cellcheck("report", runs / "whole", other, "--out", tmp_path).returncode == 0
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    flags = ["--headless", "--no-first-run", *(f"--disable-{name}" for name in quiet), "--dump-dom"]
    flags += [f"--user-data-dir={tmp_path}/profile", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    command = ["chromium", *flags, (tmp_path / "report.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    shown = page.rpartition("<main")[2]
    assert [title.split(" with ")[0] for title in re.findall("<h1[^>]*>(.*?)</h1>", shown)] == [
        "Not compatible",
        "Compatible",
    ]
    assert "&lt;b&gt;A case&lt;/b&gt;" in shown and "img" not in tags(shown)
    assert tags(shown).count("circle") == 5


@pytest.mark.parametrize("page", ["contract", "vendors"])
def test_a_generated_page_is_current(page):
    subprocess.run([sys.executable, ROOT / f"ci/{page}_doc.py", "--check"], check=True)
