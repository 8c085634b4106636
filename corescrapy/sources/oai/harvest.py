"""Harvesting a repository: choosing what to list, listing it, and saying what came of it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from corescrapy.codes import oai as codes
from corescrapy.codes.source import RECORD_LOST, UNREACHABLE, UNRECOGNISED
from corescrapy.formats.metadata import OAI_DC
from corescrapy.jobs.failure import SourceFailure
from corescrapy.jobs.job import Job
from corescrapy.model.codec import decode
from corescrapy.platforms import platform_at
from corescrapy.sources.oai.checkpoint import Checkpoint
from corescrapy.sources.oai.endpoint import BadReply, Endpoint, errors_of
from corescrapy.sources.oai.formats import richest_format
from corescrapy.sources.oai.intake import LimitReached
from corescrapy.sources.oai.lister import Lister
from corescrapy.sources.oai.listing import FormatStage, Listing
from corescrapy.sources.oai.migration import upgraded
from corescrapy.sources.oai.periods import Period
from corescrapy.sources.oai.queries import date_arguments, date_forms
from corescrapy.sources.oai.quirks import Quirks
from corescrapy.sources.oai.responses import Identity
from corescrapy.sources.oai.sweep import Sweep
from corescrapy.sources.oai.unlisted import Unlisted
from corescrapy.values.datestamps import moment
from corescrapy.values.spans import DAY

MISSING_RETRIED = 200  # in one run


async def harvest_oai(job: Job) -> None:
    await _Harvest(job).run()


class _Harvest:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.options = job.options
        self.endpoint = Endpoint(job)
        self.platform = platform_at(job.source.url)
        self.identity: Identity | None = None
        self.server_time = int(time.time())
        self._name = f"{self.options.set_spec or ''} {self.options.prefix or ''}"
        stored = decode(Checkpoint, upgraded(job.lease.checkpoint.get(self._name, {})))
        self.checkpoint = Checkpoint(stored.prefix) if self.options.bounded else stored
        job.lost, job.part = self.checkpoint.missing, self._name.strip()

    async def run(self) -> None:
        checkpoint, full = self.checkpoint, bool(self.options.full)
        await self._identify()
        earlier_missing = list(checkpoint.missing)
        if (unfinished := checkpoint.listing) and not (full and unfinished.sweep.period.dated):
            unfinished.reconciles |= full
            unfinished.sweep.lanes = self.job.visit.per_host
            await self._list(unfinished)
            if not unfinished.sweep.quirks.heeds_dates and self.server_time - unfinished.sweep.began < DAY:
                self._report()  # asking for the changes since would only bring everything again
                return
            full = False
        await self._list(await self._new_listing(full=full), earlier_missing, fresh=True)
        self._report()

    async def _identify(self) -> None:
        job = self.job
        try:
            response = await self.endpoint.ask("Identify")
        except BadReply as bad:
            if bad.code in (UNREACHABLE, UNRECOGNISED) or (bad.status or 500) < 500:
                raise
            job.note([codes.NO_IDENTIFY.finding(job.source.key, found=str(bad))])
            return
        await self.endpoint.follow_move()
        if response.date:
            self.server_time = int(response.date.timestamp())
        if (identity := response.identity) is None:
            job.note([codes.NO_IDENTIFY.finding(job.source.key, found=errors_of(response))])
            return
        self.identity, self.endpoint.can_identify, profile = identity, True, job.source.profile
        profile.title, profile.admin_emails = identity.name or profile.title, identity.admin_emails
        profile.deleted_policy = identity.deleted_policy
        await job.io(job.store.sources.save, job.source, "profile")

    async def _new_listing(self, *, full: bool) -> Listing:
        job, checkpoint, options = self.job, self.checkpoint, self.options
        sweep = Sweep(
            period=_bounds(options.from_date, options.until_date)
            if options.bounded
            else checkpoint.period_due(full=full),
            # A clock that runs ahead would have the next run skip changes. One that lags only widens the overlap.
            began=min(self.server_time, int(time.time())),
            lanes=1 if options.limit else job.visit.per_host,
            quirks=self._known_quirks(),
        )
        prefix = options.prefix or checkpoint.prefix or OAI_DC
        if not options.prefix and (full or checkpoint.prefix is None) and self.identity:
            dates = date_arguments(sweep.period, sweep.quirks.date_form)
            prefix = await richest_format(job, self.endpoint, dates) or prefix
        listing = Listing(
            stamp=await job.io(job.store.records.new_listing, job.source.key),
            reconciles=full and not options.bounded,
            stage=FormatStage.ONLY if options.prefix or prefix == OAI_DC else FormatStage.RICH,
            prefix=prefix,
            sweep=sweep,
        )
        checkpoint.prefix = job.source.profile.format = prefix
        checkpoint.begin(listing)
        await job.io(job.store.sources.save, job.source, "profile")
        return listing

    def _known_quirks(self) -> Quirks:
        identity = self.identity or Identity()
        by_day = self.platform and self.platform.selects_by_day
        return Quirks(
            date_forms=date_forms(None if by_day else identity.granularity),
            earliest=moment(identity.earliest),
            keeps_deletions=identity.deleted_policy == "persistent",
        )

    async def _list(self, listing: Listing, earlier_missing: Sequence[str] = (), *, fresh: bool = False) -> None:
        job, checkpoint = self.job, self.checkpoint
        lister = Lister(job, self.endpoint, listing, lambda: job.flush_soon(self._checkpoints()))
        try:
            listed = await lister.run()
        except LimitReached:
            return
        sweep = listing.sweep
        if fresh and sweep.gaps and not lister.answered and lister.last_failure:
            raise lister.last_failure  # nothing was had, so nothing moves
        if listing.is_empty and sweep.period.dated and not self.options.bounded:
            await self._make_sure_it_has_records(listing)
        for identifier in islice((name for name in earlier_missing if name in job.lost), MISSING_RETRIED):
            await lister.intake.get_record(identifier, again=True)
        await job.flush()
        await job.io(job.store.records.mark_listed, job.source.key, list(job.lost), listing.stamp)
        if not sweep.gaps and not sweep.period.dated and not self.options.bounded:
            job.report.full = True
            if listing.reconciles and not sweep.cut_short and self._lists_every_record():
                checkpoint.doubted = await Unlisted(job, self.endpoint, listing).delete_the_gone(checkpoint.doubted)
        self._note_quirks(listing, listed)
        checkpoint.nameless = max(checkpoint.nameless, lister.intake.most_nameless)
        checkpoint.finish(listing)
        await self._save()

    async def _make_sure_it_has_records(self, listing: Listing) -> None:
        """After "nothing has changed", where that may hide an outage, or would close a gap or a loss."""
        checkpoint = self.checkpoint
        if not (checkpoint.gaps or checkpoint.missing or (self.platform and self.platform.lists_nothing_when_down)):
            return
        with suppress(BadReply):
            page = await self.endpoint.ask("ListIdentifiers", {"metadataPrefix": listing.prefix}, retries=1)
            if not (page.headers or page.token or page.refusals):
                checkpoint.listing = None
                await self._save()
                message = "It had records, and now lists none. Its index may be down; the next run will catch up."
                raise SourceFailure(codes.EMPTIED, message)

    def _lists_every_record(self) -> bool:
        """A format that was asked for by name may lack records that other harvests brought in another."""
        prefixes = {name.rpartition(" ")[2] for name in self.job.lease.checkpoint}
        return self.options.prefix in {None, OAI_DC} or prefixes <= {self.options.prefix}

    async def _save(self) -> None:
        await self.job.flush(self._checkpoints())

    def _checkpoints(self) -> object:
        return None if self.options.bounded else {**self.job.lease.checkpoint, self._name: self.checkpoint}

    def _note_quirks(self, listing: Listing, listed: int) -> None:
        job, key, sweep = self.job, self.job.source.key, listing.sweep
        if sweep.quirks.loops:
            job.note([codes.LOOP.finding(key)], once=True)
        if listing.is_empty and not sweep.period.dated:
            job.note([codes.EMPTY.finding(key)])
        if not sweep.quirks.heeds_dates:
            job.note([codes.DATES_UNUSABLE.finding(key)], once=True)
        if sweep.shortfall(listed) and not sweep.gaps:
            job.note(
                [codes.WRONG_SIZE.finding(key, found=str(sweep.counts.announced), expected=str(listed))], once=True
            )

    def _report(self) -> None:
        job = self.job
        job.saw_everything = not self.options.bounded
        if nameless := self.checkpoint.nameless:
            message = f"{nameless} listed with no identifier could not be stored. Once that is mended, use --full."
            job.note([RECORD_LOST.finding(job.source.key, message=job.with_contact(message))])
        job.note(
            codes.GAP.finding(
                job.source.key,
                found=str(gap.period),
                message=job.with_contact(f"Records of {gap.period} are missing. {gap.reason}"),
            )
            for gap in self.checkpoint.gaps
        )


def _bounds(from_date: str | None, until_date: str | None) -> Period:
    end = moment(until_date)
    whole_day = end is not None and "T" not in (until_date or "")
    return Period(moment(from_date), end + DAY - 1 if end is not None and whole_day else end)
