"""Odd requests, hostile records, and stores that are empty or that grow."""

import csv
import io
import time
from urllib.parse import quote, urljoin, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corescrapy.codes.record import MARKUP
from corescrapy.model import (
    Attempt,
    Audit,
    AuditOutcome,
    FulltextStatus,
    IssueStatus,
    Profile,
    Reference,
    Review,
    ReviewKind,
    Source,
)
from corescrapy.model.record import Origin, Update, UpdateKind
from corescrapy.store import Store
from corescrapy.store.arrivals import arrival_of
from corescrapy.web.dashboard.source import FEW_FINDINGS
from tests.support.collection import REPOSITORY, give_text, paper
from tests.support.product import wait_until
from tests.support.showcase import ISSN, LISTS, NORTH, Dashboard, page_of

MARKED = "\"'><blink id=x>`<blink>`{{7*7}}\u202e"
SCRIPT = "javascript:alert(1)"


def walked(server, most):
    """The pages that links lead to: a few of each path."""
    waiting, pages = list(LISTS), {}
    while waiting and len(pages) < most:
        path = waiting.pop(0)
        if path in pages or sum(urlsplit(each).path == urlsplit(path).path for each in pages) > 12:
            continue
        reply = server.get(path)
        pages[path] = server.page(path) if "text/html" in reply.headers["Content-Type"] else None
        links = () if pages[path] is None else pages[path].xpath("//main//a/@href")
        waiting += [urljoin(path, link).partition("#")[0] for link in links if link[0] in "/?"]
    return {path: page for path, page in pages.items() if page is not None}


def test_harvested_text_stays_text_and_every_link_leads_somewhere(product_on_each_store):
    named = dict.fromkeys(["abstract", "journal", "volume", "issue", "first_page", "publisher", "language"], MARKED)
    listed = dict.fromkeys(["subjects", "other_titles", "identifiers"], (MARKED,))
    linked = {"url": SCRIPT, "license": SCRIPT, "doi": SCRIPT, "open_access_links": [SCRIPT]}
    odd = {"updates": [Update(UpdateKind.CORRECTION, MARKED, SCRIPT, [MARKED])], "origins": [Origin(SCRIPT, MARKED)]}
    deposit = paper(MARKED, MARKED, MARKED, source=SCRIPT + MARKED, year=9999, **named, **listed, **linked, **odd)
    item = paper(2, None, issue_status=IssueStatus.CURRENT, date="0001-01-01", year=1, **named, **linked)
    deposit.note(MARKUP, MARKED, MARKED, MARKED, message=MARKED)
    deposit.audit = Audit(AuditOutcome.MISMATCH, SCRIPT)
    with Store.open(product_on_each_store.store) as store:
        store.register([Source(REPOSITORY, SCRIPT, "toc", profile=Profile(MARKED, MARKED, homepage=SCRIPT))])
        store.save_harvest([arrival_of(deposit), arrival_of(item)], time.time())
        trace = [Attempt(SCRIPT, FulltextStatus.FOUND, MARKED)]
        give_text(store, deposit, MARKED, references=[Reference(MARKED, SCRIPT)], trace=trace)
        store.reviews.ask(
            Review("a", ReviewKind.SAME_WORK, REPOSITORY, {"title": MARKED}, {"url": SCRIPT, MARKED: "b"})
        )
    product_on_each_store.env["CORESCRAPY_NAME"] = MARKED

    pages = walked(Dashboard(product_on_each_store), 100)
    assert {f"/records/{deposit.id}", f"/works/w{item.id}", page_of(deposit.source), page_of(REPOSITORY)} < {*pages}
    for path, page in pages.items():
        assert not page.xpath("//blink | //script | //*[@id='x']"), path
        assert "\u202e" not in page.text_content(), path
        assert {urlsplit(link).scheme for link in page.xpath("//a/@href")} <= {"", "http", "https"}, path


def test_an_empty_store_says_what_to_do_and_then_fills(product):
    server = Dashboard(product)
    for path in "/", "/search", "/sources", "/journals":
        assert "corescrapy harvest https://" in server.text(path)
    assert "Nothing to compare" in server.text("/trends")
    assert "Nothing waits" in server.text("/review")

    urls = [f"https://source-{number:03}.example/oai" for number in range(120)]
    papers = [paper(number, f"Paper {number}", source=urls[0]) for number in range(FEW_FINDINGS // 10 + 100)]
    for record in papers:
        for number in range(10):
            record.note(MARKUP, "title", f"=blemish {number}")
    with Store.open(product.store) as store:
        store.register([Source(url, url) for url in urls])
        store.records.save(papers)
    wait_until(lambda: f"{len(papers)} records 0% with full text 120 sources" in server.text("/"), every=0.3)
    assert server.page("/sources", page=3).xpath("//tr/th[@scope]//bdi/text()") == urls[100:]
    wait_until(lambda: "blemish" in server.text(page_of(urls[0])), every=0.3)
    rows = list(csv.DictReader(io.StringIO(server.get(f"{page_of(urls[0])}/findings.csv").content.decode("utf-8-sig"))))
    assert (len(rows), {row["found"][:2] for row in rows}) == (10 * len(papers), {"'="})


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/nowhere", 404, "There is no page at this address."),
        ("/sign-out", 405, "does not take such a request"),
        ("/sources/abc", 404, "No source has the number 'abc'."),
        ("/sources/²", 404, "No source"),
        ("/sources/" + "9" * 5000, 404, "No source"),
        ("/works/w" + "0" * 24, 404, "No work"),
        ("/journals/0000-0000", 404, "No journal"),
        (f"/journals/{ISSN}?issue=99", 404, "has no issue '99'"),
        (f"{page_of(NORTH)}?limit=soon", 400, "limit"),
        (f"{page_of(NORTH)}/records.doc", 400, "'csv'"),
        ("/trends?months=5", 400, "3, 6, 12"),
        ("/search?page=0", 400, "page"),
        ("/search?sort=best", 400, "relevance"),
        ("/search?only=colour:red", 400, "facet"),
        ("/search?only=year:soon", 400, "needs a whole number"),
        ("/search?q=" + "a" * 5000, 400, "may have 4,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_in_a_page(dashboard, path, status, words):
    assert words in dashboard.text(path, status)


def test_programs_get_their_faults_as_json(dashboard):
    assert "No source" in dashboard.get("/sources/1", 404).json()["message"]
    assert "No work" in dashboard.get("/v3/works/1", 404, {"Accept": "text/html"}).json()["message"]


_PLACES = [
    *("/search?q=", "/search?only=", "/search?only=dataProvider:", "/search?only=language:", "/search?page="),
    *("/sources?q=", "/sources?state=", "/sources/", "/works/", "/records/", "/journals/", "/journals?q="),
    *(f"/journals/{ISSN}?issue=", "/review?source=", "/review?done=", "/sign-in?back=", "/"),
]


@settings(max_examples=150)
@given(
    st.sampled_from(_PLACES),
    st.binary(max_size=12) | st.text(max_size=12) | st.integers().map(str) | st.sampled_from(["inf", "nan", "1e999"]),
)
def test_nothing_gets_a_500(dashboard, place, value):
    assert dashboard.get(place + quote(value, safe=""), None, {"Accept": "text/html"}).status_code < 500
