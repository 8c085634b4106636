import subprocess
import sys

import orjson
import pytest

from corescrapy.formats.pages import read_page
from corescrapy.model import AuditOutcome, Author, Provenance, Record
from corescrapy.model.codec import decode
from corescrapy.quality.audit import SiteModel, accept, audit, fill_gaps
from corescrapy.quality.audit.agreement import Likeness, title_likeness

URL = "https://journal.example.org/article/7"
TITLE = "Grazing by limpets on the lower shore"
PAPERS = [
    dict(zip(("title", "authors", "doi", "date", "volume", "issue", "first_page"), values, strict=True))
    for values in [
        (TITLE, ["Ada Reed", "Bo Lind"], "10.1234/a", "2021", "4", "2", "15"),
        ("Barnacle settlement after winter storms", ["Cy Moor", "Di Holt"], "10.1234/b", "2022", "5", "1", "101"),
        ("A census of anemones in forty rock pools", ["Flo Marsh"], "10.1234/c", "2023", "6", "3", "77"),
    ]
]
LAYOUTS = {
    "classes": '<h1>{title}</h1><ul>{items}</ul><span class="vol">{volume}</span> <span class="issue">{issue}</span>'
    ' <span class="page">{first_page}</span><p class="year">{date}</p><a href="https://doi.org/{doi}">{doi}</a>',
    "citation": "<h2>{title}</h2><p>{byline}</p>"
    "<p><i>Shore Notes</i> {volume} ({issue}), {date}: {first_page}-200 doi:{doi}</p>",
    "table": "<table><tr><td>Titel</td><td>{title}</td></tr><tr><td>Von</td><td>{byline}</td></tr>"
    "<tr><td>Band</td><td>{volume}</td></tr><tr><td>Heft</td><td>{issue}</td></tr><tr><td>DOI</td><td>{doi}</td></tr>"
    "<tr><td>Seite</td><td>{first_page}</td></tr><tr><td>Jahr</td><td>{date}</td></tr></table>",
    "lines": "<div><b>{title}</b><br>Authors: {byline}<br>"
    "Vol. {volume}, No. {issue}, p. {first_page} ({date})<br>{doi}</div>",
}


def item(title=TITLE, authors=(), **fields):
    return Record(source="feed", source_id="7", title=title, authors=[Author(name) for name in authors], **fields)


def tagged(title=TITLE, authors=(), body="", **tags):
    pairs = [("title", title), *(("author", name) for name in authors), *tags.items()]
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in pairs)
    return read_page((head + body).encode(), URL)


def untagged(paper, layout=LAYOUTS["classes"]):
    items = "".join(f"<li>{name}<sup>1</sup></li>" for name in paper["authors"])
    body = layout.format(**paper, items=items, byline=", ".join(paper["authors"]))
    cited = '<div class="references"><p>Shore Notes 9 (9), 1999: 9-19 doi:10.1234/z</p></div>'
    return read_page(f"<title>Shore Notes</title><body><nav>Issue 2</nav>{body}{cited}</body>".encode(), URL)


def taught(layout=LAYOUTS["classes"], papers=PAPERS[:1]):
    model = SiteModel()
    for paper in papers:
        audit(item(**paper), untagged(paper, layout), model)
    return decode(SiteModel, orjson.loads(orjson.dumps(model)))


def codes(record):
    return [finding.code for finding in record.findings]


def test_a_match_gives_normalised_json_and_no_finding():
    record = item(date="2 May 2021")
    result = audit(record, tagged(authors=["Reed, Ada"], doi="doi:10.1234/A", date="2021/05/02"), SiteModel())
    assert (result.outcome, result.url, codes(record), record.date) == (AuditOutcome.MATCH, URL, [], "2 May 2021")
    assert [result.values[name] for name in ("title", "doi", "date", "year")] == [
        TITLE,
        "10.1234/a",
        "2021-05-02",
        2021,
    ]
    assert result.values["authors"][0]["family"] == "Reed"


