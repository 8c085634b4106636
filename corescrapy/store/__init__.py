"""The store: the one place where anything is true. SQLite and MongoDB stand behind the interfaces of `tables`."""

import logging
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING, Self

from corescrapy.errors import StoreError, WrongCall
from corescrapy.model import Record, Source, Task
from corescrapy.model.privacy import seems_to_hold_secret
from corescrapy.store.agenda import Agenda
from corescrapy.store.arrivals import Arrival
from corescrapy.store.bookmarks import Bookmarks
from corescrapy.store.changes import Changes
from corescrapy.store.checkpoints import Checkpoints
from corescrapy.store.file_location import attach_files
from corescrapy.store.files import Files
from corescrapy.store.findings import Findings
from corescrapy.store.jobs import Jobs
from corescrapy.store.layers import Layers
from corescrapy.store.ranges import IdRanges
from corescrapy.store.records import Records
from corescrapy.store.removals import Removal, Removals
from corescrapy.store.reviews import Reviews, Sites
from corescrapy.store.schema import ALIASES, FILE_SOURCES, FINDINGS, META, RECORDS, UNFINISHED_COPY, bring_up_to_date
from corescrapy.store.sources import Sources
from corescrapy.store.sqlite import DATABASE, SqliteBackend
from corescrapy.store.tables import Backend, get
from corescrapy.values.paths import typed_path
from corescrapy.values.secrets import without_password

if TYPE_CHECKING:
    from corescrapy.store.citations import Citations
    from corescrapy.store.enrichment import Enrichment
    from corescrapy.store.membership import Membership
    from corescrapy.store.sketches import Sketches
    from corescrapy.store.works import Works

logger = logging.getLogger(__name__)

_PUBLIC_SECRET = (
    "The address %s seems to hold a secret, which every record, export and page will show. To keep it private, purge "
    "the source, add it without the secret, and then give the whole address to `corescrapy sources set --url`."
)


