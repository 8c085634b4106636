import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.errors import Unreadable
from corescrapy.formats.feeds import feed as feed_module
from corescrapy.formats.feeds import read_feed, reread
from corescrapy.formats.xml import PastLimit
from corescrapy.model import Author, RecordState
from tests.formats.feed_samples import URL, codes, finished, item, names, numbered, one, read, rss

RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rss="http://purl.org/rss/1.0/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:p="{prism}" xmlns:foaf="http://xmlns.com/foaf/0.1/">
<rss:channel><rss:title>Fen Letters current issue</rss:title><p:issn>2049-3630</p:issn></rss:channel>
<rss:item rdf:about="https://fen.test/a/1"><rss:title> <![CDATA[Sedges]]> of the fen</rss:title><dc:title/>
<rss:link>
  https://fen.test/a/1?rss=1
</rss:link>
<dc:identifier>info:doi/10.5555/a1</dc:identifier><dc:identifier>house:id:1</dc:identifier>
<dc:creator>Ruiz Soto, Ana Maria</dc:creator><p:volume>7</p:volume><p:issueIdentifier>S0000(21)X1</p:issueIdentifier>
<foaf:maker><foaf:Person><foaf:name>Ruiz Soto, Ana Maria</foaf:name><foaf:familyName>Ruiz Soto</foaf:familyName>
<foaf:givenName>Ana Maria</foaf:givenName></foaf:Person></foaf:maker></rss:item></rdf:RDF>"""
ATOM = b"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://other.test/j/"><title>Fen Letters</title>
<author><name>Help Desk</name></author><link rel="self" href="atom"/><link href="home"/>
<entry><id>tag:fen.test,2021:1</id>
<title type="xhtml">
<div xmlns="http://www.w3.org/1999/xhtml">CO<sub>2</sub></div></title>
<link rel="enclosure" href="1.pdf"/><link href="1"/><updated>2022-01-01T10:00:00Z</updated><category term="peat"/>
<published>2021-05-04T10:00:00Z</published><author><name>Ann Lee</name><email>ann@fen.test</email></author>
<content type="xhtml">
<div xmlns="http://www.w3.org/1999/xhtml"><p>Volume 7, Issue 3</p><p>If x &lt; y.</p></div></content>
</entry><entry><id>tag:fen.test,2021:2</id><title>Unsigned</title></entry></feed>"""
OTHER = b"""<toc><journal-title>Fen Letters</journal-title><volume>7</volume><section><title>Papers</title>
<paper><title>Sedges</title><doi>10.5555/a1</doi><fpage>12</fpage>
<authors><author><firstName>Ann</firstName><lastName>Lee</lastName></author><author>Wei Chen</author></authors></paper>
<paper><title>Rushes</title><url>/a/2</url></paper></section></toc>"""


@pytest.mark.parametrize(
    ("prism", "is_odd"),
    [
        ("http://prismstandard.org/namespaces/1.2/basic/", False),
        ("http://prismstandard.org/namespaces/basic/2.0/", False),
        ("http://prismstandard.org/namespaces/2.0/basic/", True),
        ("http://purl.org/rss/1.0/modules/prism/", True),
        ("prism", True),
    ],
)
def test_rss_1_is_read_by_namespace_with_no_declaration(prism, is_odd):
    body = RDF.format(prism=prism).encode()
    feed, [record] = read(body), finished(body)
    assert (feed.format, feed.modules, feed.title) == ("RSS 1.0", ["dc", "foaf", "prism"], "Fen Letters")
    assert codes(feed) == [
        "feed.no_rdf_about",
        "feed.decorated_title",
        *["feed.odd_namespace"] * is_odd,
        "feed.buried_value",
    ]
    assert (record.title, record.doi, record.volume, record.issue) == ("Sedges of the fen", "10.5555/a1", "7", None)
    assert record.authors == [Author("Ruiz Soto, Ana Maria", "Ruiz Soto", "Ana Maria")]
    assert record.issns == feed.issns == ["2049-3630"]
    assert (record.url, record.links[0]) == ("https://fen.test/a/1", "https://fen.test/a/1?rss=1")


