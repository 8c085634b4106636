from copy import deepcopy

import pytest

from corescrapy.model import Provenance, RecordState
from corescrapy.quality.cleanse import cleanse
from corescrapy.quality.normalize import normalize
from tests.formats.feed_samples import codes, finished, item, names, one, rss

TEXT = "We count the sedges of one fen over thirty years, and find that they are fewer than they were."
AUTHORS = ["Ann Lee", "Wei Chen"]
COMPLETE = {
    "description": TEXT,
    "dc_creator": AUTHORS,
    "dc_date": "2021-05-04",
    "prism_doi": "10.5555/a",
    "prism_publicationName": "Fen Letters",
    "prism_volume": "7",
    "prism_startingPage": "12",
}
SHAPES = {
    "labelled paragraphs": "<p>Publication date: May 2021</p><p><b>Source:</b> Fen Letters, Volume 7</p>"
    f"<p>Author(s): Ann Lee, Wei Chen</p><p>{TEXT}</p>",
    "labels on one line": "Publication date: 2021 Source: Fen Letters, Volume 7 "
    f"Authors: Ann Lee, Wei Chen Abstract: {TEXT}",
    "links after the abstract": "<p>FenKeys 7: 12-19 (2021)</p><p>Authors: Ann Lee, Wei Chen</p>"
    f"<p>Abstract: {TEXT}</p><p><a href='/x'>HTML</a></p><p><a href='/y'>PDF</a></p>",
    "citation last": f"Author(s): Ann Lee and Wei Chen<br/><p>{TEXT}</p><br/>"
    "[Fen Rev. 7, 012301] Published Tue May 04, 2021",
    "title and bare byline": "<b>Sedges of the fen</b><br/>Ann Lee and Wei Chen<br/>"
    f"Fen Sci., 7, 12–19, 2021<br/>{TEXT}",
    "stock lines": "<div><i>Fen. Sci.</i>, 2021, <b>7</b>,12-19<br/><b>DOI</b>: 10.5555/a, Paper</div>"
    f"<div>Open Access</div><div>Ann Lee, Wei Chen<br/>{TEXT}<br/>The content of this RSS Feed (c) Fen Society</div>",
    "section first": "Research Articles<br/>Ann Lee, Wei Chen,<br/>"
    f"Fen Letters, Volume 7 Issue 03, May 2021, pp 12-19<br/>{TEXT}",
    "one label a line": f"Journal Name: Fen Letters<br>Volume: 7<br>Published: 2021<br>by Ann Lee, Wei Chen<br>{TEXT}",
    "semicolons": f"Ann Lee;Wei Chen;</br>{TEXT}</br>2021, 7(3): 12-19",
    "citation in the last line": f"Ann Lee, Wei Chen<br/>{TEXT} [Fen Lett. 7, 12-19 (2021)]",
    "year after the volume": f"Ann Lee and Wei Chen.<br/>Fen Lett. 7 (2021), 12-19.<br/>{TEXT}",
    "pages as in TeX": f"Ann Lee, Wei Chen<br/>Source: Fen Letters, Volume 7, Number 3, 12--19. 2021<br/>{TEXT}",
    "labels in brackets": "[ Title ] Sedges of the fen<br/>[ Author ] Ann Lee, Wei Chen<br/>[ Volume ] 7<br/>"
    f"[ Publication date ] 2021-05-04<br/>{TEXT}",
    "imprint and links": f"Fen Letters 2021; 7: 12-19<br/>Ann Lee, Wei Chen<br/>{TEXT}<br/>[...]"
    "<p>Fen Verlag GmbH, Moorweg 1, 12345 Torf, Germany</p><p>Article in Fen Online:<br/>Abstract | Full text</p>",
    "labels without colons": f"<p>Abstract&nbsp;&nbsp;{TEXT}</p><ul><li>Content Type Journal Article</li>"
    "<li>Pages 12-19</li><li>DOI 10.5555/a</li><li>Authors<ul><li>Ann Lee, Fenland University Department of Peat</li>"
    "<li>Wei Chen, Delta Institute</li></ul></li></ul><ul><li>Journal Fen Letters</li><li>Print ISSN 2049-3630</li>"
    "<li>Journal Volume Volume 7</li><li>Journal Issue Volume 7, Number 3 / May, 2021</li></ul>",
}


@pytest.mark.parametrize("description", SHAPES.values(), ids=SHAPES)
def test_a_description_is_unpacked(description):
    record = one(description=description)
    assert (names(record), record.volume, record.year, record.abstract) == (AUTHORS, "7", 2021, TEXT)
    assert {record.provenance[field] for field in ("authors", "volume", "date", "abstract")} == {Provenance.CLEANSED}
    again = deepcopy(record)
    cleanse(again)
    normalize(again)
    assert again == record


