"""Mixed cells from 64 clients over both dialects, with hang-ups, timeouts, restarts and killed kernels.

CELLCHECK_SOAK_CELLS sets their number (the full soak is 100000), and CELLCHECK_SOAK_SEED the choices.
"""

import os
import random
import re
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

import pytest
from e2b_http import Client
from programs import Agent, wait_until
from soak_calls import OverGrpc, OverHttp

CELLS = int(os.environ.get("CELLCHECK_SOAK_CELLS", "3000"))
SEED = os.environ.get("CELLCHECK_SOAK_SEED", "1")
CLIENTS = 64
LANGUAGES = ["python"] * 4 + ["bash"] * 2 + ["javascript"]
WEIGHTS = {"plain": 900, "failing": 50, "hang-up": 25, "timeout": 19, "restart": 3, "kill": 3}

# A cell prints its tag and the variable V some times over, and then does what its kind says.
CODE = {
    "python": {
        "print": "import os, time\nfor _ in range({lines}): print('{tag}', os.getenv('V', ''), flush=True)\n",
        "failing": "raise KeyError",
        "slow": "time.sleep(600)",
        "kill": "os.kill(os.getpid(), 9)",
    },
    "bash": {
        "print": 'for ((i = 0; i < {lines}; i++)); do echo "{tag} $V"; done\n',
        "failing": "false",
        "slow": "sleep 600",
        "kill": "read -r _ _ _ kernel _ </proc/$PPID/stat\n"
        "[[ $(</proc/$kernel/comm) == cellcheck-bash* ]] && kill -9 $kernel && sleep 600",
    },
    "javascript": {
        "print": "for (let i = 0; i < {lines}; i++) console.log('{tag}', Deno.env.get('V') ?? '');\n",
        "failing": "throw new Error()",
        "slow": "for (;;);",
        "kill": "Deno.kill(Deno.pid, 'SIGKILL'); for (;;);",
    },
}
OWN_ERRORS = {"python": "KeyError", "bash": "", "javascript": "Error"}
STATE_LOST, DENO_INTERRUPTED = "state was lost", "^CDP response .*Execution was terminated"
BY_OTHERS = {"KernelRestarted", "KernelDied"}


class Context:
    """Counts what may take its kernel from under other cells."""

    def __init__(self, made):
        self.id, self.language = made["id"], made["language"]
        self.lock = threading.Lock()
        self.begun = self.ended = 0

    @contextmanager
    def upset(self):
        with self.lock:
            self.begun += 1
        yield
        with self.lock:
            self.ended += 1


def run_cell(calls, context, kind, tag, choose):
    """Checks one cell, and returns whether it ran undisturbed."""
    code, lines = CODE[context.language], choose.choice([0, 1, 1, 1, 3, 40])
    variables = {"V": tag} if context.language in calls.scopes_variables and choose.random() < 0.3 else {}
    text = code["print"].format(tag=tag, lines=lines)
    text += code["slow"] if kind in ("hang-up", "timeout") else code.get(kind, "")
    timeout_ms = choose.randint(1, 300) if kind == "timeout" else 0
    leave_after = choose.randint(0, 2 if lines else 1) if kind == "hang-up" else None

    ended_before = context.ended
    seen = calls.run(context.id, text, variables, timeout_ms, leave_after)
    own_output = f"{tag} {variables.get('V', '')}\n" * lines
    about = (tag, kind, context.language, type(calls).__name__, seen)
    assert own_output.startswith(seen.stdout), about
    notice = DENO_INTERRUPTED if kind in ("hang-up", "timeout") else STATE_LOST
    assert all(re.search(f"{STATE_LOST}|{notice}", line) for line in seen.stderr.splitlines()), about
    if kind == "hang-up":
        return True

    assert re.fullmatch(r"started( stdout| stderr)*( error)? end", " ".join(seen.kinds)), about
    want = {"failing": OWN_ERRORS[context.language], "timeout": "ExecutionTimeout", "kill": "KernelDied"}.get(
        kind
    )
    if seen.error != want:
        assert seen.error in BY_OTHERS and context.begun > ended_before, about
        return False
    assert seen.stdout == own_output or kind in ("timeout", "kill"), about
    return True


