"""cellcheck bench on real kernels. Nothing here asserts a speed."""

import json
import re
import signal
import subprocess
import urllib.request

import pytest
from documents import bench, load, save
from programs import BIN, ROOT, cellcheck, wait_until

BASE = ["--image", "base", "--dialect", "grpc"]
OWN = """
languages:
  python: {cell: {code: "1", text: "1"}, hang: "while True: pass", version: print("any")}
metrics:
  - {name: mine, title: Mine, measure: cell, cells: {python: %s}}
"""


def metrics(*names):
    return [f"--metric={name}" for name in names]


def by_name(entries, target):
    return {(entry["name"], entry["language"]): entry for entry in entries if entry["target"] == target}


def contexts(agent):
    request = urllib.request.Request(f"http://{agent.http}/contexts", headers={"X-Access-Token": agent.token})
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


@pytest.fixture
def guest(start_agent, tmp_path):
    """An agent, and the arguments that make the benchmark its guest."""
    agent = start_agent("--image", "base")
    (tmp_path / "token").write_text(agent.token)
    return agent, [f"http://{agent.http}", "--token-file", tmp_path / "token", "--out", tmp_path]


def test_every_standard_measure_gives_samples(tmp_path):
    flags = ["--dialect", "grpc", "--rounds", 1, "--language", "python", "--language", "bash"]
    flags += ["--also", "new_context", "--also", "restart", "--also", "recovery", "--also", "seq_100000"]
    done = cellcheck("bench", *flags, "--out", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    document = load(tmp_path, "bench")
    found = by_name(document["metrics"], "reference grpc")
    for name in (
        "first_cell",
        "second_cell",
        "steady_cell",
        "new_context",
        "restart",
        "recovery",
        "output_1mb",
    ):
        assert found[name, "python"]["samples_ms"] and found[name, "bash"]["samples_ms"]
    assert [found["first_cell", name]["start"] for name in ("python", "bash")] == ["pre-started", "lazy"]
    assert found["seq_100000", "bash"]["mb_per_s"] > 0
    assert all(entry["low_ms"] is None and entry["p95_ms"] is None for entry in found.values())
    assert found["rested_cell_with_variables", "python"]["samples_ms"] and not document["skipped"]
    sizes = {entry["name"]: entry["median"] for entry in document["resources"] if entry["unit"] == "MB"}
    assert 0 < sizes["tree_heap"] < sizes["tree_memory"] and sizes["kernel_memory"] > 0
    assert len(document["resources"]) == 6 and document["machine"]["contention"] >= 1
    assert "ipykernel" in document["targets"][0]["versions"]["python"]
    assert "cores" in document["targets"][0]["machine"]


def test_the_baseline_gives_each_dialect_a_ratio(tmp_path):
    wanted = metrics("steady_cell", "cell_with_variables", "health")
    flags = ["--image", "base", "--vs", "jupyter-client", "--rounds", 2, "--language", "python", *wanted]
    done = cellcheck("bench", *flags, "--out", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    document = load(tmp_path, "bench")
    for target in ("reference base grpc", "reference base http"):
        ratios = by_name(document["ratios"], target)
        assert set(ratios) == {("steady_cell", "python"), ("cell_with_variables", "python")}
        assert all(r["vs"] == "jupyter-client" and r["low"] < r["ratio"] < r["high"] for r in ratios.values())
    assert [(entry["target"], entry["name"]) for entry in document["skipped"]] == [
        ("jupyter-client", "health")
    ]


def test_a_fault_reaches_the_target_and_not_its_yardstick(tmp_path):
    flags = [*BASE, "--fault", "slow-cells", "--vs", "reference,image=base", "--rounds", 1]
    assert cellcheck("bench", *flags, *metrics("second_cell"), "--out", tmp_path).returncode == 0
    document = load(tmp_path, "bench")
    assert [(target["name"], target["vs"]) for target in document["targets"]] == [
        ("reference base slow-cells grpc", ["reference base grpc"]),
        ("reference base grpc", []),
    ]
    assert "the target has no bash" in {entry["reason"] for entry in document["skipped"]}


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("{code: 6 * 7, text: 41}", 'the value was "42"'),
        ("{code: print(1), stdout: 1}", "stdout was"),
        ("{code: print(1), stdout_sha256: 00}", "incomplete or altered"),
        ("{code: display(1), results: 2}", "1 of 2 results"),
        ("{code: 1 / 0, text: 1}", "division by zero"),
    ],
)
def test_a_wrong_answer_is_counted_and_gives_no_time(guest, tmp_path, cell, words):
    (tmp_path / "own.yaml").write_text(OWN % cell)
    done = cellcheck("bench", *guest[1], "--workloads", tmp_path / "own.yaml", "--rounds", 2)
    assert (done.returncode, words in done.stdout) == (1, True), done.stdout + done.stderr
    [metric] = load(tmp_path, "bench")["metrics"]
    assert (metric["failures"], metric["failed_rounds"], metric["samples_ms"], metric["median_ms"]) == (
        2,
        2,
        [],
        None,
    )


