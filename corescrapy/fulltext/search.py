"""The search for one record's PDF: depth first, the likeliest link first, until a file is verified."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from urllib.parse import urldefrag

from corescrapy.formats.pages import Page, Wall, read_page
from corescrapy.fulltext.links import Pattern, page_candidates, record_candidates
from corescrapy.fulltext.links.shapes import Shape, shape_of
from corescrapy.fulltext.pdf.claim import Claim, Verdict, is_pdf
from corescrapy.fulltext.routes import SHORTCUT_SIGNAL, Routes, Step
from corescrapy.fulltext.scope import Scope
from corescrapy.model import Attempt, Candidate, Fulltext, Record
from corescrapy.model import FulltextStatus as Status
from corescrapy.net.fetch import Fault, FetchError, Reply
from corescrapy.platforms.object_storage import is_object_storage, is_signed
from corescrapy.values.threads import in_page_thread
from corescrapy.values.urls import without_tracking

DEFAULT_DEPTH = 3  # links followed beyond the record's own: a landing page, a viewer, a refresh, the file
REQUEST_BUDGET = 12
LONGEST_TRACE = 30
LAST_RESORT, FILE_LIKE = 20, 80  # scores
DETOURS = {"dspace_api", "link_set"}  # signals whose URLs only list a page's files, and so add no depth
REFUSALS_FOR_FURNITURE = 3
FURNITURE_KEPT = 1000

# A record gets the first of these that a likely link ended in. An obstacle outranks a wrong file, as the right
# one may well be behind it.
PRECEDENCE = (
    Status.UNREACHABLE,
    Status.RESTRICTED,
    Status.BLOCKED,
    Status.ROBOTS,
    Status.TOO_LARGE,
    Status.ENCRYPTED,
    Status.DAMAGED,
    Status.NO_TEXT,
    Status.WRONG_KIND,
    Status.OFF_DOMAIN,
    Status.TITLE_MISMATCH,
    Status.NO_PDF,
)
_STATUS_OF_FAULT = {
    Fault.REFUSED: Status.OFF_DOMAIN,
    Fault.OFF_DOMAIN: Status.OFF_DOMAIN,
    Fault.ROBOTS: Status.ROBOTS,
    Fault.CHALLENGED: Status.BLOCKED,
    Fault.TOO_LARGE: Status.TOO_LARGE,
}


@dataclass
class Searcher:
    """Searches for the records of one source. Its requests and its reading of PDFs are handed in."""

    fetch: Callable[[str, str | None, Scope], Awaitable[Reply]]  # a URL, its referrer, and where it may lead
    examine: Callable[[bytes, Claim], Awaitable[Verdict]]
    scope: Scope
    routes: Routes = field(default_factory=Routes)
    patterns: Sequence[Pattern] = ()
    depth: int = DEFAULT_DEPTH
    rules: Callable[[Record, Page | None], list[Candidate]] | None = None  # the operator's own
    endpoint: str | None = None  # the source's address now, which its records' key may not be
    refusals: Counter[str] = field(default_factory=Counter)  # a file that is wrong for many is the site's own

    async def search(self, record: Record) -> tuple[Fulltext, bytes | None]:
        """The outcome, and the PDF if it was found."""
        search = _Search(self, record)
        candidates = self.first_candidates(record)
        shortcut = self.routes.shortcut(candidates) if self.depth else None
        await search.follow([*filter(None, [shortcut]), *self.routes.steps(candidates)], None)
        self.routes.learn(search.tried, search.winner)
        return search.outcome(), search.pdf

    def first_candidates(self, record: Record) -> list[Candidate]:
        links = [*record.links, *record.open_access_links]
        candidates = record_candidates(
            replace(record, source=self.endpoint or record.source, links=links), self.patterns
        )
        return self.with_own(candidates, record, None)

    def may_do_better(self, record: Record) -> bool:
        """Whether today's rules would take another way than the search that the record has had."""
        earlier = record.fulltext or Fulltext()
        if earlier.status is Status.NO_LINKS:
            return bool(self.first_candidates(record))
        if earlier.status is Status.OFF_DOMAIN:
            refused = [attempt.url for attempt in earlier.trace if attempt.status is Status.OFF_DOMAIN]
            untried = {each.url for each in self.first_candidates(record)} - {each.url for each in earlier.trace}
            return any(self.scope(url) and shape_of(url) is not Shape.RESOLVER for url in [*refused, *untried])
        return earlier.status is Status.FOUND and is_signed(earlier.url or "")

    def with_own(self, candidates: list[Candidate], record: Record, page: Page | None) -> list[Candidate]:
        return [*self.rules(record, page), *candidates] if self.rules else candidates


