"""JATS and the NLM formats before it. Only the front matter is read."""

from copy import deepcopy

from corescrapy.formats.metadata.statements import Statements, Term, with_subtitle
from corescrapy.formats.xml import Element, attribute, child, child_text, children, descendants, local_name, text, texts

MOST_SHARED = 20  # affiliations that name no author, of which every author gets a copy

_JOURNAL: dict[str, Term] = {
    "journal-title-group/journal-title": "journal",
    "journal-title": "journal",
    "issn": "issn",
    "publisher/publisher-name": "publisher",
}
_ARTICLE: dict[str, Term] = {
    "title-group/trans-title-group/trans-title": "other_title",
    "title-group/trans-title": "other_title",
    "volume": "volume",
    "issue": "issue",
    "fpage": "first_page",
    "elocation-id": "first_page",
    "lpage": "last_page",
    "kwd-group/kwd": "subject",
}
_NOT_PUBLICATION = frozenset({"pmc-release", "nihms-submitted", "collection", "updated", "retracted", "corrected"})


def read(root: Element) -> Statements:
    said = Statements()
    journal, article = child(root, "front/journal-meta"), child(root, "front/article-meta")
    for parent, paths in ((journal, _JOURNAL), (article, _ARTICLE)):
        for path, term in paths.items():
            said.add(term, *texts(parent, path))
    title, subtitle = (_prose(child(article, f"title-group/{name}")) for name in ("article-title", "subtitle"))
    said.add("title", with_subtitle(title, subtitle))
    said.add("type", root.get("article-type"), "article")
    said.add("language", attribute(root, "lang"))
    abstracts = sorted(children(article, "abstract"), key=lambda each: "abstract-type" in each.attrib)
    said.add("abstract", *map(_prose, abstracts))
    for identifier in children(article, "article-id"):
        scheme, value = identifier.get("pub-id-type"), text(identifier)
        said.add_identifier(scheme, value)
        if value and scheme in ("pmc", "pmcid"):  # PubMed Central gives no other link
            said.add("identifier", f"https://pmc.ncbi.nlm.nih.gov/articles/PMC{value.removeprefix('PMC')}/")
    for uri in children(article, "self-uri"):
        said.add("file" if "pdf" in uri.get("content-type", "") else "identifier", attribute(uri, "href") or text(uri))
    for licence in children(article, "permissions/license"):
        links = (attribute(link, "href") or text(link) for link in descendants(licence, "license_ref", "ext-link"))
        said.add("rights", attribute(licence, "href"), *links, *texts(licence, "license-p"))
    said.add("rights", *texts(article, "permissions/copyright-statement"))
    _read_authors(said, article)
    _read_dates(said, article)
    return said


def _prose(element: Element | None) -> str | None:
    """Without footnotes and their marks, and with one spelling of each formula."""
    if element is not None and len(element):
        element = deepcopy(element)
        for each in list(descendants(element, "fn", "xref", "object-id", "tex-math")):
            if _is_aside(each):
                each.clear(keep_tail=True)
    return text(element)


def _is_aside(element: Element) -> bool:
    match local_name(element):
        case "xref":
            return element.get("ref-type") in ("fn", "author-notes")
        case "tex-math":
            return child(element.getparent(), "math") is not None
    return True


def _read_authors(said: Statements, article: Element | None) -> None:
    places = {} if article is None else {aff.get("id"): _affiliation(aff) for aff in descendants(article, "aff")}
    for group in children(article, "contrib-group"):
        shared = [_affiliation(aff) for aff in children(group, "aff") if not aff.get("id")][:MOST_SHARED]
        for person in children(group, "contrib"):
            if not (person.get("contrib-type") or group.get("content-type") or "author").lower().startswith("author"):
                continue
            name = next(descendants(person, "collab", "name", "string-name"), None)
            whole = None if name is None else (name.text or "").strip()  # a collaboration may list its members
            if name is not None and local_name(name) == "collab":
                said.add_organisation(whole or text(name))
                continue
            family, given = child_text(name, "surname"), child_text(name, "given-names")
            cited = [places.get(key) for xref in children(person, "xref") for key in xref.get("rid", "").split()]
            own = [*map(_affiliation, children(person, "aff")), *filter(None, cited)] or shared
            said.add_author(whole or family or text(name), family, given, texts(person, "contrib-id"), own)


def _affiliation(aff: Element) -> str | None:
    """Its parts may have no punctuation between them."""
    aff = deepcopy(aff)
    for each in list(descendants(aff, "label", "sup", "institution-id", "email")):
        each.clear(keep_tail=True)
    if not (aff.text or "").strip() and not any((part.tail or "").strip() for part in aff):
        return ", ".join(filter(None, (piece.strip(" \n\t,") for piece in aff.itertext()))) or None
    return " ".join((text(aff) or "").split()) or None


def _read_dates(said: Statements, article: Element | None) -> None:
    """Of the dates online and in print, the first given; the date of the volume only if there is no other."""
    for date in children(article, "pub-date"):
        kind = date.get("pub-type") or date.get("date-type")
        said.add("created" if kind == "collection" else None if kind in _NOT_PUBLICATION else "issued", _date(date))
    for date in children(article, "history/date"):
        if date.get("date-type") == "accepted":
            said.add("accepted", _date(date))


def _date(date: Element) -> str | None:
    year, month, day = (child_text(date, part) for part in ("year", "month", "day"))
    return "-".join(filter(None, (year, month, month and day))) if year else date.get("iso-8601-date")
