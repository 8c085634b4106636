"""Gathers a job's records into batches. It writes a batch, and only then the checkpoint."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import orjson

from corescrapy.ingest.modes import Listed, Mode
from corescrapy.model import Record, RunReport
from corescrapy.model.codec import plain
from corescrapy.store import Store
from corescrapy.store.arrivals import Arrival, arrival_of
from corescrapy.store.jobs import Lease
from corescrapy.store.tables import BATCH

FLUSH_SECONDS = 2
CHECKPOINT_SECONDS = 0.1  # between two, at least: one for each page of a quick server takes a tenth of the time
# Bytes, of a raw record and of what is made of it: together they must fit a MongoDB document.
LARGEST_RECORD = 4 * 2**20
SURELY_SMALL = 2**16  # bytes of raw record
_TOO_LARGE = f"It is larger than the limit of {LARGEST_RECORD // 2**20} MB."

_Batch = list[tuple[Mode, list[Record | Arrival]]]


class Sink:
    def __init__(self, store: Store, io: Callable[..., Awaitable[Any]], lease: Lease, report: RunReport) -> None:
        """`io` queues a call in the store's thread, at once."""
        self.lost: dict[str, str] = {}  # source_id -> why that record could not be had
        self.error: BaseException | None = None  # once there is one, nothing more is written
        self._store = store
        self._io = io
        self._lease = lease
        self._report = report
        self._batch: _Batch = []
        self._size = 0
        self._flushed_at = time.monotonic()
        self._checkpoint: object = None  # that waits to be written with the batch
        self._timer: asyncio.TimerHandle | None = None
        self._unawaited: asyncio.Future[None] | None = None  # the last write that the timer began

    def admits(self, record: Record) -> bool:
        """Asked before the stages, so that none spends its time on a record that cannot be stored."""
        if record.raw and len(record.raw.content) > LARGEST_RECORD:
            self.lost[record.source_id] = _TOO_LARGE
            return False
        return True

    def add(self, record: Record, mode: Mode) -> bool:
        """False if it is lost instead."""
        try:
            if _has_swollen(record):
                self.lost[record.source_id] = _TOO_LARGE
                return False
            self.add_as_it_is(arrival_of(record, mode.rules) if isinstance(mode, Listed) else record, mode)
        except Exception as error:  # anyone's pipeline may have had it
            self.lost[record.source_id] = f"It cannot be stored as it is: {error!r}"
            return False
        return True

    def add_as_it_is(self, record: Record | Arrival, mode: Mode) -> None:
        if not self._batch or (self._batch[-1][0] is not mode and self._batch[-1][0] != mode):
            self._batch.append((mode, []))
        self._batch[-1][1].append(record)
        self._size += 1
        if self.lost:
            self.lost.pop(record.source_id, None)

    @property
    def is_due(self) -> bool:
        return self._size >= BATCH or time.monotonic() - self._flushed_at > FLUSH_SECONDS

    async def flush(self, checkpoint: object = None) -> None:
        if checkpoint is not None:
            self._checkpoint = plain(checkpoint)
        batch, checkpoint = self._take_batch()
        if batch or checkpoint or self._is_behind:
            await self._io(self._commit, batch, checkpoint)

    async def flush_soon(self, checkpoint: object) -> None:
        """At once, unless the last batch has only just been written."""
        if checkpoint is not None:
            self._checkpoint = plain(checkpoint)
        if (wait := self._flushed_at + CHECKPOINT_SECONDS - time.monotonic()) <= 0 or self._is_behind:
            await self.flush()
        elif not self._timer:
            self._timer = asyncio.get_running_loop().call_later(wait, self._flush_unawaited)

    def _flush_unawaited(self) -> None:
        def commit(batch: _Batch, checkpoint: object) -> None:
            with suppress(Exception):  # it is kept, and the next flush raises it
                self._commit(batch, checkpoint)

        self._unawaited = asyncio.ensure_future(self._io(commit, *self._take_batch()))

    @property
    def _is_behind(self) -> bool:
        """The timer's write has not ended, or not well. A job that went on meanwhile would lose more if killed."""
        return self._unawaited is not None and (not self._unawaited.done() or self.error is not None)

    def _take_batch(self) -> tuple[_Batch, object]:
        if self._timer:
            self._timer.cancel()
        taken = self._batch, self._checkpoint
        self._batch, self._size, self._checkpoint, self._timer = [], 0, None, None
        self._flushed_at = time.monotonic()
        return taken

    async def mark_unchanged(self, contents: Mapping[str, bytes], mode: Listed) -> set[str]:
        if self._batch:  # an earlier version, or a tombstone, may wait there
            await self.flush()
        unchanged: set[str] = await self._io(self._mark_unchanged, contents, mode)
        for source_id in unchanged.intersection(self.lost):
            del self.lost[source_id]
        return unchanged

    def _mark_unchanged(self, contents: Mapping[str, bytes], mode: Listed) -> set[str]:
        if self.error or not mode.rules:
            return set()
        with self._store.batch(announced=False):
            self._store.jobs.confirm(self._lease)
            is_news = self._store.records.mark_unchanged(self._report.source, contents, mode.rules, mode.listing)
        self._report.count("unchanged", sum(is_news.values()))
        return set(is_news)

    def _commit(self, batch: _Batch, checkpoint: object) -> None:
        if self.error:  # a later checkpoint must not pass over the batch that failed
            raise self.error
        try:
            with self._store.batch(announced=bool(batch)):
                self._store.jobs.confirm(self._lease)  # a worker that wakes from a freeze holds stale records
                written = [mode.write(self._store, records) for mode, records in batch]
                if checkpoint is not None:
                    self._store.jobs.save_checkpoint(self._lease, checkpoint)
        except Exception as error:
            self.error = error
            raise
        for counts in written:
            for what, number in counts.items():
                self._report.count(what, number)


def _has_swollen(record: Record) -> bool:
    """A byline or a reference list takes many times the room once it is split."""
    references = record.fulltext and record.fulltext.references
    if not (references or record.audit or record.extra or (record.raw and len(record.raw.content) > SURELY_SMALL)):
        return False
    return len(orjson.dumps([replace(record, raw=None, fulltext=None), references])) > LARGEST_RECORD
