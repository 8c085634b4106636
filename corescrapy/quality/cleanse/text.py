"""Rules for the text of any field."""

import re
from collections.abc import Callable
from itertools import filterfalse
from operator import attrgetter

from corescrapy.codes.record import BROKEN_ENCODING, MARKUP
from corescrapy.model import Code, Record
from corescrapy.model.finding import LONGEST_VALUE
from corescrapy.model.record import TEXT, fields_of_type, fields_with
from corescrapy.quality.cleanse.rule import note_boilerplate
from corescrapy.values.descriptions import NEXT_DESCRIPTION
from corescrapy.values.markup import has_markup, is_plain, plain_text
from corescrapy.values.mojibake import may_be_mojibake, without_mojibake

_LEAD_IN = 60  # characters that a finding shows before a fault that lies deep in a text
_TEXTS = tuple(name for name in fields_of_type(str | None) if name in fields_with(TEXT))
_LISTS = tuple(name for name in fields_of_type(list[str]) if name in fields_with(TEXT))
_texts = attrgetter(*_TEXTS)
_lists = attrgetter(*_LISTS)
# "Abstract algebra" is no heading: there must be a colon, capitals, or a word with which sentences begin.
_HEADING = re.compile(
    r"(?:(?i:abstract|summary) ?[:.—] ?|(?:ABSTRACT|RESUMO|RESUMEN) (?=[A-Z][a-z ])|Abstract(?=[A-Z][a-z ])"
    r"|Abstract (?=(?:The|This|These|We|In|An?|Background|Objectives?|Purpose|Introduction|Aims?)\b))+(?=.)"
)


def is_tidy(record: Record) -> bool:
    """True of most records: one look at all their text shows that no rule for it has anything to do."""
    texts = _all_text(record)
    whole = " ".join(texts)
    is_sound = whole.isascii() or not may_be_mojibake(" ".join(filterfalse(str.isascii, texts)))
    return is_sound and "[" not in whole and is_plain(whole)


def repair_encoding(record: Record) -> None:
    if may_be_mojibake(" ".join(filterfalse(str.isascii, _all_text(record)))):
        _rewrite(record, without_mojibake, BROKEN_ENCODING, is_fault=bool)


def strip_markup(record: Record) -> None:
    if not is_plain(" ".join(_all_text(record))):
        _rewrite(record, _plain, MARKUP, is_fault=has_markup)  # mere white space is tidied without a finding


def _all_text(record: Record) -> list[str]:
    texts = list(filter(None, _texts(record)))
    for values in _lists(record):
        texts += values
    for author in record.authors:
        texts.append(author.name)
        if author.affiliations:
            texts += author.affiliations
    return texts


def drop_abstract_heading(record: Record) -> None:
    if record.abstract and (heading := _HEADING.match(record.abstract)):
        written, record.abstract = record.abstract, record.abstract[heading.end() :]
        note_boilerplate(record, written, record.abstract, [heading[0].strip()])


def _plain(text: str) -> str:
    if is_plain(text):
        return text
    plain = plain_text(text)
    if "&" in text and plain != text:  # entities can hide a broken encoding
        return plain_text(without_mojibake(plain))
    return plain


def _where_they_differ(old: str, new: str) -> tuple[str, str]:
    if old.count(NEXT_DESCRIPTION) == new.count(NEXT_DESCRIPTION):
        pairs = zip(old.split(NEXT_DESCRIPTION), new.split(NEXT_DESCRIPTION), strict=True)
        old, new = next(pair for pair in pairs if pair[0] != pair[1])
    if old[: LONGEST_VALUE - _LEAD_IN] != new[: LONGEST_VALUE - _LEAD_IN]:
        return old, new
    start = next((place for place, letter in enumerate(new) if letter != old[place : place + 1]), len(new)) - _LEAD_IN
    return "…" + old[start:], "…" + new[start:]


def _rewrite(record: Record, clean: Callable[[str], str], code: Code, is_fault: Callable[[str], bool]) -> None:
    def noted(field: str, old: str, new: str) -> str:
        if is_fault(old):
            record.note(code, field, *_where_they_differ(old, new))
        return new

    for field in _TEXTS:
        if (old := getattr(record, field)) and (new := clean(old)) != old:
            setattr(record, field, noted(field, old, new) or None)
    for field in _LISTS:
        values = getattr(record, field)
        for place, old in enumerate(values):
            if (new := clean(old)) != old:
                values[place] = noted(field, old, new)
        values[:] = filter(None, values)
    for author in record.authors:
        if author.affiliations:
            author.affiliations = list(filter(None, map(clean, author.affiliations)))
        if (new := clean(author.name)) != author.name:
            author.name = noted("authors", author.name, new)
            author.family, author.given = author.family and clean(author.family), author.given and clean(author.given)
