"""Hands a record to its job's batch. The job writes the batch, and then its checkpoint."""

from copy import copy, deepcopy

from corescrapy.crawling.components import extension
from corescrapy.crawling.intake import Intake
from corescrapy.crawling.items import as_item, as_record
from corescrapy.crawling.logs import NotExported
from corescrapy.errors import Unreadable
from corescrapy.extending.soundness import unsoundness
from corescrapy.model import Record, RecordState
from corescrapy.store.rows import lay_audit
from pipelines.base import RecordPipeline


class StorePipeline(RecordPipeline):
    async def process_item(self, item: Record) -> Record:
        if fault := unsoundness(item):  # anyone's pipeline, middleware or callback may have had it
            raise Unreadable(fault)
        if delivery := self.deliveries.of(item):
            delivery.keep(item)
            if delivery.job.report.task is not delivery.job.services.engine.task:
                raise NotExported("it is stored, but belongs to another task than the crawl's")
        else:
            self.deliveries.refuse_if_given_up(item)
            await extension(self.crawler, Intake).keep(as_record(item))
        if item.state is not RecordState.LIVE:
            raise NotExported(f"it is stored as {item.state}")
        if item.audit and delivery and delivery.mode.fresh:
            item = deepcopy(item)  # the store keeps the audit apart, but an export should show what it added
            lay_audit(item)
        return as_item(copy(item))
