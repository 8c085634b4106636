"""Taking a page's records all the way to the store's door in one step, which another process can do."""

import time
from collections import Counter, deque
from statistics import median

from corescrapy.ingest.sink import SURELY_SMALL
from corescrapy.ingest.stages import cleansing, normalizing
from corescrapy.jobs.spare_cores import SpareCores
from corescrapy.model import Record, RecordState, Source
from corescrapy.model.privacy import keep_private
from corescrapy.sources.oai.responses import OaiResponse, read_response
from corescrapy.store.arrivals import arrival_of

# Of a page's CPU time, what our rules take; the rest is parsing and packing. Records that give the rules little to do
# are quick enough without workers, which would add about as much CPU time as they saved in waiting.
LEAST_SHARE_FOR_WORKERS = 0.7
PAGES_JUDGED = 5


def is_usable(record: Record) -> bool:
    return record.state is RecordState.LIVE and bool(record.title)


class Finisher:
    """For the pages of one source, whose records are much alike."""

    def __init__(self, source: Source, spare_cores: SpareCores) -> None:
        self._source = source
        self._spare_cores = spare_cores
        self._shares = deque([0.0] * PAGES_JUDGED, PAGES_JUDGED)

    async def read(self, body: bytes, content_type: str | None, rules: str) -> OaiResponse:
        """As `read_response`, but with most records in `finished`."""
        terms = body, content_type, self._source.key, self._source.url, rules
        if median(self._shares) >= LEAST_SHARE_FOR_WORKERS:
            page, share = await self._spare_cores.run(_read_and_finish, *terms)
        else:
            page, share = _read_and_finish(*terms)
        self._shares.append(share)
        return page


def _read_and_finish(
    body: bytes, content_type: str | None, key: str, url: str, rules: str
) -> tuple[OaiResponse, float]:
    keep_private(url, key)  # a worker has not read the source, and a finding may quote its address
    began = time.thread_time_ns()
    page = read_response(body, key, content_type)
    parsed = time.thread_time_ns()
    ordinary = _take_ordinary(page)
    for record in ordinary:
        cleansing(record, ())
        normalizing(record)
    ruled = time.thread_time_ns()
    page.finished = [arrival_of(record, rules) for record in ordinary]
    return page, (ruled - parsed) / max(time.thread_time_ns() - began, 1)


def _take_ordinary(page: OaiResponse) -> list[Record]:
    """Leaves in the page each record about which the job may have something to decide."""
    times = Counter(header.identifier for header in page.headers)
    ordinary, left = list[Record](), list[Record]()
    for record in page.records:
        is_small = record.raw and len(record.raw.content) <= SURELY_SMALL
        (ordinary if is_usable(record) and is_small and times[record.source_id] == 1 else left).append(record)
    page.listed.keep_only(left)
    return ordinary
