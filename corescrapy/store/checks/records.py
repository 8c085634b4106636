"""The database itself, each record's row, and the stamps that followers go by."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from corescrapy.model import FulltextStatus, RecordState
from corescrapy.store import Store, rows
from corescrapy.store.checks import Defect, Progress, counting
from corescrapy.store.misdating import is_ahead
from corescrapy.store.revisions import stamp
from corescrapy.store.schema import RECORDS, UNFINISHED_COPY
from corescrapy.store.tables import BATCH, TICK, Between, DamagedRow, Row, Table, chunks, count, find_among, get, scan
from corescrapy.store.works import WORKS
from corescrapy.values.counts import counted
from corescrapy.values.spans import span

_COLUMNS = "source", "source_id", "seen", "fulltext_status", *rows.VIEW_COLUMNS, *rows.RAW_COLUMNS
_DAMAGED = "damaged"  # in place of a value that is not JSON; no reader takes it
_STAMPED_COLUMNS = (RECORDS, "first_seen"), (RECORDS, "changed"), (WORKS, "born"), (WORKS, "changed")


def database_defects(store: Store) -> Iterator[Defect]:
    for damage in store.backend.damage():
        yield Defect("The database", f"It is damaged: {damage}.", "Restore the store from a backup.")


def copy_defects(store: Store, progress: Progress) -> Iterator[Defect]:
    if origin := store.unfinished_copy_of():
        yield Defect(
            "The store",
            f"It is an unfinished copy of {origin}. If that still exists, repeat the `corescrapy copy` instead.",
            "What it has is kept, and each source is harvested in full next time.",
            partial(_keep_unfinished_copy, store),
        )


def _keep_unfinished_copy(store: Store) -> None:
    for source in store.sources.all():
        store.jobs.drop_checkpoints(source.key)
    _reset_clock(store)
    store.bookmarks.remove([UNFINISHED_COPY])


def clock_defects(store: Store, progress: Progress) -> Iterator[Defect]:
    remedy = "They are dated now. Linking and the index start over, and so must whoever mirrors this store."
    latest, now = store.changes.clock().latest, time.time()
    if is_ahead(latest, now):
        problem = f"Its changes are dated {span(latest - now)} ahead. Make sure that this machine's clock is right."
        yield Defect("The store's clock", problem, remedy, partial(_reset_clock, store))
    elif store.changes.newest().changed > (latest := store.changes.clock().latest) + TICK:
        ahead = counted(count(store.backend.table(RECORDS), {"changed": Between(latest + TICK)}), "record")
        problem = f"It is behind the changes of {ahead}, so that linking and the index pass them over."
        yield Defect("The store's clock", problem, remedy, partial(_reset_clock, store))


def _reset_clock(store: Store) -> None:
    """If this is cut short, the stamps that are left ahead are found again."""
    store.backend.clock.reset(time.time())
    with store.batch():
        now = store.changes.stamp()
        for spec, column in _STAMPED_COLUMNS:
            store.backend.table(spec).update({column: Between(now)}, {column: now})


def record_defects(store: Store, progress: Progress) -> Iterator[Defect]:
    for row in counting(_every_row(store.backend.table(RECORDS)), "record", progress):
        if unreadable := _unreadable_columns(row):
            again = "Import it again" if row["seen"] is None else "The next harvest fetches what the source still has"
            remedy = f"{'The record is deleted' if 'data' in unreadable else 'That is dropped'}. {again}."
            problem = f"What is stored as its {' and '.join(unreadable)} cannot be read."
            yield Defect(name_of(row), problem, remedy, partial(_drop, store, row, unreadable))
        elif row["fulltext_status"] == FulltextStatus.TAKEN_DOWN and _raw_has_text(row):
            problem = "It was taken down, but its raw record still holds the text."
            strip = partial(store.records.strip_raw_texts, [row["id"]])
            yield Defect(name_of(row), problem, "The text is removed.", strip)


def _every_row(table: Table) -> Iterator[Row]:
    for some in chunks((row["id"] for row in scan(table, {}, ["id"])), BATCH):
        try:
            yield from find_among(table, "id", some, _COLUMNS)
        except DamagedRow:
            yield from ({"id": key} | {column: _cell(table, key, column) for column in _COLUMNS} for key in some)


def _cell(table: Table, key: str, column: str) -> object:
    try:
        return (get(table, key, [column]) or {}).get(column)
    except DamagedRow:
        return _DAMAGED


def name_of(row: Row) -> str:
    return f"{row['source_id']} of {row['source']}"


def _unreadable_columns(row: Row) -> list[str]:
    unreadable = [] if _can(rows.raw_of, row) and row["raw_context"] != _DAMAGED else ["raw"]
    if _can(rows.view, row):
        return unreadable
    bare = row | dict.fromkeys(rows.LAYERS)
    if not _can(rows.view, bare):
        unreadable.append("data")
        bare["data"] = {"source": row["source"], "source_id": row["source_id"]}
    return unreadable + [layer for layer in rows.LAYERS if not _can(rows.view, bare | {layer: row[layer]})]


def _can(read: Callable[[Row], object], row: Row) -> bool:
    try:
        read(row)
    except Exception:  # damage may take any form
        return False
    return True


def _raw_has_text(row: Row) -> bool:
    raw = rows.raw_of(row)
    return raw is not None and rows.raw_of(rows.raw_columns_without_text(raw)) != raw


def _drop(store: Store, row: Row, columns: list[str]) -> None:
    changes: Row = dict.fromkeys([*columns, "rules"])  # so that a listing does not take it for unchanged
    if row["raw_context"] == _DAMAGED:
        changes["raw_context"] = {}
    if "data" in columns:
        changes |= {"data": {"source": row["source"], "source_id": row["source_id"]}, "state": RecordState.DELETED}
    is_live = (row | changes)["state"] == RecordState.LIVE
    if "fulltext" in columns and row["fulltext_status"] == FulltextStatus.TAKEN_DOWN:
        changes["fulltext"] = {"status": FulltextStatus.TAKEN_DOWN}
    elif "fulltext" in columns:
        changes |= {"fulltext_status": None, "sha256": None, "fulltext_due": time.time() if is_live else None}
    if "audit" in columns and is_live:
        changes["audit_due"] = time.time()
    if not is_live:
        changes |= {"audit_due": None, "fulltext_due": None}
    if {"data", "raw"}.intersection(columns):
        store.jobs.drop_checkpoints(row["source"])
    with store.batch():
        store.backend.table(RECORDS).update({"id": row["id"]}, changes | stamp(row, store.changes.stamp()))
