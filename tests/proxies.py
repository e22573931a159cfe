"""Real proxies on loopback: nghttpx for TLS, tinyproxy for CONNECT, and a relay that adds delay."""

import asyncio
import contextlib
import socket
import subprocess
import threading
import time

from programs import HOME, wait_until

RAYITO_PATHS = ":".join(f"/rayito.v1.{name}Service/" for name in ("Health", "Code", "Process"))


def certify(folder, name, *options):
    """Makes NAME.pem and NAME.key, and returns the first."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-keyout", f"{name}.key"]
    command = ["openssl", "req", "-x509", "-subj", f"/CN={name}", "-out", f"{name}.pem", *key, *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / f"{name}.pem"


@contextlib.contextmanager
def serving(command, family, address):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:

        def listens():
            assert process.poll() is None, f"{command[0]} has ended"
            with socket.socket(family) as knock:
                return knock.connect_ex(address) == 0

        try:
            wait_until(listens)
            yield
        finally:
            process.terminate()


@contextlib.contextmanager
def tls_proxy(folder, agent):
    """Yields a Unix socket that serves both of the agent's dialects, as `localhost` by folder/ca.pem.

    Each request's path and proxy headers go to folder/access.log.
    """
    certify(folder, "ca")
    leaf = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"]
    certify(folder, "server", "-CA", "ca.pem", "-CAkey", "ca.key", *leaf)
    path = str(folder / "tls")
    command = [
        HOME / "nghttpx/usr/sbin/nghttpx",
        "--conf=/dev/null",
        "--single-process",
        "--no-ocsp",
        "--log-level=ERROR",
        f"--frontend=unix:{path}",
        f"--backend={agent.grpc.replace(':', ',')};{RAYITO_PATHS};proto=h2",
        f"--backend={agent.http.replace(':', ',')}",
        f"--accesslog-file={folder}/access.log",
        "--accesslog-format=$path $http_x_aws_proxy_auth $http_x_aws_proxy_port",
        folder / "server.key",
        folder / "server.pem",
    ]
    with serving(command, socket.AF_UNIX, path):
        yield path


@contextlib.contextmanager
def connect_proxy(folder, user, password):
    """Yields the HOST:PORT of an HTTP proxy that asks for this password, and logs to folder/tiny.log."""
    # tinyproxy cannot pick a port, so this socket keeps one from everyone who does not ask for it by number.
    with socket.socket() as keeper:
        keeper.bind(("127.0.0.1", 0))
        keeper.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        host, port = keeper.getsockname()
        settings = folder / "tiny.conf"
        settings.write_text(
            f"Listen {host}\nPort {port}\nTimeout 60\nBasicAuth {user} {password}\n"
            f'LogFile "{folder}/tiny.log"\n'
        )
        with serving(["tinyproxy", "-d", "-c", settings], socket.AF_INET, (host, port)):
            yield f"{host}:{port}"


async def carry(reader, writer, delay):
    """Copies one direction. Each piece is late by `delay`, however many are under way."""
    pieces = asyncio.Queue()

    async def deliver():
        while True:
            due, piece = await pieces.get()
            await asyncio.sleep(due - time.monotonic())
            if not piece:
                return writer.close()
            writer.write(piece)

    delivery = asyncio.create_task(deliver())
    with contextlib.suppress(ConnectionError):
        while piece := await reader.read(1 << 16):
            pieces.put_nowait((time.monotonic() + delay, piece))
    pieces.put_nowait((time.monotonic() + delay, b""))
    await delivery


@contextlib.contextmanager
def relay(path, round_trip_seconds):
    """Yields a loopback port that leads to a Unix socket."""

    async def join(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_unix_connection(path)
        delay = round_trip_seconds / 2
        await asyncio.gather(carry(near_reader, far_writer, delay), carry(far_reader, near_writer, delay))

    with asyncio.Runner() as runner:
        server = runner.run(asyncio.start_server(join, "127.0.0.1", 0))
        loop = runner.get_loop()
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            server.close()
