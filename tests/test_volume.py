"""Many cells and much output: nothing is lost, and nothing goes to the wrong cell."""

import hashlib
import os
import re
from pathlib import Path

import pytest
from rayito_stubs import Stubs

CELLS = int(os.environ.get("CELLCHECK_VOLUME_CELLS", "2000"))
MEGABYTE = 1000 * 1000
LINE = "x" * 993 + "é€\n"  # 999 bytes, so that characters fall across the edges of chunks
LINES = 100_100


@pytest.mark.parametrize(
    ("language", "code", "has_value"),
    [
        ("typescript", "for (let i = 1; i <= 50; i++) console.log(`CELL.${i}`); CELL", True),
        ("python", "import os; os.system('seq -f CELL.%g 50'); CELL", True),
        ("bash", "seq -f CELL.%g 50", False),
    ],
)
def test_consecutive_cells_each_get_their_own_output(start_agent, language, code, has_value):
    stubs = Stubs(start_agent())
    for cell in range(CELLS):
        events = stubs.run(code.replace("CELL", str(cell)), language=language)
        assert "".join(event.stdout.text for event in events) == "".join(
            f"{cell}.{i}\n" for i in range(1, 51)
        )
        assert [event.result.text for event in events if event.HasField("result")] == [str(cell)] * has_value
        assert not any(event.HasField("error") or event.HasField("stderr") for event in events)


@pytest.mark.parametrize(
    ("language", "code", "limit_mb"),
    [
        ("python", f"for _ in range({LINES}): print({LINE[:-1]!r})", 150),
        ("python", f"print({LINE!r} * {LINES}, end='')", 400),
        ("javascript", f"for (let i = 0; i < {LINES}; i++) console.log({LINE[:-1]!r})", 150),
        ("javascript", f"console.log({LINE!r}.repeat({LINES}).slice(0, -1))", 400),
        ("bash", f"yes {LINE[:-1]} | head -n {LINES}", 150),
        ("bash", f"yes {LINE[:-1]} | dd bs={999 * LINES} count=1 iflag=fullblock status=none", 400),
    ],
    ids=[f"{language}-{how}" for language in ("python", "javascript", "bash") for how in ("many", "one")],
)
def test_100_mb_arrive_intact_in_bounded_memory(start_agent, language, code, limit_mb):
    # AddressSanitizer would otherwise keep 256 MB of freed memory.
    agent = start_agent(env=os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=1"})
    received = hashlib.sha256()
    for event in Stubs(agent).start(code, language=language):
        assert not event.HasField("error")
        received.update(event.stdout.text.encode())
    assert received.digest() == hashlib.sha256(LINE.encode() * LINES).digest()
    status = Path(f"/proc/{agent.process.pid}/status").read_text()
    peak_mb = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / MEGABYTE
    print(f"the agent's peak: {peak_mb:.0f} MB")
    assert peak_mb < limit_mb
