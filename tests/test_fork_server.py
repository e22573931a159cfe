"""Python kernels forked from one process must not show it."""

import json
import os
import signal

import pytest
from e2b_http import Client

SECRETS = """
import json, multiprocessing, random, tempfile, uuid, numpy
session = get_ipython().kernel.session
print(json.dumps([
    random.random(), numpy.random.random(), str(uuid.uuid4()), tempfile.mktemp(),
    bytes(multiprocessing.current_process().authkey).hex(), session.key.hex(), session.session,
]))
"""


def in_new_context(client, code, **fields):
    context = client.call("POST", "/contexts", fields).json["id"]
    return client.execute(code, context_id=context).stdout


def test_two_forks_share_no_random_state_key_or_temporary_name(start_agent):
    client = Client(start_agent())
    first, second = (json.loads(in_new_context(client, SECRETS)) for _ in range(2))
    assert [a for a, b in zip(first, second, strict=True) if a == b] == []


def test_a_fork_has_its_own_folder_and_no_descriptor_of_the_server(start_agent, tmp_path):
    (tmp_path / "beside.py").write_text("answer = 42")
    code = "import beside, os; print(beside.answer, os.getcwd(), _dh[0], os.readlink('/proc/self/fd/0'))"
    printed = in_new_context(Client(start_agent()), code, cwd=str(tmp_path))
    assert printed == f"42 {tmp_path} {tmp_path} /dev/null\n"


@pytest.mark.parametrize(
    ("variable", "code", "printed"),
    [
        ("TZ=XYZ-9", "import time; print(time.tzname[0])", "XYZ"),
        ("PYTHONOPTIMIZE=1", "import sys; print(sys.flags.optimize)", "1"),
    ],
)
def test_a_variable_that_is_read_at_start_up_takes_effect(start_agent, variable, code, printed):
    assert Client(start_agent("--env", variable)).execute(code).stdout == printed + "\n"


def test_contexts_outlive_the_fork_server_and_new_ones_still_start(start_agent):
    client = Client(start_agent())
    find = "import psutil; kept = 7; print(psutil.Process().parent().ppid())"
    server = int(client.execute(find).stdout)
    os.kill(server, signal.SIGKILL)
    assert in_new_context(client, "print(1)") == "1\n"
    assert client.execute("print(kept)").stdout == "7\n"
