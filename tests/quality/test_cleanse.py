from copy import deepcopy
from pathlib import Path
from time import gmtime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.model import Author, Provenance, Record, RecordState
from corescrapy.quality.cleanse import RULES, Rule, cleanse
from corescrapy.quality.normalize import normalize
from tests.formats.feed_samples import codes, names


def finished(*authors, **values):
    record = Record(source="source", source_id="oai:1", authors=[Author(name) for name in authors], **values)
    cleanse(record)
    normalize(record)
    return record


def test_a_clean_record_is_only_normalised():
    record = finished(
        "Ruiz Soto, Ana Maria",
        title="Sedges\n of the fen",
        doi="https://doi.org/10.5555/A",
        date="4 May 2021",
        language="eng",
        license="CC BY 4.0",
        issns=["20493630", "2049-3630"],
        subjects=["peat", "Na", "peat"],
    )
    assert (record.findings, record.provenance, record.quality_level) == ([], {}, None)
    assert (record.title, record.doi, record.date, record.year) == (
        "Sedges of the fen",
        "10.5555/a",
        "2021-05-04",
        2021,
    )
    assert (record.language, record.license) == ("en", "https://creativecommons.org/licenses/by/4.0/")
    assert (record.issns, record.subjects) == (["2049-3630"], ["peat", "Na"])
    assert record.authors == [Author("Ruiz Soto, Ana Maria", "Ruiz Soto", "Ana Maria")]


@pytest.mark.parametrize(
    ("creator", "authors"),
    [
        ("Smith, John, 1950-", ["Smith, John"]),
        ("Ann Lee Centre for Peat and Bogs, New Town", ["Ann Lee Centre for Peat and Bogs, New Town"]),
        ("Lee, Ann; Chen, Wei", ["Lee, Ann", "Chen, Wei"]),
        ("MÃ¼ller, J&ouml;rg", ["Müller, Jörg"]),
        ("[Unknown]", []),
    ],
)
def test_a_repository_s_creator(creator, authors):
    assert names(finished(creator)) == authors


def test_a_finding_shows_the_value_as_it_came():
    record = finished("Lee, A., Chen, W.")
    assert [(finding.code, finding.found) for finding in record.findings] == [
        ("record.lumped_authors", "Lee, A., Chen, W.")
    ]
    assert record.provenance == {"authors": Provenance.CLEANSED}


def test_feed_rules_leave_other_records_alone():
    record = finished(title="Editorial Board", abstract="Volume 7, Issue 3", date="1970-01-01")
    assert (record.state, record.abstract, record.year) == (RecordState.LIVE, "Volume 7, Issue 3", 1970)


@pytest.mark.parametrize(
    ("abstract", "kept"),
    [
        ("Abstract: Sedges grow.", "Sedges grow."),
        ("AbstractWe count.", "We count."),
        ("Abstract Art sells.", "Abstract Art sells."),
    ],
)
def test_the_abstract_s_heading(abstract, kept):
    assert finished(abstract=abstract).abstract == kept


def test_placeholders_are_dropped():
    record = finished(title="Sedges", volume="0", issue="-", first_page="n/a", publisher="[s.n.]", subjects=["None"])
    assert (record.volume, record.issue, record.first_page, record.publisher, record.subjects) == (
        None,
        None,
        None,
        None,
        [],
    )
    assert codes(record) == ["record.placeholder"] * 5
    assert finished(title="Untitled").state is RecordState.EMPTY


def test_next_year_is_possible_and_2099_is_not():
    next_year = gmtime().tm_year + 1
    assert finished(date=f"February {next_year}").year == next_year
    record = finished(date="2099-01-01")
    assert (record.date, record.year, codes(record)) == (None, None, ["record.impossible_date"])


def test_only_the_url_loses_its_tracking():
    link = "https://fen.test/a?id=1&utm_source=rss"
    record = finished(url=link, links=[link])
    assert (record.url, record.links) == ("https://fen.test/a?id=1", [link])


