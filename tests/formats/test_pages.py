import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.formats.pages import Wall, feed_links, page_record, read_page
from corescrapy.formats.pages.reading import LARGEST_PAGE, MOST_ATTRIBUTES, MOST_TAGS
from corescrapy.formats.pages.walls import SIGNS

URL = "https://journal.example.org/article/7"
PROSE = "<p>" + "Limpets graze the lower shore at night. " * 50 + "</p>"
PASSWORD = '<form><input type="password"></form>'


def meta(*pairs):
    return "".join(f'<meta name="{name}" content="{value}">' for name, _, value in (p.partition("=") for p in pairs))


def record(*pairs, body=""):
    return page_record(read_page(f"<head>{meta(*pairs)}</head><body>{body}</body>".encode(), URL), "source", "7")


def titled(*pairs, body=""):
    return record("citation_title=Limpets", *pairs, body=body)


def names(found):
    return [author.name for author in found.authors]


def linked(data):
    return record(body=f'<script type="application/ld+json">{json.dumps(data)}</script>')


@pytest.mark.parametrize(
    "tags",
    [
        "citation_title citation_author citation_doi citation_date citation_journal_title citation_volume",
        "bepress_citation_title bepress_citation_author bepress_citation_doi bepress_citation_date"
        " bepress_citation_journal_title bepress_citation_volume",
        "eprints.title eprints.creators_name eprints.id_number eprints.date eprints.publication eprints.volume",
        "DC.Title DC.Creator DC.Identifier DCTERMS.issued prism.publicationName prism.volume",
        "dc:title dc:contributor prism:doi dc:date prism:publicationName DC.Source.Volume",
    ],
)
def test_each_vocabulary_is_read(tags):
    values = ["Limpets", "Reed, Ada", "10.1234/a", "2020", "Shore Notes", "4"]
    found = record(*(f"{tag}={value}" for tag, value in zip(tags.split(), values, strict=True)))
    assert [found.title, *names(found), found.doi, found.date, found.journal, found.volume] == values


def test_json_ld_is_followed_through_its_graph():
    author = {"@id": "#ada", "givenName": "Ada", "familyName": "Reed", "sameAs": "orcid.org/0000-0002-1825-0097"}
    volume = {"volumeNumber": 4, "isPartOf": {"@type": "Periodical", "name": "Shore Notes", "issn": ["1234-5679"]}}
    article = {
        "@type": "ScholarlyArticle",
        "headline": "Limpets",
        "author": {"@id": "#ada"},
        "identifier": {"@type": "PropertyValue", "value": "10.1234/a"},
        "pagination": "5-9",
        "isPartOf": {"issueNumber": "2", "isPartOf": volume},
    }
    found = linked({"@graph": [{"@type": "WebSite", "name": "A site"}, article, author]})
    assert (found.title, names(found), found.doi) == ("Limpets", ["Reed, Ada"], "10.1234/a")
    assert (found.journal, found.volume, found.issue, found.last_page) == ("Shore Notes", "4", "2", "9")
    assert (found.issns, found.authors[0].orcid) == (["1234-5679"], "0000-0002-1825-0097")


def test_a_document_object_in_a_script_is_read():
    data = {"title": "Limpets", "authors": [{"name": "Ada Reed"}], "publicationTitle": "Shore Notes", "isJournal": True}
    found = record(body=f"<script>app.document.metadata={json.dumps(data)};</script>")
    assert (found.title, names(found), found.journal) == ("Limpets", ["Ada Reed"], "Shore Notes")


def test_tables_stand_in_for_tags():
    rows = "<tr><td>dc.title</td><td>Limpets</td></tr><tr><th>Year of Completion:</th><td>2019</td></tr>"
    found = record(body=f"<table>{rows}</table>")
    assert (found.title, found.date) == ("Limpets", "2019")


def test_a_page_that_names_no_work_gives_no_record():
    assert record("og:title=Home", body=PROSE) is None
    assert linked({"@type": "Organization", "name": "A press"}) is None


