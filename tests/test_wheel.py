"""The wheel is all that a new virtual environment needs, far from the checkout."""

import importlib.metadata
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from programs import BIN, ROOT, output


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    wheel = output(ROOT / "packaging/make_wheel.py", BIN.parent, folder).strip()
    pins = re.findall(r"^\S+==[^\\\n]+", (ROOT / "fixtures/runtimes/kernels.txt").read_text(), re.MULTILINE)
    (folder / "pins.txt").write_text("\n".join(pins))
    own = [f"{name}=={importlib.metadata.version(name)}" for name in ("pytest", "rayito")]
    output(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python", "--disable-pip-version-check"]
    flags = ["--no-compile", "--only-binary", ":all:", "--constraint", folder / "pins.txt"]
    output(*pip, "install", *flags, f"{wheel}[kernels]", *own)
    return folder / "venv"


def alone(folder):
    """Options for a process that knows of no checkout, no pinned kernels and no active environment."""
    return {"cwd": folder, "env": {"PATH": os.defpath, "HOME": str(folder)}}


def test_the_suite_runs_in_every_language(venv, tmp_path):
    filters = ["--filter=context/state-persists", "--filter=result/awkward-frames[gap]"]
    output(
        venv / "bin/cellcheck", "run", "--strict", "--dialect=grpc", *filters, "--out=.", **alone(tmp_path)
    )
    cases = json.loads((tmp_path / "result.json").read_text())["cases"]
    assert {case["verdict"] for case in cases} == {"passed"}
    assert {case["language"] for case in cases} == {"python", "bash", "javascript", "typescript"}


def test_the_manuals_example_passes_with_no_set_up(venv, tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
    (tmp_path / "test_example.py").write_text(example)
    assert "2 passed" in output(venv / "bin/pytest", **alone(tmp_path))


def test_each_library_is_the_wheels_own_and_has_its_licence(venv):
    (licences,) = venv.glob("lib/*/site-packages/cellcheck-*.dist-info/licenses")
    terms = dict(re.findall(r"^(\S+)\t(\S+)\t", (licences / "LIBRARIES").read_text(), re.MULTILINE))
    system = {"libc", "libm", "libpthread", "libresolv", "libstdc++", "libgcc_s"}
    for program in ("cellcheck", "cellcheck-agent", "cellcheck-bash-kernel"):
        loaded = dict(re.findall(r"(\S+) => (\S+)", output("ldd", venv / "bin" / program)))
        assert "libjansson.so.4" in loaded
        for soname, path in loaded.items():
            if soname.partition(".so")[0] not in system:
                assert Path(path).resolve().parent == venv / "lib/cellcheck"
                assert "copyright" in (licences / terms[soname]).read_text().lower()


def test_cmake_names_each_library_that_is_too_old(tmp_path):
    for module, version in (("jansson", "2.13.1"), ("libcurl", "7.81.0")):
        (tmp_path / f"{module}.pc").write_text(f"Name: {module}\nDescription: old\nVersion: {version}\n")
    command = ["cmake", "-G", "Ninja", "-S", ROOT, "-B", tmp_path / "build"]
    environment = os.environ | {"PKG_CONFIG_PATH": str(tmp_path)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert re.findall(r"(\S+ \S+) is too old: (\S+)", done.stderr) == [
        ("jansson 2.13.1", "2.14"),
        ("libcurl 7.81.0", "7.85"),
    ]
