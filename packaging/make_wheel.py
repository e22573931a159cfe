#!/usr/bin/python3
"""make_wheel.py BUILD FOLDER: writes the wheel of a build tree into FOLDER, and prints its path.

The wheel puts the tree of `cmake --install` at the root of the Python environment, with the libraries in
lib/cellcheck. It needs Debian's patchelf and python3-wheel, and takes a cross build too.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
LIBRARIES = "lib/cellcheck"
# Every manylinux system has these.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s))\.so")
# The first manylinux tag, as 2.N, whose C++ library has each version of its interface.
GLIBCXX = {29: 34, 30: 35}


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def needed(binary: Path) -> list[str]:
    sonames = re.findall(r"\(NEEDED\).*\[(.*)\]", output("readelf", "--dynamic", binary))
    return [soname for soname in sonames if not SYSTEM.match(soname)]


def copy_libraries(programs: list[Path], root: Path, machine: str, folder: Path) -> list[Path]:
    """Copies all that the programs load, unchanged."""
    folder.mkdir(parents=True)
    places = [root / top / f"{machine}-linux-gnu" for top in ("usr/lib", "lib")]
    waiting = [soname for program in programs for soname in needed(program)]
    while waiting:
        if (copy := folder / (soname := waiting.pop())).exists():
            continue
        found = [place / soname for place in places if (place / soname).exists()]
        if not found:
            sys.exit(f"{soname} is not in {places[0]}; the wheel is made from Debian's libraries")
        shutil.copyfile(found[0], copy)
        waiting += needed(copy)
    return sorted(folder.iterdir())


def source_of(package: str, root: Path) -> str:
    """A cross build's tree has no package database, but has the changelogs that a container may lack."""
    if root == Path("/"):
        return output("dpkg-query", "-W", "-f", "${source:Package} (${source:Version})\n", package).split(
            "\n"
        )[0]
    changelog = output("gzip", "-dc", root / "usr/share/doc" / package / "changelog.Debian.gz")
    return changelog[: changelog.index(")") + 1]


def copy_licences(sonames: list[str], root: Path, folder: Path) -> None:
    """A Debian release names a library's package alike on every architecture, so this machine is asked."""
    owners = output("dpkg-query", "--search", *(f"*-linux-gnu/{soname}" for soname in sonames))
    packages = {Path(line.split()[-1]).name: line.split(":")[0] for line in owners.splitlines()}
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    shutil.copyfile(SOURCE / "LICENSE", folder / "LICENSE")
    lines = [
        f"The libraries in {LIBRARIES} are Debian's, unchanged, and libc is linked into cellcheck-keeper.",
        "Each line has a library, its terms, and its source package at https://snapshot.debian.org.\n",
    ]
    for soname, package in sorted(packages.items()):
        shutil.copyfile(root / "usr/share/doc" / package / "copyright", folder / f"{package}.copyright")
        lines.append(f"{soname}\t{package}.copyright\t{source_of(package, root)}")
    (folder / "LIBRARIES").write_text("\n".join(lines) + "\n")


def platform_tag(binaries: list[Path], machine: str) -> str:
    versions = output("readelf", "--version-info", "--wide", *binaries)
    glibc = max(int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", versions))
    glibcxx = max((int(minor) for minor in re.findall(r"Name: GLIBCXX_3\.4\.(\d+)", versions)), default=0)
    if glibcxx > max(GLIBCXX):
        sys.exit(f"no manylinux tag is known here for GLIBCXX_3.4.{glibcxx}; make the wheel on Debian 12")
    return f"manylinux_2_{max(glibc, GLIBCXX.get(glibcxx, 0))}_{machine}"


def write_metadata(folder: Path, version: str, summary: str, platform: str) -> None:
    listed = (SOURCE / "fixtures/runtimes/kernels.in").read_text().splitlines()
    kernels = filter(None, (line.partition("#")[0].strip() for line in listed))
    files = {
        "METADATA": [
            "Metadata-Version: 2.1",
            "Name: cellcheck",
            f"Version: {version}",
            f"Summary: {summary}",
            "License: Apache-2.0; the bundled libraries have their own, in licenses/",
            "Requires-Python: >=3.11",
            "Provides-Extra: kernels",
            *(f'Requires-Dist: {requirement}; extra == "kernels"' for requirement in kernels),
        ],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Generator: cellcheck",
            "Root-Is-Purelib: false",
            f"Tag: py3-none-{platform}",
        ],
        "entry_points.txt": ["[pytest11]", "cellcheck = cellcheck.pytest_plugin"],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")


def make_wheel(build: Path, stage: Path, folder: Path) -> Path:
    version, machine, sysroot, summary = (build / "packaging/wheel.txt").read_text().splitlines()
    root, name = Path(sysroot or "/"), f"cellcheck-{version}"
    tree, scripts, info = (
        stage / f"{name}.data/data",
        stage / f"{name}.data/scripts",
        stage / f"{name}.dist-info",
    )

    output("cmake", "--install", build, "--strip", "--prefix", tree)
    (tree / "bin").rename(scripts)
    shutil.copytree(
        SOURCE / "python/cellcheck", stage / "cellcheck", ignore=shutil.ignore_patterns("__pycache__")
    )
    programs = [
        path for path in scripts.iterdir() if path.read_bytes().startswith(b"\x7fELF") and needed(path)
    ]
    libraries = copy_libraries(programs, root, machine, tree / LIBRARIES)
    for program in programs:
        # Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
        output("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/../{LIBRARIES}", program)
    copy_licences(["libc.so.6", *(library.name for library in libraries)], root, info / "licenses")
    platform = platform_tag(programs + libraries, machine)
    write_metadata(info, version, summary, platform)
    folder.mkdir(parents=True, exist_ok=True)
    output(sys.executable, "-m", "wheel", "pack", stage, "--dest-dir", folder)
    return folder / f"{name}-py3-none-{platform}.whl"


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        print(make_wheel(Path(sys.argv[1]), Path(scratch), Path(sys.argv[2])))
