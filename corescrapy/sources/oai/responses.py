"""One OAI-PMH response, whatever its verb, as plain values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from corescrapy.formats.metadata.records import Header, note_repair, read_header
from corescrapy.formats.xml import Element, child, child_text, children, descendants, local_name, parse_xml, text, texts
from corescrapy.model import Finding, Record
from corescrapy.sources.oai.listed import ListedRecords
from corescrapy.store.arrivals import Arrival
from corescrapy.values.dates import parse_moment

__all__ = ["Header", "Identity", "OaiResponse", "OaiSet", "OfferedFormat", "read_response"]


VERBS = frozenset({"Identify", "ListMetadataFormats", "ListSets", "ListIdentifiers", "ListRecords", "GetRecord"})


@dataclass(slots=True)
class Identity:
    name: str | None = None
    base_url: str | None = None
    protocol_version: str | None = None
    admin_emails: list[str] = field(default_factory=list)
    earliest: str | None = None
    deleted_policy: str | None = None  # no, transient or persistent
    granularity: str | None = None
    compression: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class OfferedFormat:
    prefix: str
    namespace: str | None = None
    schema: str | None = None


@dataclass(frozen=True, slots=True)
class OaiSet:
    spec: str
    name: str | None = None


@dataclass(slots=True)
class OaiResponse:
    date: datetime | None = None
    verb: str | None = None
    errors: dict[str, str] = field(default_factory=dict)  # code to message
    headers: list[Header] = field(default_factory=list)  # also of records that could not be read
    token: str | None = None
    list_size: int | None = None
    whole: bool = True  # only then does the lack of a token end a list
    findings: list[Finding] = field(default_factory=list)
    identity: Identity | None = None
    formats: list[OfferedFormat] = field(default_factory=list)
    sets: list[OaiSet] = field(default_factory=list)
    listed: ListedRecords = field(default_factory=lambda: ListedRecords(source=""))
    finished: list[Arrival] = field(default_factory=list)  # by a Finisher. They are not among `records`

    @property
    def records(self) -> list[Record]:
        return list(self.listed.read().values())

    @property
    def lost(self) -> list[str | None]:
        """The identifier, if known, of each record that could not be read."""
        self.listed.read()
        return self.listed.lost

    @property
    def refusals(self) -> set[str]:
        """The codes of its errors, less the one that only means an empty list."""
        return self.errors.keys() - {"noRecordsMatch"}


def read_response(body: bytes, source: str, content_type: str | None = None) -> OaiResponse:
    """Raises Unreadable for anything without an OAI-PMH root, so that it cannot pass for an empty list."""
    parsed = parse_xml(body, units=("record",), roots=("OAI-PMH",), content_type=content_type)
    root = parsed.root
    response = OaiResponse(
        date=parse_moment(child_text(root, "responseDate")), whole=parsed.whole, listed=ListedRecords(source)
    )
    answer = next((element for element in root if local_name(element) in VERBS), None)
    for error in children(root, "error") + children(answer, "error"):
        response.errors[error.get("code", "").strip()] = text(error) or ""
    if answer is not None:
        response.verb = local_name(answer)
        _read_answer(response, answer)
    if (token := next(descendants(root, "resumptionToken"), None)) is not None:
        response.token = text(token)
        size = token.get("completeListSize", "").strip()
        response.list_size = int(size) if size.isdecimal() and len(size) < 16 else None
    _take_listed(response, root)
    if parsed.cut_off is not None:
        header = _take_header(response, child(parsed.cut_off, "header"))
        response.listed.lost.append(header.identifier if header else None)
    for repair in parsed.repairs:
        if repair.unit is not None and (record := response.listed.read().get(repair.unit)):
            note_repair(record, repair.code, repair.found)
        else:
            response.findings.append(repair.finding(source))
    return response


def _read_answer(response: OaiResponse, answer: Element) -> None:
    if response.verb == "Identify":
        response.identity = Identity(
            name=child_text(answer, "repositoryName"),
            base_url=child_text(answer, "baseURL"),
            protocol_version=child_text(answer, "protocolVersion"),
            admin_emails=[address.removeprefix("mailto:") for address in texts(answer, "adminEmail")],
            earliest=child_text(answer, "earliestDatestamp"),
            deleted_policy=(child_text(answer, "deletedRecord") or "").lower() or None,
            granularity=child_text(answer, "granularity"),
            compression=texts(answer, "compression"),
        )
    response.formats = [
        OfferedFormat(prefix, child_text(offer, "metadataNamespace"), child_text(offer, "schema"))
        for offer in children(answer, "metadataFormat")
        if (prefix := child_text(offer, "metadataPrefix"))
    ]
    response.sets = [
        OaiSet(spec, child_text(each, "setName"))
        for each in children(answer, "set")
        if (spec := child_text(each, "setSpec"))
    ]


def _take_listed(response: OaiResponse, root: Element) -> None:
    for element in _listed(root) if response.verb not in ("Identify", "ListSets", "ListMetadataFormats") else ():
        is_record = local_name(element) == "record"
        header = _take_header(response, next(element.iterchildren("{*}header"), None) if is_record else element)
        if header is None:
            response.listed.lost.append(None)
        elif is_record:
            response.listed.unread.append((element, header))
        elif response.verb != "ListIdentifiers":
            response.listed.lost.append(header.identifier)


def _listed(parent: Element) -> Iterator[Element]:
    """Records and bare headers, also where a stray tag has wrapped them."""
    for element in parent:
        if local_name(element) in ("record", "header"):
            yield element
        else:
            yield from _listed(element)


def _take_header(response: OaiResponse, element: Element | None) -> Header | None:
    if header := read_header(element):
        response.headers.append(header)
    return header
