"""How a job's Fetch travels on a Scrapy request, and its response comes back as a Reply."""

import asyncio

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from corescrapy.net.fetch import Fault, Fetch, FetchError, Reply

PERMANENT = {301, 308}
_STATUSES_FOR_THE_JOB = frozenset(range(1000)) - {301, 302, 303, 307, 308}
_FAULTS: dict[type, Fault] = {DownloadTimeoutError: Fault.TIMEOUT, DownloadCancelledError: Fault.TOO_LARGE}


def request_for(fetch: Fetch) -> Request:
    headers = {"Accept": fetch.accept or "*/*", "Referer": fetch.referer}
    if fetch.form:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
    try:
        return Request(
            fetch.url,
            method="POST" if fetch.form else "GET",
            body=fetch.form,
            headers={name: value for name, value in headers.items() if value},
            meta={"fetch": fetch, "handle_httpstatus_list": _STATUSES_FOR_THE_JOB},
            dont_filter=True,
        )
    except ValueError as error:
        raise FetchError(Fault.UNREACHABLE, f"It is not a usable URL: {error}.") from None


def job_fetch(request: Request) -> Fetch | None:
    """None for a request that a spider has made itself."""
    fetch = request.meta.get("fetch")
    return fetch if isinstance(fetch, Fetch) else None


async def download(crawler: Crawler, request: Request) -> Response:
    """Through the downloader's middlewares, but past the scheduler and the spider."""
    try:
        return await crawler.engine.download_async(request)
    except Exception as error:
        # An engine that is closing raises an error of its own in place of the cancellation, and the job would go on.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError from None
        raise as_fetch_error(error) from None


def as_fetch_error(error: BaseException) -> FetchError:
    """The operator's own middlewares and handlers raise what they like."""
    if isinstance(error, FetchError):
        return error
    if isinstance(error, IgnoreRequest):
        return FetchError(Fault.REFUSED, f"A middleware refused it: {error}")
    return FetchError(_FAULTS.get(type(error), Fault.UNREACHABLE), f"The download failed with {error!r}.")


def host_of(request: Request) -> str:
    return (urlparse_cached(request).hostname or "").rstrip(".")


def header(response: Response, name: str) -> str | None:
    value = response.headers.get(name)
    return value.decode("latin-1") if value else None


def reply_from(request: Request, response: Response) -> Reply:
    headers = {
        name.decode("latin-1").lower(): b", ".join(values).decode(errors="replace")
        for name, values in response.headers.items()
    }
    redirects = request.meta.get("redirect_reasons", ())
    url, body, moved = response.url, response.body, bool(redirects) and set(redirects) <= PERMANENT
    if (fetch := job_fetch(request)) and (credentials := fetch.visit.credentials):
        url, body = credentials.hidden_in(credentials.removed_from(url).encode()).decode(), credentials.hidden_in(body)
        headers = {name: credentials.hidden_in(value.encode()).decode() for name, value in headers.items()}
        moved = moved and fetch.visit.is_own_server(url)  # or the next run would send them to another
    return Reply(url, response.status, headers, body, moved)
