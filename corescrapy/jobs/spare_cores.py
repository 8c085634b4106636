"""Worker processes that take work off the event loop, for as long as that keeps its own core busy."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from typing import TypeVar, TypeVarTuple

from corescrapy.values.cores import cores
from corescrapy.values.processes import process_pool

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

MOST_WORKERS = 3  # more would only wait for the one process that downloads and writes
CALLS_FOR_A_WORKER = 3  # so that it does not run dry while this process makes a call itself
BUSY_SHARE = 0.6  # of a core. Below it the servers set the pace, and sending work away would only cost more
GAUGE_SECONDS = 0.3
WAIT_SECONDS = 60  # for a call, which takes a small part of a second

logger = logging.getLogger(__name__)


class SpareCores:
    def __init__(self) -> None:
        self._workers = min(cores() - 1, MOST_WORKERS)
        self._pool: Executor | None = None
        self._to_close = ExitStack()
        self._calls = 0
        self._seconds_in_calls = 0.0
        self._gauged = time.monotonic(), time.process_time()
        self._was_busy = False

    async def run(self, call: Callable[[*Arguments], T], *args: *Arguments) -> T:
        """In a worker if that is of use, or else here. It must change nothing, since it may be made twice."""
        if not (self._is_busy() and self._calls < CALLS_FOR_A_WORKER * self._workers):
            return call(*args)
        try:
            return await self._in_worker(call, *args)
        except Exception as error:
            failure = error
        result = call(*args)  # raises, if the fault was its own
        if self._workers:
            logger.warning("The workers have failed, so this process goes on alone. The cause: %r", failure)
        self._workers = 0
        return result

    def _is_busy(self) -> bool:
        """Or would be, without the workers."""
        now, used = time.monotonic(), time.process_time() + self._seconds_in_calls
        then, used_then = self._gauged
        if now - then >= GAUGE_SECONDS:
            self._was_busy, self._gauged = used - used_then > BUSY_SHARE * (now - then), (now, used)
        return self._was_busy

    async def _in_worker(self, call: Callable[[*Arguments], T], *args: *Arguments) -> T:
        self._pool = self._pool or self._to_close.enter_context(process_pool(self._workers))
        self._calls += 1
        began = time.monotonic()
        try:
            sent = asyncio.wrap_future(self._pool.submit(call, *args))
            sent.add_done_callback(lambda done: done.cancelled() or done.exception())  # or asyncio complains of it
            async with asyncio.timeout(WAIT_SECONDS):
                return await asyncio.shield(sent)  # a pool that breaks stumbles over a cancelled call
        finally:
            self._calls -= 1
            self._seconds_in_calls += time.monotonic() - began

    def close(self) -> None:
        self._to_close.close()