def test_a_year_in_brackets_is_no_issue():
    assert one(description="Fen Lett. 7 (2021), 12-19").issue is None
    assert one(description="Fen Lett. 7(2021): 12-19").issue == "2021"


def test_a_link_after_an_ellipsis_goes_and_an_abstract_s_own_brackets_stay():
    assert one(description=f"{TEXT[:-1]} ... <a href='/x'>Read More</a>").abstract == f"{TEXT[:-1]} ..."
    assert one(description=f"{TEXT} [Figure not shown]").abstract == f"{TEXT} [Figure not shown]"
    assert one(description="A reply to Lee et al. [Fen Lett. 7, 12 (2021)]").volume is None


def test_a_stated_licence_is_lifted():
    record = one(description=f"This article is licensed under a Creative Commons Attribution 4.0 Licence.<br>{TEXT}")
    assert (record.license, record.abstract) == ("https://creativecommons.org/licenses/by/4.0/", TEXT)


def test_a_byline_in_the_title():
    record = one(title="Sedges -- by Ann Lee, Wei Chen")
    assert (record.title, names(record)) == ("Sedges", AUTHORS)
    assert not one(title="Sedges of the Fen, by Ann Lee").authors


def test_tex_accents_in_names():
    assert names(one(dc_creator=r"Ren\'ee M\"uller, Wei Chen")) == ["Renée Müller", "Wei Chen"]


def test_the_publisher_is_told_what_was_buried_and_what_is_missing():
    findings = one(description=f"<p>Authors: Ann Lee</p><p>{TEXT}</p>").findings
    said = {(finding.code, finding.field, finding.found, finding.expected) for finding in findings}
    assert ("feed.buried_value", "authors", "Authors: Ann Lee", "dc:creator") in said
    assert ("feed.missing_value", "doi", None, "the DOI, in <prism:doi>") in said
    assert "The item gives no DOI." in {finding.message for finding in findings}


def told(**changes):
    return [(finding.code, finding.field, finding.found) for finding in one(**COMPLETE | changes).findings]


@pytest.mark.parametrize(
    ("description", "code"),
    [
        ("Volume 7, Issue 3, Page 12<br/>. <br/>", "feed.missing_value"),
        (". <br/>", "record.placeholder"),
        ("<p>Abstract: Not available</p>", "record.placeholder"),
    ],
)
def test_a_description_with_no_abstract_is_one_finding(description, code):
    assert told(description=description, prism_number="3") == [(code, "abstract", description)]


@pytest.mark.parametrize(
    ("element", "written", "made"),
    [
        ("description", f"<p>Abstract</p><p>CafÃ©. {TEXT}</p>", ["broken_encoding", "markup", "boilerplate"]),
        ("title", "<i>Carex</i> | Fen Letters", ["markup", "boilerplate"]),
        ("title", "Fens, Vol. 7, Issue 3: <i>Carex</i>", ["markup", "buried_value", "boilerplate"]),
        ("dc_creator", "<b>Ann Lee</b>, Wei Chen", ["markup", "lumped_authors"]),
        ("dc_creator", "Ann Lee Wei Chen Department of Peat, Fen University", ["cluttered_name", "lumped_authors"]),
        ("dc_creator", "<i>Unknown</i>", ["placeholder"]),
        ("dc_date", "2099-01-01", ["impossible_date"]),
        ("link", "https://fen.test/a/1?utm_source=rss", ["tracking_parameters"]),
    ],
)
def test_every_finding_shows_the_value_as_it_was_sent(element, written, made):
    findings = told(content_encoded=TEXT if element == "description" else [], **{element: written})
    assert [(code.partition(".")[2], found) for code, _, found in findings] == [(code, written) for code in made]


def test_a_fault_deep_in_a_text_is_shown():
    [(_, _, found)] = told(description=f"{TEXT * 9} CafÃ©.")
    assert found.endswith("were. CafÃ©.")


def test_a_buried_byline_is_one_finding():
    assert told(dc_creator=[], description=f"Authors: Ann Lee, Wei Chen\n{TEXT}") == [
        ("feed.buried_value", "authors", "Authors: Ann Lee, Wei Chen")
    ]


UNPLACED = {"prism_volume": [], "prism_startingPage": []}


