"""MARC 21 as MARCXML, or as the older oai_marc."""

import re
from collections import defaultdict

from corescrapy.formats.metadata.statements import Statements, Term, with_subtitle
from corescrapy.formats.xml import Element, children, text

Field = dict[str, list[str]]  # subfields by their codes

# Tag and subfield. 269, 980 and the short subfields of 773 are Invenio's.
_PLACES: dict[Term, str] = {
    "other_title": "246a 242a",
    "abstract": "520a",
    "issued": "260c 264c 269c 269a 773y",
    "publisher": "260b 264b 502c",
    "language": "041a 546a",
    "subject": "650a 653a",
    "rights": "540u 540a 542l 506a",
    "type": "655a 980b 980a",
    "degree": "502a 502b",
    "journal": "773t 773p",
    "issn": "022a 773x",
    "volume": "773v",
    "issue": "773n",
    "pages": "773c",
    "identifier": "856u",
}
_AUTHOR_ROLE = re.compile(r"aut|verfasser|cre(?:ator)?\b|dis(?:sertant)?\b", re.IGNORECASE)
_CLOSING_PUNCTUATION = re.compile(r"(?:[/:;,=]|(?<=\w{3})\.)$")  # cataloguers end a subfield with what joins the next
LEADER_LENGTH = 24
_LEADER_TYPES = {"am": "book", "ab": "article"}


def read(root: Element) -> Statements:
    fields = _fields(root)
    # Zenodo names the journal in 909, and lists related works in 773.
    fields["773"] = [host for host in fields["773"] if "i" not in host or "t" in host]
    fields["773"] += [host for host in fields["909"] if "p" in host and "o" not in host]
    said = Statements()
    for title in fields["245"]:
        parts = [with_subtitle(_first(title, "a"), _first(title, "b")), _first(title, "n"), _first(title, "p")]
        said.add("title", ". ".join(filter(None, parts)))
    for term, places in _PLACES.items():
        for place in places.split():
            values = [value for field in fields[place[:3]] for value in field.get(place[3], ())]
            said.add(term, *(values if term in ("abstract", "identifier", "rights") else map(_trimmed, values)))
    _read_authors(said, fields)
    _read_identifiers(said, fields)
    for host in fields["773"]:
        said.add("source", "; ".join(host.get("t", []) + host.get("g", [])) if "g" in host else None)
    if fields["502"]:
        said.add("type", "thesis")
    if "type" not in said:
        leader = root.findtext("{*}leader", "").rstrip()[-LEADER_LENGTH:]  # it may begin with blanks
        said.add("type", _LEADER_TYPES.get(leader[6:8]))
    for control in children(root, "controlfield"):
        if control.get("tag") == "008" and len(fixed := control.text or "") >= 38:
            said.add("created", fixed[7:11] if fixed[7:11].isdigit() else None)
            said.add("language", fixed[35:38].strip("| "))
    return said


def _fields(root: Element) -> defaultdict[str, list[Field]]:
    fields: defaultdict[str, list[Field]] = defaultdict(list)
    for element in children(root, "datafield") + children(root, "varfield"):
        field: Field = {}
        for subfield in element:
            if value := text(subfield):
                field.setdefault(subfield.get("code") or subfield.get("label", ""), []).append(value)
        fields[element.get("tag") or element.get("id", "")].append(field)
    return fields


def _read_authors(said: Statements, fields: defaultdict[str, list[Field]]) -> None:
    """A body that is added with no role, in 710, is mostly the department or the sponsor."""
    people = fields["100"] + fields["700"] + fields["720"]
    for field in filter(_names_an_author, people):
        ids = [each.rpartition(")")[2] for code in "01j" for each in field.get(code, ())]  # (orcid)0000-...
        said.add_author(_first(field, "a"), ids=ids, affiliations=map(_trimmed, field.get("u", ())))
    for tag in "110", "710":
        for field in filter(_names_an_author, fields[tag]):
            if _roles(field) or (tag == "110" and not people):
                said.add_organisation(". ".join(map(_trimmed, field.get("a", []) + field.get("b", []))))


def _roles(field: Field) -> list[str]:
    return field.get("4", []) + field.get("e", [])


def _names_an_author(field: Field) -> bool:
    wrote_it = not _roles(field) or any(map(_AUTHOR_ROLE.match, _roles(field)))
    return wrote_it and "t" not in field  # with a title, the field names another work


def _read_identifiers(said: Statements, fields: defaultdict[str, list[Field]]) -> None:
    for field in fields["024"]:
        said.add_identifier(_first(field, "2"), _first(field, "a"))
    for field in fields["020"]:
        said.add_identifier("isbn", _first(field, "a"))
    for field in fields["037"]:
        if _first(field, "9") == "arXiv":
            said.add_identifier("arxiv", _first(field, "a"))
    said.add("relation", *(_first(host, "a") for host in fields["773"]))  # Invenio's place for an article's DOI


def _first(field: Field, code: str) -> str | None:
    return _trimmed(field[code][0]) if code in field else None


def _trimmed(value: str) -> str:
    return _CLOSING_PUNCTUATION.sub("", value).strip()
