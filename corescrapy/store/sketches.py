"""The index in which linking finds records that may be one paper, and what people have ruled about them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from itertools import compress
from operator import attrgetter

from corescrapy.model import Record, RecordState
from corescrapy.store import rows
from corescrapy.store.changes import StampedRows
from corescrapy.store.schema import META, RECORDS
from corescrapy.store.tables import BATCH, Backend, Between, OneOf, Row, chunks, find_among, get
from corescrapy.store.works import CROWDED_KEYS, RULINGS, SKETCHES
from corescrapy.works.keys import KEYS, Key, Keys, KeyValues
from corescrapy.works.sketch import Sketch

_COLUMNS = "work", "stamp", "sketch"
_FIELDS = [field.name for field in fields(Sketch) if field.name != "id"]
_values = attrgetter(*_FIELDS)
_RULES = "linking rules"
_NO_KEYS = dict.fromkeys(KEYS)


@dataclass(slots=True)
class StoredSketch:
    sketch: Sketch
    work: str | None
    stamp: float  # when its record had last changed


class Sketches:
    def __init__(self, backend: Backend) -> None:
        self._table = backend.table(SKETCHES)
        self._crowded = backend.table(CROWDED_KEYS)
        self._meta = backend.table(META)
        self._rulings = backend.table(RULINGS)
        self._records = backend.table(RECORDS)

    def behind(self, period: Between, size: int) -> Iterator[tuple[list[str], float]]:
        """Pages of the records that changed in the period and since they were filed, each with its last moment."""
        for page in StampedRows(self._records).pages(period, size):
            stored = find_among(self._table, "id", [row["id"] for row in page], ["stamp"])
            stamps = {row["id"]: row["stamp"] for row in stored}
            yield [row["id"] for row in page if stamps.get(row["id"]) != row["changed"]], page[-1]["changed"]

    def records(self, ids: Collection[str]) -> Iterator[tuple[Record, float]]:
        """The live ones, each with the moment of its last change."""
        for some in chunks(ids, BATCH):
            for row in find_among(self._records, "id", some, [*rows.VIEW_COLUMNS, "changed"]):
                if row["state"] == RecordState.LIVE:
                    yield rows.view(row), row["changed"]

    def get(self, ids: Collection[str]) -> dict[str, StoredSketch]:
        return {row["id"]: _stored_sketch(row) for row in find_among(self._table, "id", ids, _COLUMNS)}

    def under(self, keys: KeyValues) -> tuple[dict[Key, list[str]], dict[str, StoredSketch]]:
        """The ids that are filed under each of the keys, and what is filed for those ids."""
        buckets, found = defaultdict[Key, list[str]](list), dict[str, Row]()
        for name, values in keys.items():
            for row in find_among(self._table, name, dict.fromkeys(values), [name, *_COLUMNS]):
                buckets[name, row[name]].append(row["id"])
                found[row["id"]] = row
        return buckets, {key: _stored_sketch(row) for key, row in found.items()}

    def crowded(self, keys: Iterable[Key]) -> set[Key]:
        by_id = {_key_id(key): key for key in keys}
        return {by_id[row["id"]] for row in find_among(self._crowded, "id", by_id, ["id"])}

    def mark_crowded(self, keys: Iterable[Key]) -> None:
        self._crowded.upsert([{"id": _key_id(key), "name": key[0]} for key in keys])

    def save(self, entries: Iterable[tuple[StoredSketch, Keys]], *, likely_new: bool) -> None:
        self._table.upsert([{**_row(stored), **_NO_KEYS, **keys} for stored, keys in entries], likely_new=likely_new)

    def restamp(self, entries: Iterable[StoredSketch]) -> None:
        self._table.upsert([{"id": each.sketch.id, "work": each.work, "stamp": each.stamp} for each in entries])

    def remove(self, ids: Collection[str]) -> None:
        for some in chunks(ids, BATCH):
            self._table.delete({"id": OneOf(some)})

    def due(self, most: int) -> list[str]:
        """Records to link anew though they have not changed."""
        return [row["id"] for row in self._table.find({"due": Between()}, ["id"], limit=most)]

    def set_due(self, ids: Collection[str], *, due: bool) -> None:
        for some in chunks(ids, BATCH):
            self._table.update({"id": OneOf(some)}, {"due": 1 if due else None})

    def expire_unless_made_by(self, rules: int) -> None:
        """Makes all due if their rules had another version. Crowds are counted afresh, as they are filed again."""
        if (get(self._meta, _RULES) or {}).get("value") != rules:
            self._crowded.delete({})
            self._table.update({}, {"due": 1})
            self._meta.upsert([{"id": _RULES, "value": rules}])

    def rulings(self, ids: Collection[str]) -> dict[str, tuple[str | None, list[str]]]:
        """`together` and `apart`, as a sketch has them."""
        return {row["id"]: (row["together"], row["apart"]) for row in find_among(self._rulings, "id", ids)}

    def rule(self, rulings: Mapping[str, tuple[str | None, list[str]]]) -> None:
        self._rulings.upsert([{"id": key, "together": label, "apart": ids} for key, (label, ids) in rulings.items()])
        self.set_due(rulings, due=True)


def _key_id(key: Key) -> str:
    return "{} {}".format(*key)


def _row(stored: StoredSketch) -> Row:
    values = _values(stored.sketch)
    known = dict(compress(zip(_FIELDS, values, strict=True), values))
    return {"id": stored.sketch.id, "work": stored.work, "stamp": stored.stamp, "sketch": known}


def _stored_sketch(row: Row) -> StoredSketch:
    return StoredSketch(Sketch(id=row["id"], **row["sketch"]), row["work"], row["stamp"])
