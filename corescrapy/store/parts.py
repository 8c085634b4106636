"""Reading many records in parts, on the workers of any standard executor."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

from corescrapy.errors import StoreError
from corescrapy.store import Store, is_absent
from corescrapy.store.tables import chunks
from corescrapy.store.workers import Workers

RECORDS_IN_A_PART = 2500
SECONDS_ALONE = 0.5  # less work than this is done before a worker has started
WAIT_SECONDS = 120  # for one part, which takes about a second

T = TypeVar("T")
ReadPart = Callable[[Store, Sequence[str]], list[T]]

logger = logging.getLogger(__name__)


class PartReader(Generic[T]):
    """Calls `read` with parts of the ids. It must only read, since a part that a worker fails at is read again here."""

    def __init__(self, store: Store, read: ReadPart[T], workers: Workers | None, *, is_large: bool = False) -> None:
        self._store, self._read, self._workers = store, read, workers
        self._is_worth_sharing = is_large or bool(workers and workers.are_running)
        self._seconds_alone = 0.0

    def start(self, ids: Sequence[str]) -> Callable[[], list[T]]:
        """Returns at once, with a function that waits for the results. They are in the order of the ids."""
        self._is_worth_sharing |= len(ids) > 2 * RECORDS_IN_A_PART or self._seconds_alone > SECONDS_ALONE
        parts = [(part, self._submit(part)) for part in chunks(ids, RECORDS_IN_A_PART)]
        return lambda: [each for part, future in parts for each in self._result(part, future)]

    def read_all(self, parts: Iterable[Sequence[str]]) -> Iterator[T]:
        """The results in order. The workers keep a few parts ahead."""
        for results in looking_ahead(map(self.start, parts), self._workers.parts_ahead if self._workers else 0):
            yield from results()

    def _submit(self, ids: list[str]) -> Future[list[T]] | None:
        if not (self._workers and self._is_worth_sharing):
            return None
        era = self._store.changes.clock().era
        try:
            return self._workers.executor.submit(_read_in_worker, self._read, self._workers.location, era, ids)
        except Exception as error:  # each executor has errors of its own
            self._give_up_workers(error)
            return None

    def _result(self, ids: list[str], future: Future[list[T]] | None) -> list[T]:
        if future and (self._workers or future.done()):
            try:
                return future.result(WAIT_SECONDS)
            except Exception as error:
                self._give_up_workers(error)
        if future:
            future.cancel()
        began = time.monotonic()
        results = self._read(self._store, ids)
        self._seconds_alone += time.monotonic() - began
        return results

    def _give_up_workers(self, error: Exception) -> None:
        if self._workers:
            cause = f"no answer in {WAIT_SECONDS} s" if isinstance(error, TimeoutError) else str(error) or repr(error)
            logger.warning("The workers have failed, so this process goes on alone. The cause: %s", cause)
        self._workers = None


def looking_ahead(items: Iterable[T], number: int) -> Iterator[T]:
    """Gives each only once so many later ones have been made."""
    waiting = deque[T]()
    for item in items:
        waiting.append(item)
        if len(waiting) > number:
            yield waiting.popleft()
    yield from waiting


def _read_in_worker(read: ReadPart[T], location: str, era: str, ids: Sequence[str]) -> list[T]:
    """On another machine the location may name another store, in which every record would seem to be gone."""
    if not is_absent(location):
        with Store.open(location) as store:
            if store.changes.clock().era == era:
                return read(store, ids)
    raise StoreError("A worker does not reach the same store. Workers on other machines need a store in MongoDB.")
