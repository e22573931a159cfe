"""cellcheck-bash-kernel, driven by jupyter_client and by jupyter_kernel_test."""

import json
import os
import random
import signal
import time
from dataclasses import dataclass
from pathlib import Path

import jupyter_kernel_test
import pytest
from jupyter_client.manager import start_new_kernel
from programs import BIN, wait_until

NAME = "cellcheck-bash"
LOST = "state was lost"


@pytest.fixture(scope="module", autouse=True)
def _kernelspec(tmp_path_factory):
    root = tmp_path_factory.mktemp("jupyter")
    folder = root / "kernels" / NAME
    folder.mkdir(parents=True)
    argv = [str(BIN / "cellcheck-bash-kernel"), "-f", "{connection_file}"]
    (folder / "kernel.json").write_text(json.dumps({"argv": argv, "language": "bash", "display_name": NAME}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(root))
        yield


class TestProtocol(jupyter_kernel_test.KernelTests):
    kernel_name = NAME
    language_name = "bash"
    file_extension = ".sh"
    code_hello_world = "echo 'hello, world'"
    code_stderr = "echo oops >&2"
    code_generate_error = "false"


@dataclass
class Cell:
    stdout: str = ""
    stderr: str = ""
    status: int = 0


class Kernel:
    def __init__(self, cwd):
        self.cwd = cwd
        self.manager, self.client = start_new_kernel(kernel_name=NAME, cwd=str(cwd))
        self.process = self.manager.provisioner.process

    def send(self, code, env=None):
        metadata = {"cellcheck_env": env or {}}
        request = self.client.session.msg("execute_request", {"code": code}, metadata=metadata)
        self.client.shell_channel.send(request)

    def messages(self):
        while True:
            message = self.client.get_iopub_msg(timeout=60)
            if message["content"].get("execution_state") == "idle":
                return
            yield message["content"]

    def collect(self, on_output=lambda: None):
        cell = Cell()
        for content in self.messages():
            if "text" in content:
                setattr(cell, content["name"], getattr(cell, content["name"]) + content["text"])
                on_output()
        cell.status = int(self.client.get_shell_msg(timeout=60)["content"].get("evalue", 0))
        return cell

    def run(self, code, env=None):
        self.send(code, env)
        return self.collect()

    def interrupt(self, code, env=None, delay=0):
        """Runs a cell and interrupts it `delay` seconds after each piece of its output."""
        self.send(code, env)
        return self.collect(lambda: (time.sleep(delay), self.process.send_signal(signal.SIGINT)))

    def stop(self):
        self.manager.shutdown_kernel()
        self.client.stop_channels()
        assert self.process.returncode == 0


@pytest.fixture(scope="module")
def shared_kernel(tmp_path_factory):
    kernel = Kernel(tmp_path_factory.mktemp("it's here"))
    yield kernel
    kernel.stop()


@pytest.fixture
def bash(shared_kernel):
    """A fresh shell in which `kept` is set."""
    assert LOST in shared_kernel.run("exit").stderr
    assert shared_kernel.run("kept=yes") == Cell()
    return shared_kernel


def assert_intact(bash):
    assert bash.run('echo "$kept $LINENO ${FUNCNAME[1]-}"') == Cell("yes 1 \n")


def is_alive(pid):
    return Path("/proc", str(int(pid))).exists()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("", Cell()),
        ("# only a comment", Cell()),
        ("printf abc; echo err >&2", Cell("abc", "err\n")),
        ("echo a; (exit 7)", Cell("a\n", status=7)),
        ("false; true", Cell()),
        ("echo $?", Cell("0\n")),
        ('echo "hi!there"', Cell("hi!there\n")),
        ("cat <<E\n\ta\nE\ncat <<-E\n\tb\n\tE\n", Cell("\ta\nb\n")),
        ("read -r v; echo $?; cat", Cell("1\n")),
        ("true & wait", Cell()),
        (r"printf 'a\377z\0\342'", Cell("a\ufffdz\0\ufffd")),
        (r"printf '\342\202'; /bin/true; printf '\254'", Cell("€")),
        ("\nnope", Cell(stderr="bash: line 2: nope: command not found\n", status=127)),
        ("echo $0 $#; [[ $- != *i* ]]", Cell("bash 0\n")),
        ("ls /proc/self/fd", Cell("0\n1\n2\n3\n")),
        ("PS1='> ' PS2=x PS0=y PROMPT_COMMAND='echo z' TMOUT=1 IFS=0123 PATH=", Cell()),
        ("set -euCf -o pipefail -o posix; false && true", Cell(status=1)),
        ("printf() { :; }; eval() { :; }; shopt -s expand_aliases; alias builtin=false", Cell()),
        ('for fd in {3..20} 255; do eval "exec $fd>&-"; done 2>/dev/null', Cell()),
        ("trap 'echo trapped' ERR; false", Cell("trapped\n", status=1)),
        ("shift 1 2", Cell(stderr="bash: line 1: shift: too many arguments\n", status=1)),
        ('kill -INT "$$"; echo not reached', Cell(status=130)),
    ],
)
def test_a_cell_behaves_as_a_script(bash, code, expected):
    assert bash.run(code) == expected
    assert_intact(bash)


