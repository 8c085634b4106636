"""A job's records on their way through Scrapy's spider middlewares and pipelines to the job's batch."""

import asyncio
from collections import deque
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from corescrapy.codes.source import RECORD_DROPPED
from corescrapy.crawling.items import as_item, as_record
from corescrapy.crawling.logs import NotExported
from corescrapy.errors import StoreError, Unreadable
from corescrapy.extending.soundness import unsoundness
from corescrapy.ingest.modes import Mode
from corescrapy.jobs.failure import SourceFailure
from corescrapy.jobs.job import Job
from corescrapy.model import Record, RecordState, record_id

GIVEN_UP_KEPT = 1000  # ids of records that were on their way when their job stopped


class Delivery:
    """It ends with the record either in its job's batch or among the job's lost ones."""

    def __init__(self, job: Job, record: Record, mode: Mode) -> None:
        self.job = job
        self.mode = mode
        self.record_id, self._source_id = record.id, record.source_id
        self.content: Any = as_item(record)
        self.passed_on = False
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def keep(self, item: Record) -> None:
        if item.id != self.record_id:
            self.fail("A pipeline changed its id.")
        elif self._ends_now():
            self.job.keep(as_record(item), self.mode)

    def drop(self, why: str) -> None:
        if self.done.done():  # by a pipeline after the store's, which concerns only the export
            return
        if fault := unsoundness(record := self.content):
            self.fail(f"A pipeline failed on it: {fault}")
            return
        if self.mode.fresh and record.state is RecordState.LIVE:
            record.state = RecordState.NOTICE
            record.note(RECORD_DROPPED, found=why)
        self.keep(record)

    def fail(self, why: str) -> None:
        if self._ends_now():
            self.job.lost[self._source_id] = why

    def end_job(self, error: Exception) -> None:
        if not self.done.done():
            self.done.set_exception(error)

    def _ends_now(self) -> bool:
        if self.done.done():
            return False
        self.done.set_result(None)
        return True


class Deliveries:
    """An extension. It knows which job each item in the crawl belongs to."""

    def __init__(self, crawler: Crawler) -> None:
        self._under_way: list[Delivery] = []
        self._given_up = deque[str](maxlen=GIVEN_UP_KEPT)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._failed, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def begin(self, job: Job, record: Record, mode: Mode) -> Delivery:
        self._under_way.append(delivery := Delivery(job, record, mode))
        return delivery

    def end(self, delivery: Delivery) -> None:
        self._under_way.remove(delivery)
        if delivery.done.cancelled():
            self._given_up.append(delivery.record_id)

    def refuse_if_given_up(self, item: object) -> None:
        """For an item that belongs to no delivery. No checkpoint has passed it, so the next run brings it again."""
        if id_of_record(item) in self._given_up:
            raise NotExported("its job has stopped")

    def of(self, item: object) -> Delivery | None:
        """The item may be a copy of what the job emitted. None for an item that a spider has made itself."""
        for delivery in self._under_way:
            if delivery.content is item:
                return delivery
        key = id_of_record(item)
        return next((each for each in self._under_way if each.record_id == key), None)

    def acknowledge(self, item: object) -> None:
        if delivery := self.of(item):
            delivery.content, delivery.passed_on = item, True

    def _dropped(self, item: object, exception: Exception) -> None:
        if delivery := self.of(item):
            delivery.drop(str(exception))

    def _failed(self, item: object, failure: Failure) -> None:
        if (delivery := self.of(item)) is None:
            return
        if isinstance(error := failure.value, StoreError | SourceFailure):
            delivery.end_job(error)
        else:
            delivery.fail(f"A pipeline failed on it: {str(error) if isinstance(error, Unreadable) else repr(error)}")


def id_of_record(item: object) -> str | None:
    """If it is a record, or a dict that was made of one."""
    if isinstance(item, Record):
        return item.id
    if isinstance(item, dict) and item.get("id") == record_id(str(item.get("source")), str(item.get("source_id"))):
        return str(item["id"])
    return None
