"""One command, from a repository and a feed to clean records with full text."""

import os
import pty
import signal
import subprocess
import sys
from hashlib import sha256

import pytest

from tests.support.articles import deposit, invent
from tests.support.journal import Journal
from tests.support.product import PROGRAMS, wait_until
from tests.support.repository import Repository


def test_a_repository_and_a_feed(product_on_each_store):
    product, repository, journal = product_on_each_store, Repository(invent(25)), Journal(invent(4, seed=1))
    pdfs = {article.doi: deposit(repository.site, article) for article in repository.articles[:3]}
    summary = product.run("harvest", repository.url, journal.url).stdout
    records = {record["doi"]: record for record in product.records("--with-text")}

    for article in *repository.articles, *journal.articles:
        assert records[article.doi]["title"] == article.title
        assert [(a["given"], a["family"]) for a in records[article.doi]["authors"]] == article.authors
    for doi, pdf in pdfs.items():
        assert records[doi]["fulltext"]["sha256"] == sha256(pdf).hexdigest()
        assert "References" in records[doi]["fulltext"]["text"]
    assert records[journal.articles[0].doi]["provenance"]["doi"] == "landing_page"
    assert records[journal.articles[0].doi]["fulltext"] is None
    assert [line.split()[:4] for line in summary.splitlines()[2:]] == [
        [repository.url, "oai", "complete", "25"],
        [journal.url, "toc", "complete", "4"],
    ]

    repository.site.log.clear()
    product.run("harvest", repository.url + "/?verb=Identify", journal.url)
    assert len(product.records()) == 29
    assert not repository.site.asked("/items")


def test_a_small_repository_costs_no_extra_requests(product):
    repository = Repository(invent(35))
    product.run("harvest", "--no-fulltext", repository.url)
    assert [each.query["verb"] for each in repository.site.log] == [
        "Identify",
        "ListMetadataFormats",
        *["ListRecords"] * 4,
    ]


def test_what_one_run_left_out_the_next_does(product):
    repository, journal = Repository(invent(1)), Journal(invent(2, seed=1))
    deposit(repository.site, repository.articles[0])
    product.run("harvest", "--no-fulltext", "--no-audit", repository.url, journal.url)
    assert not repository.site.asked("/items") + journal.site.asked("/articles")
    assert "Nothing is due" in product.run("harvest").stderr

    product.run("harvest", repository.url, journal.url)
    assert all(record["doi"] for record in product.records())
    assert product.records("--source", repository.url)[0]["fulltext"]["status"] == "found"


@pytest.mark.parametrize("settings", [(), ("-s", "USER_AGENT=another")], ids=["direct", "yielding"])
def test_ctrl_c_keeps_what_was_harvested(product, settings):
    repository = Repository(invent(190), latency=0.2)
    harvest = product.start("harvest", "--no-fulltext", repository.url, *settings)
    wait_until(lambda: repository.delivered >= 40)
    repository.site.latency = 600  # so it can end only by giving up the request that is under way
    harvest.send_signal(signal.SIGINT)
    assert harvest.wait(60) == 1
    assert "Traceback" not in harvest.log.read_text()
    assert "paused" in harvest.log.read_text()
    assert len(product.records()) >= 30

    repository.site.latency = 0
    product.run("harvest", "--no-fulltext", repository.url)
    assert product.titles() == repository.titles()
    assert repository.delivered <= 210


LATE_DOWNLOAD = """
import asyncio, sys, scrapy
from scrapy.crawler import AsyncCrawlerProcess
from corescrapy.crawling.fetches import download

class Late(scrapy.Spider):
    name = "late"

    async def closed(self, reason):
        begun = asyncio.create_task(download(self.crawler, scrapy.Request(sys.argv[1])))
        await asyncio.sleep(0)
        begun.cancel()
        await asyncio.wait([begun])
        print(begun.cancelled())

process = AsyncCrawlerProcess()
process.crawl(Late)
process.start()
"""


def test_a_download_that_begins_as_the_crawl_closes_can_be_cancelled(product):
    assert product.run("-c", LATE_DOWNLOAD, Repository(invent(1)).url, program="python").stdout == "True\n"


def test_a_terminal_shows_progress(product):
    repository = Repository(invent(40), latency=0.2)
    screen, terminal = pty.openpty()
    command = [PROGRAMS / "corescrapy", "harvest", "--no-fulltext", repository.url]
    with subprocess.Popen(command, env=product.env | {"TERM": "xterm"}, stdout=terminal, stderr=terminal):
        shown = b""
        while b"Outcome" not in shown:
            shown += os.read(screen, 65536)
    os.close(terminal)
    os.close(screen)
    assert b"0 of 1 source done" in shown


def test_help_imports_nothing_heavy():
    script = "import sys, corescrapy.cli.app as c; c.app(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "harvest" in loaded
    assert not {"scrapy", "lxml", "pymongo", "rich", "aiohttp"} & set(loaded)
