"""Known failures and baselines: what is old, what is new, and what is tried again."""

import json

import pytest
import yaml
from own_cases import BAD, GOOD, counting
from programs import ROOT, cellcheck


def test_a_written_file_covers_failures_and_warnings_and_cannot_rot(suite, agent):
    suite.add("bad", BAD)
    suite.add("weak", BAD, "OWN-SHOULD")
    target, known = suite.attach(agent), suite.folder / "known.yaml"
    assert suite.run(target, "--write-known", known).returncode == 1
    written = yaml.safe_load(known.read_text())
    assert [(each["finding"], each["dialect"], each["at"]) for each in written["known"]] == [
        ("OWN-MUST", "grpc", {"own/bad": ["1:stdout"]}),
        ("OWN-SHOULD", "grpc", {"own/weak": ["1:stdout"]}),
    ]
    written["known"][0]["reason"] = "ours: café"
    known.write_text(yaml.safe_dump(written))
    ran = suite.run(target, "--known", known, "--write-known", known)
    assert ran.returncode == 0 and "but for known failures" in ran.stdout
    assert suite.verdicts() == {"bad": "known", "weak": "known"}
    assert yaml.safe_load(known.read_text()) == written

    suite.add("bad", BAD + "\n- {run: '1', expect: {text: 2}}")
    assert suite.run(target, "--known", known).returncode == 1
    assert [each.get("known") for each in suite.result()["cases"][0]["failures"]] == [True, None]

    suite.add("bad", GOOD)
    ran = suite.run(target, "--known", known)
    assert ran.returncode == 1 and "OWN-MUST (grpc) is stale" in ran.stdout

    (suite.cases / "bad.yaml").unlink()
    ran = suite.run(target, "--known", known, "--write-known", known)
    assert ran.returncode == 1 and "matches no case" in ran.stdout
    assert suite.run(target, "--known", known).returncode == 0


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [(BAD, 0, "1 known"), ("steps: {run: 1/0}", 1, "fails in another way"), (GOOD, 1, "is stale")],
)
def test_a_file_of_format_1_still_works(suite, agent, body, status, words):
    known = suite.folder / "known.yaml"
    known.write_text(
        'format: 1\nknown: [{case: own/bad, dialect: grpc, fails: ["OWN-MUST:stdout"], reason: ours}]'
    )
    suite.add("bad", body)
    ran = suite.run(suite.attach(agent), "--known", known, "--write-known", known)
    assert (ran.returncode, words in ran.stdout) == (status, True), ran.stdout
    assert ("reason: ours" in known.read_text()) == (body != GOOD)


def test_a_written_file_covers_an_irregular_stream_beside_a_check_of_the_same_clause(tmp_path):
    run = ["run", "--strict", "--image", "base", "--dialect", "http", "--fault", "traceback-coloured"]
    run += ["--filter", "stream/traceback-is-plain[python]"]
    assert cellcheck(*run, "--write-known", tmp_path / "known.yaml").returncode == 1
    done = cellcheck(*run, "--known", tmp_path / "known.yaml")
    assert done.returncode == 0, done.stdout


def test_only_what_the_baseline_lacks_is_tried_again(suite, agent, tmp_path):
    suite.add("old", f"steps: {{run: {counting(tmp_path, 'old')}, expect: {{text: never}}}}")
    target = suite.attach(agent)
    suite.run(target)
    suite.out.rename(tmp_path / "baseline")
    suite.add(
        "new", f"steps: {{run: {counting(tmp_path, 'new')}, expect: {{text: {{min: 2}}}}}}", "OWN-SHOULD"
    )
    assert suite.run(target, "--baseline", tmp_path / "baseline").returncode == 1
    rates = {each["id"]: (each["failed"], each["tries"]) for each in suite.result()["findings"]}
    assert rates == {"OWN-MUST": (1, 1), "OWN-SHOULD": (2, 5)}


@pytest.mark.parametrize(
    ("fails", "released", "tries"),
    [
        pytest.param("mine", False, 1 + 5, id="a regression"),
        pytest.param("mine and n == 0", False, 1 + 20, id="a rare regression"),
        pytest.param("mine or n > 0", True, 1 + 5, id="an old fault that the baseline missed"),
        pytest.param("n == (0 if mine else 12)", True, 1 + 15, id="an old and rare one"),
    ],
)
def test_what_seems_new_is_tried_on_the_last_release(suite, start_agent, tmp_path, fails, released, tries):
    code = f"""
        import os
        mine = os.environ["WHO"] == "new"
        f = open({str(tmp_path)!r} + "/" + os.environ["WHO"], "ab", 0); f.write(b"."); n = f.tell() - 1
        int({fails})
    """
    suite.add("case", f"steps: {{run: {json.dumps(code)}, expect: {{text: 0}}}}")
    targets = {}
    for who in "old", "new":
        agent = start_agent("--env", f"WHO={who}")
        targets[who] = suite.attach(agent, token=agent.token).rename(suite.folder / f"{who}.yaml")
    assert suite.run(targets["old"]).returncode == 0
    baseline = suite.out.rename(tmp_path / "baseline")

    ran = suite.run(targets["new"], "--baseline", baseline, "--vs", targets["new"])
    assert ran.returncode == 2 and "not the target of the baseline" in ran.stderr

    assert suite.run(targets["new"], "--baseline", baseline, "--vs", targets["old"]).returncode == 1
    assert (tmp_path / "old").stat().st_size == tries
    gated = cellcheck("gate", suite.out, "--baseline", baseline)
    assert ("new: OWN-MUST" not in gated.stdout) == released, gated.stdout


@pytest.mark.parametrize(
    "path", sorted((ROOT / "conformance/known").glob("*.yaml")), ids=lambda path: path.stem
)
def test_a_shipped_file_is_found_by_name_and_fits_the_suite(path, agent, suite):
    suite.add("good", GOOD)
    ran = suite.run(suite.attach(agent), "--known", path.stem)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_the_documented_file_loads(suite, agent):
    text = (ROOT / "docs/verdicts.md").read_text().split("```yaml\n")[1].split("```")[0]
    (suite.folder / "known.yaml").write_text(text)
    done = cellcheck(
        "run", suite.attach(agent), "--filter", "result/none", "--known", suite.folder / "known.yaml"
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_wrong_entry_is_told(tmp_path):
    (tmp_path / "known.yaml").write_text("known:\n- one\n- two\n- {case: a/b, dialect: htp, reason: r}\n")
    done = cellcheck("run", "--known", "known.yaml", cwd=tmp_path)
    assert done.returncode == 2
    assert [line.split()[0] for line in done.stderr.splitlines()] == [f"known.yaml:{n}:" for n in (2, 3, 4)]
