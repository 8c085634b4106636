"""A record that a full listing lacks is asked for by name before it is deleted, since a listing can skip one."""

from collections.abc import Collection
from contextlib import suppress

from corescrapy.codes.oai import NOT_LISTED, NOT_SURELY_GONE
from corescrapy.ingest.modes import Listed
from corescrapy.jobs.audits import emit_all
from corescrapy.jobs.concurrency import each
from corescrapy.jobs.deletions import is_mass_deletion, reconcile
from corescrapy.jobs.job import Job
from corescrapy.model import Record, RecordState
from corescrapy.model.record import is_in_set
from corescrapy.net.fetch import GONE
from corescrapy.sources.oai.endpoint import BadReply, Endpoint, errors_of
from corescrapy.sources.oai.finishing import is_usable
from corescrapy.sources.oai.listing import Listing

_NO_SUCH_RECORD = {"idDoesNotExist", "noRecordsMatch", "cannotDisseminateFormat"}


class Unlisted:
    def __init__(self, job: Job, endpoint: Endpoint, listing: Listing) -> None:
        self._job = job
        self._endpoint = endpoint
        self._listing = listing
        self._unanswered: dict[str, str] = {}  # identifier -> what came in the place of an answer

    async def delete_the_gone(self, doubted_before: Collection[str]) -> list[str]:
        """Returns those that stay for want of an answer. They go if the next full listing lacks them too."""
        job, stamp = self._job, self._listing.stamp
        records, key, set_spec = job.store.records, job.source.key, job.options.set_spec
        unlisted = await job.io(records.unlisted, key, stamp, set_spec)
        if not is_mass_deletion(len(unlisted), await job.io(records.count_listed, key, stamp)):  # a person decides
            await each(unlisted, self._ask, job.visit.per_host)
        doubted = sorted(self._unanswered.keys() - set(doubted_before))
        job.note(NOT_SURELY_GONE.finding(key, name, found=self._unanswered[name]) for name in doubted)
        await job.io(records.mark_listed, key, doubted, stamp)
        await reconcile(job, stamp, set_spec)
        return doubted

    async def _ask(self, record_id: str) -> None:
        job = self._job
        stored = await job.io(job.store.records.get, record_id)
        if stored and (record := await self._still_offered(stored.source_id)):
            job.note([NOT_LISTED.finding(job.source.key, found=record.source_id)], once=True)
            await job.io(job.store.records.mark_listed, job.source.key, [record.source_id], self._listing.stamp)
            await emit_all(job, [await self._in_rich_format(record.source_id) or record], Listed(self._listing.stamp))

    async def _still_offered(self, identifier: str) -> Record | None:
        try:
            response = await self._endpoint.get_record(identifier, self._listing.prefix, 0 if self._unanswered else 1)
        except BadReply as bad:
            if bad.status not in GONE:
                await self._endpoint.make_sure_it_is_up(bad)
                self._unanswered[identifier] = str(bad)
            return None
        record = next((record for record in response.records if record.source_id == identifier), None)
        if record is None and not response.errors.keys() & _NO_SUCH_RECORD:
            self._unanswered[identifier] = errors_of(response) or "Its reply holds no record."
        return record if record and record.state is not RecordState.DELETED and self._in_set(record) else None

    def _in_set(self, record: Record) -> bool:
        wanted = self._job.options.set_spec
        return not wanted or is_in_set(record.sets, wanted)

    async def _in_rich_format(self, identifier: str) -> Record | None:
        if prefix := self._listing.rich_prefix:
            with suppress(BadReply):
                found = (await self._endpoint.get_record(identifier, prefix, 0)).records
                return next((record for record in found if record.source_id == identifier and is_usable(record)), None)
        return None
