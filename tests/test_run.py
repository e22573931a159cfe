"""Verdicts, exit statuses, repeats and shards of `cellcheck run`."""

import json
import re
import socket
import subprocess

import pytest
from own_cases import BAD, GOOD
from programs import cellcheck


def test_a_failure_tells_its_whole_story(suite, agent):
    suite.add("bad", BAD)
    ran = suite.run(suite.attach(agent))
    assert ran.returncode == 1
    for part in ["FAIL own/bad", "MUST OWN-MUST", "It must.", "bad.yaml:6", "it cannot count", "print(1)"]:
        assert part in ran.stdout
    assert re.search(r'expected +"2\\n"\n +observed +"1\\n"', ran.stdout)
    assert suite.result()["target"]["arch"]

    suite.add("other", BAD)
    command = re.search("rerun: (.*)", ran.stdout)[1]
    again = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert again.returncode == 1
    assert "own/bad" in again.stdout
    assert "own/other" not in again.stdout


def test_each_verdict(suite, agent):
    suite.add("good", GOOD)
    suite.add("weak", BAD, "OWN-SHOULD")
    suite.add("foreign", BAD, "OWN-CUBE")
    suite.add("undeclared", "language: bash\n" + BAD)
    target = suite.attach(agent)
    assert suite.run(target).returncode == 0
    assert suite.verdicts() == {
        "good": "passed",
        "weak": "warned",
        "foreign": "not_applicable",
        "undeclared": "not_applicable",
    }
    assert suite.run(target, "--strict").returncode == 1
    assert suite.verdicts()["weak"] == "failed"
    assert suite.run(target, "--feature", "bash").returncode == 1
    assert suite.verdicts()["undeclared"] == "failed"


def test_a_failed_should_hides_no_must(suite, agent):
    steps = "steps: [{run: '1', expect: {text: 2}}, {run: 1/0, expect: {clause: OWN-MUST, stdout: ''}}]"
    suite.add("both", steps, "OWN-SHOULD, OWN-MUST")
    assert suite.run(suite.attach(agent)).returncode == 1
    failures = suite.result()["cases"][0]["failures"]
    assert [(each["clause"], each["field"]) for each in failures] == [
        ("OWN-SHOULD", "text"),
        ("OWN-MUST", "outcome"),
    ]


def test_steps_overlap_and_a_silent_target_cannot_hang_the_run(suite, agent):
    sleep = "'import time; print(flush=True); time.sleep(600)'"
    suite.add(
        "cancelled",
        f"""
        steps:
          - {{run: {sleep}, name: long, background: output}}
          - cancel: long
          - together:
              - {{run: x = 1, name: first}}
              - {{run: x, after: started, repeat: 3, expect: {{text: 1, id: {{differs_from: first}}}}}}
          - {{run: x += 1; x, until: true, expect: {{text: 4}}}}
        """,
    )
    suite.add("silent", f"steps: {{run: {sleep}, within_ms: 300}}")
    control = "{health: , expect: {outcome: broken, control: true}}"
    suite.add("behind", f"steps: [{{run: {sleep}, background: output}}, {control}]")
    suite.run(suite.attach(agent))
    assert suite.verdicts() == {"cancelled": "passed", "silent": "failed", "behind": "failed"}


def test_an_old_agent_is_told_that_it_ignored_the_language():
    ran = cellcheck("run", "--emulate", "0.1", "--contract", "rayito-0.3", "--filter", "language/*")
    assert ran.returncode == 1
    assert "A cell's language is ignored" in ran.stdout


def test_nothing_measured_is_not_green(suite, agent):
    suite.add("good", GOOD)
    ran = cellcheck("run", suite.attach(agent), "--filter", "nothing-like-this")
    assert ran.returncode == 3
    assert "No case fits --filter nothing-like-this" in ran.stdout
    assert suite.run(suite.attach(agent), "--filter", "misspelt").returncode == 3
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"grpc://127.0.0.1:{unheard.getsockname()[1]}"
        for target in url, suite.target(url=url):
            assert suite.run(target).returncode == 3
            assert suite.verdicts() == {"good": "not_measured"}


def test_a_misspelt_key_leaves_no_old_result(suite, agent):
    suite.add("good", GOOD)
    assert suite.run(suite.attach(agent)).returncode == 0
    suite.add("typo", "steps:\n- run: '1'\n  expect: {stdot: ''}")
    ran = suite.run(suite.attach(agent))
    assert ran.returncode == 2
    assert "typo.yaml:6: unknown key 'stdot'; did you mean 'stdout'?" in ran.stderr
    assert list(suite.out.iterdir()) == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("run --stirct", "did you mean --strict"),
        ("run --strict --compatibility-only", "either --strict or"),
        ("run --baseline /no/such", "has no result.json"),
        ("run --known no-such", "no-such: No such file"),
        ("run --shard 4/3", "--shard takes I/N"),
        ("run --jobs 0", "--jobs takes a whole number"),
        ("run --time-scale nan", "--time-scale takes a number"),
        ("run --contract rayito-3", "did you mean 'rayito-0.3'"),
        ("run --contract e2b --dialect grpc", "is for the http dialect"),
        ("run --dialect grpc --fault no-such", "no-such"),
        ("run --cases /no/such", "/no/such: No such file"),
        ("run no-such.yaml", "no such file"),
        ("run grpc://a:b@127.0.0.1:9", "cannot hold credentials"),
        ("explain STREAM-ODRER", "did you mean 'STREAM-ORDER'"),
        ("lsit", "did you mean 'list'"),
    ],
)
def test_bad_usage(flags, message):
    ran = cellcheck(*flags.split())
    assert ran.returncode == 2
    assert message in ran.stderr


