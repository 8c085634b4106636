"""Choosing the format to harvest."""

from collections.abc import Mapping

from corescrapy.codes.oai import FORMAT_NOT_DELIVERED
from corescrapy.formats.metadata import OAI_DC, richest_first
from corescrapy.jobs.job import Job
from corescrapy.model import RecordState
from corescrapy.sources.oai.endpoint import BadReply, Endpoint
from corescrapy.sources.oai.finishing import is_usable

FORMATS_TRIED = 3


async def richest_format(job: Job, endpoint: Endpoint, dates: Mapping[str, str]) -> str | None:
    """The prefix of the richest whose first page delivers. None if the repository does not say what it offers."""
    try:
        offered = (await endpoint.ask("ListMetadataFormats", retries=1)).formats
    except BadReply:
        return None
    for prefix in richest_first((each.prefix, each.namespace) for each in offered)[:FORMATS_TRIED]:
        if await _delivers(job, endpoint, {"metadataPrefix": prefix, **dates}):
            return prefix
        job.note([FORMAT_NOT_DELIVERED.finding(job.source.key, field=prefix)])
    return OAI_DC


async def _delivers(job: Job, endpoint: Endpoint, arguments: Mapping[str, str]) -> bool:
    try:
        page = await endpoint.list("ListRecords", arguments, retries=1)
    except BadReply:
        return False
    if endpoint.last_reply:  # the listing begins with the same request
        job.put_back(endpoint.url("ListRecords", endpoint.in_set(arguments)), endpoint.last_reply)
    live = sum(record.state is not RecordState.DELETED for record in page.records) + len(page.lost)
    return not page.errors and 2 * sum(map(is_usable, page.records)) >= live and bool(live or page.token)
