"""Has every record that a page lists, by one means or another."""

from collections.abc import Iterable, Sequence

from corescrapy.codes import oai as codes
from corescrapy.ingest.modes import Listed
from corescrapy.jobs.audits import emit_all
from corescrapy.jobs.concurrency import each
from corescrapy.jobs.failure import SourceFailure
from corescrapy.jobs.job import Job
from corescrapy.model import Record, RecordState
from corescrapy.sources.oai.endpoint import BadReply, Endpoint, errors_of
from corescrapy.sources.oai.finishing import is_usable
from corescrapy.sources.oai.listing import FormatStage, Listing
from corescrapy.sources.oai.paging import Window
from corescrapy.sources.oai.responses import Header, OaiResponse
from corescrapy.sources.oai.tombstones import valid_tombstones
from corescrapy.values.datestamps import moment

LOSSES_FOR_OUTAGE = 100  # in a row: then the server is down, and not just some of its records
MOST_LOST = 5000


class LimitReached(Exception):
    """As many records as `--limit` asks for have come."""


class Intake:
    def __init__(self, job: Job, endpoint: Endpoint, listing: Listing) -> None:
        self._job = job
        self._endpoint = endpoint
        self._listing = listing
        self._room = job.options.limit
        self._losses_in_a_row = 0
        self._asked_in_vain: set[str] = set()
        self._nameless = 0
        self.most_nameless = 0  # records with no identifier, in any one phase

    @property
    def _mode(self) -> Listed:
        return Listed(self._listing.stamp, self._job.services.engine.rules)

    def begin_phase(self) -> None:
        self._asked_in_vain.clear()
        self._nameless = 0

    async def count_listed(self) -> int:
        """How many distinct records the listing has accounted for."""
        job = self._job
        await job.flush()
        stored = await job.io(job.store.records.count_listed, job.source.key, self._listing.stamp)
        return stored if self._listing.stage is FormatStage.RICH else stored + len(self._asked_in_vain) + self._nameless

    async def take_page(self, window: Window, page: OaiResponse) -> bool:
        """False if the window is to begin again instead."""
        job, sweep = self._job, self._listing.sweep
        job.note(page.findings, once=True)
        headers = await self._lacking(page.headers, window)
        if window.headers_only:
            wanted = [header.identifier for header in headers if not header.deleted]
            if window in sweep.windows and sweep.prefers_records(window, len(wanted), len(page.headers)):
                return False
            records = [self._tombstone(header) for header in headers if header.deleted]
        else:
            names = {header.identifier for header in headers}
            if job.options.full and self._mode.rules and not job.options.bounded:
                page.listed.pass_over(await job.pass_over_unchanged(page.listed.contents(names), self._mode))
            wanted = [name for name in page.lost if name and name in names]
            await job.emit_finished([each for each in page.finished if each.source_id in names], self._mode)
            records = [record for record in page.records if record.source_id in names]
        await self._emit(record for record in records if record.state is not RecordState.DELETED)
        if tombstones := [record for record in records if record.state is RecordState.DELETED]:
            await self._emit(await valid_tombstones(job, tombstones, self._listing.stamp))
        if page.whole:
            await each(wanted, self.get_record, min(len(wanted), job.visit.per_host))
            self._count_nameless(page.lost.count(None))
        return True

    def _count_nameless(self, number: int) -> None:
        if self._listing.stage is FormatStage.RICH:
            self._listing.passed_over |= number > 0
        else:
            self._nameless += number
            self.most_nameless = max(self.most_nameless, self._nameless)

    async def _lacking(self, headers: Sequence[Header], window: Window) -> Sequence[Header]:
        job, listing = self._job, self._listing
        if job.options.bounded:  # the server may have ignored the dates
            period = listing.sweep.period
            headers = [each for each in headers if (stamp := moment(each.datestamp)) is None or period.holds(stamp)]
        if not (window.headers_only or listing.second_look or job.exporting or job.options.limit):
            return headers  # writing a record twice is harmless, and cheaper than asking the store
        await job.flush()
        records, key = job.store.records, job.source.key
        had = await job.io(records.listed_since, key, listing.stamp, [header.identifier for header in headers])
        undeleted = await job.io(records.versions, key, had) if had else {}  # a tombstone is not the live record
        return [each for each in headers if each.identifier not in (had if each.deleted else undeleted)]

    def _tombstone(self, header: Header) -> Record:
        key = self._job.source.key
        return Record(source=key, source_id=header.identifier, datestamp=header.datestamp, state=RecordState.DELETED)

    async def _emit(self, offered: Iterable[Record]) -> None:
        records = list(offered)
        if self._listing.stage is FormatStage.RICH:
            usable = list(filter(is_usable, records))
            self._listing.passed_over |= len(usable) < len(records)
            records = usable
        if self._room is not None:
            records = [record for record in records if record.state is RecordState.LIVE][: self._room]
            self._room -= len(records)
        await emit_all(self._job, records, self._mode)
        if self._room == 0:
            raise LimitReached

    async def get_record(self, identifier: str, *, again: bool = False) -> None:
        """`again` is for a record that an earlier run could not have."""
        if identifier in self._asked_in_vain:
            return
        try:
            retries = 0 if self._losses_in_a_row else 1
            response = await self._endpoint.get_record(identifier, self._listing.prefix, retries)
        except BadReply as bad:
            await self._endpoint.make_sure_it_is_up(bad)
            self._lose(identifier, f"GetRecord fails. {bad}")
            return
        if records := [record for record in response.records if record.source_id == identifier]:
            self._losses_in_a_row = 0
            await self._emit(records)
        elif again and "idDoesNotExist" in response.errors:
            del self._job.lost[identifier]  # whether it has been withdrawn is for a full listing to say
        else:
            self._lose(identifier, f"GetRecord gives {errors_of(response) or 'nothing that can be read'}.")

    def _lose(self, identifier: str, reason: str) -> None:
        lost = self._job.lost
        self._asked_in_vain.add(identifier)
        if self._listing.stage is FormatStage.RICH:
            self._listing.passed_over = True
            return
        if identifier not in lost:
            self._losses_in_a_row += 1
        lost[identifier] = reason
        if self._losses_in_a_row >= LOSSES_FOR_OUTAGE or len(lost) > MOST_LOST:
            raise SourceFailure(codes.PROTOCOL_ERROR, f"It lists records, but delivers too few of them. {reason}")
