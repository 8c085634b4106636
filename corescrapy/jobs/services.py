"""What all the jobs of one process share."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar
from weakref import WeakValueDictionary

from corescrapy.config import MEGABYTE, Config
from corescrapy.fulltext.pdf.claim import Engine as PdfEngine
from corescrapy.fulltext.pdf.ocr import Ocr
from corescrapy.fulltext.pdf.pool import PdfPool
from corescrapy.ingest.modes import Mode
from corescrapy.jobs.spare_cores import SpareCores
from corescrapy.model import Record, Task
from corescrapy.net.fetch import Fetch, Reply
from corescrapy.store import Store

if TYPE_CHECKING:
    from corescrapy.jobs.job import Job

P = ParamSpec("P")
T = TypeVar("T")

SEARCHES_AT_ONCE = 64  # each may hold a PDF in memory
CALLS_QUEUED = 4  # for the store, before replies are made to wait; each may hold a page of records


class Engine(Protocol):
    """The part that Scrapy plays. `corescrapy.crawling` has two that do it."""

    task: Task  # whose records are the crawl's items. Those of other tasks are only stored
    kind: str | None  # of source, if the crawl is for only one
    exporting: bool  # the items also go to a feed export, as with `-O`
    per_host: int  # requests at once, unless a source's options say otherwise

    @property
    def rules(self) -> str | None:
        """The version of our rules. None if any of the operator's code may see or change a record."""

    async def download(self, fetch: Fetch) -> Reply:
        """Through the middlewares. Raises FetchError."""

    async def process(self, job: "Job", record: Record, mode: Mode) -> None:
        """Returns when the record has been through the stages."""

    async def run_spider(self, job: "Job", name: str, arguments: Mapping[str, str]) -> None:
        """Crawls with a spider from SPIDER_MODULES, whose items the job stores."""

    def count(self, name: str, number: int) -> None:
        """Adds to the crawl's statistics."""


class Services:
    def __init__(self, config: Config, store: Store, engine: Engine) -> None:
        self.config = config
        self.store = store
        self.engine = engine
        self.searches = asyncio.Semaphore(SEARCHES_AT_ONCE)
        self.spare_cores = SpareCores()
        # One thread, so writes happen in the order in which they were asked for, and never on the event loop.
        self._store_thread = ThreadPoolExecutor(1, thread_name_prefix="store")
        self._queued: set[asyncio.Future[Any]] = set()
        self._first_in_line = asyncio.Lock()
        self._site_locks = WeakValueDictionary[str, asyncio.Lock]()

    def io(self, call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        """Queues a call to the store at once. It is carried out even if the caller is cancelled meanwhile."""
        queued = asyncio.wrap_future(self._store_thread.submit(partial(call, *args, **kwargs)))
        queued.add_done_callback(lambda done: done.cancelled() or done.exception())  # or asyncio complains of it
        queued.add_done_callback(self._queued.discard)
        self._queued.add(queued)
        return asyncio.shield(queued)

    async def keep_pace(self) -> None:
        """Waits while the store is behind. A reply takes a fifth of the memory of the records that are made of it."""
        async with self._first_in_line:
            while len(self._queued) >= CALLS_QUEUED:
                await asyncio.wait(self._queued, return_when=asyncio.FIRST_COMPLETED)

    def site_lock(self, host: str) -> asyncio.Lock:
        return self._site_locks.setdefault(host, asyncio.Lock())

    @cached_property
    def pdfs(self) -> PdfPool:
        return pdf_pool(self.config)

    def close(self) -> None:
        if "pdfs" in vars(self):
            self.pdfs.close()
        self.spare_cores.close()
        self._store_thread.shutdown()
        self.store.close()


def pdf_pool(config: Config) -> PdfPool:
    ocr = Ocr(config.ocr_languages, config.ocr_pages, config.ocr_seconds) if config.ocr else None
    return PdfPool(PdfEngine(config.pdf_engine), config.pdf_seconds, int(config.pdf_megabytes * MEGABYTE), ocr=ocr)
