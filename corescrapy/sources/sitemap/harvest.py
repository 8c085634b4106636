"""Harvesting a site by its sitemaps: each page that is new or has changed is fetched, and kept if it is a paper's."""

import re
import time
from dataclasses import dataclass, field
from hashlib import sha256
from urllib.parse import urlsplit

from corescrapy.codes import sitemap as codes
from corescrapy.codes.source import UNREACHABLE
from corescrapy.formats.pages import Page, Wall, read_page
from corescrapy.fulltext.scope import Scope
from corescrapy.ingest.modes import Listed
from corescrapy.jobs.audits import PAGE_TYPES, emit_all
from corescrapy.jobs.concurrency import each
from corescrapy.jobs.deletions import reconcile
from corescrapy.jobs.failure import SourceFailure
from corescrapy.jobs.job import Job
from corescrapy.model import Code, Raw
from corescrapy.model.codec import decode
from corescrapy.net.fetch import GONE, Fault, FetchError, Reply
from corescrapy.sources.sitemap.files import Location
from corescrapy.sources.sitemap.pages import paper_on, raw_page
from corescrapy.sources.sitemap.tree import SitemapTree
from corescrapy.values.spans import DAY
from corescrapy.values.threads import in_page_thread
from corescrapy.values.urls import web_url

CHECKPOINT_SECONDS = 5
ALL_READ_EVERY = 7 * DAY  # an index's lastmod is trusted no longer
MOST_REMEMBERED = 200_000  # pages that are not papers: they share one row with the checkpoint
MOST_LOST = 10_000
MOST_CHALLENGES = 10  # in a row

_NOT_A_PAGE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|epub|zip|gz|csv|jpe?g|png|gif|svg|webp|mp[34])$", re.IGNORECASE)
_NOT_FETCHED = {
    Fault.ROBOTS: ("forbidden", codes.PAGES_FORBIDDEN),
    Fault.OFF_DOMAIN: ("elsewhere", codes.PAGES_ELSEWHERE),
    Fault.REFUSED: ("elsewhere", codes.PAGES_ELSEWHERE),
}


@dataclass(slots=True)
class Progress:
    """The checkpoint. A paper's own lastmod is kept with its record."""

    sitemaps: dict[str, str] = field(default_factory=dict)  # the lastmod of each that has been dealt with
    other_pages: list[int] = field(default_factory=list)  # a fingerprint of each, and of its lastmod
    all_read: float = 0  # when no sitemap was last skipped
    full_since: float | None = None  # the start of a full harvest that has not ended


async def harvest_sitemap(job: Job) -> None:
    await _Harvest(job, await job.io(job.store.records.new_listing, job.source.key)).run()


