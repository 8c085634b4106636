"""Scrapy's settings, components and commands do what its manual says, or are refused by name."""

import json
from itertools import pairwise

import pytest
from scrapy.settings import default_settings

from corescrapy import settings as ours
from tests.support.articles import deposit, invent
from tests.support.journal import Journal
from tests.support.repository import Repository
from tests.support.shelf import Shelf
from tests.support.web import WebSite, moved_to


def crawl(project, repository, *settings, spider="oai", status=0):
    flags = [word for setting in settings for word in ("-s", setting)]
    return project.scrapy(spider, "-a", f"url={repository.url}", *flags, status=status)


@pytest.mark.parametrize("name", ["DOWNLOADER_MIDDLEWARES_BASE", "SPIDER_MIDDLEWARES_BASE", "EXTENSIONS_BASE"])
def test_each_of_scrapys_components_is_there_in_its_own_place(name):
    for component, place in getattr(default_settings, name).items():
        assert getattr(ours, name)[ours.IN_PLACE_OF_SCRAPYS.get(component, component)] == place


def test_the_short_way_and_scrapys_give_the_same_store(project):
    repository, journal = Repository(invent(120)), Journal(invent(3, seed=1))
    repository.articles[0].deleted = True
    deposit(repository.site, repository.articles[1])
    stores = []
    for settings in (), ("-s", "USER_AGENT=another"):
        project.env["CORESCRAPY_STORE"] = f"store{len(stores)}"
        project.run("harvest", repository.url, journal.url, *settings)
        findings = sorted((each["code"], each["source_id"] or "", each["found"] or "") for each in project.findings())
        stores.append((project.records(), findings))
    assert stores[0] == stores[1]
    assert len(stores[0][0]) == 122


def test_headers_delay_and_concurrency(project):
    repository = Repository(invent(120))
    headers = 'DEFAULT_REQUEST_HEADERS={"X-Team": "library"}'
    crawl(project, repository, "USER_AGENT=ours/1", headers, "DOWNLOAD_DELAY=0.2", "CONCURRENT_REQUESTS_PER_DOMAIN=1")
    log = repository.site.log
    assert {(each.headers["user-agent"], each.headers["x-team"]) for each in log} == {("ours/1", "library")}
    assert max(later.at - earlier.at for earlier, later in pairwise(log)) > 0.09
    assert repository.site.most_at_once == 1


def test_the_cache_replays_a_harvest(project):
    repository = Repository(invent(60))
    cache = "HTTPCACHE_ENABLED=1", f"HTTPCACHE_DIR={project.folder / 'pages'}"
    crawl(project, repository, *cache)
    asked = len(repository.site.log)
    project.env["CORESCRAPY_STORE"] = "another"
    crawl(project, repository, *cache)
    assert (len(repository.site.log), project.titles()) == (asked, repository.titles())


def test_closespider_stops_a_harvest_that_the_next_goes_on_with(project):
    repository = Repository(invent(900), latency=0.05)
    crawl(project, repository, "CLOSESPIDER_ITEMCOUNT=20")
    assert 20 <= len(project.records()) < 900
    crawl(project, repository)
    assert project.titles() == repository.titles()


@pytest.mark.parametrize("place", [1, 400])
def test_a_record_that_is_on_its_way_when_the_crawl_closes_is_no_fault(project, place):
    repository = Repository(invent(30))
    log = crawl(project, repository, "CLOSESPIDER_ITEMCOUNT=2", f'ITEM_PIPELINES={{"own_parts.Slow": {place}}}').stderr
    assert "ERROR" not in log
    assert "spider:oai" not in log
    crawl(project, repository)
    assert project.titles() == repository.titles()


def test_a_spider_middleware_a_pipeline_and_the_statistics_see_each_item(project):
    repository = Repository(invent(70))
    settings = 'SPIDER_MIDDLEWARES={"own_parts.Stamp": 500}', 'ITEM_PIPELINES={"own_parts.JsonWriter": 400}'
    assert "'item_scraped_count': 70" in crawl(project, repository, *settings).stderr
    extras = [record["extra"] for record in project.records()]
    assert all("ListRecords" in each["found_at"] and each["weight"] == 3 for each in extras)
    written = [json.loads(line) for line in (project.folder / "written.jsonl").read_text().splitlines()]
    assert len(written) == len(extras) == 70


