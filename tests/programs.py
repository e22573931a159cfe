"""The built programs. CELLCHECK_BUILD names the build tree to test."""

import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / os.environ.get("CELLCHECK_BUILD", "build") / "bin"
HOME = Path(os.environ.get("CELLCHECK_HOME", ROOT / ".cellcheck"))


def cellcheck(*arguments, **options):
    """Runs the harness to its end."""
    command = [BIN / "cellcheck", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def wait_until(condition, seconds=60):
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return found


class Agent:
    """A reference agent with both dialects on free loopback ports. `ready` is the line that it printed."""

    def __init__(self, *flags, **popen):
        addresses = ["--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        command = [BIN / "cellcheck-agent", *addresses, *map(str, flags)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, **popen)
        self.ready = json.loads(self.process.stdout.readline())
        self.grpc, self.http = self.ready["grpc"], self.ready["http"]
        self.hooks, self.token = self.ready.get("hooks"), self.ready.get("token")

    def stop(self):
        """Ends the agent and returns its exit status."""
        self.process.terminate()
        self.process.stdout.close()
        return self.process.wait(60)