def test_atom():
    record, unsigned = finished(ATOM)
    assert (read(ATOM).format, read(ATOM).link) == ("Atom 1.0", "https://other.test/j/home")
    assert (record.title, record.abstract, record.date, record.volume) == ("CO2", "If x < y.", "2021-05-04", "7")
    assert record.links == ["https://other.test/j/1", "https://other.test/j/1.pdf"]
    assert (names(record), record.subjects) == (["Ann Lee"], ["peat"])
    assert unsigned.authors == []


def test_a_table_of_contents_in_other_xml():
    first, second = finished(OTHER)
    assert "feed.not_rss" in codes(read(OTHER))
    assert (first.title, first.journal, first.volume, first.first_page) == ("Sedges", "Fen Letters", "7", "12")
    assert (first.doi, names(first), second.url) == ("10.5555/a1", ["Ann Lee", "Wei Chen"], "https://fen.test/a/2")


@pytest.mark.parametrize("body", [ATOM, OTHER, RDF.format(prism="prism").encode(), rss(item(), item(title="Other"))])
def test_an_item_can_be_read_again_alone(body):
    records = read(body).records
    assert [reread(record.raw, "source") for record in records] == records


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b'{"items": []}',
        b"<html><body><form><input type='password'></form></body></html>",
        b"<opml><body><outline title='Fen' url='https://fen.test/'/></body></opml>",
        b"<error><message>Gone</message></error>",
        b"<rss/>",
        b"<rss><channel>" + b"<a>" * 1000,
    ],
)
def test_what_is_no_feed_is_refused(body):
    with pytest.raises(Unreadable):
        read(body)


def test_a_limit_is_known_by_its_kind_and_not_by_its_wording():
    with pytest.raises(PastLimit):
        read(b"<rss><channel><item><title>Sedges</title>" + b"<a>" * 1000)
    assert len(read(OTHER.replace(b"toc>", b"limits>")).records) == 2


def test_an_emptied_feed_is_still_a_feed():
    assert (read(rss()).records, read(rss()).whole) == ([], True)


def test_bad_xml_is_repaired_and_reported():
    body = rss(item(title="TITLE")).replace(b"TITLE", b"Peat &nbsp;& \x0bbog")
    assert finished(body)[0].title == "Peat & bog"
    assert sum(code.startswith("xml.") for code in codes(read(body))) == 3


def test_a_feed_that_is_cut_off_keeps_its_whole_items():
    feed = read(rss(*numbered({}, {}))[:-40])
    assert (feed.whole, [record.title for record in feed.records]) == (False, ["Paper 0"])


def test_feedparser_reads_what_is_beyond_repair():
    feed = read(
        b"<RSS><CHANNEL><TITLE>Fen</TITLE><ITEM><TITLE>Sedges</TITLE><AUTHOR>Ann Lee</AUTHOR></ITEM></CHANNEL></RSS>"
    )
    assert [(record.title, names(record)) for record in feed.records] == [("Sedges", ["Ann Lee"])]
    assert "feed.malformed" in codes(feed)


def test_unknown_elements_are_passed_over():
    extension = (
        '<m:group xmlns:m="http://search.yahoo.com/mrss/"><m:title>Figure</m:title><m:content/></m:group></item>'
    )
    assert read(rss(item().replace("</item>", extension))).records[0].title == "Sedges of the fen"


def test_one_bad_item_does_not_cost_the_feed(monkeypatch):
    make_record = feed_module.make_record
    monkeypatch.setattr(feed_module, "make_record", lambda i, *rest: make_record(i, *rest) if "1" in i.title else 1 / 0)
    feed = read(rss(*numbered({}, {})))
    assert [record.title for record in feed.records] == ["Paper 1"]
    assert "feed.item_unreadable" in codes(feed)


