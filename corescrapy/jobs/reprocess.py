"""Applying today's rules to the raw records in the store. It makes no request."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from corescrapy.codes.source import STAGE_FAILED
from corescrapy.ingest.modes import Reread, Reworked
from corescrapy.ingest.stages import cleansing, normalizing
from corescrapy.jobs.concurrency import each
from corescrapy.jobs.fulltexts import reopen_searches
from corescrapy.jobs.job import Job
from corescrapy.model import Finding, Record
from corescrapy.sources.registry import reread
from corescrapy.store import Store
from corescrapy.store.parts import PartReader
from corescrapy.store.rows import raw_of
from corescrapy.store.tables import BATCH, chunks
from corescrapy.store.workers import Workers


@dataclass
class _Part:
    records: list[Record] = field(default_factory=list)
    failures: list[Finding] = field(default_factory=list)
    unchanged: int = 0  # records that are left out, since the store has them just so
    findings_of_unchanged: list[Finding] = field(default_factory=list)


class Reprocessing:
    """The function of all the jobs of one process, which share its workers."""

    def __init__(self, workers: Workers | None = None) -> None:
        self._workers = workers
        self._lanes = workers.parts_ahead if workers else 1
        self._room = asyncio.Semaphore(self._lanes)  # for parts in memory, however many sources there are
        self._reader: PartReader[_Part] | None = None

    async def __call__(self, job: Job) -> None:
        # The operator's pipelines, rules and kinds of source are loaded in this process alone.
        has_only_our_code = bool(job.services.engine.rules) and not job.services.config.source_kinds
        if self._reader is None:
            read = _rework if has_only_our_code else _read_again
            self._reader = PartReader(job.store, read, self._workers if has_only_our_code else None)
        reader, mode = self._reader, Reworked() if has_only_our_code else Reread()
        parts = chunks(job.store.records.ids(job.source.key), BATCH)

        async def lane(_: int) -> None:
            while ids := await job.io(lambda: next(parts, None)):
                async with self._room:
                    for part in await job.io(await job.io(reader.start, ids)):
                        await _take(job, part, mode)

        await each(range(self._lanes), lane, self._lanes)
        await job.flush()
        await job.io(reopen_searches, job)
        job.saw_everything = True


async def _take(job: Job, part: _Part, mode: Reread) -> None:
    job.note(part.failures)
    job.handled += part.unchanged
    await job.io(job.report.count, "unchanged", part.unchanged)  # the store's thread does all the counting
    job.log(part.findings_of_unchanged)
    for record in part.records:
        await job.emit(record, mode)


def _read_again(store: Store, ids: Sequence[str]) -> list[_Part]:
    part, rows = _Part(), store.records.raw_rows(ids)
    for key in {row["source"] for row in rows}:
        store.sources.get(key)  # by which a worker learns the secrets that no finding may quote
    for row in rows:
        source, source_id = row["source"], row["source_id"]
        try:
            if raw := raw_of(row):
                part.records.append(reread(raw, source, source_id))
        except Exception as error:  # the record stays as it is
            part.failures.append(STAGE_FAILED.finding(source, source_id, found=f"read: {error!r}"))
    return [part]


def _rework(store: Store, ids: Sequence[str]) -> list[_Part]:
    """Few records change, and only those are left for the one process that writes."""
    (part,) = _read_again(store, ids)
    for record in part.records:
        cleansing(record, ())
        normalizing(record)
    same = store.records.stored_already(part.records)
    findings = [finding for record in part.records if record.id in same for finding in record.findings]
    return [_Part([record for record in part.records if record.id not in same], part.failures, len(same), findings)]
