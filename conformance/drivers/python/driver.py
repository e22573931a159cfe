"""The loop that every Python driver shares: JSON lines in, calls on an SDK, JSON lines out.

docs/sdks.md describes the protocol. A driver only reports what happened; the harness judges it.
"""

import asyncio
import contextlib
import inspect
import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import faults
from interpreter import Call, Interpreter, Json

PROTOCOL = 1
MAX_CALLS_AT_ONCE = 256


class Driver:
    def __init__(self, sdk: Interpreter) -> None:
        self.sdk = sdk
        self.tasks: dict[int, asyncio.Task[None]] = {}
        self.writing = threading.Lock()
        # Whatever the SDK prints goes to stderr, where it cannot break a reply.
        self.out = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)

    def send(self, message: Json) -> None:
        line = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        with self.writing:
            self.out.writelines([line, b"\n"])
            self.out.flush()

    async def perform(self, call: Call, reply: Json) -> Any:
        """Makes the call as its SDK expects, awaited or on a thread, and times nothing but the call."""

        def blocking() -> Any:
            with stopwatch(reply):
                return call.function()

        if not self.sdk.asynchronous:
            return await asyncio.to_thread(blocking)
        with stopwatch(reply):
            value = call.function()
            return await value if inspect.isawaitable(value) else value

    async def answer(self, request: Json) -> None:
        reply: Json = {"id": request["id"]}
        call = self.sdk.prepare(request, lambda: self.send({"id": request["id"], "event": "output"}))
        try:
            value = await self.perform(call, reply)
        except asyncio.CancelledError:
            reply |= call.partial() | {"raised": "cancelled"}
        except Exception as error:
            reply |= call.partial() | self.sdk.describe(error)
        else:
            reply |= call.report(value)
        self.send(reply)

    def accept(self, request: Json) -> None:
        if request["op"] != "cancel":
            task = self.tasks[request["id"]] = asyncio.create_task(self.answer(request))
            task.add_done_callback(lambda _: self.finish(request["id"]))
        elif request["id"] in self.tasks:
            self.tasks[request["id"]].cancel()

    def finish(self, request_id: int) -> None:
        task = self.tasks.pop(request_id)
        if task.cancelled():
            self.send({"id": request_id, "raised": "cancelled"})
        elif error := task.exception():
            # The driver's own fault, not the SDK's: ending says so, where silence would look like a hang.
            traceback.print_exception(error)
            os._exit(1)

    async def serve(self) -> None:
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(MAX_CALLS_AT_ONCE))
        self.send({"protocol": PROTOCOL} | self.sdk.hello())
        while line := await asyncio.to_thread(sys.stdin.buffer.readline):
            self.accept(json.loads(line))
        self.sdk.shut_down()
        # Threads may still be blocked inside the SDK, and a normal exit would wait for them.
        os._exit(0)


@contextlib.contextmanager
def stopwatch(reply: Json) -> Iterator[None]:
    start = time.perf_counter_ns()
    try:
        yield
    finally:
        reply["elapsed_ns"] = time.perf_counter_ns() - start


def main(make: Callable[[str], Interpreter]) -> None:
    """Serves `make(VARIANT)`. The command line is VARIANT [FAULT]."""
    sdk = make(sys.argv[1])
    for name in sys.argv[2:]:
        faults.apply(name, sdk)
    asyncio.run(Driver(sdk).serve())