@pytest.mark.parametrize(
    "title",
    [
        "ScienceDirect Publication: Fen Letters",
        "Fenpress: Fen Letters: Table of Contents",
        "Latest Issue of Fen Letters",
        "Latest Results for Fen Letters",
        "Most Recent Articles: Fen Letters",
        "Fen Letters Current Issue",
        "Fen Letters: Most Recent",
        "Fen Letters : fen.test subject feeds",
        "Fen Letters Advance Access",
        "Fen Letters - recent issues",
        "Fen Letters - new TOC",
        "Fen Letters | New and Recent Articles",
        "Fen Letters: Latest Articles (Fen Publications)",
        "Project MUSE®: Fen Letters - Latest Articles",
        "RSC - Fen Letters latest articles",
        "Fen Letters, Volume 7, Issue 3",
        "《Fen Letters》编辑部 -->2021年第3期文章目次",
    ],
)
def test_the_title_loses_its_decoration(title):
    assert read(rss(title=title)).title == "Fen Letters"


@pytest.mark.parametrize(
    "title", ["Current Issues in Peat", "Recent Research on Fens", "New Contents", "Fen: Series B", "The Atom"]
)
def test_a_journal_s_own_name_is_kept(title):
    assert read(rss(title=title)).title == title


@pytest.mark.parametrize(
    ("channel", "seconds"),
    [
        ({"sy_updatePeriod": "daily", "sy_updateFrequency": "2"}, 43200),
        ({"sy_updatePeriod": "Weekly", "sy_updateFrequency": "0"}, 604800),
        ({"ttl": "60"}, 3600),
        ({"ttl": "soon"}, None),
    ],
)
def test_the_declared_interval(channel, seconds):
    assert read(rss(**channel)).declared_interval == seconds


@pytest.mark.parametrize(
    "values",
    [
        {"prism_doi": "10.5555/A.1"},
        {"dc_identifier": ["pmid:123", "doi: 10.5555/a.1"]},
        {"guid": "http://doi.org/10.5555/a.1"},
        {"link": "https://fen.test/resolve/doi?DOI=10.5555%2Fa.1"},
        {"link": "https://fen.test/articles/10.5555/a.1/full"},
        {"link": "https://fen.test/content/doi/10.5555/a.1/full/html?utm_source=rss"},
        {"link": "https://fen.test/j/advance-article/doi/10.5555/a.1/6412345?rss=1"},
        {"dc_source": "Fen Letters 7, 12 (2021). doi:10.5555/a.1"},
        {"title": "Sedges. DOI: 10.5555/a.1"},
        {"description": "<p>DOI: 10.5555/a.1</p><p>Unlike 10.5555/b, we count sedges.</p>"},
        {"description": "We count sedges. DOI: 10.5555/a.1"},
        {"title": "The immune response of sedges", "description": "It is weak. DOI: 10.5555/a.1"},
    ],
)
def test_the_doi_is_found_wherever_it_is(values):
    [record] = read(rss(item(**values))).records
    assert record.doi == record.source_id == "10.5555/a.1"
    assert record.aliases[0] == "doi:10.5555/a.1"


def test_a_doi_that_is_only_cited_is_not_the_item_s():
    assert one(description="We revisit the sedges of https://doi.org/10.5555/b and find more.").doi is None
    assert one(title="Erratum: Sedges", description="A figure was wrong. DOI: 10.5555/b").doi is None


def test_aliases_do_not_change_with_tracking_or_the_body():
    def fetched(stamp, scheme):
        link = f"{scheme}://fen.test/1/?utm_source=A Browser&fc=1&ff={stamp}&v=2"
        return read(rss(item(link=link, guid="fen:1", description=f'<img src="/i?sig={stamp}">'))).records[0]

    assert fetched(1, "http").aliases == fetched(2, "https").aliases == ["guid:fen:1", "link:fen.test/1/"]
    assert fetched(1, "http").source_id == "fen:1"


def test_what_items_share_identifies_none_of_them():
    records = read(rss(*numbered({"guid": "same"}, {"guid": "same"}))).records
    assert [record.aliases for record in records] == [["link:fen.test/a/0"], ["link:fen.test/a/1"]]
    assert codes(records[0]) == ["feed.shared_identifier"]