@pytest.mark.parametrize(
    ("written", "pages"),
    [("12-19", ("12", "19")), ("pp. S1–S4", ("S1", "S4")), ("e0012", ("e0012", None)), ("90 f. : il.", (None, None))],
)
def test_the_first_page_may_be_a_range_or_a_description(written, pages):
    found = titled(f"citation_firstpage={written}")
    assert (found.first_page, found.last_page) == pages


def test_a_tag_that_holds_no_doi_is_passed_over():
    assert titled("citation_doi=shore/7", "dc.identifier=doi:10.1234/A").doi == "10.1234/a"


def test_the_issue_date_comes_before_the_deposit():
    assert titled("citation_online_date=2008/01/02", "citation_date=1961 Jul-Sep").date == "1961 Jul-Sep"


def test_tags_about_the_site_yield_to_those_about_the_work():
    found = record("dcterms.title=Our archive", "dcterms.creator=Webmaster", "DC.title=Limpets", "DC.creator=Ada Reed")
    assert (found.title, names(found)) == ("Limpets", ["Ada Reed"])


@pytest.mark.parametrize(
    ("tags", "body"),
    [
        (["citation_authors=Ada Reed; Bo Lind;"], ""),
        (["citation_author=Ada Reed", "citation_author=Bo Lind"] * 2, ""),
        (["citation_author=Lind, Bo", "dc.creator=Ada Reed", "dc.creator=Bo Lind"], ""),
        (["citation_author=Lind, Bo"], '<div class="authorList">Ada Reed<sup>1,2</sup> and Bo Lind<sup>3</sup></div>'),
        (
            [],
            "".join(
                f'<p><span class="given-name">{g}</span><span class="surname">{f}</span></p>'
                for g, f in [("Ada", "Reed"), ("Bo", "Lind")]
            ),
        ),
    ],
)
def test_authors_are_whole_when_lumped_overwritten_or_untagged(tags, body):
    assert names(titled(*tags, body=body)) == ["Ada Reed", "Bo Lind"]


def test_an_institution_belongs_to_the_author_before_it():
    found = titled("citation_author=Ann Elm", "citation_author_institution=Fenland College", "citation_author=Bob Oak")
    assert [author.affiliations for author in found.authors] == [["Fenland College"], []]


def test_the_issue_is_taken_from_the_breadcrumbs_and_never_from_a_sidebar():
    sidebar = "<div>Current issue: Vol. 9 No. 1</div>"
    found = titled("citation_journal_title=Shore Notes", body=f'{sidebar}<ol class="breadcrumbs">Vol. 4 No. 2</ol>')
    assert (found.volume, found.issue) == ("4", "2")
    assert titled("citation_journal_title=Shore Notes", body=sidebar).volume is None


def test_the_declared_encoding_is_used():
    page = read_page(meta("dc.title=Берег").encode("cp1251"), URL, 200, {"content-type": "text/html; charset=cp1251"})
    assert page_record(page, "source", "7").title == "Берег"


def test_what_follows_an_early_end_is_read_up_to_the_limit():
    tag = meta("citation_title=Limpets").encode()
    assert read_page(b"<html><body></body></html>" + tag, URL).tags.pairs
    crowds = (b"".join(form % n for n in range(MOST_ATTRIBUTES + 1)) for form in (b' a%d=">"', b" A%d.", b"/'%d"))
    for too_much in b" " * LARGEST_PAGE, b"<br>" * MOST_TAGS, *(b"<p%s>" % crowd for crowd in crowds):
        assert len(read_page(tag + too_much + tag.replace(b"title", b"doi"), URL).tags.pairs) == 1


WALLS = [
    ("challenge_header", "", {"status": 202, "headers": {"x-amzn-waf-action": "challenge"}}),
    ("challenge_url", PROSE, {"url": "https://journal.example.org/action/cookieAbsent"}),
    ("challenge_code", '<script id="anubis_challenge">{}</script><h1>Un instant</h1>', {}),
    ("challenge_title", "<title>Just a moment...</title>", {"status": 403}),
    ("challenge_text", "<p>Please confirm that you are not a robot.</p>", {}),
    ("challenge_code", "<title>Access Denied</title>Reference&#32;&#35;18", {"status": 403}),
    ("login_form", "<title>Access denied | Archive</title>", {"status": 403}),
    ("login_status", "", {"status": 401}),
    ("login_url", "", {"url": "https://idp.example.org/sso?SAMLRequest=abc"}),
    ("login_form", f"<title>Anmelden | Archiv</title>{PASSWORD}{PROSE}", {}),
    ("login_form", f"<h1>Limpets</h1>{PASSWORD}", {}),
    ("needs_browser", "<p>Preparing your download</p><script>window.location = make()</script>", {}),
    ("needs_browser", "<noscript>You need to enable JavaScript.</noscript>", {}),
]


