"""An installed tree works by itself, wherever it is moved."""

import gzip
import json
import os
import re

import pytest
from programs import BIN, HOME, ROOT, output


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    output("cmake", "--install", BIN.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_the_suite_runs_from_it(prefix, tmp_path):
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    assert not (prefix / "share/cellcheck/CMakeLists.txt").exists()
    environment = {"PATH": os.defpath, "HOME": str(tmp_path), "CELLCHECK_HOME": str(HOME)}
    command = [prefix / "bin/cellcheck", "run", "--strict", "--filter", "language", "--out", tmp_path]
    output(*command, cwd=tmp_path, env=environment)
    assert json.loads((tmp_path / "result.json").read_text())["summary"]["passed"] > 0


def test_python_and_bash_work_before_the_kernels_are_added(prefix, tmp_path):
    """The package brings only Debian's ipykernel, which is older than the pinned one."""
    wanted = [
        "python/ipython-syntax",
        "env/no-leak-after-reset",
        "timeout/enforced[sleep,python]",
        "bash/exit-code",
    ]
    filters = [f"--filter={name}" for name in wanted]
    command = [prefix / "bin/cellcheck", "run", "--strict", *filters, "--out", tmp_path]
    output(*command, cwd=tmp_path, env={"PATH": os.defpath, "HOME": str(tmp_path)})
    cases = json.loads((tmp_path / "result.json").read_text())["cases"]
    assert {case["id"] for case in cases if case["verdict"] == "passed"} == set(wanted)


def test_the_manual_holds_every_commands_flags(prefix):
    page = gzip.decompress((prefix / "share/man/man1/cellcheck.1.gz").read_bytes()).decode()
    for flag in ("--strict", "--rounds", "--baseline"):
        assert flag.replace("-", r"\-") in page


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("cellcheck be", ["bench"]),
        ("cellcheck run --stri", ["--strict"]),
        ("cellcheck run --dialect ", ["grpc", "http"]),
        ("cellcheck run --fault env-never", ["env-never-restored"]),
        ("cellcheck-agent --no-a", ["--no-auth"]),
    ],
)
def test_completion(prefix, line, offered):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _cellcheck "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/cellcheck"
    environment = {"PATH": f"{prefix}/bin:{os.defpath}"}
    assert output("bash", "-c", script, completion, *line.split(" "), env=environment).split() == offered


def test_the_package_depends_on_every_library_that_is_loaded(prefix):
    """A Debian library package is named for its soname, so libzmq.so.5 is libzmq5."""
    lines = (ROOT / "packaging/libraries.txt").read_text().splitlines()
    listed = {re.sub("[-_.]", "", line.split()[0]) for line in lines}
    for program in ("cellcheck", "cellcheck-agent", "cellcheck-bash-kernel"):
        sonames = re.findall(r"NEEDED.*\[(lib.*)\]", output("readelf", "--dynamic", prefix / "bin" / program))
        names = {re.sub(r"\.so|[-_.]", "", soname) for soname in sonames}
        other_names = {"libm6": "libc6", "libcrypto3": "libssl3", "libz1": "zlib1g"}
        assert {other_names.get(name, name) for name in names if "san" not in name} - listed == set()
