"""Rules for the list of authors."""

import re

from corescrapy.codes.feed import BURIED
from corescrapy.codes.record import AUTHORS_CUT_SHORT, CLUTTERED_NAME, LUMPED_AUTHORS, MARKUP, NOT_A_NAME
from corescrapy.model import Author, Record
from corescrapy.quality.cleanse.rule import change, is_feed_item
from corescrapy.values.folding import fold
from corescrapy.values.names import (
    affiliations_in,
    is_cut_short,
    is_plain_name,
    names_before_affiliation,
    parse_name,
    split_authors,
)
from corescrapy.values.tex import without_tex_accents

_FROM_OJS = re.compile(r"oai:.*:article/\d+")
_ENDS_IN_INITIAL = re.compile(r", (?:\w\. ?){0,2}\w\.?$")


def spell_out_tex(record: Record) -> None:
    for author in record.authors:
        if "\\" in author.name and (name := without_tex_accents(author.name)) != author.name:
            record.note(MARKUP, "authors", author.name, name)
            author.name, author.family, author.given = name, None, None


def cut_glued_affiliations(record: Record) -> None:
    for author in record.authors:
        names = [] if _is_settled(author) else names_before_affiliation(author.name)
        if names and ";" not in names[-1]:
            record.note(CLUTTERED_NAME, "authors", author.name, "; ".join(names))
            if len(names) == 1:  # of several people, only footnote marks tell who works where
                author.affiliations += affiliations_in(author.name, names)[0]
            author.name = "; ".join(names)
            change(record, "authors", record.authors)


def cut_listed_affiliations(record: Record) -> None:
    """In OJS, and where one element is seen to hold a name and an affiliation, "Embrapa, Brasil" is no second name."""
    listed = [author for author in record.authors if ";" in author.name and not _is_settled(author)]
    if not listed or not (_FROM_OJS.fullmatch(record.source_id) or any(map(_has_affiliation, listed))):
        return
    for author in listed:
        name, *rest = (part.strip() for part in author.name.split(";"))
        is_list = sum(map(is_plain_name, rest)) > 1 or _ENDS_IN_INITIAL.search(author.name)
        if "," in name and not is_list and (places := affiliations_in(author.name, [name])[0]):
            record.note(CLUTTERED_NAME, "authors", author.name, name)
            author.orcid = author.orcid or parse_name(author.name).orcid
            author.name, author.affiliations = name, author.affiliations + places
            change(record, "authors", record.authors)


def _has_affiliation(author: Author) -> bool:
    names = split_authors(author.name, one_expected=True)
    return len(names) == 1 and bool(affiliations_in(author.name, names)[0])


def _is_settled(author: Author) -> bool:
    """The source itself has divided the name, or has said that it is not to be."""
    return bool(author.family or author.corporate)


def split_lumped_authors(record: Record) -> None:
    """Where a feed has a single author element, that is most likely a list; anywhere else, most likely one name."""
    one_each = len(record.authors) > 1 or not is_feed_item(record) or record.quality_level is not None
    if one_each and all(map(is_plain_name, [author.name for author in record.authors if not author.family])):
        return
    buried = _were_buried(record)
    authors = [person for author in record.authors for person in _people(record, author, one_each, buried)]
    if authors != record.authors:
        change(record, "authors", authors)


def _people(record: Record, author: Author, one_expected: bool, buried: bool) -> list[Author]:
    written = author.name
    if _is_settled(author):
        return [author]
    names = split_authors(written, one_expected=one_expected)
    if names == [written]:
        return [author]
    if cut_short := is_cut_short(written):
        record.et_al = True
        record.note(AUTHORS_CUT_SHORT, "authors", written)
    places = affiliations_in(written, names)
    if len(names) > 1:
        if not buried:
            unassigned = author.orcid and f"{LUMPED_AUTHORS.meaning} Its iD, {author.orcid}, could be any one's."
            record.note(LUMPED_AUTHORS, "authors", written, f"{len(names)} elements", message=unassigned)
        shared = author.affiliations if len(author.affiliations) == 1 else []  # of several, nobody knows whose each is
        return [Author(name, affiliations=shared + own) for name, own in zip(names, places, strict=True)]
    if not cut_short and fold(written) != fold("".join(names)):
        record.note(CLUTTERED_NAME if names else NOT_A_NAME, "authors", written, names[0] if names else None)
    orcid = author.orcid or parse_name(written).orcid
    return [Author(names[0], orcid=orcid, affiliations=author.affiliations + places[0])] if names else []


def _were_buried(record: Record) -> bool:
    """A byline in a description is one fault, however many names it has."""
    return any(finding.code == BURIED.name and finding.field == "authors" for finding in record.findings)
