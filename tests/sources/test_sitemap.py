import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.errors import Unreadable
from corescrapy.formats.pages import read_page
from corescrapy.sources.sitemap import files
from corescrapy.sources.sitemap.files import read_parts
from corescrapy.sources.sitemap.pages import paper_on
from corescrapy.store import Store
from tests.support.articles import deposit, invent, invent_one, landing_page, tag
from tests.support.product import wait_until
from tests.support.sitemaps import MappedSite, sitemap
from tests.support.web import Answer, WebSite

URLS = [f"https://fen.test/papers?id={number}&view=full" for number in range(1200)]
PLAIN = sitemap(dict.fromkeys(URLS, "2024-05-02"))
ABOUT = "<html><title>About us</title></html>"


def urls_in(body):
    return [entry.url for part in read_parts(body, "https://fen.test/") for entry in part.entries]


@pytest.mark.parametrize(
    "body",
    [
        PLAIN,
        gzip.compress(PLAIN),
        PLAIN.replace(b"&amp;", b"&"),
        b"<b>Notice</b>: undefined index\n" + PLAIN,
        PLAIN.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
        PLAIN.replace(b"</loc>", b"</loc><i:image xmlns:i='urn:i'><i:loc>https://fen.test/a.png</i:loc></i:image>"),
        PLAIN.replace(b"<url", b"<s:url").replace(b"</url", b"</s:url").replace(b"xmlns=", b"xmlns:s="),
        "\r\n".join(URLS).encode("utf-8-sig"),
    ],
    ids=["plain", "gzip", "bare &", "junk", "UTF-16", "images", "prefix", "text"],
)
def test_a_sitemap_reads_the_same_however_it_is_written(body):
    assert urls_in(body) == URLS


def test_a_sitemap_that_is_cut_off_says_so():
    assert [part.whole for part in read_parts(PLAIN[:-500], "")] == [True, True, False]


def test_a_gzipped_list_that_is_cut_off_says_so_and_gives_no_half_address():
    urls = [f"https://fen.test/{number}/page" for number in range(3000)]
    cut = gzip.compress("\n".join(urls).encode())[:3000]
    assert not list(read_parts(cut, ""))[-1].whole
    assert set() < set(urls_in(cut)) < set(urls)


def test_a_huge_sitemap_is_refused():
    with pytest.raises(Unreadable, match="limit of 50 MB"):
        urls_in(gzip.compress(bytes(files.LARGEST_SITEMAP + 1), 1))


@given(st.sampled_from([b"", PLAIN[:400], b"Sitemap: ", b"https://", b"<sitemapindex>"]), st.binary())
def test_any_bytes_give_parts_or_a_refusal(start, rest):
    try:
        parts = list(read_parts(start + rest, "https://fen.test/"))
    except Unreadable:
        return
    assert parts


def linked_data(kind):
    described = json.dumps({"@type": kind, "name": "Reeds", "author": "Ann Elm"})
    return f'<script type="application/ld+json">{described}</script>'


@pytest.mark.parametrize(
    ("head", "is_paper"),
    [
        (tag("citation_title", "Reeds"), True),
        (tag("DC.title", "Reeds") + tag("DC.creator", "Elm, Ann"), True),
        (linked_data("ScholarlyArticle"), True),
        (linked_data("BlogPosting"), False),
        (tag("DC.title", "Opening hours"), False),
        (tag("dcterms.title", "Opening hours") + tag("dcterms.creator", "admin"), False),
    ],
)
def test_only_a_papers_tags_make_a_record(head, is_paper):
    page = read_page(f"<html><head>{head}</head></html>".encode(), "https://fen.test/1")
    assert bool(paper_on(page, "source", page.url)) == is_paper


def harvest(product, url, *flags, status=0):
    return product.run("harvest", "--no-fulltext", url, *flags, status=status).stderr


def fetched(site):
    paths = sorted(each.path for each in site.asked() if "sitemap" not in each.path)
    site.log.clear()
    return paths


