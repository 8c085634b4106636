"""A harvested record, worked out as far as can be done without asking the store.

It is a few flat values where a record is hundreds of objects, so it costs little to hand to another thread or process.
"""

from collections.abc import Collection
from hashlib import sha256
from typing import NamedTuple

import orjson

from corescrapy.model import Finding, Record, RecordState, coverage, record_id
from corescrapy.store import rows
from corescrapy.store.tables import Row


class Arrival(NamedTuple):
    id: str
    source: str
    source_id: str
    state: RecordState
    data: bytes  # the exported fields, in JSON
    columns: Row  # the others that follow from the record alone
    digest: str | None  # of its raw form and the rules that read it
    aliases: list[Row]
    findings: list[Finding]
    audited: Record | None  # the record itself, if it was audited on its way


def arrival_of(record: Record, rules: str | None = None) -> Arrival:
    """`rules` is their version, where nothing but they and the raw record have decided what the record is."""
    raw = record.raw
    columns = rows.derived_columns(record, raw.format if raw else None) | rows.raw_columns(raw)
    columns.update(supplied=columns["known"] & ~coverage.worked_on(record), quality_level=record.quality_level)
    return Arrival(
        record.id,
        record.source,
        record.source_id,
        record.state,
        orjson.dumps(rows.data_of(record)),
        columns,
        digest_of(rules, raw.content) if rules and raw else None,
        alias_rows(record, record.aliases),
        list(record.findings),
        record if record.audit else None,
    )


def digest_of(rules: str, content: bytes) -> str:
    return sha256(rules.encode() + content).hexdigest()[:24]


def alias_rows(record: Record, aliases: Collection[str]) -> list[Row]:
    return [
        {"id": record_id(record.source, alias), "source": record.source, "source_id": record.source_id}
        for alias in aliases
    ]
