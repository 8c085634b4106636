"""Components on Scrapy's public interfaces."""

import asyncio
import json
from pathlib import Path

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.exceptions import IgnoreRequest


class Stamp:
    async def process_spider_output(self, response, result):
        async for output in result:
            if not isinstance(output, Request):
                ItemAdapter(output)["found_at"] = response.url
            yield output


class Swallow:
    async def process_start(self, start):
        async for request in start:
            if "ListRecords" not in request.url and "ListIdentifiers" not in request.url:
                yield request


class Veto:
    def process_request(self, request):
        raise IgnoreRequest("not today")


class OwnHandler(HTTP11DownloadHandler):
    async def download_request(self, request):
        request.headers["X-Handler"] = "own"
        return await super().download_request(request)


class JsonWriter:
    """As in Scrapy's manual."""

    def process_item(self, item):
        item["weight"] = 3
        with Path("written.jsonl").open("a") as file:
            print(json.dumps(ItemAdapter(item).asdict()), file=file)
        return item


class Slow:
    async def process_item(self, item):
        await asyncio.sleep(0.3)
        return item


class AsDict:
    def process_item(self, item):
        return {"title": item["title"], "source_id": "1"}


class Copying:
    async def process_spider_output(self, response, result):
        async for output in result:
            yield {**output, "page": response.url}


class Buffering:
    async def process_spider_output(self, response, result):
        for output in [each async for each in result]:
            yield output