class _Harvest:
    def __init__(self, job: Job, listing: float) -> None:
        self._job = job
        self._progress = Progress(full_since=listing) if job.options.full else decode(Progress, job.lease.checkpoint)
        if not 0 <= time.time() - self._progress.all_read < ALL_READ_EVERY or job.options.bounded:
            self._progress.sitemaps = {}
        self._began = self._progress.full_since or listing
        self._others = dict.fromkeys(self._progress.other_pages, False)  # true once this run has met it
        self._scope = Scope.of(job.source, job.options)
        self._challenges = 0
        self._saved_at = time.monotonic()

    async def run(self) -> None:
        job, progress = self._job, self._progress
        tree = SitemapTree(job, lambda sitemap: progress.sitemaps.get(sitemap.url, "") == sitemap.version)
        async for sitemap, parts in tree.sitemaps():
            setbacks = tree.faults + len(job.lost)
            for entries in parts:
                await each(await self._wanted(entries), self._take, 2 * job.visit.per_host)
                if self._has_enough():
                    return
            if setbacks == tree.faults + len(job.lost) and (version := _settled_version(sitemap)):
                progress.sitemaps[sitemap.url] = version
        if job.options.bounded:
            return
        await job.flush()
        if not (tree.faults or tree.skipped):
            await self._drop_withdrawn()
            self._others = {mark: True for mark, met in self._others.items() if met}
            progress.all_read = time.time()
        progress.full_since = None
        await self._save()
        job.saw_everything = True
        if not (tree.faults or job.lost or await job.io(job.store.records.count_live, job.source.key)):
            pages = ", ".join(f"{number:,} {what}" for what, number in job.report.counts.items()) or "no new pages"
            raise SourceFailure(
                codes.NO_RECORDS, f"No page in its sitemaps has the metadata tags of a paper ({pages})."
            )

    def _has_enough(self) -> bool:
        return bool(self._job.options.limit and self._job.handled >= self._job.options.limit)

    async def _wanted(self, entries: list[Location]) -> list[Location]:
        """Those that must be fetched. A page that is listed twice counts once."""
        job, records, key = self._job, self._job.store.records, self._job.source.key
        listed = {entry.url: entry for entry in reversed(entries) if self._is_in_period(entry)}
        await job.flush()
        done = await job.io(records.listed_since, key, self._began, listed)
        versions = await job.io(records.versions, key, listed)
        wanted, unchanged = list[Location](), list[Location]()
        for entry in (entry for entry in reversed(listed.values()) if entry.url not in done):
            if entry.lastmod is None:
                self._note_once(codes.NO_LASTMOD, entry.url)
            if entry.url in versions:
                is_same = entry.version in {None, versions[entry.url]} and not self._progress.full_since
                (unchanged if is_same else wanted).append(entry)
            elif _fingerprint(entry) in self._others:
                self._pass_over(entry)
            elif not web_url(entry.url) or _NOT_A_PAGE.search(urlsplit(entry.url).path):
                job.report.count("other pages")
            else:
                wanted.append(entry)
        await job.io(records.mark_listed, key, [entry.url for entry in unchanged], self._began)
        job.report.count("unchanged", len(unchanged))
        return wanted

    def _is_in_period(self, entry: Location) -> bool:
        first, last = self._job.options.from_date, self._job.options.until_date
        version = entry.version
        return not version or ((first or "")[:10] <= version[:10] <= (last or "9")[:10])

    async def _take(self, entry: Location) -> None:
        job = self._job
        if self._has_enough():
            return
        try:
            reply = await self._fetch(entry.url)
        except FetchError as error:
            self._not_fetched(entry, error)
        else:
            await self._read(entry, reply)
        if len(job.lost) > MOST_LOST:
            raise SourceFailure(UNREACHABLE, f"More than {MOST_LOST:,} of its pages failed. A later run will go on.")
        if time.monotonic() > self._saved_at + CHECKPOINT_SECONDS and not job.options.bounded:
            await self._save()

    async def _fetch(self, url: str) -> Reply:
        return await self._job.fetch(url, harvested=True, within=self._scope, accept=PAGE_TYPES, retries=1)

    def _not_fetched(self, entry: Location, error: FetchError) -> None:
        if error.fault is Fault.BUSY:
            raise error
        if error.fault in _NOT_FETCHED:
            counted_as, code = _NOT_FETCHED[error.fault]
            self._job.report.count(counted_as)
            self._note_once(code, entry.url)
        elif error.fault is Fault.TOO_LARGE:
            self._pass_over(entry)
        else:
            self._job.lost[entry.url] = str(error)

    async def _read(self, entry: Location, reply: Reply) -> None:
        job, key = self._job, self._job.source.key
        raw = raw_page(reply, entry.version)
        page = await in_page_thread(read_page, raw.content, reply.url, reply.status, reply.headers)
        self._challenges = self._challenges + 1 if page.wall is Wall.CHALLENGE else 0
        if self._challenges >= MOST_CHALLENGES:
            raise SourceFailure.of_reply(reply, "a page")
        if page.wall is Wall.CHALLENGE or reply.status >= 500 or reply.status in {408, 429}:
            job.lost[entry.url] = str(SourceFailure.of_reply(reply, "a page"))
        elif page.wall or not (reply.ok and reply.body.strip()):
            job.report.count("unavailable")
            found = "a login page" if page.wall else "an empty page" if reply.ok else f"HTTP {reply.status}"
            job.note([codes.PAGE_UNAVAILABLE.finding(key, entry.url, found=found)])
        else:
            await self._keep(entry, page, raw)

    async def _keep(self, entry: Location, page: Page, raw: Raw) -> None:
        job = self._job
        try:
            record = paper_on(page, job.source.key, entry.url)
        except Exception as error:
            job.failed_on(entry.url, error)
            return
        if record:
            record.raw = raw
            await emit_all(job, [] if self._has_enough() else [record], Listed(self._began))
            return
        known = await job.io(job.store.records.versions, job.source.key, [entry.url])
        if known:
            job.lost[entry.url] = "The page no longer describes a paper. Its record is kept."
        else:
            self._pass_over(entry)

    def _pass_over(self, entry: Location) -> None:
        self._job.report.count("other pages")
        self._remember(_fingerprint(entry))

    def _remember(self, mark: int) -> None:
        if len(self._others) < MOST_REMEMBERED or mark in self._others:
            self._others[mark] = True

    def _note_once(self, code: Code, example: str) -> None:
        self._job.note([code.finding(self._job.source.key, found=example)], once=True)

    async def _drop_withdrawn(self) -> None:
        """Some sitemaps list only the newest pages, so a record goes only when its page has gone too."""
        job, records, key = self._job, self._job.store.records, self._job.source.key

        async def ask_for(record_id: str) -> None:
            record = await job.io(records.get, record_id)
            if record and (record.source_id in job.lost or not await self._is_gone(record.source_id)):
                await job.io(records.mark_listed, key, [record.source_id], self._began)

        await each(await job.io(records.unlisted, key, self._began), ask_for, job.visit.per_host)
        await reconcile(job, self._began)

    async def _is_gone(self, url: str) -> bool:
        """An unlisted page that still answers is not asked for again."""
        mark = _fingerprint(Location(f"unlisted {url}"))
        if mark not in self._others:
            try:
                reply = await self._fetch(url)
            except FetchError:
                return False
            if not reply.ok:
                return reply.status in GONE
        self._remember(mark)
        return False

    async def _save(self) -> None:
        self._saved_at = time.monotonic()
        self._progress.other_pages = list(self._others)
        await self._job.flush(self._progress)


def _fingerprint(entry: Location) -> int:
    """Small enough for any store's integers."""
    return int.from_bytes(sha256(f"{entry.url} {entry.version}".encode()).digest()[:8]) >> 1


def _settled_version(sitemap: Location) -> str | None:
    """A lastmod that is only a day does not show a second change on that day."""
    return sitemap.version if sitemap.lastmod and sitemap.lastmod.timestamp() < time.time() - 2 * DAY else None
