"""What lists a site's pages: a sitemap in XML or plain text, an index of sitemaps, or robots.txt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from itertools import islice

from corescrapy.errors import Unreadable
from corescrapy.formats.resourcesync import read_sitemap
from corescrapy.formats.xml import PastLimit
from corescrapy.formats.xml.parse import unpack
from corescrapy.values.urls import web_url

LARGEST_SITEMAP = 50 * 2**20  # bytes, unpacked: the limit of sitemaps.org
PART = 500  # entries. The tree of a whole sitemap would take ten times the file's size
LONGEST_PROLOGUE = 2**16  # bytes before the first entry

ROOT = re.compile(rb"<((?:[\w.-]{1,40}:)?(?:urlset|sitemapindex))[\s>/]")
ROBOTS_LINE = re.compile(rb"(?im)^(?:\xef\xbb\xbf)?[ \t]*sitemap[ \t]*:[ \t]*((?:https?:/)?/\S+)")
_PLAIN_LIST = re.compile(rb"(?:\xef\xbb\xbf)?\s*https?://")


@dataclass(frozen=True, slots=True)
class Location:
    """A page, or in an index another sitemap."""

    url: str
    lastmod: datetime | None = None

    @property
    def version(self) -> str | None:
        return self.lastmod.isoformat() if self.lastmod else None


@dataclass(slots=True)
class Part:
    entries: list[Location]
    is_index: bool = False
    whole: bool = True


def read_parts(body: bytes, url: str) -> Iterator[Part]:
    """At least one. Raises Unreadable."""
    data, is_whole = unpack(body, LARGEST_SITEMAP + 1)
    if len(data) > LARGEST_SITEMAP:
        raise PastLimit(f"it is larger than the limit of {LARGEST_SITEMAP // 2**20} MB")
    root = ROOT.search(data, 0, LONGEST_PROLOGUE)
    if not root and _PLAIN_LIST.match(data):
        yield from _plain_parts(data if is_whole else data.rpartition(b"\n")[0])
        if not is_whole:
            yield Part([], whole=False)
    elif not root and (named := ROBOTS_LINE.findall(data)):
        urls = (web_url(line.decode(errors="replace"), url) for line in named)
        # DSpace names each of its sitemaps a second time, as a web page.
        yield Part([Location(each) for each in urls if each and not each.endswith(("htmlmap", ".html"))], is_index=True)
    elif not data.strip():
        raise Unreadable("it is empty")
    else:
        for document in _documents(data, root) if root else [data]:
            sitemap = read_sitemap(document, url)
            yield Part([Location(each.loc, each.lastmod) for each in sitemap.entries], sitemap.is_index, sitemap.whole)


def _plain_parts(data: bytes) -> Iterator[Part]:
    lines = filter(None, (line.decode("utf-8-sig", "replace").strip() for line in BytesIO(data)))
    while entries := [Location(line) for line in islice(lines, PART)]:
        yield Part(entries)


def _documents(data: bytes, root: re.Match[bytes]) -> Iterator[bytes]:
    """The sitemap as several small ones, each with its root element."""
    entry = re.escape(root[1].replace(b"urlset", b"url").replace(b"sitemapindex", b"sitemap"))
    starts = islice((found.start() for found in re.finditer(rb"<%s[\s>]" % entry, data)), 0, None, PART)
    start = next(starts, 0)
    if start > LONGEST_PROLOGUE:
        raise PastLimit(f"it has more than the limit of {LONGEST_PROLOGUE // 1024} KB before its first entry")
    prologue = data[:start]
    for end in starts:
        yield prologue + data[start:end] + b"</%s>" % root[1]
        start = end
    yield prologue + data[start:]