def run_client(agent, contexts, name, cells, failed):
    choose, tally = random.Random(f"{SEED}/{name}"), Counter()
    with closing(choose.choice([OverHttp, OverGrpc])(agent)) as calls:
        try:
            for number, kind in enumerate(choose.choices(list(WEIGHTS), list(WEIGHTS.values()), k=cells)):
                context = choose.choice(contexts)
                if failed.is_set():
                    break
                if kind == "restart":
                    with context.upset():
                        calls.restart(context.id)
                    tally[kind] += 1
                    kind = "plain"
                with context.upset() if kind == "kill" else nullcontext():
                    undisturbed = run_cell(calls, context, kind, f"{name}-{number}", choose)
                tally[kind if undisturbed else "cut short by another"] += 1
        except BaseException:
            failed.set()
            raise
    return tally


def run_clients(agent, contexts, name, cells):
    failed = threading.Event()
    with ThreadPoolExecutor(CLIENTS) as pool:
        share = -(-cells // CLIENTS)
        runs = [pool.submit(run_client, agent, contexts, f"{name}{n}", share, failed) for n in range(CLIENTS)]
        return sum((run.result() for run in runs), Counter())


def descendants(pid):
    children = []
    for task in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += task.read_text().split()
    return children + [below for child in children for below in descendants(child)]


def is_alive(pid):
    with suppress(OSError):
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    return False


def holdings(pid):
    return {"descriptors": len(os.listdir(f"/proc/{pid}/fd")), "processes": len(descendants(pid))}


def resident_mb(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def make_contexts(client, languages):
    return [Context(client.call("POST", "/contexts", {"language": name}).json) for name in languages]


@pytest.mark.timeout(900 + CELLS // 10)
def test_every_call_ends_once_with_its_own_output_and_nothing_leaks(start_agent):
    agent = start_agent()
    client, pid = Client(agent), agent.process.pid
    at_first = holdings(pid)
    memory_mb = resident_mb(pid)

    contexts = make_contexts(client, LANGUAGES)
    tally = run_clients(agent, contexts, "c", CELLS)
    for context in contexts:
        assert client.call("DELETE", f"/contexts/{context.id}").status == 200
    with suppress(AssertionError):
        wait_until(lambda: holdings(pid) == at_first)

    print(dict(tally), at_first, f"resident {memory_mb:.1f} MB, then {resident_mb(pid):.1f} MB")
    assert holdings(pid) == at_first
    assert tally["cut short by another"] < CELLS / 4
    # AddressSanitizer keeps freed memory aside, and reports leaks through the exit status instead.
    if "libasan" not in Path(f"/proc/{pid}/maps").read_text():
        assert resident_mb(pid) < memory_mb + 8


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_agent(how, tmp_path):
    agent = Agent(env=os.environ | {"TMPDIR": str(tmp_path)})
    try:
        client = Client(agent)
        made = Client(agent, {"X-API-Key": agent.token}).call("POST", "/sandboxes", {}).json
        detach = "import subprocess; subprocess.Popen(['sleep', '600'], start_new_session=True)"
        assert not Client(agent, {"X-Access-Token": made["envdAccessToken"]}).execute(detach).of("error")
        busy = [
            client.send(
                "POST",
                "/execute",
                {"language": name, "code": code["print"].format(tag=1, lines=1) + code["slow"]},
            )
            for name, code in CODE.items()
        ]
        for connection in busy:
            assert any(b"stdout" in line for line in connection.getresponse())
        below = descendants(agent.process.pid)
        assert len(below) >= 5

        agent.process.send_signal(how)
        assert agent.process.wait(60) == (0 if how == signal.SIGTERM else -how)
        wait_until(lambda: not any(map(is_alive, below)))
    finally:
        agent.stop()