def test_later_runs_fetch_only_what_is_new(product_on_each_store):
    product, mapped = product_on_each_store, MappedSite(articles := invent(8))
    mapped.list("/about", ABOUT), mapped.list("/contact", ABOUT, None), mapped.list("/logo.png", b"")
    log = harvest(product, mapped.url)
    assert "8 new" in log
    assert "3 other pages" in log
    assert len(fetched(mapped.site)) == 10
    harvest(product, mapped.url)
    assert fetched(mapped.site) == []

    articles[1].title = "Reeds, revised"
    mapped.publish(articles[1], "2024-06-01")
    mapped.publish(backfilled := invent_one(8), "1999-01-01")
    for number in 2, 3:
        del mapped.lastmods[f"{mapped.site.url}/papers/{number}"]
    del mapped.site.routes["/papers/2"]
    harvest(product, mapped.url)
    assert fetched(mapped.site) == ["/papers/1", "/papers/2", "/papers/3", "/papers/8"]
    assert set(product.titles().values()) == {each.title for each in (*articles, backfilled) if each.number != 2}
    harvest(product, mapped.url)
    assert fetched(mapped.site) == []
    harvest(product, mapped.url, "--full")
    assert len(fetched(mapped.site)) == 10


def test_a_home_page_leads_through_robots_txt_and_an_index_to_the_pdfs(product):
    site, articles = WebSite(), invent(4)
    for article in articles:
        deposit(site, article)
    pages = [article.links[0] for article in articles]
    old = site.serve("/sitemap-1.xml.gz", gzip.compress(sitemap(dict.fromkeys(pages[:2]))))
    new = site.serve("/sitemap-2.xml", sitemap(dict.fromkeys([*pages[1:], "https://elsewhere.test/1"])))
    index = site.serve("/sitemaps.xml", sitemap({old: "2020-01-01", new: None, f"{site.url}/sitemaps.xml": None}, True))
    site.serve("/robots.txt", f"User-agent: *\nDisallow: /items/3\nSITEMAP: {index}\nSitemap: {site.url}/htmlmap\n")
    home = site.serve("/", ABOUT)
    product.run("harvest", home)
    before = product.records()
    assert {(each["doi"], each["fulltext"]["status"]) for each in before} == {(a.doi, "found") for a in articles[:3]}
    assert product.codes() >= {"sitemap.pages_forbidden", "sitemap.pages_elsewhere", "sitemap.no_lastmod"}
    assert not site.asked("/items/3")
    product.run("harvest", home)
    assert (len(site.asked("/sitemap-1")), len(site.asked("/sitemap-2"))) == (1, 2)
    product.run("reprocess")
    assert product.records() == before


def test_failures_are_named_delete_nothing_and_are_made_good(product):
    mapped = MappedSite(articles := invent(3))
    mapped.list("/papers/1", Answer("Oops", 500)), mapped.list("/dead", Answer("Gone", 404))
    other = mapped.site.serve("/more.xml", sitemap({mapped.site.serve("/9", landing_page(invent_one(9))): None}))
    index = mapped.site.serve("/index.xml", sitemap({mapped.url: "2020-01-01", other: None}, index=True))
    harvest(product, index, status=1)
    assert product.codes() >= {"record.lost", "sitemap.page_unavailable"}
    mapped.publish(articles[1])
    del mapped.site.routes["/more.xml"]
    assert "more.xml could not be used" in harvest(product, index, status=1)
    assert len(product.records()) == 4
    assert "record.lost" not in product.codes()


def test_endless_indexes_and_a_site_without_papers_are_named(product):
    site = WebSite()
    endless = site.serve(
        "/sitemap", lambda asked: Answer(sitemap({f"{site.url}/sitemap?{asked.query_string}x": None}, True))
    )
    assert "nested more than 4 deep" in harvest(product, endless, status=1)
    (mapped := MappedSite([])).list("/about", ABOUT)
    assert "has the metadata tags of a paper (1 other pages)" in harvest(product, mapped.url, status=1)


@pytest.mark.slow
def test_a_killed_harvest_goes_on(product):
    mapped = MappedSite(invent(150), latency=0.05)
    product.env["CORESCRAPY_LEASE_SECONDS"] = "2"
    product.run("sources", "add", mapped.url)
    process = product.start("harvest", "--no-fulltext", mapped.url)
    with Store.open(product.store) as store:
        wait_until(lambda: store.records.count_live(mapped.url))
        process.kill(), process.wait()
        kept = store.records.count_live(mapped.url)
    mapped.site.log.clear()
    harvest(product, mapped.url)
    assert (len(product.records()), kept < 150) == (150, True)
    assert len(fetched(mapped.site)) <= 150 - kept + 2  # some may have been on their way


def test_a_page_that_once_came_empty_is_asked_for_again(product):
    mapped = MappedSite((articles := invent(2))[:1])
    mapped.list("/papers/1", "")
    harvest(product, mapped.url)
    assert "sitemap.page_unavailable" in product.codes()
    mapped.publish(articles[1])
    harvest(product, mapped.url)
    assert len(product.records()) == 2
