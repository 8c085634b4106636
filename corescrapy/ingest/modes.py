"""Why a record is on its way to the store. That decides which stages it passes, and what of it is written."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from corescrapy.model import Record
from corescrapy.store import Store
from corescrapy.store.arrivals import Arrival


class Mode(Protocol):
    fresh: ClassVar[bool]  # it has just been read from its source's words, so it is yet to be cleansed and normalised

    def write(self, store: Store, records: list[Any]) -> Mapping[str, int]:
        """In the store's thread. Returns what the run's report is to count them as."""


@dataclass(frozen=True)
class Listed:
    """Its source has just sent it. It waits for the store as an Arrival."""

    fresh: ClassVar[bool] = True
    listing: float  # from `store.records.new_listing`. What a whole listing did not hold may have been withdrawn
    rules: str | None = None  # their version, where nothing but they and the raw record decide what is stored

    def write(self, store: Store, records: list[Arrival]) -> Mapping[str, int]:
        return store.save_harvest(records, self.listing)


@dataclass(frozen=True)
class Reread:
    """It was read again from its stored raw record, which a harvest may have replaced meanwhile."""

    fresh: ClassVar[bool] = True

    def write(self, store: Store, records: list[Record]) -> Mapping[str, int]:
        return store.records.save(store.records.still_current(records))


@dataclass(frozen=True)
class Reworked(Reread):
    """It was also cleansed and normalised where it was read."""

    fresh: ClassVar[bool] = False