def test_the_title_is_the_last_resort_and_namesakes_stay_apart():
    issue = {"prism_doi": "10.5555/issue"}
    reviews = [item(title="Book Review", author=name) for name in ("Ann Lee", "Wei Chen")]
    records = read(rss(item(**issue), item(title="Rushes", **issue), *reviews)).records
    assert [record.source_id for record in records] == ["sedges of the fen", "rushes", "book review", "book review 2"]
    assert records[0].doi is None


def test_an_article_announced_twice_is_one_record():
    feed = read(
        rss(
            item(prism_doi="10.5555/a"), item(prism_doi="10.5555/a", prism_volume="7"), item(title="B"), item(title="B")
        )
    )
    assert [record.volume for record in feed.records] == ["7", None]
    assert codes(feed).count("feed.repeated_item") == 2


def test_an_empty_item_and_an_unusable_link_are_reported():
    empty, scripted = read(rss("<item/>", item(link="javascript:run()"))).records
    assert (empty.state, codes(empty)) == (RecordState.EMPTY, ["feed.empty_item"])
    assert (scripted.url, scripted.links, codes(scripted)) == (None, [], ["record.invalid_value"])


def test_current_back_and_early_items():
    items = numbered(
        {"prism_volume": "9", "prism_number": "12"},
        {"description": "Source: Fen Letters, Volume 10, Issue 1"},
        {"description": "Fen Letters, EarlyView."},
        {},
    )
    assert [record.issue_status for record in read(rss(*items)).records] == [
        "back",
        "current",
        "early_view",
        "early_view",
    ]
    assert read(rss(item(), title="Fen Letters Online First")).records[0].issue_status == "early_view"
    assert read(rss(item())).records[0].issue_status == "current"


def test_only_items_in_the_issue_take_the_channel_s_volume():
    items = numbered(
        {"prism_startingPage": "12", "dc_date": "2020-11-02"}, {"prism_startingPage": "n/a", "dc_date": "2020"}
    )
    placed, early = finished(rss(*items, prism_volume="7", prism_number="3", prism_coverDisplayDate="May 4, 2021"))
    assert (placed.volume, placed.issue, placed.year) == ("7", "3", 2021)
    assert (early.volume, early.issue, early.year, early.first_page) == (None, None, 2020, None)


def test_the_issue_may_be_named_only_in_the_channel_s_title():
    [record] = finished(rss(item(pubDate="2021/9/6 9:03:08"), title="《沼泽学报》编辑部 -->2021年第3期文章目次"))
    assert (record.journal, record.issue, record.date) == ("沼泽学报", "3", "2021-09-06")


def test_the_build_time_is_no_date_of_publication():
    stamps = {"pubDate": "Tue, 04 May 2021 09:15:10 GMT"}, {"pubDate": "Tue, 04 May 2021 09:15:11 GMT"}
    records = finished(rss(*numbered(*stamps), lastBuildDate="Tue, 04 May 2021 11:15:12 +0200"))
    assert [record.date for record in records] == [None, None]
    assert "feed.build_time_as_date" in codes(records[0])


@pytest.mark.parametrize("midnight", ["00:00:00 GMT", "07:00:00 GMT"])
def test_a_day_that_all_items_share_is_a_date(midnight):
    day = f"Tue, 04 May 2021 {midnight}"
    assert finished(rss(*numbered({"pubDate": day}, {"pubDate": day}), pubDate=day))[0].date == "2021-05-04"


def test_dates():
    assert finished(rss(item(), pubDate="Tue, 04 May 2021 09:15:10 GMT"))[0].date is None
    assert one(pubDate="Tue, 04 May 21").date == "2021-05-04"
    assert one(dc_date="2020-07-09", prism_coverDate="2021-09-02", prism_volume="7").year == 2021
    assert "record.invalid_value" in codes(one(pubDate="soon"))


@pytest.mark.parametrize("channel", [{}, {"prism_publicationName": "Fen Letters"}])
def test_an_article_s_title_is_not_its_journal(channel):
    [record] = finished(rss(item(prism_publicationName="Sedges of the fen"), **channel))
    assert (record.journal, record.provenance["journal"]) == ("Fen Letters", "cleansed")
    assert (record.findings[0].code, record.findings[0].expected) == ("feed.title_as_journal", "Fen Letters")