@pytest.mark.parametrize(
    "code",
    [
        "if true; then",
        'echo "a',
        "echo $(a",
        "echo `",
        "echo ${a",
        "a=(1",
        "[[ a",
        "case a in",
        "a |",
        "((1",
        "a\0b",
    ],
)
def test_incomplete_input_is_an_error_that_costs_nothing(bash, code):
    cell = bash.run(code)
    assert cell.status != 0
    assert cell.stderr.startswith("bash: ")
    assert bash.run("if [[ a ]]; then case a in a) { echo $((1)); };; esac; fi") == Cell("1\n")
    assert_intact(bash)


def test_state_carries_over(bash):
    assert bash.run("pwd").stdout == f"{bash.cwd}\n"
    bash.run("declare -A map=([a]=b); f() { echo $1; }; cd /usr; set -o pipefail -- one; exec 10>&1 2>&1")
    assert bash.run("f ${map[a]}; pwd >&2; echo $1 >&10; false | true") == Cell("b\n/usr\none\n", status=1)


def test_tracing_shows_only_the_cell(bash):
    assert bash.run("set -x") == Cell()
    assert bash.run("echo $A", {"A": "a", "B": "secret"}) == Cell("a\n", "++ echo a\n")
    assert bash.run("set +x -v") == Cell(stderr="++ set +x -v\n")
    assert bash.run("\necho b") == Cell("b\n", "echo b\n")


def test_large_code_and_output_arrive_whole(bash):
    assert bash.run("seq 300000").stdout == "".join(f"{n}\n" for n in range(1, 300001))
    assert bash.run("wc -c <<E\n" + "é" * 500000 + "\nE") == Cell("1000001\n")


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("exit 3", 3),
        ("exit 0", 0),
        ("set -e; false; echo not reached", 1),
        ("exec true", 0),
        ('kill -KILL "$$"', 137),
        ("set -n", 137),
        ("builtin() { :; }", 137),
    ],
)
def test_a_lost_shell_is_reported_and_replaced(bash, code, status):
    cell = bash.run(f"cd /; {code}")
    assert (cell.stdout, cell.status) == ("", status)
    assert LOST in cell.stderr
    assert bash.run('echo "[$kept] $PWD"') == Cell(f"[] {bash.cwd}\n")


def test_a_shell_that_dies_between_cells_is_reported(bash):
    shell, keeper = bash.run("echo $$ $PPID").stdout.split()
    os.kill(int(shell), signal.SIGKILL)
    wait_until(lambda: not is_alive(keeper))
    cell = bash.run("echo next")
    assert (cell.stdout, cell.status) == ("next\n", 0)
    assert LOST in cell.stderr


@pytest.mark.parametrize(
    "value", ["", 'it\'s "$(a)" `b` \\', "a\n\tb\n\n", "C:\\new\x01\x7f€", "x" * 100000], ids=len
)
def test_call_variables_are_exact(bash, value):
    assert bash.run("printenv A", {"A": value}) == Cell(value + "\n")


