"""One run of linking: under a lease, a batch at a time, from where the last run stopped."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from corescrapy.errors import CorescrapyError
from corescrapy.linking.batch import Batch
from corescrapy.linking.rules import expire_old_links
from corescrapy.linking.sketching import SketchedRecord, sketch_records
from corescrapy.linking.tables import LEASE_SECONDS, Tables
from corescrapy.model import Outcome, RunReport, Task
from corescrapy.model.codec import decode
from corescrapy.store import Store
from corescrapy.store.changes import Cursor, Unseen
from corescrapy.store.jobs import WHOLE_STORE, Lease
from corescrapy.store.parts import PartReader, looking_ahead
from corescrapy.store.tables import chunks
from corescrapy.store.workers import Workers

RECORDS_AT_ONCE = 10_000
BATCHES_AHEAD = 2  # that workers read while one is being linked

Progress = Callable[[Counter[str]], None]


class AlreadyLinking(CorescrapyError):
    def __init__(self) -> None:
        super().__init__("Another process is linking this store. Try again when it has finished.")


@dataclass
class Checkpoint:
    cursor: Cursor = field(default_factory=Cursor)  # records that changed before it have been linked
    # What was being written. Without transactions, a batch that was cut short has to be made again.
    records: list[str] = field(default_factory=list)
    works: list[str] = field(default_factory=list)


def link(
    store: Store,
    progress: Progress | None = None,
    should_stop: Callable[[], bool] = lambda: False,
    workers: Workers | None = None,
) -> Counter[str]:
    """Brings works and citations up to date with the records. `progress` gets the counts so far after each batch."""
    with _running(store, workers) as run:
        for _ in run.steps():
            if progress:
                progress(run.counts)
            if should_stop():
                run.report.outcome = Outcome.PAUSED
                break
    return run.counts


def link_due(store: Store) -> None:
    """Carries out what people have decided, and leaves other changes for `link`."""
    with _running(store) as run:
        for _ in run.due_steps():
            pass


@contextmanager
def _running(store: Store, workers: Workers | None = None) -> Iterator["_Run"]:
    lease = store.jobs.claim(WHOLE_STORE, Task.LINK, LEASE_SECONDS)
    if lease is None:
        raise AlreadyLinking
    run = _Run(store, lease, workers)
    try:
        yield run
    except KeyboardInterrupt:
        run.report.outcome = Outcome.PAUSED
        raise
    except Exception as error:
        run.report.outcome, run.report.reason = Outcome.FAILED, str(error)
        raise
    finally:
        run.report.seconds, run.report.counts = time.time() - run.report.started, dict(+run.counts)
        store.jobs.release(lease, run.report)


class _Run:
    def __init__(self, store: Store, lease: Lease, workers: Workers | None) -> None:
        self.report = RunReport(WHOLE_STORE, Task.LINK, time.time())
        self.counts: Counter[str] = Counter()
        self._tables = Tables(store, lease)
        self._reader = PartReader(store, sketch_records, workers)
        self._checkpoint = decode(Checkpoint, lease.checkpoint)

    def steps(self) -> Iterator[None]:
        expire_old_links(self._tables.store)
        yield from self.due_steps()
        # Writing a `work_id` moves a record past the end of the period, so that this run does not meet it again.
        unseen = self._tables.store.changes.unseen(self._checkpoint.cursor)
        for ids, records, reached in looking_ahead(self._changes(unseen), BATCHES_AHEAD):
            if ids:
                self._write(Batch(self._tables, ids, records()))
            self._save(Checkpoint(reached))
            yield
        self._save(Checkpoint(unseen.cursor()))
        yield from self.due_steps()

    def due_steps(self) -> Iterator[None]:
        if self._checkpoint.records:
            self._link_anew(self._checkpoint.records, self._checkpoint.works)
        while ids := self._tables.sketches.due(RECORDS_AT_ONCE):
            self._save(Checkpoint(self._checkpoint.cursor, ids))
            self._tables.sketches.set_due(ids, due=False)  # before reading, so that a later ruling is not missed
            self._link_anew(ids)
            yield

    def _changes(self, unseen: Unseen) -> Iterator[tuple[list[str], Callable[[], list[SketchedRecord]], Cursor]]:
        """Batches whose reading has begun, each with the cursor that holds once it is written."""
        for page, last_stamp in self._tables.sketches.behind(unseen.period, RECORDS_AT_ONCE):
            # A page is longer where many records bear one stamp, and its cursor holds only for all of it.
            *earlier, last = list(chunks(sorted(page), 2 * RECORDS_AT_ONCE)) or [[]]
            yield from ((ids, self._reader.start(ids), self._checkpoint.cursor) for ids in earlier)
            yield last, self._reader.start(last), unseen.cursor(last_stamp)

    def _link_anew(self, ids: Sequence[str], works: Sequence[str] = ()) -> None:
        records = self._reader.start(sorted(ids))
        self._write(Batch(self._tables, ids, records(), anew=True, works=works))

    def _write(self, batch: Batch) -> None:
        self._save(Checkpoint(self._checkpoint.cursor, *batch.involved()))
        self.counts.update(batch.write())
        self._save(Checkpoint(self._checkpoint.cursor))

    def _save(self, checkpoint: Checkpoint) -> None:
        self._tables.renew_lease()
        self._tables.store.jobs.save_checkpoint(self._tables.lease, checkpoint)
        self._checkpoint = checkpoint