@pytest.mark.parametrize(
    ("ours", "theirs", "outcome"),
    [
        ("CO2 & α-keratin in LIMPETS.", "CO<sub>2</sub> and alpha keratin in limpets", "match"),
        ("Grazing by limpets on the lower shore of…", f"{TITLE} of two islands", "match"),
        (TITLE, f"{TITLE}: a ten-year study of two islands", "near_match"),
        (f"{TITLE}, part I", f"{TITLE}, part II", "near_match"),
        (f"Erratum: {TITLE}", TITLE, "near_match"),
        (None, TITLE, "near_match"),
        (TITLE, PAPERS[1]["title"], "mismatch"),
        ("Limpets", TITLE, "mismatch"),
    ],
)
def test_titles_decide_the_outcome(ours, theirs, outcome):
    record = item(ours)
    assert audit(record, tagged(theirs), SiteModel()).outcome == outcome
    assert (
        codes(record)
        == {"match": [], "near_match": ["audit.near_match"], "mismatch": ["audit.title_mismatch"]}[outcome]
    )


def test_a_greek_letter_equals_its_name_in_tex():
    assert title_likeness(r"The $\Lambda$CDM model under test", "The ΛCDM model under test") is Likeness.SAME


def test_a_mismatch_gives_only_its_title():
    assert audit(item(), tagged("Whelks", doi="10.1234/b"), SiteModel()).values == {"title": "Whelks"}


@pytest.mark.parametrize(
    ("record", "page"),
    [
        (item(doi="10.1234/a"), tagged("Patelles du littoral", doi="10.1234/a")),
        (item(), tagged("Patelles du littoral", body=f"<h1>{TITLE}</h1>")),
        (item("Editorial", doi="10.1234/a"), tagged("Editorial", doi="10.1234/b")),
    ],
)
def test_translations_and_namesakes_wait_for_review(record, page):
    assert audit(record, page, SiteModel()).outcome is AuditOutcome.NEAR_MATCH


def test_each_disagreement_is_a_finding_with_the_raw_value():
    record = item(authors=["Ada Reed"], volume="Vol. 3", date="May 2019", journal="Reef Letters")
    audit(record, tagged(authors=["Bo Lind"], volume="4", date="2021", journal_title="Shore Notes"), SiteModel())
    assert set(codes(record)) == {"audit.disagreement"}
    assert {f.field: (f.found, f.expected) for f in record.findings} == {
        "volume": ("Vol. 3", "4"),
        "date": ("May 2019", "2021"),
        "authors": ("Ada Reed", "Bo Lind"),
        "journal": ("Reef Letters", "Shore Notes"),
    }


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("Reef", "Reef Communications", True),
        ("The Reef", "Reef Infectious Diseases", True),
        ("Reef Review", "Reef Review B: Corals", True),
        ("Reef", "Reef (Basel)", False),
        ("Reef", "Reef: Shallow Seas", False),
        ("Reef", "Reef - Fen Press", False),
        ("Reef", "Reef Journal Online", False),
        ("Reef: Shallow Seas", "Reef Shallow Seas", False),
        ("Annals of the Reef Academy", "Annals of the Reef Academy of the United Coral Islands", False),
    ],
)
def test_a_sister_journal_is_another_but_a_subtitle_makes_none(one, other, differ):
    for ours, theirs in (one, other), (other, one):
        audit(record := item(journal=ours), tagged(journal_title=theirs), SiteModel())
        assert codes(record) == ["audit.disagreement"] * differ


def test_other_spellings_are_no_disagreement():
    record = item(authors=["A. Reed"], et_al=True, volume="Vol. 04", date="2020-12-01", journal="J. Shore Res.")
    tags = {"volume": "4", "date": "2021", "online_date": "2020/12/01", "journal_title": "Journal of Shore Research"}
    audit(record, tagged(authors=["Reed, Ada", "Lind, Bo"], **tags), SiteModel())
    assert codes(record) == []


@pytest.mark.parametrize(
    ("html", "status", "outcome", "code"),
    [
        ("<title>Just a moment...</title>", 403, "blocked", "audit.challenge"),
        ('<input type="password">', 200, "blocked", "audit.restricted"),
        ("", 403, "blocked", "audit.restricted"),
        ('<meta name="dc.title" content="Gone">', 404, "unreachable", "audit.unreachable"),
        ("<h1>Page not found</h1>", 200, "unreachable", "audit.unreachable"),
        ("<h1>Welcome to the journal's home page</h1>", 200, "no_metadata", "audit.no_metadata"),
        (f'<h3><a href="/article/8">{TITLE}</a></h3>', 200, "no_metadata", "audit.no_metadata"),
    ],
)
def test_a_page_that_says_nothing_is_no_mismatch(html, status, outcome, code):
    record = item()
    result = audit(record, read_page(html.encode(), URL, status), SiteModel())
    assert (result.outcome, result.values, codes(record)) == (outcome, {}, [code])


