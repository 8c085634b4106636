"""The records of one response. They are read only when asked for, so that unchanged ones need not be read at all."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable

from corescrapy.formats.metadata.records import Header, read_record
from corescrapy.formats.xml import Element, serialize
from corescrapy.model import Record

logger = logging.getLogger(__name__)


class ListedRecords:
    def __init__(self, source: str) -> None:
        self.unread: list[tuple[Element, Header]] = []
        self.lost: list[str | None] = []
        self._source = source
        self._records: dict[Element | int, Record] = {}

    def contents(self, among: Collection[str]) -> dict[str, bytes]:
        """The raw form of each unread record that the response names only once."""
        times = Counter(header.identifier for _, header in self.unread)
        return {
            header.identifier: serialize(element)
            for element, header in self.unread
            if header.identifier in among and times[header.identifier] == 1 and not header.deleted
        }

    def pass_over(self, identifiers: Collection[str]) -> None:
        self.unread = [(element, header) for element, header in self.unread if header.identifier not in identifiers]

    def keep_only(self, records: Iterable[Record]) -> None:
        """Of those that have been read. Their elements are let go, since none can be sent to another process."""
        self._records = dict(enumerate(records))

    def read(self) -> dict[Element | int, Record]:
        unread, self.unread = self.unread, []
        for element, header in unread:
            try:
                self._records[element] = read_record(element, header, self._source)
            except Exception:  # one record must not cost the page
                logger.debug("Could not read %r", header.identifier, exc_info=True)
                self.lost.append(header.identifier)
        return self._records
