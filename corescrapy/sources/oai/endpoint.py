"""Asking an OAI-PMH endpoint, with the patience that real ones need."""

import asyncio
from collections.abc import Mapping

from corescrapy.codes.source import BLOCKED, MOVED, UNRECOGNISED
from corescrapy.errors import Unreadable
from corescrapy.jobs.failure import SourceFailure
from corescrapy.jobs.job import Job
from corescrapy.net.fetch import Fault, FetchError, Reply
from corescrapy.sources.oai.finishing import Finisher
from corescrapy.sources.oai.paging import Window
from corescrapy.sources.oai.queries import query_url, token_url
from corescrapy.sources.oai.responses import OaiResponse, read_response
from corescrapy.values.addresses import oai_arguments, source_key

XML_TYPES = "text/xml, application/xml, */*;q=0.1"
RETRIES = 3
# These concern the reply to one request. Any other fault ends the harvest.
_OF_ONE_REPLY = {Fault.UNREACHABLE, Fault.TIMEOUT, Fault.TOO_LARGE}


class BadReply(SourceFailure):
    """One request has failed for good. `salvaged` is what could be read of a reply that was cut off."""

    status: int | None = None
    salvaged: OaiResponse | None = None


class Endpoint:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._verbatim_tokens = False
        self._has_listed = False
        self._pages_awaited = 0
        self._finisher = Finisher(job.source, job.services.spare_cores)
        self.can_identify = False
        self.last_reply: Reply | None = None

    def url(self, verb: str, arguments: Mapping[str, str] = {}) -> str:
        return query_url(self._job.source.url, verb, arguments)

    async def ask(self, verb: str, arguments: Mapping[str, str] = {}, retries: int = RETRIES) -> OaiResponse:
        """A whole response, which may hold OAI-PMH errors."""
        return await self._request(self.url(verb, arguments), verb, retries)

    def in_set(self, arguments: Mapping[str, str]) -> Mapping[str, str]:
        set_spec = self._job.options.set_spec
        return {**arguments, "set": set_spec} if set_spec else arguments

    async def list(self, verb: str, arguments: Mapping[str, str], retries: int = RETRIES) -> OaiResponse:
        """The first page of a list, of the job's set if it has one."""
        return await self.ask(verb, self.in_set(arguments), retries)

    async def next_page(self, window: Window, arguments: Mapping[str, str]) -> OaiResponse:
        retries = 1 if window.suspect else RETRIES  # once a fault is known, narrowing it down should not hammer
        self._pages_awaited += 1
        try:
            if window.token:
                page = await self._resume(window.verb, window.token, retries)
            else:
                page = await self.list(window.verb, arguments, retries)
        finally:
            self._pages_awaited -= 1
        self._has_listed |= not page.refusals
        return page

    async def get_record(self, identifier: str, prefix: str, retries: int) -> OaiResponse:
        return await self.ask("GetRecord", {"identifier": identifier, "metadataPrefix": prefix}, retries)

    async def make_sure_it_is_up(self, bad: BadReply) -> None:
        """If it is not, the harvest stops with its tokens as they are."""
        if self.can_identify:
            await self.ask("Identify", retries=1)
        elif not self._has_listed:
            raise bad

    async def _resume(self, verb: str, token: str, retries: int) -> OaiResponse:
        """Some servers reject a good token now and then, so a rejected one is sent again before it counts."""
        usual = self._verbatim_tokens
        for verbatim in (usual, not usual, usual)[: retries + 1]:
            url = token_url(self._job.source.url, verb, token, verbatim=verbatim)
            response = await self._request(url, verb, retries)
            if response.refusals <= {"cannotDisseminateFormat"}:  # which is about a record, and not the token
                if "%" in token:
                    self._verbatim_tokens = verbatim
                break
            await asyncio.sleep(self._job.services.config.retry_seconds / 2)
        return response

    async def _request(self, url: str, verb: str, retries: int) -> OaiResponse:
        attempt = 0
        while True:
            try:
                self.last_reply = reply = await self._job.fetch(url, accept=XML_TYPES, retries=retries)
            except FetchError as error:
                raise BadReply.of_fetch(error) if error.fault in _OF_ONE_REPLY else error from None
            try:
                return await self._read(reply, verb)
            except BadReply:
                if attempt >= retries or not reply.ok:  # the middleware has already retried what a status calls for
                    raise
            await asyncio.sleep(self._job.services.config.retry_seconds * 2**attempt)
            attempt += 1

    async def _read(self, reply: Reply, verb: str) -> OaiResponse:
        """The body is read before the status is judged: servers send protocol errors as 404 or 422."""
        try:
            response = await self._response_in(reply, verb)
        except Unreadable as cause:
            failure = SourceFailure.of_reply(reply, "an OAI-PMH response", cause)
            if failure.code is BLOCKED:
                raise failure from None
            bad = BadReply(failure.code, str(failure), failure.found)
            bad.status = reply.status
            raise bad from None
        if response.whole and (response.errors or (reply.ok and (response.verb == verb or response.headers))):
            return response
        bad = BadReply(
            UNRECOGNISED, f"Its reply to {verb} " + ("holds no answer." if response.whole else "is cut off.")
        )
        bad.salvaged = response
        raise bad

    async def _response_in(self, reply: Reply, verb: str) -> OaiResponse:
        """A worker is of use only beside other work. It has none of the operator's code, and reads every record."""
        job, rules, content_type = self._job, self._job.services.engine.rules, reply.headers.get("content-type")
        takes_every_record = not (job.options.full or job.options.limit)
        if verb == "ListRecords" and self._pages_awaited > 1 and rules and takes_every_record:
            return await self._finisher.read(reply.body, content_type, rules)
        return read_response(reply.body, job.source.key, content_type)

    async def follow_move(self) -> None:
        """After Identify. Only a permanent redirect is believed: an advertised baseURL may be localhost."""
        job, reply = self._job, self.last_reply
        if reply and reply.moved and oai_arguments(reply.url):
            await job.io(job.store.checkpoints.follow_redirect, job.lease, job.source, source_key(reply.url))
            job.note([MOVED.finding(job.source.key, found=job.source.url)])


def errors_of(response: OaiResponse) -> str:
    return "; ".join(
        f"{code}: {text}"[:200].rstrip(".") if text and text != code else code for code, text in response.errors.items()
    )
