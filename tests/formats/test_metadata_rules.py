"""The choices that are the same for every format, shown in Dublin Core."""

from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.formats.metadata import read_document

STAMP = "2021-06-07T10:11:12Z"
OJS = "https://press.example/j/article/view/7"


def read(**fields):
    fields = {"title": "Moss on old walls"} | fields
    lists = {name: [value] if isinstance(value, str) else value for name, value in fields.items()}
    inner = "".join(f"<{name}>{escape(value)}</{name}>" for name, values in lists.items() for value in values)
    return read_document(f"<dc>{inner}</dc>".encode(), "source", "oai:shelf.example:7")


@pytest.mark.parametrize(
    ("fields", "doi"),
    [
        ({"identifier": "DOI : 10.1234/Own", "relation": "10.1234/other"}, "10.1234/own"),
        ({"relation": ["info:eu-repo/semantics/altIdentifier/doi/10.1234/own", "10.1234/other"]}, "10.1234/own"),
        ({"identifier": "Wall Studies 3. doi: 10.1234/own."}, "10.1234/own"),
        ({"relation": ["doi://10.1234/own", "https://doi.org/10.1234/own"]}, "10.1234/own"),
        ({"relation": "https://press.example/doi/full/10.1234/own"}, "10.1234/own"),
        ({"relation": "10.1234/paper", "type": "Dataset"}, None),
        ({"relation": "See also Elm (2001), doi:10.1234/other"}, None),
        ({"relation": "info:eu-repo/semantics/reference/doi/10.1234/other"}, None),
        ({"description": "A reply to 10.1234/other"}, None),
        ({"identifier": OJS, "source": "10.1234/issue"}, None),
    ],
)
def test_only_the_works_own_doi_is_taken(fields, doi):
    assert read(**fields).doi == doi


def test_several_related_dois_are_reported():
    record = read(relation=["10.1234/a", "10.1234/b"])
    assert (record.doi, [finding.code for finding in record.findings]) == (None, ["metadata.ambiguous_doi"])


@pytest.mark.parametrize(
    ("dates", "published", "deposited"),
    [
        ([STAMP], STAMP, None),
        ([STAMP, STAMP, "1998"], "1998", "2021-06-07"),
        ([STAMP, "MONTHS_WITHHELD:1200", STAMP, "2020-03", "2019"], "2020-03", "2021-06-07"),
        ([STAMP, "2023-01-01", "2020"], "2020", "2021-06-07"),
        ([STAMP, STAMP], None, "2021-06-07"),
        (["2021-06-07", "2021-06-07", "1998"], "1998", "2021-06-07"),
        (["info:eu-repo/date/embargoEnd/2030-01-01", "2020"], "2020", None),
    ],
)
def test_publication_is_told_from_deposit(dates, published, deposited):
    record = read(date=dates)
    assert (record.date, record.deposited) == (published, deposited)


def test_a_machines_timestamp_is_no_date_of_acceptance():
    record = read(dateAccepted=[STAMP, "2020-02-03"], created=STAMP)
    assert (record.accepted, record.deposited, record.date) == ("2020-02-03", "2021-06-07", None)