@pytest.mark.parametrize(
    "code",
    [
        ":",
        "export OLD=1 NEW=2 LIST=3",
        "unset OLD NEW",
        "declare -n NEW=kept",
        "set -aeu; false && :",
        "shift 1 2",
    ],
)
def test_call_variables_are_restored(bash, code):
    show = "declare -p OLD LIST PATH; echo ${NEW-unset}"
    before = bash.run(f"OLD=$'a\\n\\377'; declare -ai LIST=(1 2); {show}")
    bash.run(code, {"OLD": "o", "NEW": "n", "LIST": "l", "PATH": "/nowhere"})
    assert bash.run(show) == before
    assert_intact(bash)


def test_a_call_variable_made_read_only_costs_the_shell_rather_than_leak(bash):
    assert LOST in bash.run("readonly A", {"A": "a"}).stderr
    assert bash.run("echo ${A-unset}") == Cell("unset\n")


@pytest.mark.parametrize("name", ["UID", "a-b", "1a", "a[$(echo)]", "a=b"])
def test_a_variable_that_bash_cannot_set_stops_the_cell(bash, name):
    cell = bash.run("echo ran", {"kept": "no", name: "1"})
    assert (cell.stdout, cell.status) == ("", 2)
    assert "not run" in cell.stderr
    assert_intact(bash)


BLOCKERS = [
    "sleep 600",
    "while :; do :; done",
    "while :; do /bin/true; done",
    "while :; do a=$(echo); done",
    "f() { local kept=no; while :; do sleep 600; done; }; f",
    "set -e; sleep 600",
    "sleep 600 | cat",
    "sleep 600 & wait",
    'echo "not reached $(sleep 600)"',
    "read -r < <(sleep 600)",
    "(while :; do :; done) >/dev/null 2>&1",
    "{ while :; do :; done; } >/dev/null 2>&1",
    "trap '' INT TERM; sleep 600",
    "trap 'echo not reached' INT; while :; do :; done",
]


@pytest.mark.parametrize("code", BLOCKERS)
def test_an_interrupt_ends_the_cell_and_keeps_the_state(bash, code):
    jitter = random.Random(code)
    for _ in range(int(os.environ.get("CELLCHECK_INTERRUPTS", "3"))):
        cell = bash.interrupt(f"echo go; {code}; echo not reached", {"A": "a"}, jitter.random() / 100)
        assert (cell.stdout, cell.status) == ("go\n", 130)
        assert bash.run("echo ${A-unset}; /bin/true") == Cell("unset\n")
        assert_intact(bash)
    assert bash.run("set +e; g() { (exit 5); return; }; g; echo $? $BASH_COMMAND").stdout.startswith("5 echo")


def test_an_interrupt_that_comes_before_the_shell_reaches_the_cell(bash):
    # The trap holds the shell in the kernel's own lines that follow this cell, until it is signalled.
    hold = '[[ $BASH_COMMAND != *"set +vx"* ]] || { trap - DEBUG; while :; do :; done; }'
    assert bash.run(f"trap '{hold}' DEBUG") == Cell()
    bash.send("sleep 600")
    next(content for content in bash.messages() if "code" in content)
    bash.process.send_signal(signal.SIGINT)
    assert bash.collect() == Cell(status=130)
    assert_intact(bash)


def test_an_interrupt_kills_this_cells_processes_only(bash):
    old = bash.run("sleep 600 & echo $!").stdout
    new = bash.interrupt("a=$(setsid sleep 600 >/dev/null & echo $!); sleep 600 & echo $a $!; sleep 600")
    wait_until(lambda: not any(map(is_alive, new.stdout.split())))
    assert is_alive(old)


def test_a_shell_that_ignores_the_interrupt_is_replaced(bash):
    cell = bash.interrupt("trap '' {34..64}; echo go; while :; do :; done")
    assert cell.status == 130
    assert LOST in cell.stderr
    assert bash.run("echo next") == Cell("next\n")


def test_an_interrupt_between_cells_is_harmless(bash):
    for _ in range(20):
        bash.process.send_signal(signal.SIGINT)
        assert_intact(bash)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_jobs_outlive_exit_but_not_the_kernel(tmp_path, ending):
    kernel = Kernel(tmp_path)
    job = kernel.run("setsid sleep 600 & echo $!; exit").stdout
    assert kernel.run(f"kill -0 {job}") == Cell()
    kernel.process.send_signal(ending)
    wait_until(lambda: not is_alive(job))
    kernel.manager.shutdown_kernel(now=True)
    kernel.client.stop_channels()
