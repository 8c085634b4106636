"""One task on one source, under a lease: its requests, its records on their way to the store, and how it ends."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from corescrapy.codes import source as codes
from corescrapy.errors import StoreError
from corescrapy.ingest.modes import Listed, Mode
from corescrapy.ingest.sink import Sink
from corescrapy.jobs.failure import SourceFailure
from corescrapy.jobs.planning import replan
from corescrapy.jobs.services import Services
from corescrapy.jobs.visits import credentials_for, visit_for
from corescrapy.logs import FindingLog
from corescrapy.model import Finding, Options, Outcome, Record, RunReport, Severity, Source, Task
from corescrapy.net.fetch import Fault, Fetch, FetchError, Reply
from corescrapy.store.arrivals import Arrival
from corescrapy.store.findings import Stage, scope
from corescrapy.store.jobs import Lease, LeaseLost, job_id
from corescrapy.values.counts import counted

logger = logging.getLogger(__name__)

MOST_SOURCE_FINDINGS = 10_000  # of each severity, so that no number of warnings hides an error
_OUR_OWN_FAULTS = codes.PROXY, codes.NO_CREDENTIALS

JobFunction = Callable[["Job"], Awaitable[None]]


class Job:
    def __init__(self, services: Services, source: Source, task: Task, options: Options, lease: Lease) -> None:
        self.services = services
        self.store = services.store
        self.io = services.io
        self.source = source
        self.options = options
        self.lease = lease
        self.report = RunReport(source.key, task, time.time())
        self.visit = visit_for(source, options, services.engine.per_host)
        self.handled = 0  # records so far
        self.expected: int | None = None  # records in all, where that is known
        self.part = ""  # names the part of the source that it works on, whose findings are kept apart from other parts'
        self.saw_everything = False  # then the source's earlier findings close unless they recurred
        self._sink = Sink(self.store, self.io, lease, self.report)
        self._findings: list[Finding] = []
        self._noted = Counter[Severity]()
        self._log = FindingLog()
        self._answered: dict[str, Reply] = {}

    @property
    def lost(self) -> dict[str, str]:
        """source_id -> why that record could not be had."""
        return self._sink.lost

    @lost.setter
    def lost(self, kept_in_a_checkpoint: dict[str, str]) -> None:
        self._sink.lost = kept_in_a_checkpoint

    @property
    def exporting(self) -> bool:
        return self.services.engine.exporting and self.services.engine.task is self.report.task

    async def fetch(self, url: str, **terms: Any) -> Reply:
        """`terms` are the other fields of a Fetch. Raises FetchError."""
        try:
            fetch = Fetch(url, self.visit, **terms)
            reply = self._answered.pop(url, None) or await self.services.engine.download(fetch)
        except FetchError as error:
            if error.fault is Fault.PROXY:  # it ends the job, and no record or link is blamed
                raise SourceFailure.of_fetch(error) from None
            raise
        await self.services.keep_pace()
        return reply

    def put_back(self, url: str, reply: Reply) -> None:
        """A reply that was only looked at answers the next request for its URL."""
        self._answered[url] = reply

    async def emit(self, record: Record, mode: Mode | None = None) -> None:
        """Sends a record through the stages. Afterwards it is either in the batch or among the lost.

        Without a mode, it is one that the source has listed during this job.
        """
        self.handled += 1
        if self._sink.admits(record):
            await self.services.engine.process(self, record, mode or Listed(self.report.started))
        if self._sink.is_due:
            await self._sink.flush()

    async def emit_finished(self, arrivals: Iterable[Arrival], mode: Listed) -> None:
        """For records that have been through the stages where they were read."""
        for arrival in arrivals:
            self.handled += 1
            self._sink.add_as_it_is(arrival, mode)
            self._log.add(arrival.findings)
        if self._sink.is_due:
            await self._sink.flush()

    async def pass_over_unchanged(self, contents: Mapping[str, bytes], mode: Listed) -> set[str]:
        """Takes raw records by their `source_id`. Returns those that the store has already, which need not be read."""
        unchanged = await self._sink.mark_unchanged(contents, mode)
        self.handled += len(unchanged)
        return unchanged

    def accept(self, record: Record, mode: Mode) -> None:
        """For a record that has come through the stages by itself, as the items of anyone's spider do."""
        self.handled += 1
        if self._sink.admits(record):
            self.keep(record, mode)

    def keep(self, record: Record, mode: Mode) -> None:
        """The last of the stages."""
        if self._sink.add(record, mode):
            self._log.add(record.findings)

    def failed_on(self, source_id: str, error: Exception) -> None:
        """A fault of ours on one record, before the pipelines, must not hold up the records behind it."""
        logger.debug("Failed on %r", source_id, exc_info=error)
        self.handled += 1
        self.lost[source_id] = f"corescrapy failed on it with {error!r}"

    async def flush(self, checkpoint: object = None) -> None:
        """Stores the batch, and only then the checkpoint as it is now."""
        await self._sink.flush(checkpoint)

    async def flush_soon(self, checkpoint: object) -> None:
        """As `flush`, but it may return a moment before that is done, so that several pages share one write."""
        await self._sink.flush_soon(checkpoint)

    def note(self, findings: Iterable[Finding], *, once: bool = False) -> None:
        """Findings about the source. With `once`, only the first of each code is kept."""
        for finding in findings:
            repeated = once and any(noted.code == finding.code for noted in self._findings)
            if not repeated and self._noted[finding.severity] < MOST_SOURCE_FINDINGS:
                self._noted[finding.severity] += 1
                self._findings.append(finding)

    def log(self, findings: Iterable[Finding]) -> None:
        """Findings that were stored by other means."""
        self._log.add(findings)

    def lose_lease(self) -> None:
        """From here on the job writes nothing."""
        self._sink.error = LeaseLost()

    async def run(self, function: JobFunction, turn: float | None) -> RunReport:
        """Raises only StoreError, and CancelledError once the job has been put by."""
        failure, timer = None, asyncio.timeout(turn)
        try:
            if self.report.task is not Task.REPROCESS:
                self.visit.credentials = credentials_for(self.options)
            async with timer:
                await function(self)
        except asyncio.CancelledError:
            self.report.outcome = Outcome.PAUSED
            raise
        except (StoreError, LeaseLost) as error:
            self._sink.error = error
        except Exception as error:
            if timer.expired():
                self.report.outcome = Outcome.PAUSED
            else:
                failure = _as_failure(error)
        finally:
            await self.visit.end()
            await self._conclude(failure)
        return self.report

    async def _conclude(self, failure: SourceFailure | None) -> None:
        report, key = self.report, self.source.key
        self.note(codes.RECORD_LOST.finding(key, name, found=reason) for name, reason in self.lost.items())
        report.count("lost", len(self.lost))
        failed = [self._finding_of(failure)] if failure else []
        try:
            await self.flush()
        except Exception as error:  # the job must still be reported, and its lease given up
            self._sink.error = error
        self._judge(failure)
        self._log.add(self._findings)
        for code, number in (self._log.write(self.handled) + Counter(finding.code for finding in failed)).items():
            self.services.engine.count(f"findings/{code}", number)
        await self.io(self._close, failed)
        if isinstance(self._sink.error, StoreError):
            raise self._sink.error

    def _finding_of(self, failure: SourceFailure) -> Finding:
        return failure.code.finding(self.source.key, found=failure.found, message=self._explained(failure))

    def _explained(self, failure: SourceFailure) -> str:
        return str(failure) if failure.code in _OUR_OWN_FAULTS else self.with_contact(str(failure))

    def with_contact(self, message: str) -> str:
        emails = self.source.profile.admin_emails
        return f"{message} Its adminEmail is {', '.join(emails[:3])}." if emails else message

    def _judge(self, failure: SourceFailure | None) -> None:
        report = self.report
        report.seconds = time.time() - report.started
        errors = [finding for finding in self._findings if finding.severity is Severity.ERROR]
        if self._sink.error:
            report.outcome, report.reason = Outcome.FAILED, str(self._sink.error)
        elif failure:
            report.outcome = Outcome.INCOMPLETE if self.handled else Outcome.FAILED
            report.code, report.reason, report.retry_in = failure.code.name, self._explained(failure), failure.retry_in
        elif errors and report.outcome is Outcome.COMPLETE:
            report.outcome, report.code = Outcome.INCOMPLETE, errors[0].code
            lost = f"{counted(len(self.lost), 'listed record')} could not be had."
            report.reason = f"{lost if self.lost else errors[0].message} See `corescrapy findings --severity error`."

    def _close(self, failed: list[Finding]) -> None:
        findings, name = self.store.findings, f"{self.report.task} {self.source.key} {self.part}"
        with suppress(LeaseLost), self.store.batch(announced=False):
            self.store.jobs.confirm(self.lease)
            if self.report.outcome is not Outcome.PAUSED and not self._sink.error:
                findings.replace({scope(job_id(self.source.key, self.report.task), Stage.RUN): failed})
            (findings.replace if self.saw_everything else findings.add)({scope(name, Stage.SOURCE): self._findings})
            trial = self.options.bounded and not self.source.options.bounded  # it says nothing of the whole source
            replan(self.store, self.services.config, self.source.key, None if trial else self.report)
            self.store.jobs.release(self.lease, self.report)


def _as_failure(error: Exception) -> SourceFailure:
    if isinstance(error, SourceFailure):
        return error
    if isinstance(error, FetchError):
        return SourceFailure.of_fetch(error)
    logger.debug("A job failed", exc_info=error)
    return SourceFailure(codes.INTERNAL_ERROR, f"corescrapy failed with {error!r}. {codes.INTERNAL_ERROR.remedy}")
