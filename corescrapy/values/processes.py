"""A pool of worker processes that never outlive the command."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class _Pool(ProcessPoolExecutor):
    """Ctrl-C reaches every process, but only the parent is to answer it. A worker inherits the mask at its start."""

    def submit(self, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(task, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def process_pool(size: int, prepare: Callable[[], None] | None = None) -> Iterator[Executor]:
    """Each worker starts when it is first needed, and calls `prepare`. On leaving, tasks not yet begun are dropped."""
    pool = _Pool(size, multiprocessing.get_context("spawn"), _start_worker, (prepare, gc.get_threshold()[0]))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(prepare: Callable[[], None] | None, garbage_threshold: int) -> None:
    gc.set_threshold(garbage_threshold)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if prepare:
        prepare()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
