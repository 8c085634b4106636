"""A pool of worker processes that never outlive the command."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

GRACE_SECONDS = 5  # for the workers to end by themselves


class _Pool(ProcessPoolExecutor):
    """Ctrl-C reaches every process, but only the parent is to answer it. A worker inherits the mask at its start."""

    def submit(self, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(task, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def end(self) -> None:
        """`shutdown` alone waits for ever for a worker that is stuck, or that died halfway through its answer."""
        workers, answers = list(self._processes.values()), self._result_queue
        manager = cast(threading.Thread | None, self._executor_manager_thread)
        self.shutdown(wait=False, cancel_futures=True)
        if manager is None:  # no task was given
            return
        manager.join(GRACE_SECONDS)
        if manager.is_alive():
            for worker in workers:
                worker.kill()
            answers._writer.close()  # type: ignore[attr-defined]  # while we hold it, the answer might yet go on
            manager.join()


@contextmanager
def process_pool(size: int, prepare: Callable[[], None] | None = None) -> Iterator[Executor]:
    """Each worker starts when it is first needed, and calls `prepare`. On leaving, tasks not yet begun are dropped."""
    pool = _Pool(size, multiprocessing.get_context("spawn"), _start_worker, (prepare, gc.get_threshold()[0]))
    try:
        yield pool
    finally:
        pool.end()


def _start_worker(prepare: Callable[[], None] | None, garbage_threshold: int) -> None:
    gc.set_threshold(garbage_threshold)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if prepare:
        prepare()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
