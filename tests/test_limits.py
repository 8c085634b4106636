"""Input past the limits of docs/limits.md, at their real values, given to commands whose memory and time are capped."""

import gzip
import io
import itertools
import json
import socket
import zipfile
from urllib.parse import urlsplit

import pytest

from corescrapy.config import Config
from corescrapy.formats.exported import LARGEST_METADATA, LONGEST_NAME
from corescrapy.formats.feeds.feed import MOST_ITEMS
from corescrapy.formats.feeds.last_resort import LARGEST_LOOSE_FEED
from corescrapy.formats.lines import LONGEST_LINE, MOST_VALUES
from corescrapy.formats.lists import LARGEST_LIST
from corescrapy.formats.pages.reading import LARGEST_PAGE, MOST_TAGS
from corescrapy.formats.resourcesync import LARGEST_MEMBER, MOST_MEMBERS
from corescrapy.formats.xml.limits import DEEPEST_NESTING, LARGEST_DOCUMENT, LONGEST_NAMESPACES, MOST_MARKUP_TO_REPAIR
from corescrapy.fulltext.pdf.document import MOST_PAGES
from corescrapy.ingest.sink import LARGEST_RECORD
from corescrapy.search.finder import DEEPEST_PAGE
from corescrapy.search.language import LONGEST_QUERY
from corescrapy.search.queries import MOST_PREFIXES, MOST_WORDS
from corescrapy.sources.resourcesync.harvest import DEEPEST_INDEX
from corescrapy.store import Store
from corescrapy.web.api.search import LARGEST_PAGE as LARGEST_RESULT_PAGE
from corescrapy.web.app import LARGEST_BODY
from corescrapy.web.oai.arguments import LONGEST_REQUEST
from corescrapy.web.server import LONGEST_HEAD
from middlewares.connections import LONGEST_HEADER, MOST_HEADERS
from tests.enrichment.test_enrich import WORK
from tests.support.articles import deposit, invent, landing_page
from tests.support.collection import paper
from tests.support.journal import Journal
from tests.support.pdfs import pdf_of_streams
from tests.support.repository import Repository
from tests.support.resourcesync import document, entry
from tests.support.serving import Server
from tests.support.web import Answer, WebSite, moved_to

MEGABYTE = 2**20
CAPS = "prlimit", f"--data={1024 * MEGABYTE}", "--cpu=60"


@pytest.fixture
def capped(product):
    product.wrapper = CAPS
    return product


def bomb(start=b"", filler=b" "):
    """Four gigabytes, in as many megabytes."""
    return gzip.compress(start) + gzip.compress(filler * 16 * MEGABYTE) * 256


def rss(content, declarations=""):
    return f"<rss {declarations}><channel>{content}</channel></rss>"


def messages(product):
    found = {}
    for finding in product.findings("--severity", "error"):
        found[finding["source"]] = f"{found.get(finding['source'], '')} {finding['message']} {finding['found']}"
    return found