def test_tags_about_the_site_are_no_mismatch():
    page = read_page(f'<meta name="dc.title" content="Shore Notes"><h1>{TITLE}</h1>'.encode(), URL)
    assert audit(item(), page, SiteModel()).values == {"title": TITLE}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("paper", PAPERS[1:])
def test_what_one_page_taught_is_read_from_the_next(layout, paper):
    result = audit(item(paper["title"]), untagged(paper, layout), taught(layout))
    result.values["authors"] = [author["name"] for author in result.values["authors"]]
    assert (result.outcome, result.values) == (AuditOutcome.MATCH, {**paper, "year": int(paper["date"])})


def test_a_learnt_layout_tells_a_page_about_another_work():
    model = taught()
    assert audit(item(PAPERS[1]["title"]), untagged(PAPERS[2]), model).outcome is AuditOutcome.MISMATCH
    assert model == taught()


def test_a_number_that_agreed_by_chance_is_not_used():
    layout = "<h1>{title}</h1><p>Figure 2</p>"
    assert "issue" not in audit(item(PAPERS[1]["title"]), untagged(PAPERS[1], layout), taught(layout)).values


def test_places_that_held_equal_values_are_not_guessed_between():
    model = taught(papers=[{**PAPERS[0], "issue": "4"}])
    values = audit(item(PAPERS[1]["title"]), untagged(PAPERS[1]), model).values
    assert (values.get("volume"), values.get("issue"), values["first_page"]) == (None, None, "101")


def test_a_place_that_stops_agreeing_is_rested_and_then_dropped():
    model, changed = taught(papers=PAPERS), untagged({**PAPERS[1], "volume": "99"})
    audit(item(**PAPERS[1]), changed, model)
    assert "volume" in model.places
    assert "volume" not in audit(item(PAPERS[1]["title"]), changed, model).values
    audit(item(**PAPERS[1]), changed, model)
    assert "volume" not in model.places


def test_a_new_design_is_learnt():
    model = taught(papers=PAPERS)
    audit(item(**PAPERS[0]), untagged(PAPERS[0], LAYOUTS["table"]), model)
    assert audit(item(PAPERS[1]["title"]), untagged(PAPERS[1], LAYOUTS["table"]), model).values["volume"] == "5"


def test_a_near_match_teaches_only_once_it_is_accepted():
    model = SiteModel()
    result = audit(item(**PAPERS[0]), untagged({**PAPERS[0], "title": f"{TITLE}: a survey"}), model)
    assert (result.outcome, model) == (AuditOutcome.NEAR_MATCH, SiteModel())
    accept(result, model)
    assert audit(item(PAPERS[1]["title"]), untagged(PAPERS[1]), model).values["doi"] == "10.1234/b"


def test_only_gaps_are_filled():
    record = item(authors=["Ada Reed"], first_page="5")
    values = {"title": "Other", "doi": "10.1234/a", "type": "article", "first_page": "70", "last_page": "79", "id": "x"}
    fill_gaps(record, {**values, "authors": [{"name": "Ada Reed"}, {"name": "Bo Lind"}]}, Provenance.LANDING_PAGE)
    assert (record.title, record.doi, record.last_page, len(record.authors)) == (TITLE, "10.1234/a", None, 1)
    assert record.provenance == {"doi": "landing_page", "type": "landing_page"}


def test_a_list_that_was_cut_short_is_completed():
    record = item(authors=["A. Reed"], et_al=True)
    fill_gaps(record, {"authors": [{"name": "Ada Reed"}, {"name": "Bo Lind"}]}, Provenance.REVIEW)
    assert (record.authors, record.et_al) == ([Author("Ada Reed"), Author("Bo Lind")], False)
    assert record.provenance == {"authors": "review"}


def test_filling_gaps_loads_no_parser():
    program = "import sys; from corescrapy.quality.audit import fill_gaps; print('lxml' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
