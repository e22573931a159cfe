"""The built programs. CELLCHECK_BUILD names the build tree to test."""

import os
import subprocess
import time
from pathlib import Path

from cellcheck import Agent as Agent

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / os.environ.get("CELLCHECK_BUILD", "build") / "bin"
HOME = Path(os.environ.get("CELLCHECK_HOME", ROOT / ".cellcheck"))
os.environ["CELLCHECK_BIN"] = str(BIN)  # where Agent looks first


def cellcheck(*arguments, **options):
    """Runs the harness to its end."""
    command = [BIN / "cellcheck", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def wait_until(condition, seconds=60):
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return found