@pytest.mark.parametrize(
    ("changes", "asked_for"),
    [
        (UNPLACED, ["volume"]),
        (UNPLACED | {"prism_number": "3"}, ["volume", "first_page"]),
        (UNPLACED | {"link": "https://www.fenrxiv.test/1", "prism_doi": []}, []),
        (UNPLACED | {"link": "https://fen.test/j/advance-article/doi/10.5555/a/6412345"}, []),
        (UNPLACED | {"content_encoded": "Fen Lett. 2021 May 4. Online ahead of print."}, []),
        ({"title": "Erratum: Sedges", "description": []}, []),
    ],
)
def test_only_values_that_can_exist_are_asked_for(changes, asked_for):
    assert told(**changes) == [("feed.missing_value", field, None) for field in asked_for]


def test_a_search_is_not_asked_for_volumes_but_is_audited():
    [record] = finished(rss(item(**COMPLETE | UNPLACED), title="Query: sedges"))
    assert (record.findings, record.quality_level) == ([], 2)


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Correction to: Sedges", "correction"),
        ("Correction to “Sedges”", "correction"),
        ("Correction for Lee et al., Sedges", "correction"),
        ("Corrigendum to the paper on sedges", "correction"),
        ("Correction for attenuation in peat", None),
        ("Correction to the age of peat by radiocarbon", None),
    ],
)
def test_a_correction_is_told_from_research_on_one(title, kind):
    assert one(title=title).stated("type") == kind


@pytest.mark.parametrize(
    ("changes", "level"),
    [
        ({}, 0),
        ({"prism_publicationName": []}, 0),
        ({"title": "<i>Carex</i>"}, 1),
        ({"prism_doi": []}, 2),
        ({"dc_creator": "Lee A, Chen W, et al."}, 3),
    ],
)
def test_quality_levels(changes, level):
    record = one(**COMPLETE | changes)
    assert record.quality_level == level
    assert bool(record.findings) == bool(level)
    assert record.et_al == (level == 3)


def test_a_description_that_breaks_off_gives_way_to_the_content():
    assert one(description=TEXT[:40] + "...", content_encoded=f"<h2>Abstract</h2><p>{TEXT}</p>").abstract == TEXT
    assert one(description="Fen Letters, EarlyView.", dc_description=f"Abstract\n{TEXT}").abstract == TEXT


@pytest.mark.parametrize("description", ["N/A", ". <br/>", "null", "No abstract available."])
def test_placeholder_abstracts(description):
    record = one(description=description)
    assert record.abstract is None
    assert "record.placeholder" in codes(record)


def test_page_one_is_provisional_only_before_the_issue():
    assert one(prism_startingPage="1", prism_endingPage="9", description="Ahead of Print.").last_page is None
    assert one(prism_startingPage="1", prism_volume="7").first_page == "1"


def test_a_correction_does_not_take_the_original_s_pages():
    record = one(title="Erratum: Sedges", description="Fen Letters 6, 95–107 (2020)", prism_volume="7")
    assert (record.type, record.first_page, record.abstract) == ("correction", None, "Fen Letters 6, 95–107 (2020)")


def test_volume_7_is_not_volume_17():
    assert one(description="Fen Letters 7, 95–107 (2010)", prism_volume="17").first_page is None


def test_the_issue_s_year_wins_over_the_year_online():
    assert one(dc_date="2020-07-09", description="Volume 7, Issue 3, May 2021, Page 12-19").date == "2021-05"


def test_a_computer_s_default_date_is_dropped():
    assert one(pubDate="Thu, 01 Jan 1970 00:00:00 GMT").date is None


@pytest.mark.parametrize(
    "title",
    [
        "Fens, Vol. 7, Pages 12: Sedges",
        "Sedges - Volume 7 Issue 3",
        "Sedges. (arXiv:2105.00001v2 [q-bio.PE] UPDATED)",
        "[ASAP] Sedges",
        "[Comment] Sedges",
        "Sedges [Plant Ecology]",
        "Sedges | Fen Letters",
        "\ufeff<p><strong>Sedges</strong></p>",
    ],
)
def test_a_title_loses_what_was_added(title):
    assert one(title=title, prism_section="PLANT ECOLOGY").title == "Sedges"


@pytest.mark.parametrize(
    "title",
    ["[2+2] Cycloadditions", "Sedges [in Finnish]", "Flora of the Fen, Volume 2: Sedges", "Peat 2021: a review"],
)
def test_a_title_s_own_brackets_and_numbers_stay(title):
    assert one(title=title).title == title


def test_an_identifier_moves_to_its_own_field():
    assert one(title="Sedges. (arXiv:2105.00001v2 [q-bio.PE])").identifiers == ["arxiv:2105.00001"]
    record = one(description=f"arXiv:2105.00001v1 Announce Type: new \nAbstract: {TEXT}")
    assert (record.identifiers, record.abstract) == (["arxiv:2105.00001"], TEXT)