@pytest.mark.parametrize(
    "citation",
    [
        "Wall Studies; Vol. 12 No. 3 (2020): Damp; 45-67",
        "Wall Studies; v. 12 n. 3 (2020); 45-67",
        "Wall Studies, Vol 12, Iss 3, Pp 45-67 (2020)",
        "Elm, Ada. “Moss on old walls.” Wall Studies 12, no. 3 (March 2020): 45–67.",
        "Wall Studies. 2020;12(3):45-67",
        "Wall Studies, 2020, 12 (3), pp.45-67",
        "Elm, A. (2020) Moss on old walls. Wall Studies, 12 (3). pp. 45-67. ISSN 1234-5679",
        "Elm, A 2020, 'Moss on old walls', Wall Studies, vol. 12, no. 3, pp. 45-67. https://doi.org/10.1234/own",
    ],
)
def test_citations(citation):
    record = read(source=citation)
    found = record.journal, record.volume, record.issue, record.first_page, record.last_page
    assert found == ("Wall Studies", "12", "3", "45", "67")


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ({"relation": "Wall Studies ; no. 60 (2015)"}, ("Wall Studies", None, "60", None)),
        ({"source": "Wall Studies, 3 . Art. No. e018. ISSN 1234-5679"}, ("Wall Studies", "3", None, "e018")),
        ({"source": "J. Wall Stud. 3, 45 (2020)"}, ("J. Wall Stud.", "3", None, "45")),
        ({"source": ["Wall Studies", "ISSN: 1234-5679"]}, ("Wall Studies", None, None, None)),
        ({"relation": ["volume:3", "firstpage:45", "journal:WALLS"]}, ("WALLS", "3", None, "45")),
        ({"source": "Faculty Publications"}, (None, None, None, None)),
        ({"source": "Walls, vol. 2, pp. 1-9", "type": "Book chapter"}, (None, None, None, None)),
        ({"relation": "Other Studies 4(1): 2-9"}, (None, None, None, None)),
    ],
)
def test_partial_citations_and_false_ones(fields, found):
    record = read(**fields)
    assert (record.journal, record.volume, record.issue, record.first_page) == found


def test_the_landing_page_is_the_repositorys_own_and_every_link_is_kept():
    file, publisher, page = (
        "https://shelf.example/7/a.pdf?x=1&y=%20",
        "https://press.example/a",
        "https://shelf.example/7/",
    )
    record = read(identifier=[file, publisher, "10.1234/own"], relation=[page, "https://doi.org/10.1234/other"])
    assert (record.url, record.links) == (page, [file, publisher, page])
    assert read(identifier=file).url is None


def test_a_url_that_was_escaped_twice_is_restored():
    record = read(identifier="https://shelf.example/get?a=1&amp;copy=2")
    assert record.links == ["https://shelf.example/get?a=1&copy=2"]
    assert [finding.code for finding in record.findings] == ["metadata.url_escaped_twice"]


def test_notes_are_not_the_abstract():
    abstract = "We counted the mosses on forty walls."
    assert (
        read(description=["Peer reviewed", "This is the accepted version of a paper.", "ill.", abstract]).abstract
        == abstract
    )


def test_a_cataloguers_note_tells_a_thesis():
    assert read(description="Thesis (Ph. D.)--Wall College, 2004.").type == "thesis"


def test_licence_language_and_other_titles():
    record = read(title=["Moss", "Moos"], rights=["© A Press", "cc_by", "CC BY 4.0"], language=["und", "ger"])
    assert (record.other_titles, record.language) == (["Moos"], "ger")
    assert record.license == "https://creativecommons.org/licenses/by/4.0/"


WORDS = [
    "Moss on old walls",
    "vol. ",
    "12",
    "(",
    ")",
    "; ",
    ".",
    " ",
    "2020",
    "-",
    "10.1234/a",
    "http://",
    "pp. ",
    STAMP,
]
VALUES = st.lists(st.lists(st.sampled_from(WORDS), max_size=9).map("".join), max_size=3)


@given(st.dictionaries(st.sampled_from(["date", "source", "identifier", "relation", "description", "pages"]), VALUES))
def test_no_value_costs_the_record(fields):
    record = read(**fields)
    assert record.title == "Moss on old walls"
    assert record.url is None or record.url in record.links


def test_an_abstract_may_open_with_a_copyright_line():
    abstract = "© 2020 Wall Press. " + "Moss grows on the north side. " * 12
    terms = "© 2020 The Authors. " + "It may be copied under the terms of a licence. " * 9
    assert read(description=[terms, abstract]).abstract == abstract.strip()
    assert read(description=terms).abstract is None


def test_an_abstract_may_speak_of_a_manuscript():
    abstract = "This is the first manuscript to report the mosses of old walls."
    assert read(description=abstract).abstract == abstract


def test_the_issn_of_a_cited_work_is_not_the_records():
    cited = "Elm, J. (2010) {}. Wall Studies, 12. ISSN 2049-3630"
    assert read(relation=cited.format("Lichen on new walls")).issns == []
    assert read(relation=cited.format("Moss on old walls")).issns == ["2049-3630"]
