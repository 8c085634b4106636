"""The references of full texts, each waiting for the record that it names or pointing to it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from corescrapy.store.tables import BATCH, Backend, OneOf, chunks, find_among
from corescrapy.store.works import CITATIONS
from corescrapy.works.keys import Keys, by_name
from corescrapy.works.mentions import MENTION_KEYS, Mention


@dataclass(slots=True)
class Citation:
    id: str
    mention: Mention
    cited: str | None


class Citations:
    def __init__(self, backend: Backend) -> None:
        self._table = backend.table(CITATIONS)

    def remove(self, citing: Collection[str]) -> None:
        for some in chunks(citing, BATCH):
            self._table.delete({"citing": OneOf(some)})

    def add(self, mentions: Mapping[str, Iterable[Mention]]) -> list[str]:
        """By the id of the citing record. Returns their ids. One without a key is left out."""
        added = [
            {"id": f"{citing} {place}", "citing": citing, "mention": _stored(mention)} | mention.keys
            for citing, listed in mentions.items()
            for place, mention in enumerate(listed)
            if mention.keys
        ]
        self._table.upsert(added)
        return [str(row["id"]) for row in added]

    def concerning(self, record_ids: Collection[str], keys: Collection[Keys]) -> set[str]:
        """The ids of those that point to these records, or have one of these keys."""
        if not self._table.find({}, ["id"], limit=1):
            return set()
        values = {name: found for name, found in by_name(keys).items() if name in MENTION_KEYS}
        wanted: dict[str, Collection[object]] = {"cited": record_ids, **values}
        return {row["id"] for name, among in wanted.items() for row in find_among(self._table, name, among, ["id"])}

    def read(self, ids: Iterable[str]) -> Iterator[list[Citation]]:
        for some in chunks(sorted(ids), BATCH):
            yield [
                Citation(
                    row["id"],
                    Mention({name: row[name] for name in MENTION_KEYS if row[name]}, *row["mention"]),
                    row["cited"],
                )
                for row in find_among(self._table, "id", some)
            ]

    def point(self, cited: Mapping[str, str | None]) -> None:
        self._table.upsert([{"id": key, "cited": record} for key, record in cited.items()])


def _stored(mention: Mention) -> list[object]:
    return [mention.text, mention.year, mention.venue, mention.has_authors]
