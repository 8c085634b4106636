"""Scrapy's log lines, less the tracebacks and the dumps of items where a finding says it better."""

import logging
from typing import Any

from scrapy import Request, Spider, logformatter
from scrapy.exceptions import DropItem
from twisted.python.failure import Failure

from corescrapy.errors import CorescrapyError
from corescrapy.logs import progress_logger
from corescrapy.model import Record


class NotExported(DropItem):
    """It is none of the crawl's items: a deletion, a notice, or a record that was only audited or whose job stopped."""


class LogFormatter(logformatter.LogFormatter):
    def dropped(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> Any:
        if isinstance(item, Record) or isinstance(exception, NotExported):
            return {"level": logging.DEBUG, "msg": "Not exported: %s", "args": (exception,)}
        return super().dropped(item, exception, response, spider)

    def item_error(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> Any:
        line = super().item_error(item, exception, response, spider)
        if isinstance(item, Record) or isinstance(exception, CorescrapyError):
            line["level"] = logging.DEBUG
        return line

    def download_error(self, failure: Failure, request: Request, spider: Spider, errmsg: str | None = None) -> Any:
        if not isinstance(failure.value, CorescrapyError):
            return super().download_error(failure, request, spider, errmsg)
        progress_logger.error("Error downloading %s: %s", request, failure.value)
        return {"level": logging.DEBUG, "msg": "Where the download of %s failed", "args": (request,)}
