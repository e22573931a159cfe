"""`cellcheck selftest` and `cellcheck mutate` tell a suite that is too weak from one that is not."""

from programs import cellcheck

DROPPED = "http/run/python/ok/stderr/drop"


def mutate(tmp_path, excuses, *flags):
    (tmp_path / "excuses.yaml").write_text(excuses)
    return cellcheck("mutate", "--excuses", tmp_path / "excuses.yaml", *flags)


def test_a_mutant_dies_only_of_a_case_that_checks_its_part(tmp_path):
    flags = ["--filter", "stream/stderr[python]", "--verbose", "--mutant", DROPPED]
    flags += ["--mutant", "http/run/python/ok/count/alter", "--mutant", "http/run/python/any/code/drop"]
    ran = mutate(tmp_path, "harmless:", *flags)
    assert ran.returncode == 1
    assert f"killed     {DROPPED} fails stream/stderr[python]" in ran.stdout
    assert "killed     http/run/python/any/code/drop fails stream/stderr[python]" in ran.stdout
    assert "SURVIVED   http/run/python/ok/count/alter\n" in ran.stdout


def test_an_excuse_must_be_of_the_right_kind_and_be_needed(tmp_path):
    flags = ["--filter", "stream/stdout[python]", "--mutant", DROPPED]
    group = f"[{{reason: nothing is written there, mutants: {DROPPED}}}]"
    assert mutate(tmp_path, f"impossible: {group}", *flags).returncode == 0

    ran = mutate(tmp_path, f"harmless: {group}", *flags)
    assert ran.returncode == 1
    assert f"SURVIVED   {DROPPED} changes no call of any case" in ran.stdout
    assert f"excuses.yaml:1: {DROPPED} excuses no mutant" in ran.stdout


def test_an_excuse_needs_a_reason_and_a_name_must_exist(tmp_path):
    assert mutate(tmp_path, f"harmless: [{{mutants: {DROPPED}}}]").returncode == 2
    assert mutate(tmp_path, "harmless:", "--mutant", "no/such").returncode == 2


def test_a_fault_that_is_listed_as_a_warning_may_not_fail_a_run(tmp_path):
    (tmp_path / "harsh.yaml").write_text(
        "id: own/harsh\ntitle: A count is harm\nclauses: [ENV-COUNT]\ncatches: [env-counted]\n"
        "steps: [{run: {code: pass, envs: {A: a}}, expect: {count: 1, harm: wrong}}]\n"
    )
    ran = cellcheck("selftest", "--fault", "env-counted", "--cases", tmp_path)
    assert ran.returncode == 1
    assert "caught     grpc  env-counted" in ran.stdout
    assert "MISLISTED  http  env-counted" in ran.stdout