@pytest.mark.parametrize(
    ("field", "value"), [("doi", "pending"), ("date", "soon"), ("language", "zz9"), ("issns", ["1234-5678"])]
)
def test_an_invalid_value_is_dropped_with_a_finding(field, value):
    record = finished(**{field: value})
    assert not getattr(record, field)
    assert codes(record) == ["record.invalid_value"]


def test_a_statement_that_is_no_licence_is_kept_among_the_rights():
    record = finished(license="All rights reserved")
    assert (record.license, record.rights) == (None, ["All rights reserved"])


@pytest.mark.parametrize(
    ("written", "pages"), [("pp. 12–19", ("12", "19")), ("1234-56", ("1234", "1256")), ("012301", ("012301", None))]
)
def test_numbering(written, pages):
    record = finished(volume="Vol. 07", issue="No. 3–4", first_page=written)
    assert (record.volume, record.issue, record.first_page, record.last_page) == ("7", "3-4", *pages)


def test_a_deleted_record_is_left_alone():
    record = finished(title="<i>Gone</i>", date="soon", state=RecordState.DELETED)
    assert (record.title, record.date, record.findings) == ("<i>Gone</i>", "soon", [])


def test_a_rule_that_raises_does_not_stop_the_others():
    record = Record(source="source", source_id="oai:1", title="<i>Sedges</i>")
    rules = [
        Rule("broken", "It fails.", lambda _: 1 / 0),
        Rule("tag", "It works.", lambda r: r.subjects.append(r.title)),
    ]
    cleanse(record, rules)
    assert record.subjects == ["Sedges"]
    assert record.findings[-1].found.startswith("broken: ZeroDivisionError")


def test_the_manual_lists_every_rule():
    manual = (Path(__file__).parents[2] / "docs" / "cleansing.md").read_text()
    rows = [f"| `{rule.name}` | {'feed items' if rule.feeds_only else 'all'} | {rule.reason} |" for rule in RULES]
    assert "|---|---|---|\n" + "\n".join(rows) + "\n\n" in manual


PIECES = [
    "Lee",
    "Ann",
    "A.",
    ", ",
    "; ",
    " ",
    " and ",
    "Dr. ",
    "<i>",
    "&amp;",
    "Ã©",
    "n/a",
    "Abstract: ",
    "12",
    "-",
    "et al.",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@given(
    st.lists(TEXTS, max_size=2),
    st.fixed_dictionaries(dict.fromkeys(["title", "abstract", "first_page", "date"], TEXTS)),
)
def test_a_second_pass_changes_nothing(authors, values):
    record = finished(*authors, **values)
    again = deepcopy(record)
    cleanse(again)
    normalize(again)
    assert again == record
    assert "record.rule_failed" not in codes(record)


def test_markup_with_no_text_leaves_no_empty_value():
    record = finished(title="Sedges", other_titles=["<i></i>"], rights=["<p/>"])
    assert record.other_titles == record.rights == []


def test_a_repeated_unit_is_no_language_tag():
    assert finished(title="[CA]n repeats in sedges").title == "[CA]n repeats in sedges"


@pytest.mark.parametrize(("given", "kept"), [(["Fen College"], ["Fen College"]), (["Fen College", "Bog School"], [])])
def test_lumped_authors_share_their_only_affiliation(given, kept):
    record = Record(source="source", source_id="1", authors=[Author("Lee, Ann; Chen, Wei", affiliations=given)])
    cleanse(record)
    assert [author.affiliations for author in record.authors] == [kept, kept]


def test_the_orcid_of_lumped_authors_goes_to_none_of_them_and_is_reported():
    record = Record(
        source="source", source_id="1", authors=[Author("Lee, Ann; Chen, Wei", orcid="0000-0002-1825-0097")]
    )
    cleanse(record)
    assert [author.orcid for author in record.authors] == [None, None]
    assert "0000-0002-1825-0097" in record.findings[0].message
