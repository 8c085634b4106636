"""What audits, people and full texts add to records, and the backlogs of records that wait for them."""

import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

from corescrapy.codes import audit as audit_codes
from corescrapy.model import (
    Audit,
    AuditOutcome,
    Finding,
    Fulltext,
    FulltextStatus,
    Options,
    Record,
    RecordState,
    Source,
    Task,
    record_id,
)
from corescrapy.model.codec import plain
from corescrapy.scheduling import retries
from corescrapy.sources.registry import find_kind, is_audited, is_journal, journal_formats
from corescrapy.store import rows
from corescrapy.store.arrivals import alias_rows
from corescrapy.store.findings import FindingFilter, Findings, Stage, scope
from corescrapy.store.revisions import stamp
from corescrapy.store.schema import ALIASES, RECORDS, of_source
from corescrapy.store.tables import BATCH, Backend, Between, OneOf, Row, Where, chunks, count, find_among


@dataclass(frozen=True)
class Backlog:
    """The records of a source for which a task was due by some time."""

    source: str
    task: Task
    by: float
    open_only: bool = False
    neediest_first: bool = False  # this sorts the whole backlog each time

    @classmethod
    def of(cls, source: Source, task: Task, options: Options, by: float) -> Self | None:
        """None where the task is not wanted."""
        if task is Task.AUDIT:
            return cls(source.key, task, by, neediest_first=is_journal(source)) if is_audited(source, options) else None
        # Unless asked, a library's network must not bulk-download a journal's subscription PDFs.
        may_have_articles = is_journal(source) or bool((kind := find_kind(source.kind)) and kind.own_links)
        open_only = may_have_articles and not options.fulltext
        return None if options.fulltext is False else cls(source.key, task, by, open_only)

    def where(self) -> Where:
        due = {"source": self.source, f"{self.task}_due": Between(high=self.by)}
        return {**due, "open": 1} if self.open_only else due


@dataclass(frozen=True)
class DueRecord:
    record: Record
    due: float


class _Amendment(NamedTuple):
    row: Row
    changes: Row
    provided: Where  # or else the row has changed meanwhile, and stays as it is


