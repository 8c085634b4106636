"""The journal, volume, issue and pages: from fields of their own, or else from a citation.

A field that is meant for a citation is searched for whatever it yields. `values.citations`, whose words are used here,
must instead prove that a line of prose is a citation and nothing else.
"""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl

from corescrapy.formats.metadata import ojs
from corescrapy.formats.metadata.statements import Statements, Term
from corescrapy.model import Record, WorkType
from corescrapy.values.citations import (
    ISSUE_LABEL,
    OPENURL,
    OPENURL_KEYS,
    PAGES_LABEL,
    VOLUME_LABEL,
    YEAR,
    Facts,
    page_range,
)
from corescrapy.values.identifiers import parse_issn

LONGEST_CITATION = 600  # after the authors and the title
LONGEST_NAME = 150

_OWN_FIELDS: tuple[Term, ...] = ("journal", "volume", "issue", "first_page", "last_page")
_NOT_CITATIONS = ("http", "doi:", "10.", "oai:")
_IN_JOURNALS = (None, WorkType.ARTICLE, WorkType.REVIEW, WorkType.EDITORIAL, WorkType.CORRECTION, WorkType.PREPRINT)
_PAGE = r"[A-Za-z]{0,2}\d{1,8}"
_RANGE = page_range(_PAGE)
_PAGES = re.compile(_RANGE)
_VOLUME = re.compile(rf"{VOLUME_LABEL}(?P<volume>\d{{1,4}})\b")
_ISSUE = re.compile(rf"{ISSUE_LABEL}(?P<issue>\d{{1,4}}(?:[-/]\d{{1,3}})?)\b")
_CITED_PAGES = (
    re.compile(PAGES_LABEL + _RANGE),
    re.compile(rf"; ?(?!{YEAR}$){_RANGE}$"),  # OJS
    re.compile(rf"{YEAR}\): {_RANGE}"),  # Chicago
)
# 12(3): 45-67    2015;12(3):45    12 (2015) 45-67    , 12, 45-67
_UNLABELLED = re.compile(
    rf"[ ,.:](?:\(?{YEAR}(?: [A-Z][a-z]{{2}}(?: \d\d?)?)?\)?[,;] ?)?(?!{YEAR}\b)(?P<volume>\d{{1,4}})"
    rf"(?: ?\((?:{YEAR}|(?P<issue>[\w /-]{{1,12}}))\)|(?=[,:] ?(?:pp?\. ?)?{_PAGE}| ?\. ?(?:pp?\.|ISSN)))"
    rf"(?:[,:. ]{{1,3}}(?:pp?\. ?)?(?!{YEAR}\b(?![-–])){_RANGE})?"
)
_VOLUME_BEFORE_ISSUE = re.compile(r" (?P<volume>\d{1,3}), $")  # Chicago: "Walls 12, no. 3"
_KEYED: dict[str, Term] = {  # IRIS gives each as a relation of its own, such as "volume:12"
    "journal": "journal", "volume": "volume", "issue": "issue", "firstpage": "first_page", "lastpage": "last_page",
}  # fmt: skip
_UNNUMBERED = re.compile(rf"; ?{YEAR}\b|\. ISSN ")
_ENDS_IN_YEAR = re.compile(rf" {YEAR}\.?$")
_LINK = re.compile(r"https?://|DOI\b(?<!\wDOI)|doi\b(?<!\wdoi)")
_ARTICLE_NUMBER = re.compile(r"(?i)\bart(?:\.|icle) n(?:o\.|umber) ?")
_AFTER_NAME = re.compile(rf";|[ ,.]\(?{YEAR}\b")
_NO_NAME = re.compile(r"(?i)^in[: ]|https?:|\(eds?\b|\bissn\b|\bdoi\b|, [A-Z]\.|\bet al\b|\d{3}|^[\W\d]+$")
_ENDS_IN_LABEL = re.compile(
    r"\b\d{1,3},?(?: [^\W\d]{1,8}){1,2}[.: ]*$"
)  # "Fen, Τόμ. 12, Αρ": what follows is no volume
_ISSN = re.compile(r"(?i)issn\W{0,3}(\d{4}-?\d{3}[\dx])")
_CITES_A_WORK = re.compile(rf"\w, [A-Z]\.[^()]{{0,200}}\({YEAR}\)")  # by its authors and year
_AFTER_TITLE = tuple(".,?!'\"’”)]")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"\w+")


def fill_from_citations(record: Record, said: Statements) -> None:
    for relation in said["relation"]:
        key, _, value = relation.partition(":")
        if key in _KEYED:
            said.add(_KEYED[key], value.strip())
    for term in _OWN_FIELDS:
        if term in said:
            setattr(record, term, said[term][0])
    if "pages" in said and not record.first_page:
        _take(record, _PAGES.search(said["pages"][0]))
    record.issns = said["issn"]
    values = said["source"] + said["identifier"] + said["relation"]
    if not (free_text := [value for value in values if not value.startswith(_NOT_CITATIONS)]):
        return
    relations = set(said["relation"])
    of_its_own = (value for value in free_text if not (value in relations and _cites_another(value, record.title)))
    record.issns += [issn for value in of_its_own for issn in _issns(value)]
    if _read_openurl(record, free_text) or record.type not in _IN_JOURNALS:
        return
    if "source" in said and _read_ojs(record, said["source"]):
        return
    for citation in _citations(record.title, free_text, relations):
        if _read(record, citation, said["publisher"]):
            break
    if record.issns and not record.journal:  # beside an ISSN, a source that is just a name is the journal's
        record.journal = next((name for name in said["source"] if not re.search(r"\d|://", name)), None)


