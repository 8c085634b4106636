"""Picking, from all that a dump holds, the few entries that may be about our records. Worker processes do this."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import orjson

from corescrapy.errors import Unreadable
from corescrapy.formats.dumps.documents import Document
from corescrapy.formats.dumps.entry import DumpEntry, title_key
from corescrapy.formats.dumps.kinds import NAMES, READERS, DumpFile, unwrapped
from corescrapy.formats.dumps.retractions import read_retractions
from corescrapy.formats.lines import Problem, blocks, json_value, unpacked

BYTES_FOR_A_KEY = 16  # so one stranger in 128 gets through
PROBLEMS_KEPT = 1000  # of one file or block; the others are only counted


class Sieve:
    """Holds DOIs and titles as one bit each, so that every worker can have a copy."""

    def __init__(self, keys: int) -> None:
        self._size = min(max(keys, 2**16) * BYTES_FOR_A_KEY, 2**28)
        self._bits = bytearray(self._size)
        self.has_titles = False

    def add(self, key: str) -> None:
        code = crc32(key.encode())
        self._bits[(code >> 3) % self._size] |= 1 << (code & 7)

    def passes(self, dois: Iterable[str], titles: Iterable[str]) -> bool:
        for key in (*dois, *map(title_key, titles)) if self.has_titles else dois:
            code = crc32(key.encode("utf-8", "replace"))
            if self._bits[(code >> 3) % self._size] >> (code & 7) & 1:
                return True
        return False


@dataclass
class Sifted:
    file: DumpFile
    read: int = 0
    entries: list[DumpEntry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    bad: int = 0

    def report(self, line: int | None, reason: str) -> None:
        self.bad += 1
        if self.bad <= PROBLEMS_KEPT:
            self.problems.append(Problem(str(self.file.path), line, reason))


def sift_file(file: DumpFile, sieve: Sieve) -> Sifted:
    sifted = Sifted(file)
    with file.path.open("rb") as packed:
        stream = unpacked(packed)
        if file.header:
            sifted.read, sifted.entries = read_retractions(stream, file.header, sieve.passes, sifted.report)
        elif file.by_line:
            for first, block in blocks(stream):
                _sift_lines(first, block, sieve, sifted)
        else:
            _sift_document(Document(stream), sieve, sifted)
    return sifted


def sift_block(file: DumpFile, first: int, block: bytes | Unreadable, sieve: Sieve) -> Sifted:
    sifted = Sifted(file)
    _sift_lines(first, block, sieve, sifted)
    return sifted


def _sift_lines(first: int, block: bytes | Unreadable, sieve: Sieve, sifted: Sifted) -> None:
    if isinstance(block, Unreadable):
        sifted.report(first, str(block))
        return
    for number, line in enumerate(io.BytesIO(block.removeprefix(BOM_UTF8)), first):
        try:
            _sift(json_value(line), sieve, sifted)
        except Unreadable as error:
            if not line.isspace():
                sifted.report(number, str(error))


def _sift_document(document: Document, sieve: Sieve, sifted: Sifted) -> None:
    try:
        for item in document.items():
            try:
                _sift(item, sieve, sifted)
            except Unreadable as error:
                sifted.report(document.line if sifted.bad < PROBLEMS_KEPT else None, str(error))
    except Unreadable as error:
        sifted.report(document.line, str(error))


def _sift(item: Any, sieve: Sieve, sifted: Sifted) -> None:
    reader = READERS[sifted.file.dump]
    try:
        if not (reader.recognises(item) or reader.recognises(item := unwrapped(item))):
            raise Unreadable(f"it is no {NAMES[sifted.file.dump]} work, unlike the others in this file")
        if sieve.passes(reader.dois(item), reader.titles(item) if sieve.has_titles else ()):
            entries = list(reader.entries(item))
            orjson.dumps(entries)  # what cannot be stored fails here, where its line is known
            sifted.entries += entries
    except (TypeError, AttributeError, LookupError, ValueError):
        raise Unreadable(f"a field is not of the type that {NAMES[sifted.file.dump]} gives it") from None
    sifted.read += 1
