"""A page's authors, which its tags may give in several ways and not always in full."""

import re
from copy import deepcopy

from lxml import etree

from corescrapy.formats.pages.content import names_of, text_of
from corescrapy.formats.pages.page import Page
from corescrapy.model import Author
from corescrapy.values.folding import fold
from corescrapy.values.identifiers import parse_orcid
from corescrapy.values.names import split_authors

# Contributors come last: they are the authors only where a publisher tags no creators.
_TAGS = (
    "citation_author", "citation_authors", "eprints.creators_name", "dc.creator", "dc.creator.personalname",
    "dc.contributor.author", "script.author", "dcterms.creator", "dc.contributor", "dc.contributor.personalname",
)  # fmt: skip
_BYLINE = re.compile(r"\b(?:authors?|byline|contribs?)\b")
_MOST_BYLINES = 10


def page_authors(page: Page) -> list[Author]:
    lists = [authors for tag in _TAGS if (authors := _tagged(page, tag))]
    if not lists:
        return _marked_up(page)
    if len(lists[0]) > 1:
        return lists[0]
    # Some templates overwrite the tag for each author, so that only the last is left.
    only = _name_parts(lists[0][0])
    fuller = (authors for authors in lists + _bylines(page) if len(authors) > 1 and _name_parts(authors[-1]) == only)
    return next(fuller, lists[0])


def _name_parts(author: Author) -> set[str]:
    return set(fold(author.name).split())


def _tagged(page: Page, tag: str) -> list[Author]:
    authors: list[Author] = []
    for name, value in page.tags.pairs:
        if name == tag and fold(value):
            authors += map(Author, filter(None, map(str.strip, value.split(";") if tag.endswith("s") else [value])))
        elif name == f"{tag}_orcid" and authors:
            authors[-1].orcid = authors[-1].orcid or parse_orcid(value)
        elif name == f"{tag}_institution" and authors and value:
            authors[-1].affiliations.append(value)
    half = len(authors) // 2  # two plug-ins may each write the whole set of tags
    names = [author.name for author in authors]
    return authors[:half] if half and names[:half] == names[half:] else authors


def _bylines(page: Page) -> list[list[Author]]:
    elements = [element for element in page.content.iter("div", "p", "span") if _BYLINE.search(names_of(element))]
    bylines = [deepcopy(element) for element in elements[:_MOST_BYLINES]]
    for byline in bylines:
        etree.strip_elements(byline, "sup", with_tail=False)
    return [[Author(name) for name in split_authors(text_of(byline))] for byline in bylines]


def _marked_up(page: Page) -> list[Author]:
    """Names whose parts are marked as such, as in pages made from JATS."""
    names = (
        f"{text_of(given)} {text_of(family)}"
        for given in page.content.xpath("//span[contains(@class, 'given-name')]")
        if (family := given.getnext()) is not None and "surname" in family.get("class", "")
    )
    return list(map(Author, dict.fromkeys(names)))