def test_a_language_that_gave_no_answer_is_not_waited_for_again(guest, tmp_path):
    text = (
        OWN.replace("measure:", "deadline_s: 1, samples: 9, measure:") % "{code: 'while True: pass', text: 1}"
    )
    (tmp_path / "own.yaml").write_text(text + "  - {name: later, title: Later, measure: cell}")
    assert cellcheck("bench", *guest[1], "--workloads", tmp_path / "own.yaml", "--rounds", 1).returncode == 1
    first, later = load(tmp_path, "bench")["metrics"]
    assert (first["failures"], "no_answer" in first["first_failure"]) == (1, True)
    assert (later["failures"], later["samples_ms"]) == (0, [])


@pytest.mark.parametrize(
    ("flags", "partial", "names"),
    [
        ([], None, ["mine", "health"]),
        (["--also", "extra"], None, ["mine", "health", "extra"]),
        (["--metric", "*"], None, ["mine", "health", "extra"]),
        (["--metric", "health"], "--metric health", ["health"]),
    ],
)
def test_a_narrowed_benchmark_does_not_pass_the_gate(guest, tmp_path, flags, partial, names):
    more = "  - {name: health, title: Health, measure: health}\n"
    more += "  - {name: extra, title: Extra, measure: cell, optional_in: [python]}\n"
    (tmp_path / "own.yaml").write_text(OWN % "{code: 1, text: 1}" + more)
    (tmp_path / "policy.yaml").write_text("budgets: {metric: health, max_ms: 1000000}")
    cellcheck("bench", *guest[1], "--workloads", tmp_path / "own.yaml", "--rounds", 1, *flags)
    document = load(tmp_path, "bench")
    assert (document.get("partial"), [entry["name"] for entry in document["metrics"]]) == (partial, names)
    assert cellcheck("gate", tmp_path, "--policy", tmp_path / "policy.yaml").returncode == (
        3 if partial else 0
    )


@pytest.mark.parametrize("ending", [["--rounds", 0], ["absent.yaml"], ["--metric", "absent"], "killed"])
def test_an_unfinished_benchmark_leaves_no_earlier_one_to_pass(guest, tmp_path, ending):
    save(tmp_path, bench=bench([1, 1, 1], vs=[1, 1, 1]))
    assert cellcheck("gate", tmp_path).returncode == 0
    if ending == "killed":
        endless = f"{{code: \"open('{tmp_path}/began', 'w'); import time; time.sleep(600)\", text: 1}}"
        (tmp_path / "own.yaml").write_text(OWN % endless)
        with subprocess.Popen(
            [BIN / "cellcheck", "bench", *guest[1], "--workloads", tmp_path / "own.yaml"]
        ) as process:
            wait_until((tmp_path / "began").exists)
            process.kill()
    else:
        assert cellcheck("bench", *ending, "--out", tmp_path).returncode == 2
    done = cellcheck("gate", tmp_path)
    assert (done.returncode, "did not finish" in done.stdout) == (3, True), done.stdout
    assert not load(tmp_path, "bench")["metrics"]


