"""What a store holds, and the version of that format."""

import re
from collections.abc import Callable

from corescrapy.errors import StoreError
from corescrapy.model.record import id_prefix
from corescrapy.store.tables import Backend, Between, Column, TableSpec, Where, get

TEXT, INTEGER, REAL, BYTES, JSON = Column

# A new table, column or index needs no new version: back ends add what they lack. Any other change does.
FORMAT_VERSION = 1
MIGRATIONS: dict[int, Callable[[Backend], None]] = {}  # from each version to the next; each can be repeated safely

META = TableSpec("meta", {"value": JSON})

SOURCES = TableSpec(
    "sources",
    {"spelling": TEXT, "url_spelling": TEXT, "url": TEXT, "kind": TEXT}
    | {"options": JSON, "last_options": JSON, "profile": JSON, "searched_with": JSON}
    | {"imported": INTEGER},  # only an import has registered it, and nobody has asked for it to be harvested
    [("spelling",), ("url_spelling",)],
)

# A job's checkpoint shares a row with its lease, so one atomic write can test the one and move the other.
JOBS = TableSpec(
    "jobs",
    {"source": TEXT, "task": TEXT, "owner": TEXT, "expires": REAL, "holder": TEXT, "crashes": INTEGER}
    | {
        "updated": REAL,
        "due": REAL,
        "interval": REAL,
        "why": TEXT,
        "paused": INTEGER,  # by the operator: it keeps its due time, but no scheduler starts it
        "outlook": JSON,  # its RunStats
        "checkpoint": JSON,
        "made_for": TEXT,  # the address and kind that the checkpoint holds for
        "history": JSON,
    },
    [("source",), ("updated",)],
)

RECORDS = TableSpec(
    "records",
    {
        "source": TEXT,
        "source_id": TEXT,
        "state": TEXT,
        "doi": TEXT,  # with the layers applied
        "first_seen": REAL,  # null in the bare tombstone of a purged source
        "seen": REAL,  # the start of the last listing that held it
        "changed": REAL,  # when what we export of it last changed; null if it was never live. Stamped in a batch
        "supplied": INTEGER,  # coverage bits: the fields that came straight from the source
        "known": INTEGER,  # and those that we have after our own work
        "open": INTEGER,  # a repository record, or under an open licence
        "quality_level": INTEGER,
        "audit_due": REAL,
        "audit_tries": INTEGER,
        "fulltext_due": REAL,
        "fulltext_tries": INTEGER,
        "fulltext_reopenings": INTEGER,  # how often a change to the record has brought a failed search forward
        "fulltext_status": TEXT,
        "sha256": TEXT,
        "work_id": TEXT,
        "data": JSON,  # cleansed and normalised, from the source alone
        "audit": JSON,  # this and the next three are layers, which a harvest never writes
        "review": JSON,
        "fulltext": JSON,
        "enrichment": JSON,
        "rules": TEXT,  # a digest of `raw` and the rules that made `data` of it, if nothing else had a hand in that
        "raw_format": TEXT,
        "raw_context": JSON,
        "raw": BYTES,  # Zstandard
    },
    [
        ("source", "seen"),
        ("source", "audit_due"),
        ("source", "fulltext_due"),
        ("changed", "id"),
        ("source", "changed", "id"),
        ("doi",),
        ("sha256",),
        ("source", "supplied", "known", "quality_level", "fulltext_status", "state"),  # so that tallies read no rows
    ],
    id_prefixes={"source": id_prefix},
)

ALIASES = TableSpec("aliases", {"source": TEXT, "source_id": TEXT})


def _prefix_of_scope(scope: str) -> str | None:
    record = re.fullmatch(r"\w+ ([0-9a-f]{8})[0-9a-f]{16}", scope)
    return record[1] if record else None


FINDINGS = TableSpec(
    "findings",
    {"source": TEXT, "source_id": TEXT, "scope": TEXT, "code": TEXT, "severity": TEXT}
    | {"opened": REAL, "closed": REAL, "field": TEXT, "found": TEXT, "expected": TEXT, "message": TEXT},
    [("scope",), ("closed",), ("source", "closed", "code", "severity", "field", "opened")],
    id_prefixes={"source": id_prefix, "scope": _prefix_of_scope},
)

REVIEWS = TableSpec(
    "reviews",
    {"source": TEXT, "record": TEXT, "decision": TEXT, "asked": REAL, "decided": REAL, "data": JSON},
    [("record",), ("source",)],
)

SITES = TableSpec("sites", {"model": JSON})

TAKEDOWNS = TableSpec("takedowns", {"at": REAL, "reason": TEXT})  # by the file's SHA-256

# Which source each file was fetched for. A job that was stopped may have stored one that no record names.
FILE_SOURCES = TableSpec("file_sources", {"source": TEXT, "sha256": TEXT})

REMOVALS = TableSpec("removals", {"purge": INTEGER, "unfinished": INTEGER})  # by the key of the source

BOOKMARKS = TableSpec("bookmarks", {"place": JSON})  # unfinished passes, and where the files are: no copy shares them
UNFINISHED_COPY = "copy"  # the bookmark that a copy has until it is whole


def of_source(source: str) -> Where:
    """Matches one source's rows through the primary index, in a table whose ids begin with `id_prefix`."""
    return {"id": Between(id_prefix(source), id_prefix(source) + "~"), "source": source}


def bring_up_to_date(backend: Backend) -> None:
    """Stamps a new store, migrates an older one, and refuses a newer one before touching it."""
    meta = backend.table(META)
    stamp = get(meta, "format")
    if stamp is None:
        meta.insert_missing([{"id": "format", "value": FORMAT_VERSION}])
        return
    if stamp["value"] > FORMAT_VERSION:
        raise StoreError(
            f"The store at {backend.name} has format {stamp['value']}, "
            f"and this corescrapy reads only up to {FORMAT_VERSION}. Upgrade corescrapy to open it."
        )
    for version in range(stamp["value"], FORMAT_VERSION):
        MIGRATIONS[version](backend)
        meta.upsert([{"id": "format", "value": version + 1}])
