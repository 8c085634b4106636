"""Makes a record of anyone's item. What our own spiders yield is one already."""

from corescrapy.crawling.components import extension
from corescrapy.crawling.deliveries import id_of_record
from corescrapy.crawling.hosting import runs_jobs
from corescrapy.crawling.intake import Intake
from corescrapy.crawling.items import as_item
from corescrapy.errors import Unreadable
from corescrapy.ingest.items import read_item
from pipelines.base import RecordPipeline

_TOO_LATE = (
    "it was held back after the next record had been asked for, and so was set aside as dropped. Pass each record on "
    "at once, and run `corescrapy reprocess` to bring this one back"
)


class AdaptPipeline(RecordPipeline):
    async def process_item(self, item: object) -> object:
        if self.deliveries.of(item):
            return item
        self.deliveries.refuse_if_given_up(item)
        intake = extension(self.crawler, Intake)
        if runs_jobs(self.crawler.spidercls) and id_of_record(item) and not intake.is_trial:
            raise Unreadable(_TOO_LATE)
        return as_item(read_item(item, intake.run.key))
