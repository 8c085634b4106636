"""What a rule is, and what rules have in common."""

from collections.abc import Callable
from dataclasses import dataclass

from corescrapy.codes.feed import BURIED, ELEMENTS, lifted_from
from corescrapy.codes.record import BOILERPLATE
from corescrapy.model import Author, Provenance, Record
from corescrapy.values.citations import Facts
from corescrapy.values.identifiers import parse_identifier

LONGEST_QUOTE = 60  # characters
MOST_QUOTES = 5


@dataclass(frozen=True, slots=True)
class Rule:
    """`apply` changes a record in place and leaves a finding for each fault. A second call changes nothing."""

    name: str
    reason: str
    apply: Callable[[Record], None]
    feeds_only: bool = False


def is_feed_item(record: Record) -> bool:
    return record.raw is not None and record.raw.format == "feed"


def change(record: Record, field: str, value: object) -> None:
    """Changes a field in substance. An emptied field has no provenance: an audit may yet fill it."""
    setattr(record, field, value)
    if value:
        record.provenance[field] = Provenance.CLEANSED
    else:
        record.provenance.pop(field, None)


def lift(record: Record, facts: Facts, place: str, text: str) -> None:
    """Fills the record's gaps with what was buried in `text`."""
    for field, value in facts.items():
        if field in ELEMENTS and not getattr(record, field):
            change(record, field, _as_field(field, value))
            record.note(BURIED, field, text, ELEMENTS[field], message=lifted_from(place, field))


def note_boilerplate(record: Record, written: str, abstract: str, removed: list[str]) -> None:
    """The message quotes what was removed, which may lie beyond the part of the abstract that a finding shows."""
    quoted = ", ".join(f"“{text[:LONGEST_QUOTE]}”" for text in removed[:MOST_QUOTES])
    record.note(BOILERPLATE, "abstract", written, abstract, message=f"Removed from the abstract: {quoted}.")


def _as_field(field: str, value: str) -> object:
    match field:
        case "authors":
            return [Author(value)]
        case "subjects":
            return [word for part in value.split(";" if ";" in value else ",") if (word := part.strip(" ."))]
        case "identifiers":
            return [identifier] if (identifier := parse_identifier(value)) else []
    return value