def _read_openurl(record: Record, values: list[str]) -> bool:
    """True if there is one that says where the work appeared."""
    for value in values:
        if value.startswith(OPENURL):
            said = dict(parse_qsl(value))
            facts = {field: said[key] for field, key in OPENURL_KEYS.items() if key in said}
            _fill(record, facts)
            return bool(facts)
    return False


def _read_ojs(record: Record, sources: list[str]) -> bool:
    """It cites the issue once in each of the journal's languages: a label that is unknown in one may not be in all."""
    citations = (" ".join(each.split()) for each in sources if ";" in each and len(each) <= LONGEST_CITATION)
    readings = [facts for facts in map(ojs.read_citation, citations) if facts and len(facts["journal"]) <= LONGEST_NAME]
    for facts in readings:
        _fill(record, facts)
    return bool(readings)


def _cites_another(relation: str, title: str | None) -> bool:
    """EPrints gives the record's own citation as a relation too."""
    return bool(_CITES_A_WORK.search(relation)) and (title or "")[:LONGEST_NAME] not in relation


def _issns(value: str) -> list[str]:
    if "ssn" not in value.lower() and "-" not in value[:6]:  # eight bare digits could be anything
        return []
    candidates = _ISSN.findall(value) or [value]
    return [issn for candidate in candidates if (issn := parse_issn(candidate))]


def _citations(title: str | None, values: list[str], relations: set[str]) -> Iterator[str]:
    """Each value from where the journal's name would start."""
    ending = None
    for value in values:
        if not _DIGIT.search(value) or " " not in (value := " ".join(value.split())):
            continue
        ending = ending or _WORD.findall(_lower((title or "")[-LONGEST_NAME:]))[-4:]
        if (rest := _after(ending, value)) is not None:
            yield rest[:LONGEST_CITATION]
        elif len(value) <= LONGEST_CITATION and (value not in relations or ";" in value):
            yield value  # a relation cites another work, unless it is "Journal; vol. 3"


def _after(ending: list[str], citation: str) -> str | None:
    """What follows the last words of the title, if they are there."""
    lowered = _lower(citation)
    start = 0
    while ending and (start := lowered.find(ending[-1], start + 1)) > 0:
        end = start + len(ending[-1])
        before = _WORD.findall(lowered, max(0, end - LONGEST_NAME), end)
        rest = citation[end:]
        if len(before) > len(ending) and before[-len(ending) :] == ending and rest.lstrip().startswith(_AFTER_TITLE):
            return rest.lstrip(" .,:?!'\"’”)]") or None
    return None


def _lower(text: str) -> str:
    """Of the same length: one letter would grow."""
    return text.replace("İ", "I").lower()


def _read(record: Record, written: str, publishers: list[str]) -> bool:
    if not _DIGIT.search(written):
        return False
    link = _LINK.search(written)
    citation = (written[: link.start()] if link else written).strip()
    if " n" in citation.lower():
        citation = _ARTICLE_NUMBER.sub("p. ", citation)
    volume, issue = _VOLUME.search(citation), _ISSUE.search(citation)
    before = citation[: issue.start()] if issue else citation
    bare = None if volume else _UNLABELLED.search(before) or _VOLUME_BEFORE_ISSUE.search(before)
    numbering = [match for match in (volume, bare, issue) if match]
    unnumbered = _UNNUMBERED.search(citation) or (_ENDS_IN_YEAR.search(citation) if link else None)
    if not (starts := [match.start() for match in (*numbering, unnumbered) if match]):
        return False
    name = _AFTER_NAME.split(citation[: min(starts)], maxsplit=1)[0].strip(" ,.:;(")
    if _NO_NAME.search(name) or (bare and _ENDS_IN_LABEL.search(citation, 0, bare.start())) or len(name) > LONGEST_NAME:
        return False
    for publisher in publishers:  # HAL puts it after the journal
        name = name.removesuffix(f", {publisher}")
    if name and not record.journal:
        record.journal = name + "." if ". " in name and citation.startswith(name + ".") else name
    for match in numbering:
        _take(record, match)
    for shape in _CITED_PAGES:
        if not record.last_page or not record.first_page:
            _take(record, shape.search(citation))
    return True


def _take(record: Record, match: re.Match[str] | None) -> None:
    if match:
        _fill(record, match.groupdict())


def _fill(record: Record, facts: Facts) -> None:
    for field, value in facts.items():
        if value and not getattr(record, field):
            setattr(record, field, value)
