"""The outcome of the search for a record's own full text, and what was mined from it."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

MINER_VERSION = 2  # raise it when `reprocess --fulltext` would improve what is stored


class FulltextStatus(StrEnum):
    PENDING = "pending"
    FOUND = "found"
    NO_LINKS = "no_links"
    NO_PDF = "no_pdf"
    TITLE_MISMATCH = "title_mismatch"
    WRONG_KIND = "wrong_kind"
    NO_TEXT = "no_text"
    DAMAGED = "damaged"
    ENCRYPTED = "encrypted"
    TOO_LARGE = "too_large"
    OFF_DOMAIN = "off_domain"
    ROBOTS = "robots"
    RESTRICTED = "restricted"
    BLOCKED = "blocked"
    UNREACHABLE = "unreachable"
    TAKEN_DOWN = "taken_down"


class Doctype(StrEnum):
    RESEARCH = "research"
    THESIS = "thesis"
    SLIDES = "slides"
    UNKNOWN = "unknown"


class TextOrigin(StrEnum):
    """What the text, sections and references were read from."""

    PDF = "pdf"
    OCR = "ocr"
    JATS = "jats"


class Part(StrEnum):
    FRONT = "front"  # the title, authors, keywords and table of contents
    ABSTRACT = "abstract"
    BODY = "body"
    CAPTION = "caption"  # and the words within a figure
    TABLE = "table"
    BACK = "back"  # acknowledgements, declarations and footnotes
    REFERENCES = "references"
    APPENDIX = "appendix"


@dataclass(slots=True)
class Section:
    heading: str | None
    level: int  # 1 for a chapter, or an article's main section
    part: Part
    page: int | None  # of the file, from 1, on which it begins; JATS has no pages
    text: str  # a paragraph to a line, without the heading and the subsections
    page_breaks: list[int] = field(default_factory=list)  # where in the text each later page begins

    def page_at(self, offset: int) -> int | None:
        return self.page and self.page + bisect_right(self.page_breaks, offset)


@dataclass(slots=True)
class Reference:
    raw: str
    doi: str | None = None
    year: int | None = None
    title: str | None = None
    authors: list[str] = field(default_factory=list)
    venue: str | None = None  # the journal, or the book or proceedings that hold the work, as printed
    volume: str | None = None
    issue: str | None = None
    first_page: str | None = None  # or the article's number
    last_page: str | None = None
    identifiers: list[str] = field(default_factory=list)  # as scheme:value, like a record's


@dataclass(frozen=True, slots=True)
class Candidate:
    """A URL that may be the full text, or may lead to it."""

    url: str
    signal: str  # the name of the rule that proposed it
    score: int  # 0 to 100; the highest is tried first


@dataclass(slots=True)
class Attempt:
    """One URL of a search, and what came of it."""

    url: str
    status: FulltextStatus
    reason: str


@dataclass(slots=True)
class Fulltext:
    status: FulltextStatus = FulltextStatus.PENDING
    url: str | None = None
    sha256: str | None = None
    pages: int | None = None
    language: str | None = None
    doctype: Doctype | None = None
    references: list[Reference] = field(default_factory=list)
    doi: str | None = None  # the paper's own, as printed in it
    text: str | None = None
    trace: list[Attempt] = field(default_factory=list)
    read_from: TextOrigin | None = None
    header: dict[str, Any] = field(default_factory=dict)  # as the file prints it: JSON under a record's field names
    sections: list[Section] = field(default_factory=list)  # like the text, not in the record's row
    miner_version: int = 0  # of the rules that mined it

    @property
    def has_pdf(self) -> bool:
        """If JATS was all that was found, `sha256` is the digest of that."""
        return bool(self.sha256) and (self.read_from is not TextOrigin.JATS or self.pages is not None)

    def without_content(self) -> Self:
        """What the record's row holds."""
        return replace(self, text=None, sections=[])
