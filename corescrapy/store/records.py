"""Records as their sources gave them."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from corescrapy.model import Finding, IssueStatus, Raw, Record, RecordState, record_id
from corescrapy.model.record import is_in_set
from corescrapy.store import rows
from corescrapy.store.arrivals import Arrival, arrival_of, digest_of
from corescrapy.store.findings import Findings, Stage, scope
from corescrapy.store.revisions import COMPARED_COLUMNS, first_row, revision, revival, stamp, tombstone
from corescrapy.store.schema import ALIASES, RECORDS, of_source
from corescrapy.store.tables import (
    BATCH,
    TICK,
    Backend,
    Between,
    OneOf,
    Row,
    Where,
    chunks,
    count,
    find_among,
    get,
    holds,
    scan,
)

_RECORD_STAGES = (Stage.RECORD, Stage.AUDIT, Stage.FULLTEXT)


class Records:
    def __init__(self, backend: Backend, findings: Findings) -> None:
        self._backend = backend
        self._table = backend.table(RECORDS)
        self._aliases = backend.table(ALIASES)
        self._findings = findings

    def save(self, records: Sequence[Record], seen: float | None = None) -> Counter[str]:
        return self.take_in([arrival_of(record) for record in records], seen)

    def take_in(self, arrivals: Sequence[Arrival], seen: float | None = None) -> Counter[str]:
        """Writes a batch, and counts what was new, changed, deleted and so on. It can be repeated safely.

        `seen` is the start of the listing that held the records, if one did.
        """
        latest = {arrival.id: arrival for arrival in arrivals}
        counts: Counter[str] = Counter()
        written, findings = [], dict[str, list[Finding]]()
        with self._backend.batch():
            now = self._backend.clock.stamp()
            stored = {row["id"]: row for row in find_among(self._table, "id", latest, ["seen", *COMPARED_COLUMNS])}
            for arrival in latest.values():
                old = stored.get(arrival.id)
                what, row = revision(arrival, old, now, harvested=seen is not None) if old else first_row(arrival, now)
                if not (old and what == "unchanged" and old["seen"] == seen is not None):  # a listing may repeat itself
                    counts[what] += 1
                if "data" in row:
                    row["rules"] = arrival.digest
                written.append(row if seen is None else {**row, "seen": seen})
                if old or arrival.findings:
                    findings |= _own_findings(arrival)
            # Aliases and findings go first: if the batch is cut short, writing it again finds them harmless.
            self._aliases.upsert([row for arrival in latest.values() for row in arrival.aliases])
            self._findings.replace(findings)
            self._table.upsert([row for row in written if row["id"] in stored])
            self._table.upsert([row for row in written if row["id"] not in stored], likely_new=True)
        return counts

    def get(self, key: str) -> Record | None:
        row = get(self._table, key, rows.VIEW_COLUMNS)
        return rows.view(row) if row else None

    def columns(self, ids: Collection[str], names: Sequence[str]) -> list[Row]:
        """For a reader that needs more than the exported record. `store.rows` names and reads the columns."""
        return find_among(self._table, "id", ids, names)

    def as_given(self, ids: Collection[str]) -> list[Record]:
        """The live ones, without their layers."""
        found = find_among(self._table, "id", ids, ["data", "state"])
        return [rows.as_harvested(row) for row in found if row["state"] == RecordState.LIVE]

    def raw(self, key: str) -> Raw | None:
        """What its source sent. An imported record has none."""
        row = get(self._table, key, rows.RAW_COLUMNS)
        return rows.raw_of(row) if row else None

    def ids_by_doi(self, dois: Collection[str]) -> dict[str, list[str]]:
        """Deleted records count too."""
        ids: dict[str, list[str]] = {}
        for row in find_among(self._table, "doi", dois, ["doi"]):
            ids.setdefault(row["doi"], []).append(row["id"])
        return ids

    def named(self, name: str, sources: Collection[str]) -> list[Record]:
        """The records that have this id, DOI or `source_id`."""
        ids = [name, *(record_id(source, name) for source in sources)]
        found = find_among(self._table, "id", ids, rows.VIEW_COLUMNS)
        return [rows.view(row) for row in found or self._table.find({"doi": name}, rows.VIEW_COLUMNS)]

    def live(self, source: str | None = None) -> Iterator[Record]:
        where = {**(of_source(source) if source else {}), "state": RecordState.LIVE}
        return map(rows.view, scan(self._table, where, rows.VIEW_COLUMNS))

    def searched(self, source: str) -> Iterator[Record]:
        """The live ones whose full text has been sought."""
        where = {**of_source(source), "state": RecordState.LIVE, "fulltext_status": Between()}
        return map(rows.view, scan(self._table, where, rows.VIEW_COLUMNS))

    def ids(self, source: str | None = None, changed_since: float | None = None) -> Iterator[str]:
        """In order, and of records in any state."""
        where = dict(of_source(source)) if source else {}
        if changed_since is not None:
            where["changed"] = Between(changed_since)
        return (row["id"] for row in scan(self._table, where, ["id"]))

    def get_many(self, ids: Sequence[str], languages: Collection[str] = ()) -> list[Record]:
        """In the order asked for. With `languages`, live records that are surely in another are not even decoded."""
        found = {row["id"]: row for row in find_among(self._table, "id", ids, rows.VIEW_COLUMNS)}
        return [
            rows.view(row)
            for row in filter(None, map(found.get, ids))
            if not languages or row["state"] != RecordState.LIVE or _may_be_in(languages, row)
        ]

    def has_source(self, source: str) -> bool:
        """Whether any record has come from it, a deleted one included."""
        return bool(self._table.find(of_source(source), ["id"], limit=1))

    def source_keys(self) -> list[str]:
        """Of the sources that have records and have not been purged, whether or not they are registered."""
        keys = (key for (key,) in self.tally(["source"]))
        return [key for key in keys if self._table.find({**of_source(key), "first_seen": Between()}, ["id"], limit=1)]

    def raw_rows(self, ids: Collection[str]) -> list[Row]:
        """Of those that are not deleted. `rows.raw_of` reads each, and fails on a damaged one."""
        found = find_among(self._table, "id", ids, ["source", "source_id", "state", *rows.RAW_COLUMNS])
        return [row for row in found if row["state"] != RecordState.DELETED]

    def stored_already(self, records: Sequence[Record]) -> set[str]:
        """The ids of those, made of their stored raw forms, of which `save` would change no value and no finding."""
        arrivals = [arrival_of(record) for record in records]
        stored = {row["id"]: row for row in find_among(self._table, "id", [arrival.id for arrival in arrivals])}
        scopes = {name: findings for arrival in arrivals for name, findings in _own_findings(arrival).items()}
        changing, same = self._findings.would_change(scopes), set()
        for arrival in arrivals:
            if (old := stored.get(arrival.id)) and scope(arrival.id, Stage.RECORD) not in changing:
                what, row = revision(arrival, old, 0, harvested=False)
                if what == "unchanged" and holds(old, row):
                    same.add(arrival.id)
        return same

    def still_current(self, records: Sequence[Record]) -> list[Record]:
        """Those whose raw form no harvest has replaced or deleted since it was read."""
        found = find_among(self._table, "id", [record.id for record in records], ["state", *rows.RAW_COLUMNS])
        current = {row["id"]: rows.raw_of(row) for row in found if row["state"] != RecordState.DELETED}
        return [record for record in records if current.get(record.id) == record.raw]

    def by_alias(self, source: str, aliases: Collection[str]) -> dict[str, Record]:
        """The stored feed item that each known alias leads to."""
        keys = {record_id(source, alias): alias for alias in aliases}
        leads = {keys[row["id"]]: record_id(source, row["source_id"]) for row in find_among(self._aliases, "id", keys)}
        found = find_among(self._table, "id", set(leads.values()), rows.VIEW_COLUMNS)
        records = {row["id"]: rows.view(row) for row in found}
        return {alias: records[key] for alias, key in leads.items() if key in records}

    def new_listing(self, source: str) -> float:
        """The `seen` for a listing that begins now. It is later than any before it, even if a clock was wrong."""
        last = self._table.find({"source": source, "seen": Between()}, ["seen"], ["-seen"], 1)
        return max([time.time(), *(row["seen"] + TICK for row in last)])

    def listed_since(self, source: str, seen: float, among: Collection[str]) -> set[str]:
        """Those of these `source_id`s that a listing has brought since that time."""
        ids = [record_id(source, source_id) for source_id in among]
        found = find_among(self._table, "id", ids, ["source_id", "seen"])
        return {row["source_id"] for row in found if (row["seen"] or 0) >= seen}

    def mark_listed(self, source: str, source_ids: Collection[str], seen: float) -> None:
        """For records that the source still lists, though they could not be had this time."""
        found = find_among(self._table, "id", [record_id(source, source_id) for source_id in source_ids], ["id"])
        self._table.upsert([{"id": row["id"], "seen": seen} for row in found])

    def mark_unchanged(self, source: str, contents: Mapping[str, bytes], rules: str, seen: float) -> dict[str, bool]:
        """Marks as listed the live records that these rules have made of these very raw records.

        Returns their `source_id`s, each with whether it is new to this listing.
        """
        ids = [record_id(source, source_id) for source_id in contents]
        same = [
            row
            for row in find_among(self._table, "id", ids, ["source_id", "state", "seen", "rules", "raw_context"])
            if (row["state"], row["raw_context"]) == (RecordState.LIVE, None)
            and row["rules"] == digest_of(rules, contents[row["source_id"]])
        ]
        for some in chunks(same, BATCH):
            self._table.update({"id": OneOf([row["id"] for row in some])}, {"seen": seen})
        return {row["source_id"]: row["seen"] != seen for row in same}

    def count_listed(self, source: str, seen: float) -> int:
        return count(self._table, {"source": source, "seen": Between(seen)})

    def unlisted(self, source: str, seen: float, set_spec: str | None = None) -> list[str]:
        """The ids of the live records, of a set and its subsets if one is given, that no listing since has held."""
        where = {**of_source(source), "state": RecordState.LIVE, "seen": Between(high=seen)}
        return [row["id"] for row in self._in_set(where, set_spec)]

    def listed_ids(self, source: str, set_spec: str | None = None) -> Iterator[str]:
        """The `source_id`s of the live records that a listing has brought."""
        where = {**of_source(source), "state": RecordState.LIVE, "seen": Between()}
        return (row["source_id"] for row in self._in_set(where, set_spec))

    def _in_set(self, where: Where, set_spec: str | None) -> Iterator[Row]:
        for row in scan(self._table, where, ["source_id", "data"] if set_spec else ["source_id"]):
            if not set_spec or is_in_set(row["data"].get("sets", ()), set_spec):
                yield row

    def versions(self, source: str, source_ids: Collection[str]) -> dict[str, str | None]:
        """The version that its source gave each of these records, for those that are stored and not deleted."""
        ids = [record_id(source, source_id) for source_id in source_ids]
        found = find_among(self._table, "id", ids, ["source_id", "state", "raw_context"])
        present = (row for row in found if row["state"] != RecordState.DELETED)
        return {row["source_id"]: (row["raw_context"] or {}).get("version") for row in present}

    def move_to_back_issue(self, ids: Collection[str]) -> None:
        with self._backend.batch():
            back, now = IssueStatus.BACK, self._backend.clock.stamp()
            self._table.upsert(
                [
                    {
                        "id": row["id"],
                        "data": row["data"] | {"issue_status": back},
                        "raw_context": row["raw_context"] | {"status": back},
                        **stamp(row, now),
                    }
                    for row in find_among(self._table, "id", ids, ["state", "data", "raw_context"])
                    if row["raw_context"] is not None  # or it has been purged
                ]
            )

    def bury(self, ids: Collection[str]) -> None:
        """Leaves tombstones, from which the records can come back."""
        with self._backend.batch():
            self._findings.replace({scope(key, stage): [] for key in ids for stage in _RECORD_STAGES})
            now = self._backend.clock.stamp()
            self._table.upsert([tombstone(row, now) for row in find_among(self._table, "id", ids, ["state"])])

    def unbury(self, source: str, unlisted_since: float, buried: Between) -> None:
        """Brings back the records that were buried within that time because no listing held them."""
        where = {**of_source(source), "state": RecordState.DELETED, "changed": buried}
        for found in chunks(
            scan(self._table, {**where, "seen": Between(high=unlisted_since)}, ["fulltext_status"]), BATCH
        ):
            with self._backend.batch():
                now = self._backend.clock.stamp()
                self._table.upsert([revival(row, now) for row in found])

    def some_dois(self, source: str, most: int) -> list[str]:
        """Of the first few of its records."""
        return [row["doi"] for row in self._table.find(of_source(source), ["doi"], ["id"], most) if row["doi"]]

    def was_harvested(self, source: str) -> bool:
        """Rather than imported."""
        return bool(self._table.find({"source": source, "seen": Between()}, ["id"], limit=1))

    def tally(self, by: Sequence[str], source: str | None = None, **where: Any) -> dict[tuple[Any, ...], int]:
        """Every row has a source and a state, but only a query that says so is answered from the index."""
        return self._table.tally({"source": source or Between(), "state": Between(), **where}, by)

    def count_live(self, source: str | None = None) -> int:
        return sum(self.tally([], source, state=RecordState.LIVE).values())

    def strip_raw_texts(self, ids: Collection[str]) -> None:
        """Some formats carry the paper's own text, which a takedown must reach too."""
        for row in find_among(self._table, "id", ids, rows.RAW_COLUMNS):
            if raw := rows.raw_of(row):
                self._table.update({"id": row["id"], "raw": row["raw"]}, rows.raw_columns_without_text(raw))


def _may_be_in(languages: Collection[str], row: Row) -> bool:
    """A layer can replace only a language that is missing or was inferred."""
    language = row["data"].get("language")
    is_stated = language and "language" not in row["data"].get("provenance", ())
    return language in languages or (not is_stated and any(row[layer] for layer in rows.LAYERS))


def _own_findings(arrival: Arrival) -> dict[str, list[Finding]]:
    if arrival.state is RecordState.DELETED:
        return {scope(arrival.id, stage): [] for stage in _RECORD_STAGES}
    return {scope(arrival.id, Stage.RECORD): [f for f in arrival.findings if not f.code.startswith("audit.")]}
