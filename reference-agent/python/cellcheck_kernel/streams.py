"""Standard streams that hold nothing back.

The agent reads descriptors 1 and 2 itself. With no buffer in between, what Python, C code and child
processes write stays in order, and survives even a kernel that is killed.
"""

import ctypes
import io
import os
import sys
from contextlib import suppress
from typing import Any

flush_c_streams = ctypes.CDLL(None).fflush


class WholeWriter(io.FileIO):
    def write(self, data: Any) -> int:
        """A signal can cut a write short, and TextIOWrapper would drop the rest."""
        done = os.write(self.fileno(), data)
        if type(data) is bytes and done == len(data):
            return done
        view = memoryview(data).cast("B")
        while done < len(view):
            done += os.write(self.fileno(), view[done:])
        return done


class Streams:
    def __init__(self) -> None:
        self.spares = {1: os.dup(1), 2: os.dup(2)}
        self.open("stdout", 1)
        self.open("stderr", 2)

    def open(self, name: str, descriptor: int) -> None:
        writer = WholeWriter(descriptor, "w", closefd=False)
        stream = io.TextIOWrapper(writer, "utf-8", "backslashreplace", write_through=True)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)

    def flush(self) -> None:
        """Empties buffers that a cell has put in front, and reopens what it has closed."""
        flush_c_streams(None)
        for name, descriptor in (("stdout", 1), ("stderr", 2)):
            stream = getattr(sys, name, None)
            if stream is None or getattr(stream, "closed", False):
                self.open(name, descriptor)
            with suppress(Exception):
                getattr(sys, name).flush()
            try:
                os.get_inheritable(descriptor)
            except OSError:
                os.dup2(self.spares[descriptor], descriptor)
