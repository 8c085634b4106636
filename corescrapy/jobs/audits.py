"""Auditing records against their landing pages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, ClassVar
from urllib.parse import urlsplit

from corescrapy.codes import audit as codes
from corescrapy.fulltext.pdf.claim import is_pdf
from corescrapy.ingest.modes import Mode
from corescrapy.jobs.backlog import process_backlog
from corescrapy.jobs.concurrency import each
from corescrapy.jobs.decisions import judged
from corescrapy.jobs.job import Job
from corescrapy.model import Audit, AuditOutcome, Record, RecordState, Review, ReviewKind
from corescrapy.model.codec import plain, public
from corescrapy.net.fetch import Fault, FetchError, Reply
from corescrapy.sources.registry import is_audited
from corescrapy.store import Store
from corescrapy.values.folding import fold
from corescrapy.values.identifiers import doi_link
from corescrapy.values.threads import in_page_thread
from corescrapy.values.urls import host_of

PAGE_TYPES = "text/html, application/xhtml+xml, */*;q=0.1"
CANDIDATES_KEPT = 12
SHOWN_IN_REVIEW = ("title", "authors", "doi", "journal", "volume", "issue", "first_page", "date")


@dataclass(frozen=True, eq=False)
class Audited:
    """The mode of a stored record whose landing page has been read. Only its audit is written."""

    fresh: ClassVar[bool] = False
    due: Mapping[str, float]  # by id: what made each record wait

    def write(self, store: Store, records: list[Record]) -> Mapping[str, int]:
        store.layers.save_audits(records, self.due)
        return Counter(record.audit.outcome for record in records if record.audit)


async def emit_all(job: Job, records: Sequence[Record], mode: Mode) -> None:
    """Records are stored at once, and audited from the backlog. Only an export needs them audited on their way."""
    if job.exporting and is_audited(job.source, job.options):
        await each(records, lambda record: _emit_for_audit(job, record, mode), 2 * job.visit.per_host)
        return
    for record in records:
        await job.emit(record, mode)


async def audit_backlog(job: Job) -> None:
    due: dict[str, float] = {}
    mode = Audited(due)
    await process_backlog(job, lambda record: _emit_for_audit(job, record, mode), due)


async def _emit_for_audit(job: Job, record: Record, mode: Mode) -> None:
    record.audit = Audit() if record.state is RecordState.LIVE else None  # a pending audit asks the pipeline for one
    await job.emit(record, mode)


async def audit_record(job: Job, record: Record) -> Audit:
    """Called by the audit pipeline. Its findings are noted on the record."""
    url = record.url or (record.doi and doi_link(record.doi))
    if not url or urlsplit(url).path.lower().endswith(".pdf"):
        return Audit(AuditOutcome.NO_METADATA)
    try:
        reply = await job.fetch(url, harvested=True, accept=PAGE_TYPES, retries=1)
    except FetchError as error:
        record.note(codes.UNREACHABLE, "url", url, message=f"The landing page could not be had. {error}")
        is_blocked = error.fault in {Fault.ROBOTS, Fault.CHALLENGED}
        return Audit(AuditOutcome.BLOCKED if is_blocked else AuditOutcome.UNREACHABLE)
    if is_pdf(reply.body):
        return Audit(AuditOutcome.NO_METADATA)
    result = await _compare_with_page(job, record, reply)
    if result.outcome in {AuditOutcome.BLOCKED, AuditOutcome.UNREACHABLE}:
        return Audit(result.outcome)
    return await job.io(_with_review, job.store, record, result)


async def _compare_with_page(job: Job, record: Record, reply: Reply) -> Audit:
    # Runs that audit nothing need no page parser.
    from corescrapy.formats.pages import read_page
    from corescrapy.fulltext.links import page_candidates
    from corescrapy.quality.audit import audit

    page = await in_page_thread(read_page, reply.body, reply.url, reply.status, reply.headers)
    host = host_of(page.url)
    async with job.services.site_lock(host):  # one page's lesson is saved before the next page needs it
        model = await job.io(job.store.sites.model, host)
        before = deepcopy(model)
        result = await in_page_thread(audit, record, page, model)
        if model != before:
            await job.io(job.store.sites.save, host, model)
    result.candidates = (await in_page_thread(page_candidates, page))[:CANDIDATES_KEPT]
    return result


def _with_review(store: Store, record: Record, result: Audit) -> Audit:
    """A near match is put to a person, who may have decided it already."""
    if result.outcome is not AuditOutcome.NEAR_MATCH:
        store.reviews.withdraw_about(record.id)
    elif decision := store.reviews.ask(_review(record, result)):
        others = [finding for finding in record.findings if finding.code != codes.NEAR_MATCH.name]
        result.outcome, findings = judged(record, result, decision)
        record.findings = [*others, *findings]
    return result


def _review(record: Record, result: Audit) -> Review:
    return Review(
        sha256(f"{record.id} {fold(result.values.get('title', ''))}".encode()).hexdigest()[:10],
        ReviewKind.NEAR_MATCH,
        record.source,
        ours=_shown(plain(public(record))) | {"url": record.url or ""},
        theirs=_shown(result.values) | {"url": result.url or ""},
        case={"audit": result},
        record=record.id,
    )


def _shown(values: dict[str, Any]) -> dict[str, str]:
    names = "; ".join(author["name"] for author in values.get("authors", ()))
    return {name: text for name in SHOWN_IN_REVIEW if (text := names if name == "authors" else values.get(name))}
