"""A record as a row, and a row as a record: what the source said, with the layers laid over it."""

from contextlib import suppress
from itertools import compress

from corescrapy.errors import Unreadable
from corescrapy.formats.dumps.entry import Claim
from corescrapy.model import Audit, AuditOutcome, Fulltext, Provenance, Raw, Record, RecordState, coverage
from corescrapy.model.codec import PUBLIC_FIELDS, decode, public_values
from corescrapy.model.record import fields_of_type
from corescrapy.quality.audit import fill_gaps
from corescrapy.sources.registry import journal_formats
from corescrapy.store.claims import lay_claims
from corescrapy.store.packing import pack, unpack
from corescrapy.store.tables import Row
from corescrapy.values.licences import is_open

LAYERS = ("audit", "review", "fulltext", "enrichment")
VIEW_COLUMNS = ("data", "state", "open", "work_id", "raw_format", *LAYERS)
RAW_COLUMNS = ("raw_format", "raw_context", "raw")
_FROM_FULLTEXT = "doi", "language", "header"
_ZERO_MATTERS = fields_of_type(int | None, bool | None)


def data_of(record: Record) -> Row:
    """The exported fields that have a value."""
    values = public_values(record)
    data = dict(compress(zip(PUBLIC_FIELDS, values, strict=True), values))
    for name in _ZERO_MATTERS:
        if (value := getattr(record, name)) is not None:
            data[name] = value
    if record.authors:
        data["authors"] = [author.as_stored() for author in record.authors]
    return data


def raw_columns(raw: Raw | None) -> Row:
    if raw is None:
        return {}
    return {"raw_format": raw.format, "raw_context": raw.context or None, "raw": pack(raw.content)}


def raw_columns_without_text(raw: Raw) -> Row:
    from corescrapy.formats.without_text import without_text  # few runs need it

    with suppress(Unreadable):  # no format that we know to carry a text
        raw = Raw(raw.format, without_text(raw), raw.context)
    return raw_columns(raw)


def raw_of(row: Row) -> Raw | None:
    return Raw(row["raw_format"], unpack(row["raw"]), row["raw_context"] or {}) if row["raw"] else None


def as_harvested(row: Row) -> Record:
    record = decode(Record, row["data"])
    record.state = RecordState(row["state"])
    return record


def view(row: Row) -> Record:
    """The record as it is exported. The layers fill gaps only, the most trusted first."""
    record = as_harvested(row)
    record.work_id = row.get("work_id")
    if row["review"]:
        fill_gaps(record, row["review"], Provenance.REVIEW)
    if row["audit"]:
        record.audit = decode(Audit, row["audit"])
        if row["review"] == record.audit.values:  # the first release left an accepted page marked as a near match
            record.audit.outcome = AuditOutcome.MATCH
        lay_audit(record)
    if row["fulltext"]:
        record.fulltext = found = decode(Fulltext, row["fulltext"])
        fill_gaps(record, found.header | {"doi": found.doi, "language": found.language}, Provenance.FULLTEXT)
    elif row["open"]:
        record.fulltext = Fulltext()
    if row["enrichment"]:
        lay_claims(record, [decode(Claim, claim) for claim in row["enrichment"]])
    return record


def metadata(row: Row) -> Record:
    """The view without its full text, whose references are slow to read."""
    record = view(row | {"fulltext": row["fulltext"] | {"references": [], "trace": []}} if row["fulltext"] else row)
    record.fulltext = None
    return record


def metadata_values(row: Row) -> Row:
    """The fields of `metadata` that are known. Where no layer can add any, they are stored just so."""
    if row["review"] or row["audit"] or row["enrichment"] or any(map((row["fulltext"] or {}).get, _FROM_FULLTEXT)):
        return data_of(metadata(row))
    values: Row = row["data"]
    return values | {"work_id": row["work_id"]} if row["work_id"] else values


def lay_audit(record: Record) -> None:
    if record.audit and record.audit.outcome is AuditOutcome.MATCH:
        fill_gaps(record, record.audit.values, Provenance.LANDING_PAGE)


def derived_columns(layered: Record, raw_format: str | None) -> Row:
    """What queries need to know of a record with its layers."""
    return {
        "doi": layered.doi,
        "known": coverage.known(layered),
        "open": int(raw_format not in journal_formats() or is_open(layered.license)),
    }