@pytest.mark.parametrize(
    "creator",
    [
        '<a href="/lee">Ann Lee</a>, <a href="/chen">Wei Chen</a>',
        "\nAnn Lee, \nWei Chen\n",
        "Ann Lee<br/>Wei Chen",
        "Ann Lee1 and Wei Chen21Department of Peat, Fenland University; email: ann@fen.test2Delta Lab",
        "Ann Lee Wei Chen Department of Peat, Fenland University",
        ["Ann Lee", "help@fen.test", "Wei Chen"],
    ],
)
def test_authors(creator):
    assert names(one(dc_creator=creator)) == AUTHORS


@pytest.mark.parametrize(
    ("head", "authors"),
    [
        ("by Ann Lee, on behalf of the Fen study team", ["Ann Lee", "the Fen study team"]),
        ("DOI: 10.5555/a<br>Ann Lee", ["Ann Lee"]),
        ("DOI: 10.5555/a<br>Original Article", []),
        ("Peat Ecology", []),
    ],
)
def test_a_byline_with_no_label(head, authors):
    assert names(one(description=f"{head}<br>{TEXT}")) == authors


def test_the_channel_s_editor_is_no_author():
    assert finished(rss(item(), managingEditor="desk@fen.test (Help Desk)", dc_creator="Help Desk"))[0].authors == []


def test_elements_that_a_platform_made_up():
    record = one(authors="Ann Lee;Wei Chen;", volume="7", issue="3", startPage="12", pubYear="2021", description="null")
    assert (names(record), record.volume, record.issue, record.first_page, record.year) == (
        AUTHORS,
        "7",
        "3",
        "12",
        2021,
    )


@pytest.mark.parametrize(
    ("path", "citation"),
    [
        ("content/fen/2021/00000007/00000003/art00002", (2021, "7", "3", None)),
        ("journals/fen/volume-7/issue-3/sedges", (None, "7", "3", None)),
        ("fen/article/7/3/12/6412345", (None, "7", "3", "12")),
        ("scielo.php?pid=S2049-36302021000300012", (2021, None, None, None)),
        ("blog/2021/05/04/sedges", (None, None, None, None)),
    ],
)
def test_a_citation_in_the_link(path, citation):
    record = one(link=f"https://fen.test/{path}")
    assert (record.year, record.volume, record.issue, record.first_page) == citation


@pytest.mark.parametrize(
    "values",
    [
        {"title": "Editorial Board"},
        {"title": "Editorial Board/Publication Information"},
        {"title": "In This Issue"},
        {"title": "Issue Information – TOC"},
        {"title": "Issue Information"},
        {"title": "Masthead: (Fen Lett. 3/2021)"},
        {"title": "Cover 2 - Masthead"},
        {"title": "2021 Index Fen Letters Vol. 7"},
        {"title": "Assistant Professor of Peat"},
        {"title": "Author Index to Volume 7 (2021)"},
        {"title": "Acknowledgment to Reviewers of Fen Letters in 2021", "dc_creator": "Fen Editorial Office"},
        {"title": "FEN volume 7 issue 3 Cover and Front matter"},
        {"title": "Job vacancy: Lecturer in Peat"},
        {"title": "Call for Papers: Fens and Bogs", "description": TEXT * 3},
        {"title": "Inside Back Cover: Sedges of the fen", "dc_creator": AUTHORS, "description": TEXT * 3},
        {"title": "Society medals", "prism_section": "News"},
    ],
)
def test_notices_are_set_aside(values):
    record = one(**values)
    assert record.state is RecordState.NOTICE
    assert "feed.notice" in codes(record)
    assert "feed.missing_value" not in codes(record)


@pytest.mark.parametrize(
    "values",
    [
        {"title": "Editorial board diversity in peat science"},
        {"title": "Job vacancy durations and wages"},
        {"title": "Cover crops on drained fens"},
        {"title": "Index theory for fens"},
        {"title": "Editorial"},
        {"title": "Front cover-ups in car design"},
        {"title": "Vacancies: their motion in ice", "description": TEXT * 3},
        {"title": "Call for papers: who answers?", "dc_creator": AUTHORS},
        {"title": "Advertisements", "dc_creator": AUTHORS, "description": TEXT * 3},
        {"prism_section": "Cover Picture", "dc_creator": AUTHORS},
        {"prism_section": "News", "description": TEXT},
    ],
)
def test_articles_are_never_set_aside(values):
    assert one(**values).state is RecordState.LIVE


@pytest.mark.parametrize("head", ["Authors: Ann Lee, Wei Chen", "Keywords: peat, sedges"])
def test_an_abstract_may_follow_a_labelled_list_on_its_line(head):
    assert one(description=f"{head}. {TEXT}").abstract == TEXT