def test_a_subclass_changes_requests_and_records(project):
    repository = Repository(invent(3))
    crawl(project, repository, spider="theses")
    assert all(each.headers["x-team"] == "library" for each in repository.site.log)
    assert ["ListRecords" in record["extra"]["page"] for record in project.records()] == [True, True]
    assert "record.dropped" in project.codes()


def test_what_a_failing_subclass_did_not_yield_is_harvested_again(project):
    repository = Repository(invent(4))
    process = project.start("crawl", "slipping", "-a", f"url={repository.url}", program="scrapy")
    assert process.wait() == 1
    assert "record.lost" in project.codes()
    crawl(project, repository)
    assert project.titles() == repository.titles()


@pytest.mark.parametrize(
    "setting", ['SPIDER_MIDDLEWARES={"own_parts.Swallow": 500}', 'DOWNLOADER_MIDDLEWARES={"own_parts.Veto": 500}']
)
def test_a_request_that_a_middleware_drops_fails_the_job(project, setting):
    assert "middleware" in crawl(project, Repository(invent(1)), setting, status=1).stderr


@pytest.mark.parametrize(
    "setting",
    [
        "JOBDIR=job",
        "DEPTH_LIMIT=2",
        "CONCURRENT_REQUESTS_PER_IP=1",
        "DNS_TIMEOUT=5",
        "CONCURRENT_REQUESTS_PER_DOMAIN=0",
    ],
)
def test_a_setting_that_cannot_work_is_refused_by_name(project, setting):
    repository = Repository(invent(1))
    last_line = crawl(project, repository, setting, status=2).stderr.splitlines()[-1]
    assert last_line.startswith(f"{setting.partition('=')[0]} cannot be used")
    assert not repository.site.log


def test_memory_usage_stops_a_crawl(project):
    done = crawl(project, Repository(invent(300), latency=0.1), "MEMUSAGE_LIMIT_MB=1", status=1)
    assert "memusage_exceeded" in done.stderr


def test_another_handler_is_guarded_and_limited_too(project):
    shelf, inner = Shelf(invent(8), latency=0.05), WebSite()
    shelf.routes["/papers/0"] = moved_to(inner.url)
    handler = 'DOWNLOAD_HANDLERS={"http": "own_parts.OwnHandler"}'
    project.scrapy("shelf", "-a", f"start={shelf.url}/", "-s", handler)
    assert (len(project.records()), inner.log, shelf.most_at_once) == (7, [], 2)
    assert {each.headers["x-handler"] for each in shelf.log} == {"own"}


def test_fetch_shell_and_parse_work_and_store_nothing(project):
    shelf, repository = Shelf(invent(1)), Repository(invent(2))
    page, title = shelf.page_of(shelf.articles[0]), shelf.articles[0].title

    def scrapy(*arguments):
        return project.run(*arguments, program="scrapy").stdout

    assert title in scrapy("fetch", page)
    assert title in scrapy("shell", page, "-c", "response.css('h1::text').get()")
    assert "B4" in scrapy("parse", page, "--spider", "shelf", "-a", "start=x", "-c", "parse_paper", "--pipelines")
    listing = f"{repository.url}?verb=ListRecords&metadataPrefix=oai_dc"
    assert repository.identifier(repository.articles[1]) in scrapy("parse", listing, "--spider", "oai")
    assert not (project.folder / "store").exists()


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ('ITEM_PIPELINES={"own_parts.AsDict": 1}', "return the item itself"),
        ('SPIDER_MIDDLEWARES={"own_parts.Copying": 500}', "return the item itself"),
        ('SPIDER_MIDDLEWARES={"own_parts.Buffering": 500}', "run `corescrapy reprocess`"),
    ],
)
def test_a_record_that_is_replaced_or_held_back_is_an_error_and_can_be_had(project, setting, said):
    repository = Repository(invent(2))
    assert said in crawl(project, repository, setting, status=1).stderr
    assert not project.records()
    project.run("reprocess")
    crawl(project, repository)
    assert project.titles() == repository.titles()


def test_a_subclass_may_ask_the_sources_host_for_more_and_its_failure_is_a_finding(project):
    repository = Repository(invent(1))
    repository.site.serve("/more", "Not now", status=500)
    crawl(project, repository, spider="asking", status=1)
    assert (project.codes(), project.titles()) == ({"spider.page_lost"}, repository.titles())
