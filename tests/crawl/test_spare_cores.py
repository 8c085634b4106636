"""Pages that are read in other processes give the same store, whatever becomes of those processes."""

import asyncio
import os
import signal

import pytest

from corescrapy.errors import Unreadable
from corescrapy.jobs import spare_cores
from corescrapy.jobs.spare_cores import SpareCores
from corescrapy.sources.oai.responses import read_response
from tests.support.articles import invent
from tests.support.product import Product, wait_until
from tests.support.repository import Repository

# Sends every page that it may to a worker, however quick the machine. The worker leaves a mark for each.
SITECUSTOMIZE = """
import os, sys
from corescrapy.jobs import spare_cores
from corescrapy.sources.oai import finishing

spare_cores.cores, spare_cores.BUSY_SHARE, spare_cores.GAUGE_SECONDS = lambda: 2, -1, 0
finishing.LEAST_SHARE_FOR_WORKERS = 0

def marked(*page, read=finishing.read_response):
    with open("marks", "a") as marks:
        marks.write(".")
    if os.path.getsize("marks") == int(os.environ["DIES_AT"]):
        os._exit(1)
    return read(*page)

if "--multiprocessing-fork" in sys.orig_argv:
    finishing.read_response = marked
"""


class Untidy(Repository):
    """Each page has records that need cleansing, and some about which the job must decide."""

    def __init__(self):
        super().__init__(invent(800), latency=0.01)
        for article in self.articles:
            article.deleted = article.number % 17 == 0
            if article.number % 3 == 0:
                article.title += " <b>in</b>  CÃ¡diz"
            if article.number % 97 == 0:
                article.abstract *= 1000

    def oai_dc(self, article):
        return "" if article.number % 13 == 0 else super().oai_dc(article)

    def record(self, article, prefix):
        whole = super().record(article, prefix)
        stub = f"<record>{self.header(article)}<metadata/></record>" if article.number % 11 == 0 else ""
        return stub + whole


def with_workers(product, dying_at=0):
    (product.folder / "sitecustomize.py").write_text(SITECUSTOMIZE)
    product.env |= {"PYTHONPATH": str(product.folder), "DIES_AT": str(dying_at)}
    return product.folder / "marks"


def stored(product):
    findings = {(each["code"], each["source_id"], each["field"], each["found"]) for each in product.findings()}
    return sorted(product.records(), key=lambda record: record["id"]), findings


@pytest.fixture
def repository():
    return Untidy()


@pytest.fixture
def expected(repository, tmp_path_factory):
    """From one list, whose records go through the stages one by one."""
    alone = Product(tmp_path_factory.mktemp("alone"))
    alone.run("harvest", "--no-fulltext", "--per-host", 1, repository.url)
    records, findings = stored(alone)
    assert len(records) > 600
    assert {"record.markup", "metadata.empty"} <= {code for code, *_ in findings}
    return records, findings


def test_workers_make_the_same_records_and_findings(product_on_each_store, repository, expected):
    product = product_on_each_store
    marks = with_workers(product)
    said = product.run("harvest", "--no-fulltext", repository.url).stderr
    assert marks.read_text()
    assert "workers have failed" not in said
    assert stored(product) == expected
    said = product.run("harvest", "--no-fulltext", "--full", repository.url).stderr
    assert " new" not in said
    assert " changed" not in said


def test_a_worker_that_dies_costs_nothing(product, repository, expected):
    with_workers(product, dying_at=2)
    said = product.run("harvest", "--no-fulltext", repository.url).stderr
    assert said.count("The workers have failed, so this process goes on alone.") == 1
    assert stored(product) == expected


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_harvest_whose_processes_are_all_stopped_goes_on_later(product, repository, expected, number):
    marks = with_workers(product)
    product.env["CORESCRAPY_LEASE_SECONDS"] = "4"
    repository.site.latency = 0.2
    harvest = product.start("harvest", "--no-fulltext", repository.url, start_new_session=True)
    wait_until(lambda: marks.exists() and len(marks.read_text()) > 1)
    os.killpg(harvest.pid, number)
    harvest.wait(120)
    assert "Traceback" not in harvest.log.read_text()
    repository.site.latency = 0
    del product.env["CORESCRAPY_LEASE_SECONDS"]
    product.run("harvest", "--no-fulltext", repository.url)
    assert stored(product)[0] == expected[0]


def test_no_worker_writes_the_sources_secret_into_a_finding(product):
    secret, repository = "madeUpKey4242forTests", Repository(invent(5200), latency=0.01)
    repository.page_size = 100
    for article in repository.articles:
        article.title = f'<a href="/file?apikey={secret}">{article.title}</a>'
    product.run("sources", "add", repository.url)
    product.run("sources", "set", repository.url, "--url", f"{repository.url}?apikey={secret}")
    marks = with_workers(product)
    for command in ("harvest", "--no-fulltext", repository.url), ("reprocess", "--workers", 2):
        product.run(*command)
        quoted = [each["found"] for each in product.findings() if each["code"] == "record.markup"]
        assert sum("apikey=***" in found for found in quoted) == len(repository.articles)
    assert marks.read_text()


def test_the_operators_rules_keep_every_page_in_their_process(product, repository):
    marks = with_workers(product)
    (product.folder / "own.py").write_text("def shout(record):\n    record.title = (record.title or '').upper()\n")
    product.run("harvest", "--no-fulltext", repository.url, "-s", "CORESCRAPY_CLEANSING_RULES=own.shout")
    assert not marks.exists()
    assert all(title.isupper() for title in product.titles().values())


@pytest.fixture
def cores(monkeypatch):
    monkeypatch.setattr(spare_cores, "cores", lambda: 2)
    monkeypatch.setattr(spare_cores, "GAUGE_SECONDS", 0)
    yield (made := SpareCores())
    made.close()


def test_a_process_with_time_to_spare_starts_no_worker(cores, monkeypatch):
    monkeypatch.setattr(spare_cores, "BUSY_SHARE", 10**6)
    assert asyncio.run(cores.run(os.getpid)) == os.getpid()


def test_a_bad_page_is_not_held_against_the_workers(cores, monkeypatch):
    monkeypatch.setattr(spare_cores, "BUSY_SHARE", -1)
    with pytest.raises(Unreadable):
        asyncio.run(cores.run(read_response, b"<html>Down for maintenance</html>", "shelf"))
    assert asyncio.run(cores.run(os.getpid)) != os.getpid()