class Store:
    """Every call blocks, and may come from any thread."""

    def __init__(self, backend: Backend, files: str | None = None) -> None:
        bring_up_to_date(backend)
        attach_files(backend, files)
        self.backend = backend
        self.sources = Sources(backend)
        self.jobs = Jobs(backend)
        self.checkpoints = Checkpoints(backend)
        self.agenda = Agenda(backend)
        self.findings = Findings(backend)
        self.records = Records(backend, self.findings)
        self.layers = Layers(backend, self.findings)
        self.files = Files(backend)
        self.removals = Removals(backend, self.files)
        self.reviews = Reviews(backend)
        self.sites = Sites(backend)
        self.changes = Changes(backend)
        self.bookmarks = Bookmarks(backend)

    # A harvest needs none of the next five, and their modules are slow to import.

    @cached_property
    def works(self) -> "Works":
        from corescrapy.store.works import Works

        return Works(self.backend)

    @cached_property
    def sketches(self) -> "Sketches":
        from corescrapy.store.sketches import Sketches

        return Sketches(self.backend)

    @cached_property
    def membership(self) -> "Membership":
        from corescrapy.store.membership import Membership

        return Membership(self.backend)

    @cached_property
    def citations(self) -> "Citations":
        from corescrapy.store.citations import Citations

        return Citations(self.backend)

    @cached_property
    def enrichment(self) -> "Enrichment":
        from corescrapy.store.enrichment import Enrichment

        return Enrichment(self.backend)

    @property
    def name(self) -> str:
        """Its location, fit to be shown: without a password."""
        return self.backend.name

    def batch(self, *, announced: bool = True) -> AbstractContextManager[None]:
        """Groups several writes. One that changes no record need not be `announced` to followers, and costs less."""
        return self.backend.batch(announced=announced)

    def id_ranges(self, source: str | None) -> IdRanges:
        return IdRanges(self.backend, source)

    def shard(self) -> dict[str, dict[str, int]]:
        """Sets the shard keys, unless they are set. Returns how many rows of each large table each shard has."""
        from corescrapy.store import works

        large = works.WORKS, works.SKETCHES, works.CITATIONS
        return self.backend.shard([RECORDS, FINDINGS, ALIASES, FILE_SOURCES, *large])

    def ping(self) -> None:
        """Raises StoreError unless the store answers."""
        get(self.backend.table(META), "format")

    @classmethod
    def open(cls, location: str, *, files: str | None = None, even_unfinished: bool = False) -> Self:
        """Makes the store if it is not there yet. A copy that was cut short is refused, unless it is asked for.

        `files` is an s3:// address for its files. The store remembers that, so it need be given only once.
        """
        backend = _backend(location)
        try:
            store = cls(backend, files)
            if not even_unfinished and (origin := store.unfinished_copy_of()):
                raise StoreError(
                    f"{store.name} is an unfinished copy of {origin}, and lacks some of it. Repeat the `corescrapy "
                    "copy` that began it. If the original is lost, `corescrapy check --repair` keeps what there is."
                )
        except BaseException:
            backend.close()
            raise
        return store

    def unfinished_copy_of(self) -> str | None:
        bookmark = self.bookmarks.read([UNFINISHED_COPY]).get(UNFINISHED_COPY)
        return bookmark["origin"] if bookmark else None

    def register(self, sources: Sequence[Source]) -> list[tuple[Source, bool]]:
        """Each distinct source as stored, and whether it is new. A new one is due at once."""
        self.removals.readmit({source.key for source in sources})
        registered = self.sources.register(sources)
        for source, is_new in registered:
            if is_new and seems_to_hold_secret(source.key):
                logger.warning(_PUBLIC_SECRET, without_password(source.key))
        self.agenda.add({source.key: source.options.priority or 1 for source, _ in registered}, Task.HARVEST)
        return registered

    def take_down(self, records: Sequence[Record], reason: str | None) -> list[Record]:
        """Returns them, and all other records that had one of their files."""
        files = {record.fulltext.sha256 for record in records if record.fulltext and record.fulltext.sha256}
        for sha256 in files:  # first, since the records are the only way to the files
            self.files.take_down(sha256, reason)
        holders = [holder for sha256 in files for holder in self.layers.holders(sha256)]
        affected = list({record.id: record for record in (*records, *holders)}.values())
        self.records.strip_raw_texts([record.id for record in affected])
        self.layers.take_down(affected)
        return affected

    def save_harvest(self, arrivals: Sequence[Arrival], seen: float) -> Counter[str]:
        """Records from a listing, with the audits of those that had one on their way."""
        counts = self.records.take_in(arrivals, seen)
        if audited := [arrival.audited for arrival in arrivals if arrival.audited]:
            self.layers.save_audits(audited)
        return counts

    def remove_source(self, key: str, *, with_records: bool) -> Removal:
        """A job that is running on it stores nothing more."""
        return self.removals.remove(key, purge=with_records)

    def close(self) -> None:
        self.backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()


def is_server(location: str) -> bool:
    return location.lower().startswith(("mongodb:", "mongodb+srv:"))


def is_absent(location: str) -> bool:
    """Whether opening it would make a new folder or database file."""
    folder = typed_path(location)
    return not _SCHEME.match(location) and not folder.is_file() and not (folder / DATABASE).exists()


_SCHEME = re.compile(r"[a-z][\w+]+:/|mongodb:", re.IGNORECASE)


def _backend(location: str) -> Backend:
    if is_server(location):
        with warnings.catch_warnings(action="ignore"):  # pymongo imports a deprecated part of cryptography
            from corescrapy.store.mongo import MongoBackend  # and is slow to import

        return MongoBackend(location)
    if _SCHEME.match(location):
        raise WrongCall(
            f"CORESCRAPY_STORE is {without_password(location)!r}, but must be a folder or mongodb://host/database."
        )
    return SqliteBackend(typed_path(location).absolute())
