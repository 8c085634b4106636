"""From statements to a record's fields."""

import re

from corescrapy.formats.metadata.citations import fill_from_citations
from corescrapy.formats.metadata.dates import fill_dates
from corescrapy.formats.metadata.identity import fill_identity
from corescrapy.formats.metadata.statements import Statements
from corescrapy.model import Author, Record, WorkType
from corescrapy.values.languages import language_code
from corescrapy.values.licences import is_open, licence
from corescrapy.values.work_types import degree, work_type

# What repositories put in dc:description beside the abstract.
_NOTE = re.compile(
    r"submitted by .{1,200} on \d{4}|made available in dspace|approved for entry into|item (?:withdrawn|reinstated)"
    r"|comments?: |©|\(c\) |copyright (?:©|\(c\)|\d)|author posting|includes bibliograph|thesis \(|https?://\S+$"
    r"|this is (?:the|an?) (?!(?:first|new) )(?:\S+ ){0,4}(?:version|manuscript)"
    r"|this (?:work|research|study) was (?:\w+ )?(?:supported|funded)"
    r"|(?:(?:inter)?national audience|(?:non[ -]?)?peer[ -]?reviewed|abstract|published|[\d-]{1,9} ?p(?:ages|p)?"
    r"|(?:published|accepted|submitted) ?version|(?:post|pre)-?print|publisher's? \w+|info:eu-repo/\S+)\.?$",
    re.IGNORECASE,
)
# Abstracts that were copied from an index often open with the publisher's copyright line.
_COPYRIGHT = re.compile(r"©|\(c\) |copyright ", re.IGNORECASE)
_TERMS_OF_USE = re.compile(r"licen[cs]e|permission|\bversion of|definitive version|posted here", re.IGNORECASE)
LONGEST_COPYRIGHT_LINE = 300
# The start of a cataloguer's note, as in "Thesis (M.S.)--University of ..."; or any very short note.
_THESIS_NOTE = re.compile(r"(?:Thes[ie]s|Te[sz][ei]?s?|Disserta\w+) ?(?:\([^()]{1,60}\)|: [\w. ]{1,12},)|.{1,50}$")
_NO_LANGUAGE = frozenset({"und", "undefined", "undetermined", "zxx", "mul", "mis", "other"})


def fill(record: Record, said: Statements) -> None:
    if titles := said["title"] + said["other_title"]:
        record.title, *record.other_titles = titles
    record.authors = said.authors or list(map(Author, said["creator"]))
    record.abstract = said.first("abstract") or _abstract(said["description"])
    record.publisher = said.first("publisher")
    record.subjects = said["subject"]
    record.type = work_type(said["type"]) or _type_in_notes(said["description"])
    if record.type is WorkType.THESIS:
        notes = [note[0] for note in map(_THESIS_NOTE.match, said["description"]) if note]
        record.degree = degree(said["type"]) or degree(said["degree"]) or degree(notes)
    record.language = _language(said["language"])
    record.rights = said["rights"]
    record.license = _licence(record.rights)
    fill_dates(record, said)
    fill_identity(record, said)
    fill_from_citations(record, said)


def _type_in_notes(descriptions: list[str]) -> WorkType | None:
    """Cataloguers write "Thesis (Ph. D.)--University of ..."."""
    return WorkType.THESIS if any(note.startswith("Thesis (") for note in descriptions) else None


def _abstract(descriptions: list[str]) -> str | None:
    """The first that is of some length: the longest may be a translation or a table of contents."""
    candidates = [text for text in descriptions if not _NOTE.match(text) or _goes_on_after_copyright(text)]
    if len(candidates) > 1:
        enough = min(max(map(len, candidates)) // 2, 400)
        candidates = [description for description in candidates if len(description) >= enough]
    return candidates[0] if candidates else None


def _goes_on_after_copyright(text: str) -> bool:
    return len(text) > LONGEST_COPYRIGHT_LINE and bool(_COPYRIGHT.match(text)) and not _TERMS_OF_USE.search(text)


def _language(names: list[str]) -> str | None:
    """One that we know, or else one for normalising to report."""
    if not names:
        return None
    return next(filter(language_code, names), None) or next(
        (name for name in names if name.lower() not in _NO_LANGUAGE), None
    )


def _licence(rights: list[str]) -> str | None:
    """An open one before a publisher's terms, and one with a version before the same without."""
    licences = list(filter(None, map(licence, rights)))
    if len(licences) > 1:
        licences.sort(key=lambda found: (not is_open(found), ".0" not in found))
    return licences[0] if licences else None
