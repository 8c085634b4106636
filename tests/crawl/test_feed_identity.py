"""Feeds reuse DOIs, guids and links. No article may overwrite another, and a corrected one stays one record."""

import random
from dataclasses import replace

import pytest

from corescrapy.formats.feeds import read_feed
from corescrapy.quality.cleanse import cleanse
from corescrapy.quality.normalize import normalize
from corescrapy.sources.toc.identity import identify
from corescrapy.store import Store
from tests.support.articles import invent
from tests.support.journal import Journal
from tests.support.repository import elements

SOURCE = "http://127.0.0.9/feed"
PEAT = {
    "title": "Soil carbon in northern peatlands after drainage",
    "dc_creator": "Dara Falk",
    "description": "We measured the carbon of the soil in forty northern peatlands, before and after their drainage.",
}
SWIFTS = {
    "title": "Why swifts sleep aloft over open water",
    "dc_creator": "Kofi Eze",
    "description": "Loggers on thirty swifts show that they climb at dusk, and sleep in short bouts while they glide.",
}
BLURB = "This article is free to read for all members. Join the society today to get every issue by post as well."
COLUMN = {"title": "From the editor", "dc_creator": "Dara Falk"}
DOI = {"prism_doi": "10.5555/1"}
LIKE_TITLE = "Soil nitrogen in southern peatlands after drainage"
MAY, JUNE = {"dc_date": "2024-05-01"}, {"dc_date": "2024-06-01"}
FIRST, SECOND = {"prism_number": 1}, {"prism_number": 2}


def item(parts, place):
    names = {"guid": f"item-{place}", "link": f"http://127.0.0.9/current/{place}"}
    return f"<item>{elements('', [(name.replace('_', ':'), value) for name, value in (names | parts).items()])}</item>"


def feed(items, channel=""):
    namespaces = (
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/"'
    )
    listed = "".join(item(parts, place) for place, parts in enumerate(items))
    return f'<rss version="2.0" {namespaces}><channel><title>Fen Notes</title>{channel}{listed}</channel></rss>'


@pytest.fixture
def harvest(tmp_path):
    """Stores a feed of these items, named after their places, and returns the records that the store then has."""
    listed = []

    def run(*items, channel=""):
        records = read_feed(feed(items, channel).encode(), SOURCE, SOURCE).records
        identify(records, store.records, listed)
        for record in records:
            cleanse(record)
            normalize(record)
        store.records.save(records, 1.0)
        listed[:] = [record.id for record in records]
        return list(store.records.live())

    with Store.open(str(tmp_path / "store")) as store:
        yield run


OTHER_ARTICLES = {
    "nothing in common": (PEAT, SWIFTS),
    "only titles": ({"title": PEAT["title"]}, {"title": LIKE_TITLE}),
    "a like title in the next issue": (PEAT | FIRST, PEAT | SECOND | {"title": LIKE_TITLE}),
    "a like title by the same author": (PEAT, PEAT | {"title": LIKE_TITLE, "description": SWIFTS["description"]}),
    "the next part": tuple(PEAT | {"title": f"{PEAT['title']}, part {part}"} for part in ("I", "II")),
    "its erratum": (PEAT, PEAT | {"title": f"Erratum: {PEAT['title']}"}),
    "a column in the next issue": (COLUMN | FIRST, COLUMN | SECOND),
    "a column a year later": (COLUMN | FIRST | MAY, COLUMN | FIRST | {"dc_date": "2025-05-01"}),
    "a column with a new date": (COLUMN | MAY, COLUMN | JUNE),
    "a column with a new text": (COLUMN | {"description": "On spring."}, COLUMN | {"description": "The frost came."}),
    "a column with a standing blurb": tuple(COLUMN | {"description": BLURB} | date for date in (MAY, JUNE)),
    "a column with one DOI": (COLUMN | DOI | FIRST, COLUMN | DOI | SECOND),
    "a column with a long title": (PEAT | MAY, PEAT | JUNE | {"description": SWIFTS["description"]}),
    "instalments": tuple({"title": PEAT["title"], "dc_creator": "Dara Falk"} | issue for issue in (FIRST, SECOND)),
    "two reviews of one book": (PEAT, SWIFTS | {"title": PEAT["title"]}),
    "a reused DOI": (PEAT | DOI, SWIFTS | DOI),
    "a reused DOI and one author": (PEAT | DOI, SWIFTS | DOI | {"dc_creator": "Dara Falk"}),
    "another DOI": (PEAT | DOI, PEAT | {"prism_doi": "10.5555/2"}),
    "a boilerplate abstract": (PEAT | {"description": BLURB}, SWIFTS | {"description": BLURB}),
    "boilerplate and one author": tuple(
        each | {"description": BLURB, "dc_creator": "Staff"} for each in (PEAT, SWIFTS)
    ),
    "a boilerplate opening": tuple(each | {"description": f"{BLURB} {each['description']}"} for each in (PEAT, SWIFTS)),
    "no names at all": tuple(COLUMN | {"guid": "", "link": ""} | issue for issue in (FIRST, SECOND)),
}
CORRECTIONS = {
    "a typing error": ({"title": "Soil carbon in nothern peatlands"}, {"title": "Soil carbon in northern peatlands"}),
    "a word of the title": (PEAT, PEAT | {"title": LIKE_TITLE}),
    "the whole title": (PEAT, PEAT | {"title": "What forty ditches did to a bog"}),
    "a subtitle": (PEAT | MAY, PEAT | JUNE | {"title": f"{PEAT['title']}: a survey of forty sites"}),
    "a retraction": (PEAT, PEAT | {"title": f"RETRACTED: {PEAT['title']}"}),
    "a year in the title": tuple(PEAT | DOI | {"title": f"{PEAT['title']} in {year}"} for year in (1909, 1990)),
    "the authors": (PEAT, PEAT | {"dc_creator": "Kofi Eze"}),
    "the abstract": (PEAT, PEAT | {"description": SWIFTS["description"]}),
    "a teaser becomes the abstract": (PEAT | {"description": PEAT["description"][:85] + "..."}, PEAT),
    "the date": (PEAT | MAY, PEAT | JUNE),
    "an issue at last": (PEAT | MAY, PEAT | JUNE | FIRST | DOI),
    "the issue": (PEAT | FIRST, PEAT | SECOND),
    "a column's text": tuple(COLUMN | FIRST | {"description": text} for text in ("On sprign.", "On spring.")),
    "the link": (PEAT, PEAT | {"link": "http://127.0.0.9/final"}),
}


