"""What a newly harvested version does to a record's row. Each function also says what to count it as.

`now` is a stamp from the store's clock. Due times go by the machine's, as the scheduler does.
"""

import time

import orjson

from corescrapy.model import FulltextStatus, RecordState
from corescrapy.scheduling import retries
from corescrapy.sources.registry import journal_formats
from corescrapy.store import rows
from corescrapy.store.arrivals import Arrival
from corescrapy.store.schema import RECORDS
from corescrapy.store.tables import Row

COMPARED_COLUMNS = (*rows.VIEW_COLUMNS, "fulltext_status", "fulltext_due", "fulltext_reopenings", "first_seen")

# A change to one of these calls for a new audit, or a new search for the full text.
AUDITED_FIELDS = ("title", "url", "doi", "authors", "volume", "issue", "first_page")
SEARCHED_FIELDS = ("title", "url", "doi", "links")

_COUNTED_AS = {
    RecordState.LIVE: "new",
    RecordState.DELETED: "tombstones",
    RecordState.NOTICE: "set aside",
    RecordState.EMPTY: "set aside",
}


def stamp(old: Row, now: float) -> Row:
    """Only what happens to a live record is a change to what we export."""
    return {"changed": now} if old["state"] == RecordState.LIVE else {}


def tombstone(old: Row, now: float) -> Row:
    return {"id": old["id"], "state": RecordState.DELETED, "audit_due": None, "fulltext_due": None, **stamp(old, now)}


def revival(old: Row, now: float) -> Row:
    """A tombstone still holds all that the record had."""
    settled = old["fulltext_status"] in {FulltextStatus.FOUND, FulltextStatus.TAKEN_DOWN}
    due = {"audit_due": time.time(), "fulltext_due": None if settled else time.time()}
    return {"id": old["id"], "state": RecordState.LIVE, "changed": now, **due}


def bare_tombstone(old: Row, now: float) -> Row:
    """Nothing is left but the record's name, so that whoever follows our changes can drop it."""
    name = {"source": old["source"], "source_id": old["source_id"]}
    erased = dict.fromkeys(column for column in RECORDS.columns if column != "changed")
    return erased | name | {"data": name} | tombstone(old, now)


def _harvested_columns(arrival: Arrival, data: object) -> Row:
    return {"id": arrival.id, "state": arrival.state, "data": data, **arrival.columns}


def first_row(arrival: Arrival, now: float) -> tuple[str, Row]:
    due = time.time() if arrival.state is RecordState.LIVE else None
    row = _harvested_columns(arrival, orjson.Fragment(arrival.data))
    row.update(source=arrival.source, source_id=arrival.source_id, first_seen=now)
    row.update(stamp(row, now), audit_due=due, fulltext_due=due)
    return _COUNTED_AS[arrival.state], row


def revision(arrival: Arrival, old: Row, now: float, *, harvested: bool) -> tuple[str, Row]:
    if old["first_seen"] is None:
        return first_row(arrival, now)
    was_live = old["state"] == RecordState.LIVE
    if arrival.state is RecordState.DELETED:
        if old["state"] == RecordState.DELETED:
            return "unchanged", {"id": arrival.id}
        return "deleted", tombstone(old, now)
    if arrival.state is RecordState.EMPTY and was_live:
        return "unchanged", {"id": arrival.id}  # a server's hiccup must not wipe a good record

    data = orjson.loads(arrival.data)
    row = _harvested_columns(arrival, data)
    if old["fulltext_status"] == FulltextStatus.TAKEN_DOWN and "raw" in row and (raw := rows.raw_of(row)):
        row |= rows.raw_columns_without_text(raw)
    if any(old[layer] for layer in rows.LAYERS):
        row |= rows.derived_columns(rows.view(old | row), old["raw_format"])
    differing = {name for name in data.keys() | old["data"].keys() if data.get(name) != old["data"].get(name)}
    if arrival.state == old["state"] and not differing:
        return "unchanged", row
    if (
        harvested
        and was_live
        and old["raw_format"] in journal_formats()
        and "date" in old["data"]
        and differing <= {"date", "year"}
    ):
        return "unchanged", {"id": arrival.id}  # some feeds stamp every item anew whenever they are built

    if arrival.state is not RecordState.LIVE:
        return "set aside", row | stamp(old, now) | {"audit_due": None, "fulltext_due": None}
    row |= {"changed": now, **_work_made_due(old, differing, harvested=harvested)}
    return "changed" if was_live else "new", row


def _work_made_due(old: Row, differing: set[str], *, harvested: bool) -> Row:
    was_live, now, due = old["state"] == RecordState.LIVE, time.time(), Row()
    if not was_live or differing.intersection(AUDITED_FIELDS):
        due.update(audit_due=now, audit_tries=0)
    taken_down = old["fulltext_status"] == FulltextStatus.TAKEN_DOWN
    if (not was_live or differing.intersection(SEARCHED_FIELDS)) and not taken_down:
        due.update(fulltext_due=now, fulltext_tries=0)
    elif harvested and old["fulltext_status"] in retries.FULLTEXT_WAITS:
        due |= _reopened_search(old, now)
    return due


def _reopened_search(old: Row, now: float) -> Row:
    """A file that was replaced at the same address shows only in the record's datestamp."""
    reopenings = old["fulltext_reopenings"] or 0
    due = retries.reopening_due(reopenings, now)
    if old["fulltext_due"] is not None and old["fulltext_due"] <= due:
        return {}
    return {"fulltext_due": due, "fulltext_reopenings": reopenings + 1}
