"""Reading our JSON Lines into a store."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from corescrapy.errors import Unreadable
from corescrapy.exchange.namesakes import Line, Namesakes
from corescrapy.exchange.shards import digest, listed_shards, pdf_path
from corescrapy.formats.exported import json_object, read_exported
from corescrapy.formats.lines import BLOCK, Problem, blocks, foreign_form, lines, unpacked
from corescrapy.ingest.stages import cleansing, normalizing
from corescrapy.model import Record, RecordState
from corescrapy.quality.cleanse import Rule
from corescrapy.store import Store
from corescrapy.store.imports import Imports
from corescrapy.store.tables import BATCH, Stream, chunks, read_in_pieces
from corescrapy.values.dates import is_ambiguous

Report = Callable[[Problem], None]

LINES_TRIED = 20


class Import:
    """A bad line is reported, and the others are used. Each method yields the counts of a batch once it is stored."""

    def __init__(self, store: Store, report: Report, rules: Sequence[Rule] = (), *, fulltext: bool = True) -> None:
        self.searches = 0  # records whose full text is now to be sought
        self.retitled, self.first_retitled = 0, ""  # records that were given a title unlike the stored one
        self._store, self._imports = store, Imports(store)
        self._report, self._rules, self._seeks_fulltext = report, rules, fulltext
        self._namesakes = Namesakes()

    def path(self, path: Path) -> Iterator[Counter[str]]:
        """A file or a dataset."""
        if path.is_dir():
            yield from self._dataset(path)
        else:
            with path.open("rb") as file:
                yield from self.file(file, str(path))

    def file(self, file: io.BufferedReader, name: str) -> Iterator[Counter[str]]:
        return map(self._save, self._batches(file, name))

    def close(self) -> None:
        self._namesakes.close()

    def _dataset(self, folder: Path) -> Iterator[Counter[str]]:
        for shard, sha256 in listed_shards(folder).items():
            if not shard.is_file():
                self._report(Problem(str(shard), None, "the manifest lists it, but it is not there"))
                continue
            if digest(shard) != sha256:
                self._report(Problem(str(shard), None, "it has changed since the manifest was written"))
            with shard.open("rb") as file:
                for batch in self._batches(file, str(shard)):
                    if (folder / "pdfs").is_dir():
                        self._keep_pdfs(batch, folder)
                    yield self._save(batch)

    def _save(self, batch: list[Record]) -> Counter[str]:
        counts = self._imports.save(batch)
        if self._seeks_fulltext:
            self.searches += self._imports.seek_fulltexts(batch)
        return counts

    def _batches(self, file: io.BufferedReader, name: str) -> Iterator[list[Record]]:
        for first, block in blocks(unpacked(file)):
            if isinstance(block, Unreadable):
                self._report(Problem(name, first, str(block)))
            elif first == 1 and (form := foreign_form(block) or _other_form(block)):
                self._report(Problem(name, None, f"it is {form}"))
                return
            else:
                yield from map(self._without_namesakes, chunks(self._records(lines(first, block), name), BATCH))

    def _records(self, numbered: Iterable[tuple[int, bytes]], name: str) -> Iterator[tuple[Record, Line]]:
        for number, line in numbered:
            try:
                yield self._record(line, name, number)
            except Unreadable as error:
                self._report(Problem(name, number, str(error)))

    def _record(self, line: bytes, name: str, number: int) -> tuple[Record, Line]:
        values = json_object(line)
        record = read_exported(values)
        if record.date and is_ambiguous(record.date):
            reason = f"`date` is {record.date[:40]!r}, whose day may come first or second, so only its year is kept"
            self._report(Problem(name, number, f"{reason}. Write YYYY-MM-DD"))
        is_exported = values.get("id") == record.id
        if not is_exported:  # an exported record has been cleansed, and twice is not the same as once
            cleansing(record, self._rules)
        normalizing(record)
        return record, Line.of(record, name, number, is_exported=is_exported)

    def _without_namesakes(self, read: list[tuple[Record, Line]]) -> list[Record]:
        self._namesakes.know(self._store.records.as_given([record.id for record, line in read if not line.is_exported]))
        kept, newcomers = [], dict[str, Line]()
        for record, line in read:
            earlier = None if record.state is RecordState.DELETED else self._namesakes.holder(record)
            if earlier and not line.may_replace(earlier):
                self._report(Problem(line.file, line.number, _left_out(record, line, earlier)))
                continue
            if earlier and earlier.is_stored and line.is_unrelated_to(earlier):
                self.retitled += 1
                self.first_retitled = self.first_retitled or f"{earlier.title[:80]!r} is now {line.title[:80]!r}"
            if not (earlier or line.is_exported or record.state is RecordState.DELETED):
                newcomers[record.id] = line
            self._namesakes.give(record, line)
            kept.append(record)
        deleted = {old.id: Line.stored(old) for old in self._store.records.get_many(list(newcomers))}
        self._imports.forget([key for key, old in deleted.items() if not newcomers[key].may_replace(old)])
        return kept

    def _keep_pdfs(self, records: list[Record], folder: Path) -> None:
        for record in records:
            if record.fulltext and (sha256 := record.fulltext.sha256) and (path := pdf_path(folder, sha256)).is_file():
                if digest(path) == sha256:
                    with path.open("rb") as file:
                        pdf = Stream(path.stat().st_size, read_in_pieces(file, nullcontext()))
                        self._store.files.keep(sha256, pdf, None)
                else:
                    self._report(Problem(str(path), None, "it is not the file that its name says, and is left out"))


def _left_out(record: Record, line: Line, earlier: Line) -> str:
    if earlier.is_stored:
        where, otherwise = "the store", ', or put a line with `"deleted": true` for the other before it'
    else:
        where, otherwise = f"line {earlier.number}", ""
        where = where if earlier.file == line.file else f"{earlier.file}, {where},"
    return (
        f"{where} has given the `source_id` {record.source_id!r} to another paper, {earlier.title[:80]!r}, "
        f"so this one is left out. Give it a `source_id` of its own{otherwise}"
    )


def _other_form(block: bytes) -> str | None:
    """So that one message is given, and not one for each line."""
    head = [line.removeprefix(b"\xef\xbb\xbf").strip() for _, line in islice(lines(1, block[:BLOCK]), LINES_TRIED)]
    if head and (head[0].startswith(b"[") or head[0] == b"{"):
        return "one JSON document. Give JSON Lines, with one record on each line"
    if len(head) > 1 and not any(line.startswith(b"{") for line in head):
        return "not JSON Lines, as `corescrapy export --format jsonl` writes them"
    return None