def test_a_stored_case_may_name_a_clause_that_no_contract_holds_any_more(suite, agent):
    suite.add("good", GOOD)
    suite.add("old", GOOD, "ENV-CONTEXT-ANY")
    assert suite.run(suite.attach(agent)).returncode == 0
    assert suite.verdicts() == {"good": "passed", "old": "not_applicable"}


def test_list_and_explain(suite):
    suite.add("good", GOOD)
    own = ["--cases", suite.cases]
    assert cellcheck("list", *own, "--filter", "OWN-*").stdout.split() == ["own/good", "The", "case", "good"]
    assert "OWN-CUBE" not in cellcheck("list", "clauses", *own, "--contract", "e2b").stdout
    assert re.search(
        r"It must\..*MUST +rayito-0\.1.*own/good", cellcheck("explain", "OWN-MUST", *own).stdout, re.S
    )
    assert GOOD in cellcheck("explain", "own/good", *own).stdout


def test_a_flaky_case_never_passes(suite, agent, tmp_path):
    suite.add("flaky", f"steps: {{run: \"import os; os.mkdir('{tmp_path}/once')\"}}")
    ran = suite.run(suite.attach(agent), "--repeat", 3)
    assert ran.returncode == 1
    assert "intermittent, 2 of 3 tries" in ran.stdout
    assert suite.result()["cases"][0]["flaky"]


def test_tidy_cases_hand_a_context_on_until_one_fails(suite, agent):
    count = "n = globals().get('n', 0) + 1; n"
    for name, tidy, text in [
        ("a", "true", 1),
        ("b", "false", 1),
        ("c", "true", 2),
        ("d", "true", 0),
        ("e", "true", 1),
    ]:
        suite.add(name, f'tidy: {tidy}\nsteps: {{run: "{count}", expect: {{text: {text}}}}}')
    suite.add("left", "steps: {list_contexts: {}, expect: {contexts: {length: 1}}}")
    target = suite.attach(agent)
    suite.run(target, "--skip", "own/left")
    assert suite.verdicts() == {"a": "passed", "b": "passed", "c": "passed", "d": "failed", "e": "passed"}
    for name in "abcde":
        (suite.cases / f"{name}.yaml").unlink()
    assert suite.run(target).returncode == 0


def test_three_shards_merge_into_the_whole(suite, agent, tmp_path):
    for number in range(7):
        suite.add(f"n{number}", BAD if number % 3 == 1 else GOOD)
    target = suite.attach(agent)
    suite.run(target)
    whole = suite.verdicts()
    for shard in 1, 2, 3:
        suite.run(target, "--shard", f"{shard}/3")
        assert suite.result()["partial"]["shard"] == {"index": shard, "count": 3}
        suite.out.rename(tmp_path / str(shard))
    cellcheck("report", *(tmp_path / name for name in "123"), "--out", suite.out)
    assert suite.verdicts() == whole


def test_files_as_people_save_them(suite, agent):
    suite.add("accents", "steps:\n- run: |\n    print('é')\n    print(2)\n  expect: {stdout: \"é\\n2\\n\"}\n")
    target = suite.attach(agent)
    for path in [target, suite.folder / "token", *suite.cases.iterdir()]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"  \r\n") + b"\r\n\r\n")
    assert suite.run(target).returncode == 0


def test_output_reaches_neither_the_terminal_nor_a_report_as_it_came(suite, agent):
    code = f"print('\\x1b[2J' + open({str(suite.folder / 'token')!r}).read())"
    suite.add("loud", f"steps: {{run: {json.dumps(code, ensure_ascii=False)}, expect: {{stdout: ''}}}}")
    ran = suite.run(suite.attach(agent))
    assert "\\x1b[2J<secret>" in ran.stdout
    assert "\x1b" not in ran.stdout
    assert not [path for path in suite.out.iterdir() if agent.token in path.read_text()]


def test_selftest_finds_a_false_claim(suite):
    suite.add("blind", "catches: env-counted\ndialects: grpc\ncontracts: rayito-0.3\nneeds: bash\n" + GOOD)
    suite.add("broken", "catches: env-counted\n" + BAD)
    ran = cellcheck("selftest", "--fault", "env-counted", "--cases", suite.cases)
    assert ran.returncode == 1
    assert "own/blind passes with env-counted" in ran.stdout
    assert "own/broken fails without env-counted too" in ran.stdout
    assert "1 of 1 faults caught" in ran.stdout