@pytest.mark.parametrize("flags", [BASE, ["--image", "base", "--sdk", "rayito"]])
def test_the_gate_knows_the_target_of_a_result_and_a_benchmark(tmp_path, flags):
    cellcheck("run", *flags, "--filter", "context/state-persists*", "--out", tmp_path)
    for fault, refused in ([], False), (["--fault", "slow-cells"], True):
        cellcheck("bench", *flags, *fault, "--rounds", 1, *metrics("second_cell"), "--out", tmp_path)
        said = cellcheck("gate", tmp_path).stdout
        assert ("1 passed" in said, "different targets" in said) == (True, refused), said


def test_the_standard_workloads_name_clauses_that_exist():
    text = (ROOT / "conformance/workloads/standard.yaml").read_text()
    named = {
        name for names in re.findall(r"clauses: (?:&\w+ )?\[(.*?)\]", text) for name in names.split(", ")
    }
    contract = "".join(path.read_text() for path in (ROOT / "conformance/contract").glob("*.yaml"))
    assert named and named <= set(re.findall(r"id: (\S+)", contract))


def test_a_guest_claims_no_first_cell_and_leaves_nothing(guest, tmp_path):
    agent, flags = guest
    before = contexts(agent)
    done = cellcheck("bench", *flags, "--rounds", 1, *metrics("*_cell", "restart", "health*", "agent_memory"))
    assert done.returncode == 0, done.stdout + done.stderr
    document = load(tmp_path, "bench")
    measured = {entry["name"] for entry in document["metrics"] if entry["samples_ms"]}
    assert measured == {"second_cell", "steady_cell", "restart", "health", "health_in_flood"}
    assert not document["resources"] and contexts(agent) == before
    assert agent.token not in done.stdout + (tmp_path / "report.html").read_text()


def test_ctrl_c_keeps_the_samples_and_removes_the_context(guest, tmp_path):
    agent, flags = guest
    before = contexts(agent)
    endless = f"{{code: \"open('{tmp_path}/began', 'w'); import time; time.sleep(600)\", text: 1}}"
    (tmp_path / "own.yaml").write_text(OWN % endless)
    with subprocess.Popen(
        [BIN / "cellcheck", "bench", *flags, "--workloads", tmp_path / "own.yaml"]
    ) as process:
        wait_until((tmp_path / "began").exists)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 3
    assert load(tmp_path, "bench")["interrupted"] and contexts(agent) == before


def test_the_documented_workloads_run(guest, tmp_path):
    text = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/performance.md").read_text(), re.S)[1]
    (tmp_path / "own.yaml").write_text(text)
    assert cellcheck("bench", *guest[1], "--workloads", tmp_path / "own.yaml", "--rounds", 1).returncode == 0


def test_a_target_that_gives_no_sandbox_is_not_measured(tmp_path):
    (tmp_path / "target.yaml").write_text("{contract: e2b, features: [python], create: exit 1}")
    assert cellcheck("bench", tmp_path / "target.yaml", "--out", tmp_path).returncode == 3
    assert load(tmp_path, "bench")["targets"][0]["problem"]
    assert cellcheck("gate", tmp_path).returncode == 3


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--rounds", "0"], "--rounds takes"),
        (["--metric", "frist_cell"], 'no metric matches "frist_cell"'),
        (["--language", "cobol"], '"cobol"'),
        (["--language", "python", "--metric", "seq_100000"], "none of those metrics"),
        (["--workloads", "absent.yaml"], "absent.yaml"),
    ],
)
def test_bad_usage_is_named(flags, words):
    done = cellcheck("bench", *flags)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