class _Search:
    def __init__(self, searcher: Searcher, record: Record) -> None:
        self._searcher = searcher
        self._record = record
        own_links = record.links if searcher.scope.own_links else []
        self._scope = searcher.scope.widened([*record.open_access_links, *own_links])
        self._visited: set[str] = set()
        self._requests = 0
        self._trace: list[Attempt] = []
        self._telling: set[Status] = set()
        self._outcomes: dict[str, tuple[Status, float]] = {}  # by URL, with the score from which a link to it tells
        self._found: Fulltext | None = None
        self.tried: list[Step] = []
        self.winner: Step | None = None
        self.pdf: bytes | None = None

    def outcome(self) -> Fulltext:
        statuses = self._telling or {attempt.status for attempt in self._trace}
        result = self._found or Fulltext(next((each for each in PRECEDENCE if each in statuses), Status.NO_LINKS))
        result.trace = self._trace
        return result

    async def follow(self, steps: Sequence[Step], referer: str | None) -> None:
        for step in steps:
            url = urldefrag(step.candidate.url).url
            if self.winner or len(self._trace) >= LONGEST_TRACE:
                return
            if url in self._visited:
                self._weigh(step, url)
                continue
            if self._requests >= REQUEST_BUDGET:
                self._note(url, Status.NO_PDF, f"Not tried: a record gets {REQUEST_BUDGET} requests.", tells_from=inf)
                return
            if len(self._trace) == LONGEST_TRACE - 1:
                self._note(url, Status.NO_PDF, f"Not tried: a record gets {LONGEST_TRACE} links.", tells_from=inf)
                return
            self._visited.add(url)
            if self._searcher.refusals[url] >= REFUSALS_FOR_FURNITURE and step.parent:
                reason = f"Not tried: it was the wrong file for {REFUSALS_FOR_FURNITURE} other records."
                self._note(url, Status.NO_PDF, reason, tells_from=inf)
                continue
            self.tried.append(step)
            page_url, onward = self._audited(url) or await self._visit(step, url, referer)
            self._weigh(step, url)
            if sum(each.candidate.signal not in DETOURS for each in step.chain) <= self._searcher.depth:
                await self.follow(self._searcher.routes.steps(onward, step), page_url)
            elif onward:
                self._trace[-1].reason += f" They lie beyond the depth limit of {self._searcher.depth}."

    def _audited(self, url: str) -> tuple[str, list[Candidate]] | None:
        """The audit has just read the landing page. A retry, which comes long after, reads it afresh."""
        audit, earlier = self._record.audit, self._record.fulltext
        fresh = not (self._searcher.patterns or self._searcher.rules) and (
            earlier is None or earlier.status is Status.PENDING
        )
        if not (fresh and audit and audit.url and url in {self._record.url, audit.url}):
            return None
        self._visited.update([audit.url, *(link for link in self._record.links if without_tracking(link) == url)])
        self._note(url, Status.NO_PDF, f"{_a_page_with(audit.candidates)} The audit had read it.")
        return audit.url, audit.candidates

    async def _visit(self, step: Step, url: str, referer: str | None) -> tuple[str, list[Candidate]]:
        """Returns the URL that answered, and the links that lead on from it."""
        try:
            reply = await self._searcher.fetch(url, referer, self._scope.following(url))
        except FetchError as error:
            status = _STATUS_OF_FAULT.get(error.fault, Status.UNREACHABLE)
            self._requests += status not in {Status.OFF_DOMAIN, Status.ROBOTS}
            self._note(url, status, str(error), tells_from=FILE_LIKE if status is Status.OFF_DOMAIN else LAST_RESORT)
            return url, []
        self._requests += 1
        been_here = reply.url != url and reply.url in self._visited
        self._visited.add(reply.url)
        if reply.ok and is_pdf(reply.body):
            await self._examine(step, url, reply)
            return reply.url, []
        page = await in_page_thread(read_page, reply.body, reply.url, reply.status, reply.headers)
        if obstacle := _obstacle(page, reply):
            dead_link = not page.wall and reply.status in {400, 404, 410}
            self._note(url, *obstacle, tells_from=inf if dead_link else LAST_RESORT)
            return reply.url, []
        if been_here:
            self._note(url, Status.NO_PDF, f"It leads back to {reply.url}.")
            return reply.url, []
        found = await in_page_thread(page_candidates, page, self._searcher.patterns)
        onward = self._searcher.with_own(found, self._record, page)
        self._note(url, Status.NO_PDF, _a_page_with(onward))
        return reply.url, onward

    async def _examine(self, step: Step, url: str, reply: Reply) -> None:
        verdict = await self._searcher.examine(reply.body, Claim.of(self._record))
        self._note(url, verdict.fulltext.status, verdict.reason)
        refusals = self._searcher.refusals
        if verdict.fulltext.status is Status.FOUND:
            verdict.fulltext.url = _lasting_address(step, reply)
            self._found, self.winner, self.pdf = verdict.fulltext, step, reply.body
        elif verdict.fulltext.status is Status.TITLE_MISMATCH:
            if len(refusals) >= FURNITURE_KEPT:
                self._searcher.refusals = refusals = Counter(dict(refusals.most_common(FURNITURE_KEPT // 2)))
            refusals[url] += 1

    def _note(self, url: str, status: Status, reason: str, *, tells_from: float = -inf) -> None:
        self._trace.append(Attempt(url, status, reason))
        self._outcomes[url] = status, tells_from

    def _weigh(self, step: Step, url: str) -> None:
        """What befell a guess or a last resort decides the status only if nothing else can, or a likely link agrees."""
        if url in self._outcomes and step.candidate.signal != SHORTCUT_SIGNAL:
            status, least_score = self._outcomes[url]
            if step.candidate.score >= least_score:
                self._telling.add(status)


def _lasting_address(step: Step, reply: Reply) -> str:
    """An address in object storage may expire or move. The link that led there is the one to keep."""
    if not is_object_storage(reply.url):
        return reply.url
    links = (urldefrag(each.candidate.url).url for each in reversed(step.chain))
    return next((link for link in links if not is_signed(link)), reply.url)


def _obstacle(page: Page, reply: Reply) -> tuple[Status, str] | None:
    if page.wall is Wall.CHALLENGE:
        return Status.BLOCKED, "A bot challenge, or a page that needs a browser, came in its place."
    if page.wall is Wall.LOGIN:
        return Status.RESTRICTED, "A login page came in its place."
    if reply.status in {401, 402, 403, 451}:
        return Status.RESTRICTED, f"Access was refused with HTTP {reply.status}."
    return None if reply.ok else (Status.UNREACHABLE, f"The server answered with HTTP {reply.status}.")


def _a_page_with(candidates: Sequence[Candidate]) -> str:
    number = len(candidates)
    return f"A page with {number or 'no'} link{'s' * (number != 1)} that could lead to a PDF."
