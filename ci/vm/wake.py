#!/usr/bin/python3 -IS
"""Runs in the guest, and does what a microVM platform does on a restore: reseeds Linux and sets its clock.

Without it, every restore of one snapshot would draw the same bytes from getrandom. A caller sends the
time and 32 random bytes, and is told the name of the image.
"""

import fcntl
import socket
import struct
import sys
import time
from contextlib import suppress
from pathlib import Path

PORT = 7000
MESSAGE = struct.Struct("!q32s")
RNDRESEEDCRNG = 0x5207


def wake(peer: socket.socket) -> None:
    now_ns, seed = MESSAGE.unpack(peer.recv(MESSAGE.size, socket.MSG_WAITALL))
    with Path("/dev/urandom").open("wb", buffering=0) as pool:
        pool.write(seed)
        fcntl.ioctl(pool, RNDRESEEDCRNG)
    time.clock_settime_ns(time.CLOCK_REALTIME, now_ns)
    peer.sendall(Path("/etc/cellcheck-image").read_bytes())


def main() -> None:
    with socket.create_server((sys.argv[1], PORT)) as server:
        while True:
            with suppress(OSError, struct.error), server.accept()[0] as peer:
                wake(peer)


if __name__ == "__main__":
    main()