@pytest.mark.parametrize(("name", "html", "reply"), WALLS)
def test_walls_are_known(name, html, reply):
    page = read_page(html.encode(), **{"url": URL, **reply})
    sign = next(sign for sign in SIGNS if sign.shown_by(page))
    assert (sign.name, page.wall) == (name, Wall.LOGIN if name.startswith("login") else Wall.CHALLENGE)
    assert page_record(page, "source", "7") is None


def test_every_sign_of_a_wall_has_an_example():
    assert {name for name, _, _ in WALLS} == {sign.name for sign in SIGNS}


@pytest.mark.parametrize(
    "html",
    [
        "",
        "<h1>Limpets</h1><p>No full text.</p>",
        f"{meta('citation_title=Just a moment')}<title>Just a moment</title>{PASSWORD}",
        f"<h1>Limpets</h1>{PASSWORD}{PROSE}",
        f'<h1>Limpets</h1>{PASSWORD}<a href="7.pdf">Read</a>',
        f'<h1>Limpets</h1><div id="sidebar">{PASSWORD}</div>',
        f'<h1>Checking your browser: a study</h1><div class="g-recaptcha"></div>{PROSE}',
        '<meta http-equiv="Refresh" content="0;url=/7.pdf"><script>location.href="/7.pdf"</script>',
        "<ds-app></ds-app><noscript>Please enable JavaScript</noscript>",
    ],
)
def test_ordinary_pages_are_no_walls(html):
    assert read_page(html.encode(), URL).wall is None


def test_the_table_of_contents_is_the_first_feed():
    feeds = {"Comments": "c", "Announcements": "a", "Most read": "m", "Ahead of print": "p", "Table of contents": "t"}
    links = "".join(f'<link type="application/rss+xml" title="{title}" href="/{to}">' for title, to in feeds.items())
    others = '<a href="feed://journal.example.org/x">RSS</a><a href="/help/rss">RSS</a><a href="/feedback">Write</a>'
    found = feed_links(read_page((links + others).encode(), URL))
    assert [url.rpartition("/")[2] for url in found] == ["t", "x", "p", "m"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["@id", "@graph", "name", "author", "isPartOf", "value"]), inner, max_size=4)
    ),
    max_leaves=12,
)


@given(st.dictionaries(st.sampled_from(["author", "isPartOf", "identifier", "@id", "mainEntity", "license"]), JSON))
def test_json_ld_of_any_shape_leaves_the_title(rest):
    assert linked({"@type": "Article", "headline": "Limpets", **rest}).title == "Limpets"


@given(
    st.binary() | st.text().map(str.encode),
    st.sampled_from(["", "text/html; charset=utf-16", "a; charset=hex", "a; charset=idna"]),
)
def test_any_bytes_are_a_page(body, content_type):
    page = read_page(body, URL, 200, {"content-type": content_type})
    assert (page_record(page, "source", "7"), feed_links(page)) == (None, [])


def test_a_node_that_is_named_many_times_is_read_once():
    person = {"@id": "a", "name": "Ann Lee", "url": ["u"] * 300}
    work = {"@type": "ScholarlyArticle", "name": "Limpets", "author": [{"@id": "a"}] * 300}
    page = read_page(f'<script type="application/ld+json">{json.dumps([work, person])}</script>'.encode(), URL)
    assert len(page.tags.pairs) < 400


def test_a_gap_in_a_list_of_authors_is_no_author():
    assert names(titled("citation_authors=Ann Lee; ; Wei Chen")) == ["Ann Lee", "Wei Chen"]
