"""Which outcome a search ends in, when what it has learnt from other records plays a part."""

import asyncio
import re
import threading

import pytest

from corescrapy.fulltext import search
from corescrapy.fulltext.pdf import structure
from corescrapy.fulltext.pdf.examine import examine
from corescrapy.fulltext.scope import Scope
from corescrapy.model import Audit, Candidate, Options, Record, Source
from corescrapy.net.fetch import Fault, FetchError, Reply
from tests.support.articles import invent

SITE = "https://shelf.test"
ARTICLES = invent(5)
SCOPE = Scope.of(Source(f"{SITE}/oai", f"{SITE}/oai", "oai"), Options())


def naming(path):
    return 200, f'<meta name="citation_pdf_url" content="{SITE}{path}"><h1>An item</h1>'.encode()


def searcher(answer):
    """`answer` gets a path and the last digit in it."""

    async def fetch(url, referer, scope):
        status, body = answer(url.removeprefix(SITE), int(re.findall(r"\d", f"0{url}")[-1]))
        return Reply(url, status, {"content-type": "text/html"}, body)

    async def verdict(content, claim):
        return examine(content, claim)

    return search.Searcher(fetch, verdict, SCOPE)


def outcome(searcher, number, **values):
    url = f"{SITE}/item/10{number}"
    values = {"title": ARTICLES[number].title, "url": url, "links": [url]} | values
    return asyncio.run(searcher.search(Record(source=f"{SITE}/oai", source_id=str(number), **values)))[0]


@pytest.mark.parametrize(
    ("page", "file", "status"),
    [
        (naming("/files/104.pdf"), (503, b""), "unreachable"),
        (naming("/files/104.pdf"), (403, b""), "restricted"),
        ((200, b"<h1>An item</h1>"), (200, ARTICLES[0].pdf()), "no_pdf"),
    ],
    ids=["down", "closed", "a wrong guess"],
)
def test_a_learnt_shortcut_does_not_change_the_outcome(page, file, status):
    def answer(path, number):
        if path.startswith("/item"):
            return page if number == 4 else naming(f"/files/10{number}.pdf")
        return file if number == 4 else (200, ARTICLES[number].pdf())

    taught = searcher(answer)
    assert [outcome(taught, number).status for number in range(4)] == ["found"] * 4
    found = outcome(taught, 4)
    assert found.trace[0].url.endswith("104.pdf")
    assert found.status == outcome(searcher(answer), 4).status == status


def test_a_file_that_was_wrong_for_others_is_passed_over_in_the_trace():
    taught = searcher(lambda path, _: naming("/issue.pdf") if path.startswith("/item") else (200, ARTICLES[4].pdf()))
    *_, last = (outcome(taught, number) for number in range(4))
    assert last.trace[-1].reason == "Not tried: it was the wrong file for 3 other records."


def test_an_audit_spares_only_the_page_that_it_has_read():
    site = searcher(lambda path, _: (200, ARTICLES[0].pdf() if path.endswith(".pdf") else b"<h1>An item</h1>"))
    page = f"{SITE}/item/100"
    assert outcome(site, 0, links=[f"{SITE}/files/print.pdf", page], audit=Audit(url=page)).status == "found"


def test_pages_are_not_read_on_the_event_loop(monkeypatch):
    threads = []
    monkeypatch.setattr(search, "page_candidates", lambda *_: threads.append(threading.current_thread()) or [])
    outcome(searcher(lambda *_: (200, b"<h1>An item</h1>")), 0)
    assert [thread is threading.main_thread() for thread in threads] == [False]


@pytest.mark.parametrize("host", ["urn.kb.se", "urn.nb.no", "hdl.handle.net"])
def test_resolvers_are_in_any_scope(host):
    assert SCOPE(f"https://{host}/resolve?urn=1")


def test_a_search_of_very_many_links_says_where_it_ended():
    async def refuse(url, referer, scope):
        raise FetchError(Fault.ROBOTS, "It is closed to robots.")

    own = [Candidate(f"{SITE}/{number}.pdf", "own", 90) for number in range(50)]
    found = outcome(search.Searcher(refuse, None, SCOPE, rules=lambda *_: own), 0)
    assert (found.status, len(found.trace)) == ("robots", search.LONGEST_TRACE)
    assert found.trace[-1].reason.startswith("Not tried")


def test_a_layout_that_makes_no_sense_costs_no_text_and_is_named_in_the_trace(monkeypatch):
    monkeypatch.setattr(structure, "_from_layout", lambda *_, **__: 1 / 0)
    found = outcome(searcher(lambda *_: (200, ARTICLES[0].pdf())), 0)
    assert (found.status, len(found.sections)) == ("found", 1)
    assert ARTICLES[0].title.split()[0] in found.sections[0].text
    assert "layout was not understood" in found.trace[-1].reason
