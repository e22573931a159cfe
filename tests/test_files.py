"""Files through both vendors' unmodified SDKs, and where they meet cells and commands."""

import asyncio
import io
import random
import stat
import urllib.error
import urllib.request
from pathlib import Path

import e2b
import e2b_code_interpreter
import pytest
import rayito
from cellcheck.rayito import LocalRayito
from programs import Agent

BINARY = random.Random(0).randbytes(3_000_001)


@pytest.fixture(scope="module")
def sandboxes(tmp_path_factory):
    """One of each SDK, with the same home."""
    home = tmp_path_factory.mktemp("home")
    with (
        Agent("--image", "base", "--home", home) as agent,
        LocalRayito("--image", "base", "--workdir", home) as local,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in agent.e2b_env.items():
            patch.setenv(name, value)
        with e2b_code_interpreter.Sandbox.create() as one, local.create() as other:
            yield {e2b: one, rayito: other, Path: home}
    assert (agent.stop(), local.agent(other.sandbox_id).stop()) == (0, 0)


@pytest.fixture(params=[e2b, rayito], ids=["e2b", "rayito"])
def sdk(request):
    return request.param


@pytest.fixture
def files(sandboxes, sdk):
    return sandboxes[sdk].files


def test_the_usual_tutorial(sandboxes, sdk, files):
    written = files.write(f"{sdk.__name__}/sales.csv", "town,sold\nKöln,3\nKöln,4\nOslo,5\n")
    assert written.path == f"{sandboxes[Path]}/{sdk.__name__}/sales.csv"
    analysis = sandboxes[sdk].run_code(
        f"import pandas; sold = pandas.read_csv('{sdk.__name__}/sales.csv').groupby('town').sold.sum()\n"
        f"sold.plot.bar().figure.savefig('{sdk.__name__}/chart.png'); print(sold.to_dict())"
    )
    assert "".join(analysis.logs.stdout) == "{'Köln': 7, 'Oslo': 5}\n"
    chart = files.read(f"{sdk.__name__}/chart.png", format="bytes")
    assert chart.startswith(b"\x89PNG")
    assert chart == (sandboxes[Path] / sdk.__name__ / "chart.png").read_bytes()


def test_what_one_sdk_writes_the_other_reads(sandboxes, sdk, files, tmp_path):
    other = sandboxes[rayito if sdk is e2b else e2b].files
    contents = {"a b/é+%.bin": BINARY, "empty": b"", "c": b"\r\n--\r\n"}
    entry = rayito.WriteEntry if sdk is rayito else dict
    written = files.write_files(
        [entry(path=f"{tmp_path}/{name}", data=data) for name, data in contents.items()]
    )
    assert [info.name for info in written] == ["é+%.bin", "empty", "c"]
    for name, data in contents.items():
        assert other.read(f"{tmp_path}/{name}", format="bytes") == data
    files.write(f"{tmp_path}/c", io.BytesIO(BINARY))
    assert b"".join(other.read(f"{tmp_path}/c", format="stream")) == BINARY


def test_folders_are_made_listed_renamed_and_removed(sdk, files, tmp_path):
    assert (files.make_dir(f"{tmp_path}/b/c"), files.make_dir(f"{tmp_path}/b/c")) == (True, False)
    for name in ("z", "b/c/deep", "a"):
        files.write(f"{tmp_path}/{name}", "four")
    assert [entry.name for entry in files.list(str(tmp_path))] == ["a", "b", "z"]
    assert [entry.name for entry in files.list(str(tmp_path), depth=2)] == ["a", "b", "c", "z"]

    moved = files.rename(f"{tmp_path}/a", f"{tmp_path}/new/a")
    assert moved == files.get_info(f"{tmp_path}/b/../new/a")
    assert (moved.type, moved.size, moved.mode, moved.permissions) == (
        sdk.FileType.FILE,
        4,
        0o644,
        "-rw-r--r--",
    )
    assert moved.owner == "user"
    assert moved.modified_time.timestamp() == pytest.approx((tmp_path / "new/a").stat().st_mtime, abs=0.002)
    assert (files.exists(f"{tmp_path}/a"), files.exists(f"{tmp_path}/z/below")) == (False, False)

    (tmp_path / "b/link").symlink_to(tmp_path / "new")
    assert files.get_info(f"{tmp_path}/b/link").symlink_target == f"{tmp_path}/new"
    files.remove(f"{tmp_path}/b")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "new", "z"]


