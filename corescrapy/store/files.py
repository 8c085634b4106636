"""PDFs, with their text and sections. Each is stored once, under the SHA-256 of the PDF, or of JATS that has none."""

import logging
import re
import time
import zlib
from collections.abc import Collection, Iterator, Sequence
from math import inf

import orjson

from corescrapy.model.codec import decode
from corescrapy.model.fulltext import Fulltext, Part, Section
from corescrapy.model.record import id_prefix
from corescrapy.store.schema import FILE_SOURCES, RECORDS, REMOVALS, TAKEDOWNS, of_source
from corescrapy.store.tables import BATCH, Backend, Between, Stream, chunks, find_among, get, scan

logger = logging.getLogger(__name__)

_GZIP = 16 + zlib.MAX_WBITS
_OUR_NAME = re.compile(r"[0-9a-f]{64}\.")


def pdf_name(sha256: str) -> str:
    return f"{sha256}.pdf"


def text_name(sha256: str) -> str:
    return f"{sha256}.txt.gz"


def sections_name(sha256: str) -> str:
    return f"{sha256}.sections.json.gz"


def jats_name(sha256: str) -> str:
    return f"{sha256}.jats.xml.gz"


def file_names(sha256: str) -> tuple[str, ...]:
    """All that may be stored for one full text. The PDF is last, so that where it is the others are too."""
    return text_name(sha256), sections_name(sha256), jats_name(sha256), pdf_name(sha256)


class Files:
    def __init__(self, backend: Backend) -> None:
        self._blobs = backend.blobs
        self._takedowns = backend.table(TAKEDOWNS)
        self._records = backend.table(RECORDS)
        self._sources = backend.table(FILE_SOURCES)
        self._removals = backend.table(REMOVALS)

    def keep(
        self,
        sha256: str,
        pdf: bytes | Stream | None,
        text: str | None,
        sections: Sequence[Section] = (),
        jats: bytes | None = None,
        *,
        source: str | None = None,
        replacing: bool = False,
    ) -> bool:
        """False if the file has been taken down, in which case it is not kept.

        An import may bring only one part. A part that is stored already stays, unless `replacing`.
        """
        if get(self._takedowns, sha256):
            return False
        if source:
            self._sources.insert_missing([{"id": id_prefix(source) + sha256, "source": source, "sha256": sha256}])
        parts = {
            text_name(sha256): None if text is None else text.encode(),
            sections_name(sha256): orjson.dumps(sections) if sections else None,
            jats_name(sha256): jats,
        }
        for name, content in parts.items():
            if content is not None:
                self._put_packed(name, content, replacing=replacing)
        if pdf is not None:
            self._blobs.put(pdf_name(sha256), pdf)
        # Only now can we be sure that a takedown or a purge which began meanwhile has seen the file, or we see it.
        if get(self._takedowns, sha256):
            self.remove(sha256)
            return False
        if source and self._removals.find({"id": source, "purge": 1}):
            self.release([sha256])
        return True

    def pdf(self, sha256: str) -> bytes | None:
        return self._blobs.get(pdf_name(sha256))

    def pdf_stream(self, sha256: str) -> Stream | None:
        return self._blobs.stream(pdf_name(sha256))

    def has_pdf(self, sha256: str) -> bool:
        """An import may have brought only the text."""
        return self._blobs.has(pdf_name(sha256))

    def has_any(self, sha256: str) -> bool:
        return any(map(self._blobs.has, file_names(sha256)))

    def text(self, sha256: str) -> str | None:
        text = self._unpacked(text_name(sha256))
        return None if text is None else text.decode()

    def sections(self, sha256: str) -> list[Section]:
        """None were kept by the first release."""
        return [decode(Section, each) for each in orjson.loads(self._unpacked(sections_name(sha256)) or b"[]")]

    def sections_of(self, fulltext: Fulltext | None) -> list[Section]:
        """A text that was stored without its structure is one section."""
        if not (fulltext and fulltext.sha256):
            return []
        if stored := self.sections(fulltext.sha256):
            return stored
        return [Section(None, 1, Part.BODY, None, text)] if (text := self.text(fulltext.sha256)) else []

    def jats(self, sha256: str) -> bytes | None:
        return self._unpacked(jats_name(sha256))

    def take_down(self, sha256: str, reason: str | None) -> None:
        """Removes the file, and refuses it from then on, whichever record leads to it."""
        self._takedowns.upsert([{"id": sha256, "at": time.time(), "reason": reason}])
        self.remove(sha256)

    def remove(self, sha256: str) -> None:
        for name in reversed(file_names(sha256)):
            self._blobs.delete(name)

    def release(self, digests: Collection[str], but_for: str | None = None) -> None:
        """Removes those of the files that no record has, not counting the records of one source."""
        holders = find_among(self._records, "sha256", digests, ["sha256", "source"])
        for sha256 in set(digests) - {row["sha256"] for row in holders if row["source"] != but_for}:
            self.remove(sha256)

    def remove_those_of(self, source: str) -> None:
        """Unless a record of another source has them too."""
        for table in self._records, self._sources:
            for found in chunks(scan(table, {**of_source(source), "sha256": Between()}, ["sha256"]), BATCH):
                self.release({row["sha256"] for row in found}, but_for=source)
        self._sources.delete(of_source(source))

    def unclaimed(self, stored_before: float = inf) -> Iterator[str]:
        """The names of our files that no record has. A job stores a file before the record names it."""
        ours = (name for name, stored in self._blobs.names() if stored < stored_before and _OUR_NAME.match(name))
        for names in chunks(ours, BATCH):
            holders = find_among(self._records, "sha256", {name.partition(".")[0] for name in names}, ["sha256"])
            claimed = {name for row in holders for name in file_names(row["sha256"])}
            yield from (name for name in names if name not in claimed)

    def _put_packed(self, name: str, content: bytes, *, replacing: bool) -> None:
        packed = zlib.compress(content, 3, _GZIP)
        if replacing and self._blobs.get(name) not in {None, packed}:
            self._blobs.delete(name)
        self._blobs.put(name, packed)

    def _unpacked(self, name: str) -> bytes | None:
        packed = self._blobs.get(name)
        try:
            return None if packed is None else zlib.decompress(packed, _GZIP)
        except zlib.error:  # one bad file must not stop an export or the search index
            logger.warning("The store's file %s is damaged, so its text is left out. Restore it from a backup.", name)
            return None