def test_what_a_citation_in_dc_source_gives_was_not_sent_as_such():
    line = "Bog Notes 7, 12 (2021)"
    record = one(dc_source=line)
    buried = {finding.field: finding.found for finding in record.findings if finding.code == "feed.buried_value"}
    assert buried == dict.fromkeys(["journal", "volume", "first_page", "date"], line)
    assert record.provenance.keys() - {"language", "type"} == buried.keys()


def test_what_the_channel_s_title_gives_is_one_finding_on_the_channel():
    body = rss(*numbered({}, {}), title="Fen Letters, Volume 7")
    assert [each.field for each in read(body).findings if each.code == "feed.buried_value"] == ["volume", "journal"]
    for record in finished(body):
        assert record.provenance == {"volume": "cleansed", "journal": "cleansed", "type": "inferred"}
        assert "feed.buried_value" not in codes(record)


def test_a_journal_may_offer_updates():
    assert finished(rss(item(), description="Monthly updates on peat."))[0].journal == "Fen Letters"
    assert finished(rss(item(), title="peat updates on fen.test"))[0].journal is None


def test_a_search_s_title_is_no_journal():
    named, unnamed = finished(rss(*numbered({"dc_source": "Bog Notes"}, {}), title="Query: sedges"))
    assert (named.journal, unnamed.journal) == ("Bog Notes", None)
    assert finished(rss(item(), title="Latest Results"))[0].journal is None


def test_an_item_of_another_journal_does_not_take_the_channel_s_issn():
    items = numbered({"prism_publicationName": "FEN LETTERS"}, {"prism_publicationName": "Bog Notes"})
    records = read(rss(*items, prism_publicationName="Fen Letters", prism_issn="2049-3630")).records
    assert [record.issns for record in records] == [["2049-3630"], []]


@given(st.integers(0, len(ATOM)), st.integers(0, 40), st.binary(max_size=4))
def test_a_damaged_feed_is_read_or_refused(start, length, noise):
    try:
        records = finished(ATOM[:start] + noise + ATOM[start + length :])
    except Unreadable:
        return
    assert all(record.source_id and "record.rule_failed" not in codes(record) for record in records)


@pytest.mark.parametrize(
    "shape",
    [
        '<channel><link rel="self" href="/rss">{}{}{}</channel>',
        "<channel>{}{}</channel>{}",
        "<channel>{}</channel><channel>{}{}</channel>",
        "<channel>{}<section>{}{}</section></channel>",
    ],
)
def test_items_are_found_wherever_they_stand(shape):
    body = f"<rss>{shape.format(*numbered({}, {}, {}))}</rss>".encode()
    assert sorted(record.title for record in read_feed(body, URL, URL).records) == ["Paper 0", "Paper 1", "Paper 2"]


def test_an_overlong_date_of_the_channel_is_not_copied_to_its_items():
    (record,) = read_feed(rss(item(), prism_volume="7", prism_coverDate="2021 " * 1000), URL, URL).records
    assert len(str(record.raw.context)) < 1000


@pytest.mark.parametrize(("title", "status"), [("Bog Notes", "current"), ("Fen Letters", "back")])
def test_each_journal_of_a_joined_feed_has_its_own_current_issue(title, status):
    first, second = numbered({"prism_volume": "40"}, {"prism_volume": "3"})
    body = rss(f"{first}</channel><channel><title>{title}</title>{second}")
    assert [each.issue_status for each in read(body).records] == ["current", status]


def test_the_items_of_a_second_channel_are_of_its_journal():
    first, second = numbered({}, {})
    body = rss(f"{first}</channel><channel><title>Bog Notes</title>{second}", prism_issn="2049-3630")
    assert [(each.journal, each.issns) for each in finished(body)] == [
        ("Fen Letters", ["2049-3630"]),
        ("Bog Notes", []),
    ]