def test_a_rewrite_keeps_the_mode_and_the_link(files, tmp_path):
    (tmp_path / "script").touch()
    (tmp_path / "script").chmod(0o750)
    (tmp_path / "link").symlink_to("script")
    files.write(f"{tmp_path}/link", "new")
    assert (tmp_path / "link").is_symlink()
    assert ((tmp_path / "script").read_text(), stat.S_IMODE((tmp_path / "script").stat().st_mode)) == (
        "new",
        0o750,
    )


def test_mistakes_raise_the_sdks_own_errors(sandboxes, sdk, files, tmp_path):
    for call in (files.read, files.list, files.get_info, lambda path: files.rename(path, "other")):
        with pytest.raises(sdk.FileNotFoundException):
            call(f"{tmp_path}/missing")
    sandboxes[sdk].commands.run(f"mkfifo {tmp_path}/fifo")
    for path in (str(tmp_path), f"{tmp_path}/fifo"):
        with pytest.raises(sdk.InvalidArgumentException):
            files.read(path)
        with pytest.raises(sdk.InvalidArgumentException):
            files.write(path, BINARY)
    for call in (files.list, files.make_dir):
        with pytest.raises(sdk.InvalidArgumentException, match="Not a directory"):
            call(f"{tmp_path}/fifo")
    with pytest.raises(sdk.InvalidArgumentException, match="sandbox's directory"):
        files.remove("~")
    for call in (files.read, files.list, lambda path, user: files.write(path, "", user=user)):
        with pytest.raises(sdk.InvalidArgumentException, match="user"):
            call("x", user="somebody")
    with pytest.raises(Exception, match="does not serve"):
        files.watch_dir(str(tmp_path))


def test_rayito_sets_a_mode_and_spares_a_full_folder(sandboxes, tmp_path):
    files = sandboxes[rayito].files
    assert files.write(f"{tmp_path}/key", "secret", mode=0o600).permissions == "-rw-------"
    with pytest.raises(rayito.InvalidArgumentException, match="not empty"):
        files.remove(str(tmp_path), recursive=False)


def test_e2b_compresses_and_streams_asynchronously(sandboxes, tmp_path):
    async def use():
        files = (await e2b.AsyncSandbox.connect(sandboxes[e2b].sandbox_id)).files
        await asyncio.gather(
            *(files.write(f"{tmp_path}/{n}", io.BytesIO(data), gzip=True) for n in range(10))
        )
        return await files.read(f"{tmp_path}/0", format="bytes", gzip=True)

    data = BINARY[:400_000] + bytes(2_000_000)
    assert asyncio.run(use()) == data
    assert [path.read_bytes() == data for path in tmp_path.iterdir()] == [True] * 10


def test_a_signed_url_moves_one_file_without_the_token(sandboxes):
    sandbox = sandboxes[e2b]
    upload = urllib.request.Request(
        sandbox.upload_url("signed"), b"up", {"Content-Type": "application/octet-stream"}
    )
    urllib.request.urlopen(upload).close()
    url = sandbox.download_url("signed", "user", use_signature_expiration=600)
    with urllib.request.urlopen(url) as answer:
        assert answer.read() == b"up"
    expired = sandbox.download_url("signed", use_signature_expiration=-600)
    for wrong in (expired, url.replace("=signed", "=other"), upload.full_url):
        with pytest.raises(urllib.error.HTTPError, match="401"):
            urllib.request.urlopen(wrong)


def test_a_command_reads_its_stdin_and_is_listed_until_it_ends(sandboxes, sdk):
    commands = sandboxes[sdk].commands
    counter = commands.run("wc -c", background=True, stdin=True, envs={"A": "é"}, cwd="/tmp")
    (listed,) = commands.list()
    assert (listed.pid, listed.args[-1], listed.envs, listed.cwd) == (
        counter.pid,
        "wc -c",
        {"A": "é"},
        "/tmp",
    )
    commands.send_stdin(counter.pid, BINARY[:1_000_000])
    commands.send_stdin(counter.pid, "é")
    commands.close_stdin(counter.pid)
    assert counter.wait().stdout == "1000002\n"
    assert commands.list() == []
    with pytest.raises(sdk.NotFoundException):
        commands.send_stdin(counter.pid, "late")

    deaf = commands.run("sleep 600", background=True)
    with pytest.raises(Exception, match="without stdin"):
        commands.send_stdin(deaf.pid, "x")
    assert deaf.kill()