@pytest.mark.parametrize("case", OTHER_ARTICLES)
def test_another_article_under_an_old_name_is_a_new_record(harvest, case):
    old, new = OTHER_ARTICLES[case]
    [before] = harvest(old)
    assert len(both := harvest(new)) == 2
    assert before in both
    assert harvest(new) == harvest(old) == both


@pytest.mark.parametrize("case", CORRECTIONS)
def test_a_corrected_item_stays_one_record(harvest, case):
    old, new = CORRECTIONS[case]
    [before], [after] = harvest(old), harvest(new)
    assert after.id == before.id
    assert after.title in new["title"]


def test_a_column_is_kept_for_each_issue_that_only_the_channel_names(harvest):
    counts = [len(harvest(COLUMN, PEAT, channel=f"<prism:number>{issue}</prism:number>")) for issue in (1, 2, 3)]
    assert counts == [2, 3, 4]


def test_a_feed_that_dates_everything_anew_makes_no_new_column(harvest):
    harvest(PEAT | MAY, SWIFTS | MAY, COLUMN | MAY)
    assert len(harvest(PEAT | JUNE, SWIFTS | JUNE, COLUMN | JUNE)) == 3


def test_where_the_other_items_are_new_so_is_a_column_with_a_new_date(harvest):
    column = {"title": "Report of the council of the fen society"}
    harvest(PEAT | MAY, column | MAY)
    assert len(harvest(SWIFTS | JUNE, column | JUNE)) == 4


@pytest.mark.parametrize("seed", range(5))
def test_items_that_move_through_numbered_places_are_each_stored_once(harvest, seed):
    choose, shown, waiting = random.Random(seed), [], invent(24, seed)
    titles = sorted(article.title for article in waiting)
    while waiting:
        shown = [*(waiting.pop() for _ in range(min(choose.randint(1, 5), len(waiting)))), *shown][:5]
        records = harvest(*({"title": a.title, "dc_creator": a.names[0], "description": a.abstract} for a in shown))
    assert sorted(record.title for record in records) == titles


def test_a_new_article_has_nothing_of_the_old_ones_audit_and_its_publisher_is_told(product_on_each_store):
    product, (old, new) = product_on_each_store, invent(2)
    journal = Journal([old])
    product.run("harvest", journal.url)
    journal.articles = [replace(new, links=old.links)]
    del journal.site.routes["/articles/0"]
    product.run("harvest", journal.url)
    assert {record["title"]: record["doi"] for record in product.records()} == {old.title: old.doi, new.title: None}
    [finding] = product.findings("--code", "toc.reused_identifier")
    assert finding["found"] == old.links[0]
    before = product.records()
    product.run("reprocess")
    assert (product.records(), len(product.findings("--code", "toc.reused_identifier"))) == (before, 1)


def test_reused_guids_do_not_pass_another_journal_off_as_the_same(product):
    journal = Journal([])
    journal.extra_items = item(PEAT, 0)
    product.run("harvest", "--no-audit", journal.url)
    journal.name, journal.issn, journal.extra_items = "Acta Metallurgica", "0317-8471", item(SWIFTS, 0)
    product.run("harvest", "--no-audit", journal.url, status=1)
    assert product.codes("--severity", "error") == {"toc.other_journal"}