def test_replies_and_documents(capped):
    site, journal = WebSite(), Journal(invent(1))
    swelling = io.BytesIO()
    with gzip.open(swelling, "wb", 1) as packed:
        packed.write(b"<rss>" + bytes(LARGEST_DOCUMENT))
    replies = {
        "larger than 100 MB": Answer(itertools.repeat(b" " * MEGABYTE)),
        "larger than 100 MB (": Answer(bomb(), headers={"Content-Encoding": "gzip"}),
        "redirects more than 10": moved_to("/2"),
        "Too many headers": Answer(headers={f"X-{number}": "y" for number in range(MOST_HEADERS)}),
        f"more than {LONGEST_HEADER} bytes": Answer(headers={"Link": "y" * 2 * LONGEST_HEADER}),
        "limit of 64 MB": swelling.getvalue(),
        "limit of 3,000,000 tags": rss("<a/>" * (LARGEST_DOCUMENT // 5)),
        "limit of 256 levels": rss("<a>" * DEEPEST_NESTING * 1000),
        "limit of 10,000,000 bytes": Answer(rss(f"<title>{'a' * 10_000_001}</title>"), type="text/xml"),
        "limit of 8,192 characters": rss("<item/>" * 9999, f'xmlns:a="http://{"a" * LONGEST_NAMESPACES}"'),
        "tags for a repair": rss("&" * MOST_MARKUP_TO_REPAIR),
        "limit of 50,000 items": rss("<item><title>Moss</title></item>" * (MOST_ITEMS + 1)),
        "leads to nothing to harvest": "<channel>" + "<item><title>Moss<item>" * (LARGEST_LOOSE_FEED // 20),
    }
    causes = {site.serve(f"/{number}", reply): cause for number, (cause, reply) in enumerate(replies.items())}
    capped.run("harvest", "--no-audit", *causes, journal.url, status=1)
    said = messages(capped)
    assert {cause: said[url] for url, cause in causes.items() if cause not in said[url]} == {}
    assert len(capped.records()) == 1


def test_records(product_on_each_store):
    product, (*_, sent, split, long) = product_on_each_store, (articles := invent(5))
    product.wrapper = CAPS
    sent.abstract = "a" * LARGEST_RECORD
    split.authors = [("; ".join(["Ada Elm"] * (LARGEST_RECORD // 50)), "Oak")]
    text = "&amp;" * 50 + "10.5555/a " * 20_000
    long.authors, long.year, long.doi, long.links = [(text, text)], text, text, [f"http://fen.test/{text}"]
    product.run("harvest", "--no-fulltext", (repository := Repository(articles)).url, status=1)
    lost = {finding["source_id"] for finding in product.findings("--code", "record.lost")}
    assert lost == {repository.identifier(sent), repository.identifier(split)}
    assert product.titles().keys() == repository.titles().keys() - lost


def test_pages_and_pdfs(capped):
    repository = Repository(articles := invent(7))
    site = repository.site
    site.serve("/robots.txt", "Allow: /a\n" * MEGABYTE + "User-agent: *\nDisallow: /")
    fillings = (
        " " * 2 * LARGEST_PAGE,
        "<div>" * 2 * MOST_TAGS,
        "<a href='/b.pdf'>PDF</a>" * MOST_TAGS,
        f"<p {' '.join(f'a{number}.' for number in range(400_000))}>",
    )
    for article, filling in zip(articles, fillings, strict=False):
        deposit(site, article)
        site.routes[f"/items/{article.number}"].body += filling
    lengthy, large, maze = articles[4:]
    deposit(site, lengthy, pdf_of_streams([b""] * (MOST_PAGES + 1)))
    large.links = [site.serve("/large.pdf", Answer(b"%PDF-1.4", length=Config().max_bytes + 1))]
    ways = itertools.count()
    maze.links = [site.serve("/maze", lambda _: Answer(landing_page(maze, pdf_url=f"/maze?way={next(ways)}")))]
    capped.run("harvest", repository.url)
    statuses = {record["title"]: record["fulltext"]["status"] for record in capped.records()}
    assert [statuses[each.title] for each in articles] == ["found"] * 4 + ["too_large"] * 2 + ["no_pdf"]


def package(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("manifest.xml", document("resourcedump-manifest", entry("urn:1", path="/0")))
        for number, content in enumerate(members):
            archive.writestr(str(number), content, None if content else zipfile.ZIP_STORED)
    return packed.getvalue()


def test_resourcesync(capped):
    site = WebSite()
    packages = {"100,000 members": package([b""] * MOST_MEMBERS), "100 MB": package([bytes(LARGEST_MEMBER + 1)])}
    causes = {
        site.serve(f"/dump{number}", document("resourcedump", entry(site.serve(f"/{number}.zip", content)))): cause
        for number, (cause, content) in enumerate(packages.items())
    }
    for one, other in "ab", "ba":
        index = document("resourcelist", entry(f"/{other}", tag="sitemap"), root="sitemapindex")
        causes[site.serve(f"/{one}", index)] = f"more than {DEEPEST_INDEX} deep"
    capped.run("harvest", *causes, status=1)
    said = messages(capped)
    assert {cause: said[url] for url, cause in causes.items() if cause not in said[url]} == {}


def test_files(capped):
    with (capped.folder / "list.csv").open("wb") as file:
        file.truncate(100 * LARGEST_LIST)
    assert "limit of 64 MB" in capped.run("sources", "add", "list.csv", status=1).stderr

    sound = {"source": "shelf", "source_id": "1", "title": "Moss"}
    past = [sound | {"abstract": "a" * LARGEST_METADATA}, sound | {"source": "s" * (LONGEST_NAME + 1)}]
    past.append(sound | {"authors": ["a"] * 5 * MOST_VALUES})
    endless = gzip.compress(b"a" * LONGEST_LINE, 1) * 20 + gzip.compress(b"\n" + b"[" * 100_000 + b"\n")
    for command, items, causes in (
        ("import", [sound, *past], ["larger than 4 MB", "2000 characters", "1,000,000 values"]),
        ("enrich", [WORK], []),
    ):
        (capped.folder / "lines.gz").write_bytes(
            gzip.compress("".join(f"{json.dumps(item)}\n" for item in items).encode()) + endless
        )
        said = capped.run(command, "lines.gz", status=1).stderr
        assert [cause for cause in [*causes, "longer than 64 MB", "not JSON"] if cause not in said] == []
    assert capped.titles() == {"1": "Moss"}


def test_serving(capped):
    with Store.open(capped.store) as store:
        store.records.save([paper("1", "Moss")])
    server = Server(capped)
    for query, cause in {
        "语" * (LONGEST_QUERY + 1): "characters",
        "(" * LONGEST_QUERY: "nested",
        "a " * (MOST_WORDS + 1): "words",
        "mos* " * (MOST_PREFIXES + 1): "end in *",
    }.items():
        assert cause in server.get("/v3/search/works", 400, q=query).text
    for asked in {"limit": LARGEST_RESULT_PAGE + 1}, {"offset": DEEPEST_PAGE}, dict.fromkeys(map(str, range(999)), 1):
        assert server.get("/v3/search/works", None, **asked).status_code in {400, 422}
    server.post("/v3/search/works", 413, data=bytes(LARGEST_BODY + 1))
    server.post("/v3/search/works", None, data="[" * LARGEST_BODY, headers={"Content-Type": "application/json"})
    assert "badArgument" in server.post("/oai", data="a" * (LONGEST_REQUEST + 1)).text
    with socket.create_connection(tuple(urlsplit(server.url).netloc.split(":")), timeout=120) as connection:
        connection.sendall(b"GET /" + b"a" * LONGEST_HEAD)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")
    assert server.get("/v3/search/works", q="moss").json()["totalHits"] == 1