class Layers:
    def __init__(self, backend: Backend, findings: Findings) -> None:
        self._backend = backend
        self._table = backend.table(RECORDS)
        self._aliases = backend.table(ALIASES)
        self._findings = findings

    def size(self, backlog: Backlog) -> int:
        return count(self._table, backlog.where())

    def next_due(self, backlog: Backlog) -> float | None:
        column = f"{backlog.task}_due"
        return next((row[column] for row in self._table.find(backlog.where(), [column], [column], limit=1)), None)

    def fulltext_due(self, key: str) -> float | None:
        return next((row["fulltext_due"] for row in self._table.find({"id": key}, ["fulltext_due"])), None)

    def audit_due(self, key: str) -> float | None:
        return next((row["audit_due"] for row in self._table.find({"id": key}, ["audit_due"])), None)

    def waiting(self, backlog: Backlog, number: int) -> list[DueRecord]:
        """For an audit the records come as harvested, and feed items the neediest first; else with their layers."""
        column = f"{backlog.task}_due"
        order = ["-quality_level", "known"] if backlog.neediest_first else [column]
        found = self._table.find(backlog.where(), [column, *rows.VIEW_COLUMNS], order, number)
        read = rows.as_harvested if backlog.task is Task.AUDIT else rows.view
        return [DueRecord(read(row), row[column]) for row in found]

    def save_audits(self, records: Collection[Record], due: Mapping[str, float] = {}) -> None:
        """`due` is what made each record wait. One that has changed since then keeps waiting."""
        with self._backend.batch():
            stored = self._rows(records, "audit_tries")
            self._findings.replace(
                {
                    scope(r.id, Stage.AUDIT): [f for f in r.findings if not r.raw or f.code.startswith("audit.")]
                    for r in records
                }
            )
            amendments, aliases = [], []
            for record in records:
                if record.audit and (row := stored.get(record.id)):
                    tries = (row["audit_tries"] or 0) + 1
                    again = retries.audit_due(record.audit.outcome, tries, time.time())
                    changes: Row = {"audit_tries": tries, "audit_due": again}
                    if again is None or not row["audit"]:  # a page that is down takes nothing away
                        changes["audit"] = plain(record.audit)
                    amendments.append(_Amendment(row, changes, {"audit_due": due[record.id]} if due else {}))
                    if record.audit.outcome is AuditOutcome.MATCH and row["raw_format"] in journal_formats():
                        aliases += _doi_aliases(record, record.audit.values.get("doi"))
            self._amend(*amendments)
            self._aliases.insert_missing(aliases)

    def save_review(self, key: str, audit: Audit, findings: Iterable[Finding]) -> None:
        """The audit as a person has judged it. The PDF may bear the page's title, so the search is made again."""
        with self._backend.batch():
            for row in find_among(self._table, "id", [key], [*rows.VIEW_COLUMNS, "fulltext_status"]):
                is_accepted = audit.outcome is AuditOutcome.MATCH
                changes: Row = {"review": audit.values if is_accepted else None}
                if _page_title(row["audit"]) in {None, audit.values.get("title")}:  # or a later audit met another page
                    changes["audit"] = plain(audit)
                    self._findings.replace({scope(key, Stage.AUDIT): findings})
                if _verdict_may_change(row, is_accepted=is_accepted):
                    changes |= _search_now()
                self._amend(_Amendment(row, changes, {}))

    def save_fulltexts(self, records: Collection[Record], due: Mapping[str, float] = {}) -> set[str]:
        """Returns the digests of the files that no record has any more."""
        with self._backend.batch():
            stored = self._rows(records, "fulltext_tries", "fulltext_status", "sha256")
            self._findings.replace({scope(record.id, Stage.FULLTEXT): record.findings for record in records})
            amendments = []
            for record in records:
                row = stored.get(record.id)
                if record.fulltext and row and row["fulltext_status"] != FulltextStatus.TAKEN_DOWN:
                    changes = _fulltext_changes(record.fulltext, row)
                    amendments.append(_Amendment(row, changes, {"fulltext_due": due[record.id]} if due else {}))
            self._amend(*amendments)
        earlier = {row["sha256"] for row in stored.values() if row["sha256"]}
        refused = {key for key, row in stored.items() if row["fulltext_status"] == FulltextStatus.TAKEN_DOWN}
        earlier |= {r.fulltext.sha256 for r in records if r.id in refused and r.fulltext and r.fulltext.sha256}
        return earlier - {row["sha256"] for row in find_among(self._table, "sha256", earlier, ["sha256"])}

    def save_mined(self, record: Record, mined: Fulltext) -> None:
        """What was read anew from the file that the record has. If it has another by now, nothing changes."""
        with self._backend.batch():
            for row in self._rows([record]).values():
                self._amend(_Amendment(row, {"fulltext": plain(mined.without_content())}, {"sha256": mined.sha256}))

    def retry_fulltexts(self, source: str, statuses: Collection[FulltextStatus]) -> int:
        where = {**of_source(source), "state": RecordState.LIVE, "fulltext_status": OneOf(statuses)}
        return self._table.update(where, _search_now())

    def retry_audits(self, source: str) -> int:
        """Of the records whose landing pages were at fault."""
        faults = self._findings.matching(FindingFilter(source=source, codes=audit_codes.FAULTS_OF_A_PAGE))
        ids = {record_id(source, finding.source_id) for finding, _ in faults if finding.source_id}
        live = ({"id": OneOf(some), "state": RecordState.LIVE} for some in chunks(ids, BATCH))
        return sum(self._table.update(where, _audit_now()) for where in live)

    def retry_record(self, record: Record) -> None:
        """Its audit and its search, whatever they last gave. A takedown is for good."""
        is_taken_down = record.fulltext and record.fulltext.status is FulltextStatus.TAKEN_DOWN
        changes = _audit_now() if is_taken_down else _audit_now() | _search_now()
        self._table.update({"id": record.id, "state": RecordState.LIVE}, changes)

    def holders(self, sha256: str) -> list[Record]:
        """The records whose full text is this file."""
        return [rows.view(row) for row in self._table.find({"sha256": sha256}, rows.VIEW_COLUMNS)]

    def take_down(self, records: Collection[Record]) -> None:
        gone = plain(Fulltext(FulltextStatus.TAKEN_DOWN))
        changes = {"fulltext": gone, "fulltext_status": gone["status"], "sha256": None, "fulltext_due": None}
        with self._backend.batch():
            self._amend(*(_Amendment(row, changes, {}) for row in self._rows(records).values()))

    def _rows(self, records: Iterable[Record], *columns: str) -> dict[str, Row]:
        ids = [record.id for record in records]
        found = find_among(self._table, "id", ids, [*rows.VIEW_COLUMNS, "first_seen", *columns])
        return {row["id"]: row for row in found if row["first_seen"]}  # a job may outlast the purge of its source

    def _amend(self, *amendments: _Amendment) -> None:
        now, writes = cache(self._backend.clock.stamp), []
        for row, changes, provided in amendments:
            following: Row = {}
            if any(row[layer] != changes[layer] for layer in rows.LAYERS if layer in changes):
                following = rows.derived_columns(rows.view(row | changes), row["raw_format"]) | stamp(row, now())
            writes.append(({"id": row["id"], **provided}, changes | following))
        self._table.update_each(writes)


def _doi_aliases(record: Record, doi: str | None) -> list[Row]:
    """So that the item is recognised when its feed starts to give the DOI, even with a new link."""
    return alias_rows(record, [f"doi:{doi}"]) if doi and not record.doi else []


def _audit_now() -> Row:
    return {"audit_due": time.time(), "audit_tries": 0}


def _search_now() -> Row:
    return {"fulltext_due": time.time(), "fulltext_tries": 0, "fulltext_reopenings": 0}


def _page_title(audit: Row | None) -> str | None:
    return ((audit or {}).get("values") or {}).get("title")


def _verdict_may_change(row: Row, *, is_accepted: bool) -> bool:
    """A file may pass with the accepted title, or fail without it."""
    if row["state"] != RecordState.LIVE:
        return False
    if is_accepted:
        return row["fulltext_status"] in retries.FULLTEXT_WAITS
    return bool(row["review"]) and row["fulltext_status"] == FulltextStatus.FOUND


def _fulltext_changes(outcome: Fulltext, row: Row) -> Row:
    tries = (row["fulltext_tries"] or 0) + 1 if outcome.status == row["fulltext_status"] else 1
    changes: Row = {"fulltext_tries": tries, "fulltext_due": retries.fulltext_due(outcome.status, tries, time.time())}
    layer = plain(outcome.without_content())
    return changes | {"fulltext": layer, "fulltext_status": outcome.status, "sha256": outcome.sha256}
