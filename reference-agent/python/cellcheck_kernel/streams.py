"""Standard streams that hold nothing back.

The agent reads descriptors 1 and 2 itself. With no buffer in between, what Python, C code and child
processes write stays in order, and survives even a kernel that is killed.
"""

import ctypes
import io
import os
import sys
from typing import Any

flush_c_streams = ctypes.CDLL(None).fflush


class WholeWriter(io.FileIO):
    def write(self, data: Any) -> int:
        """A signal can cut a long write short, and a plain FileIO would leave the rest."""
        view = memoryview(data).cast("B")
        done = 0
        while done < len(view):
            done += os.write(self.fileno(), view[done:])
        return done


def text_stream(descriptor: int) -> io.TextIOWrapper:
    whole = WholeWriter(descriptor, "w", closefd=False)
    stream = io.TextIOWrapper(whole, "utf-8", "backslashreplace", write_through=True)
    write_some, encode = os.write, str.encode

    def write(text: str) -> int:
        """Cheaper than going through both layers, and print() calls it twice a line."""
        try:
            data = encode(text)
        except UnicodeEncodeError:
            data = encode(text, "utf-8", "backslashreplace")
        if (done := write_some(descriptor, data)) < len(data):
            whole.write(memoryview(data)[done:])
        return len(text)

    stream.write = write  # type: ignore[method-assign]
    return stream


def flushed(stream: Any) -> bool:
    """ipykernel flushes the streams too, and would leave a cell unanswered if that failed."""
    try:
        stream.flush()
        return not getattr(getattr(stream, "buffer", None), "closed", False)
    except Exception:
        return False


class Streams:
    def __init__(self) -> None:
        self.spares = {1: os.dup(1), 2: os.dup(2)}
        self.open("stdout", 1)
        self.open("stderr", 2)

    def open(self, name: str, descriptor: int) -> None:
        stream = text_stream(descriptor)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)

    def flush(self) -> None:
        """Empties buffers that a cell has put in front, and reopens what it has closed."""
        flush_c_streams(None)
        for name, descriptor in (("stdout", 1), ("stderr", 2)):
            try:
                os.get_inheritable(descriptor)
            except OSError:
                os.dup2(self.spares[descriptor], descriptor)
            if not flushed(getattr(sys, name, None)):
                self.open(name, descriptor)
