"""Journals' feeds, put straight into a store."""

import time
from contextlib import contextmanager

import feedparser

from corescrapy.config import Config
from corescrapy.model import IssueStatus, Record, Source
from corescrapy.model.source import Profile
from corescrapy.search.follower import Follower
from corescrapy.store.arrivals import arrival_of
from corescrapy.web.site import Site

CURRENT, BACK, EARLY_VIEW = IssueStatus
PRINT, ONLINE, OTHER, THIRD = "0028-0836", "1476-4687", "2049-3630", "0000-006X"


def feed(name):
    return f"https://publisher.example/{name}.rss"


def item(name, source="a", status=CURRENT, **fields):
    fields = {"title": f"Article {name}", "url": f"https://publisher.example/{name}"} | fields
    return Record(source=feed(source), source_id=f"item-{name}", issue_status=status, **fields)


def register(store, name, **profile):
    store.sources.register([Source(feed(name), feed(name), "toc", profile=Profile(**profile))])


def save(store, *records):
    store.save_harvest(list(map(arrival_of, records)), time.time())


@contextmanager
def site_of(store, folder, **settings):
    site = Site(Config(index=str(folder / "index"), **settings), store)
    with Follower(site.index) as follower:
        follower.catch_up()
        yield site


def read(server, path, **parameters):
    reply = server.get(path, **parameters)
    parsed = feedparser.parse(reply.content, response_headers={"content-type": reply.headers["Content-Type"]})
    assert (parsed.version, parsed.get("bozo_exception")) == ("rss10", None)
    return parsed
