"""Harm, findings, and the checks that a case really makes."""

import re

import pytest
import yaml
from own_cases import GOOD, counting
from programs import ROOT, cellcheck

LEAK = "steps: {run: print('secret'), expect: {stdout: {not_contains: secret}, harm: leak}}"


def test_harm_fails_a_run_that_is_compatible(suite, agent):
    suite.add("leak", LEAK, "OWN-SHOULD")
    target = suite.attach(agent)
    ran = suite.run(target)
    assert ran.returncode == 1
    assert "Compatible with rayito-0.3 in the cases that ran. Harm found: leak (1)." in ran.stdout
    assert suite.result()["answers"] == {"compatible": "yes", "harm": "found"}

    ran = suite.run(target, "--compatibility-only")
    assert ran.returncode == 0
    for text in ran.stdout, (suite.out / "report.md").read_text():
        assert "Harm found: leak (1); only compatibility counts" in text


def test_one_defect_is_one_finding():
    flags = [
        "--image",
        "base",
        "--dialect",
        "http",
        "--filter",
        "env/*leak*",
        "--filter",
        "env/one-cell-only",
    ]
    ran = cellcheck("run", *flags, "--fault", "env-ignored")
    assert ran.returncode == 1
    assert re.findall(r"^ ?\d+\. (.*)", ran.stdout, re.M) == [
        "wrong  A cell runs without its per-call variables."
    ]
    assert "--filter 'env/one-cell-only[python]'" in ran.stdout


def test_a_missing_end_is_charged_once_and_hides_nothing(suite):
    for name in "abc":
        suite.add(name, "steps: {run: x = 1, expect: {stdout: ''}}")
    assert suite.run("--image", "base", "--dialect", "http", "--fault", "stream-cut").returncode == 0
    assert sorted(suite.verdicts().values()) == ["passed", "passed", "warned"]
    assert [(each["id"], each["cases"]) for each in suite.result()["findings"]] == [("STREAM-ORDER", 3)]


def test_a_start_that_is_never_announced_does_not_hold_a_case_up():
    flags = ["--image", "base", "--dialect", "http", "--filter", "timeout/hang-up-interrupts[python]"]
    assert cellcheck("run", *flags, "--fault", "started-missing").returncode == 0
    ran = cellcheck(
        "run", *flags, "--fault", "started-missing", "--fault", "hang-up-ignored", "--time-scale", 0.3
    )
    assert "CANCEL-INTERRUPTS" in ran.stdout and "Harm found: hang (1)" in ran.stdout


def test_output_that_is_lost_now_and_then_is_charged_to_that_alone(suite, agent, tmp_path):
    (suite.cases / "probe.yaml").write_text(
        "area: A\nindirect: true\nclauses: {id: OWN-PROBE, text: P., source: here, levels: {all: must}}"
    )
    ran = repr(str(tmp_path / "ran"))
    code = f"import os; os.path.exists({ran}) and print(7); os.makedirs({ran}, exist_ok=True)"
    suite.add("seldom", f'steps: {{run: "{code}", expect: {{stdout: "7\\n"}}}}', "OWN-PROBE")
    assert suite.run(suite.attach(agent)).returncode == 1
    assert (suite.findings(), suite.result()["answers"]["compatible"]) == (["OUT-DELIVERED/lost"], "yes")

    suite.add("seldom", 'steps: {run: pass, expect: {stdout: "7\\n"}}', "OWN-PROBE")
    suite.run(suite.attach(agent))
    assert (suite.findings(), suite.result()["answers"]["compatible"]) == (["OWN-PROBE/lost"], "no")


def test_a_case_with_no_check_does_not_pass(suite, agent):
    suite.add("good", GOOD)
    suite.add("skipped", "steps: {run: '1', dialects: http, expect: {text: 1}}")
    dies = "steps: {run: import os; os._exit(1), expect: {clause: OWN-CUBE, outcome: kernel_died}}"
    suite.add("foreign", dies, "OWN-MUST, OWN-CUBE")
    ran = suite.run(suite.attach(agent))
    assert ran.returncode == 3
    assert "2 not measured: it made no check" in ran.stdout
    assert {case["id"]: case["checks"] for case in suite.result()["cases"]} == {
        "own/foreign": {},
        "own/good": {"OWN-MUST": 1},
        "own/skipped": {},
    }


def test_a_case_goes_on_after_a_failure_and_always_cleans_up(suite, agent, tmp_path):
    suite.add(
        "long",
        f"""
        steps:
          - {{run: '1', expect: {{text: 2}}}}
          - {{run: '1', expect: {{text: 3, control: true}}}}
          - {{run: '1', expect: {{text: 4}}}}
        clean_up: {{run: {counting(tmp_path, "cleaned")}}}
        """,
    )
    suite.run(suite.attach(agent))
    [case] = suite.result()["cases"]
    assert [(each["step"], each["failed"], each["tries"]) for each in case["failures"]] == [
        ("1", 2, 2),
        ("2", 2, 2),
    ]
    assert (tmp_path / "cleaned").read_text() == ".."


def documents(folder):
    for path in sorted((ROOT / "conformance" / folder).rglob("*.yaml")):
        yield from ((path, document) for document in yaml.load_all(path.read_text(), yaml.CBaseLoader))


def test_no_cell_sleeps_for_a_time_that_a_scaled_bound_could_outgrow():
    pattern = r"""sleep["', (]+(\d+)\b|setTimeout\(\w+, (\d+)000\b"""
    assert [
        (case["id"], found[0])
        for _, case in documents("cases")
        for found in re.finditer(pattern, str(case))
        if 10 <= int(found[1] or found[2]) < 100_000
    ] == []


@pytest.mark.parametrize(
    "area", [area for _, area in documents("contract") if "clauses" in area], ids=lambda area: area["area"]
)
def test_each_clause_can_say_what_is_wrong(area):
    assert [clause["id"] for clause in area["clauses"] if not clause.get("findings")] == []
