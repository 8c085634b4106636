"""An OAI-PMH <record>, or a bare metadata document, as a Record."""

from dataclasses import dataclass, field
from urllib.parse import unquote

from corescrapy.codes import metadata as codes
from corescrapy.codes.xml import REPAIRS
from corescrapy.errors import Unreadable
from corescrapy.formats.metadata.catalogue import read_metadata
from corescrapy.formats.metadata.fill import fill
from corescrapy.formats.xml import Element, child, child_text, descendants, local_name, parse_xml, serialize, text
from corescrapy.model import Code, Origin, Raw, Record, RecordState, record_id

RAW_FORMAT = "oai"
_SOURCE_ID = "source_id"  # in a raw record's context, beside the repairs that were made to it


@dataclass(slots=True)
class Header:
    identifier: str
    datestamp: str | None = None
    deleted: bool = False
    sets: list[str] = field(default_factory=list)


def read_header(element: Element | None) -> Header | None:
    """None if it names no record."""
    if element is None:
        return None
    header = Header("", deleted=element.get("status", "").strip().lower() == "deleted")
    for part in element:
        name, value = local_name(part), text(part)
        if name == "identifier":
            header.identifier = header.identifier or value or ""
        elif name == "datestamp":
            header.datestamp = value
        elif name == "setSpec" and value:
            header.sets.append(value)
    return header if header.identifier else None


def read_record(element: Element, header: Header, source: str) -> Record:
    record = Record(source=source, source_id=header.identifier, datestamp=header.datestamp, sets=header.sets)
    record.raw = Raw(RAW_FORMAT, serialize(element))
    if header.deleted:
        record.state = RecordState.DELETED
        return record
    metadata, abouts = None, []
    for part in element:
        if (name := local_name(part)) == "metadata":
            metadata = part
        elif name == "about":
            abouts.append(part)
    if metadata is None or not len(metadata):
        record.state = RecordState.EMPTY
        record.note(codes.EMPTY, found=text(metadata))
    else:  # DSpace's qualified Dublin Core may have no root of its own
        _describe(record, metadata[0] if len(metadata) == 1 else metadata)
    for about in abouts:
        _read_about(record, about)
    if not header.datestamp:
        record.note(codes.NO_DATESTAMP, "datestamp")
    return record


def _describe(record: Record, metadata: Element) -> None:
    said = read_metadata(metadata)
    if said is not None:
        fill(record, said)
    if record.title or record.authors or record.abstract or record.doi or record.links:
        return
    record.state = RecordState.EMPTY
    if said is None:
        record.note(codes.UNKNOWN_FORMAT, found=str(metadata.tag))
    else:
        record.note(codes.EMPTY, found=" ".join((text(metadata) or "").split()) or None)


def _read_about(record: Record, about: Element) -> None:
    """Rights stated here are those of the metadata, so they never become the work's licence."""
    for rights in descendants(about, "rights", "rightsReference"):
        if statement := rights.get("ref") or text(rights):
            record.rights.append(statement)
    for origin in descendants(about, "originDescription"):
        base_url, identifier = child_text(origin, "baseURL"), child_text(origin, "identifier")
        if base_url and identifier:
            base_url = base_url if "://" in base_url else unquote(base_url)
            record.origins.append(Origin(base_url, identifier, child_text(origin, "datestamp")))


def note_repair(record: Record, code: Code, found: str | None) -> None:
    """The raw record is the repaired one, so it must remember the repair for when it is read again."""
    record.note(code, found=found)
    if record.raw:
        record.raw.context[code.name] = found or ""


def read_documents(data: bytes, source: str, source_id: str, content_type: str | None = None) -> list[Record]:
    """The <record>s of a file without an envelope, or else the one description that it holds, as `source_id`."""
    parsed = parse_xml(data, units=("record",), content_type=content_type)
    if not parsed.whole:
        raise Unreadable("the XML document is cut off before its end")
    elements = [parsed.root, *descendants(parsed.root, "record")]
    headed = {element: header for element in elements if (header := read_header(child(element, "header")))}
    lists = {element.getparent() for element in headed}
    if any(each not in headed and each.getparent() in lists and child(each, "header") is not None for each in elements):
        raise Unreadable("the header of one of its records has no identifier")
    records = {element: read_record(element, header, source) for element, header in headed.items()}
    if not records:
        records[parsed.root] = _read_bare(parsed.root, source, source_id)
    first = next(iter(records.values()))  # carries the repairs to the file as a whole
    for repair in parsed.repairs:
        note_repair(first if repair.unit is None else records.get(repair.unit, first), repair.code, repair.found)
    return list(records.values())


def read_document(data: bytes, source: str, source_id: str, content_type: str | None = None) -> Record:
    """One bare metadata document or <record>, keyed by `source_id` whatever its header says."""
    record, *others = read_documents(data, source, source_id, content_type)
    if others:
        raise Unreadable(f"expected one record, but the document holds {len(others) + 1}")
    record.source_id, record.id = source_id, record_id(source, source_id)
    for finding in record.findings:
        finding.source_id = source_id
    if record.raw:
        record.raw.context[_SOURCE_ID] = source_id
    return record


def _read_bare(root: Element, source: str, source_id: str) -> Record:
    if local_name(root).lower() in {"html", "body", "div"}:  # its <article> would pass for JATS
        raise Unreadable("it is a web page")
    if local_name(root) in {"collection", "modsCollection"} and len(root) > 1:
        raise Unreadable(f"expected one record, but the document holds {len(root)}")
    record = Record(source=source, source_id=source_id, raw=Raw(RAW_FORMAT, serialize(root), {_SOURCE_ID: source_id}))
    _describe(record, root)
    if record.state is RecordState.EMPTY and read_metadata(root) is None:
        raise Unreadable(f"<{local_name(root)[:40]}> is not a metadata format that corescrapy reads")
    return record


def reread(raw: Raw, source: str) -> Record:
    """The record that today's rules make of a stored one."""
    if source_id := raw.context.get(_SOURCE_ID):
        record = read_document(raw.content, source, source_id)
    else:
        record = read_documents(raw.content, source, "")[0]
    for name, found in raw.context.items():
        if name in REPAIRS:
            note_repair(record, REPAIRS[name], found or None)
    return record
