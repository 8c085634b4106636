"""Documents made ready for the writer. For a large index that is being built, worker processes make them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import orjson

from corescrapy.search.documents import Documents
from corescrapy.search.entries import is_work_id
from corescrapy.search.fields import MARKS, Document
from corescrapy.search.index import Index
from corescrapy.search.papers import paper_fields
from corescrapy.store import Store, is_server
from corescrapy.store.parts import PartReader
from corescrapy.store.tables import Between
from corescrapy.store.workers import Hire, Workers, hired

LARGE_BUILD = 10_000  # records; fewer do not repay the start of the workers


class Prepared(NamedTuple):
    key: str
    marks: Sequence[str]
    json: bytes | None  # None if the key is to have no document


def prepared(documents: Iterable[tuple[str, Document | None]]) -> Iterator[Prepared]:
    for key, document in documents:
        yield Prepared(key, document[MARKS], orjson.dumps(document)) if document else Prepared(key, (), None)


def _prepare_records(serve_files: str, store: Store, ids: Sequence[str]) -> list[Prepared]:
    return list(prepared(Documents(store, paper_fields(serve_files)).of_records(ids)))


class _Part(NamedTuple):
    ids: list[str]
    result: Callable[[], list[Prepared]]
    overtaken: set[str]  # the keys that have been written since it was begun


class Preparers(PartReader[Prepared]):
    """They keep a few parts ahead of the writer."""

    def __init__(self, index: Index, workers: Workers) -> None:
        super().__init__(index.store, partial(_prepare_records, index.config.serve_files), workers, is_large=True)
        self._documents = Documents(index.store, index.fields)
        self._parts_ahead = workers.parts_ahead
        self._parts: deque[_Part] = deque()

    def of_records(self, batches: Iterable[list[str]]) -> Iterator[tuple[list[str], Iterable[Prepared]]]:
        for ids in batches:
            if not ids:  # the follower must still have its turn, to show that it lives
                yield ids, ()
                continue
            self._parts.append(_Part(ids, self.start(ids), set()))
            if len(self._parts) > self._parts_ahead:
                yield self._oldest()
        while self._parts:
            yield self._oldest()

    def note_written(self, keys: Sequence[str]) -> None:
        for part in self._parts:
            part.overtaken.update(keys)

    def _oldest(self) -> tuple[list[str], Iterable[Prepared]]:
        part = self._parts.popleft()
        return part.ids, self._current(part)

    def _current(self, part: _Part) -> Iterator[Prepared]:
        """What has been written meanwhile is made again, since either of the two may be the older."""
        made = part.result()
        yield from (each for each in made if each.key not in part.overtaken)
        doubtful = part.overtaken.intersection(each.key for each in made)
        works = set(filter(is_work_id, doubtful))
        again = dict(self._documents.of_records(doubtful - works))
        again.update(self._documents.of_works(works - again.keys()))
        yield from prepared(again.items())


@contextmanager
def preparers_for(index: Index, period: Between, hire: Hire | None) -> Iterator[Preparers | None]:
    """None unless the period is the whole past of a large store."""
    store = index.store
    if period.low or len(next(store.changes.of_records.pages(period, LARGE_BUILD), ())) < LARGE_BUILD:
        yield None
        return
    location = index.config.store if is_server(store.name) else store.name  # a server's name lacks its password
    with hire() if hire else hired(location) as workers:
        yield Preparers(index, workers) if workers else None
