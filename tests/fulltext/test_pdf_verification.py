"""Which files are taken for a record's own paper."""

import pytest

from corescrapy.fulltext.pdf.claim import Claim, Engine, is_pdf
from corescrapy.fulltext.pdf.examine import examine, survey
from corescrapy.model import Author, FulltextStatus, Record, WorkType
from tests.support.pdfs import REFERENCES, SCREEN, Text, paper_pages, paper_pdf, pdf, prose

TITLE = "Winter feeding of wading birds on restored tidal flats"
OTHER = "Sampling error in long records of river temperature"
AUTHORS = ["Ada Quill", "Ben Marrow"]
DOI = "10.5555/flats.7"
FOUND, MISMATCH, WRONG_KIND = FulltextStatus.FOUND, FulltextStatus.TITLE_MISMATCH, FulltextStatus.WRONG_KIND


def status(content, title=TITLE, families=("Quill",), **claimed):
    return examine(content, Claim((title,), families, **claimed)).fulltext.status


def opening_with(*texts):
    return pdf([*texts, Text("Abstract", 12), *prose(3)], *paper_pages(OTHER)[1:])


def cover(title):
    return [Text("Example Research Repository", 20), Text(title, 14), Text("Ada Quill"), Text("How to cite: see above")]


def slides(title, size=SCREEN):
    points = [[Text(f"Finding {number}", 28), Text("More birds came in winter", 20)] for number in range(5)]
    return pdf([Text(title, 28), Text("Ada Quill", 20)], *points, size=size)


def test_a_claim_is_what_the_record_says():
    authors = [Author("Ada Quill", "Quill", "Ada"), Author("Shore Trust")]
    record = Record(source="s", source_id="1", title="A", other_titles=["B"], authors=authors, doi=DOI)
    record.first_page, record.last_page = "11", "19"
    assert Claim.of(record) == Claim(("A", "B"), ("Quill", "Shore Trust"), DOI, None, 9)


def test_a_pdf_is_known_by_its_bytes():
    assert is_pdf(b"\xef\xbb\xbf\n%PDF-1.7")
    assert not is_pdf(b"<html><p>A PDF begins with %PDF-1.7")
    assert not is_pdf(b"")


@pytest.mark.parametrize("engine", Engine)
def test_the_records_own_paper_is_found(engine):
    verdict = examine(paper_pdf(TITLE, AUTHORS), Claim((TITLE,)), engine)
    assert verdict.fulltext.status is FOUND
    assert verdict.reason == "The PDF bears the record's title on page 1."


def test_another_paper_is_refused_by_name():
    verdict = examine(paper_pdf(OTHER, AUTHORS), Claim((TITLE,), ("Quill",)))
    assert (verdict.fulltext.status, verdict.fulltext.text) == (MISMATCH, None)
    assert OTHER in verdict.reason


def test_a_record_without_a_title_has_no_pdf():
    assert examine(paper_pdf(TITLE), Claim(("?",))).reason == "The record has no title to check the PDF against."


@pytest.mark.parametrize(
    ("catalogue", "printed"),
    [
        (TITLE, TITLE.upper()),
        (TITLE, TITLE + "*"),
        (TITLE, "Title: " + TITLE),
        (TITLE, "Winter feeding of wading birds on re-\nstored tidal ﬂats"),
        ("Étude des marées près de Besançon", "´Etude des mar´ees pr`es de Besan¸con"),
        (r"Decay of $\alpha$ states in \emph{M\"{o}bius} rings", "Decay of α states in Möbius rings"),
        ("Uptake of CO2 by young salt marshes", "Uptake of CO₂ by young salt marshes"),
        ("Зимнее питание куликов на отмелях", "ЗИМНЕЕ ПИТАНИЕ КУЛИКОВ\nНА ОТМЕЛЯХ"),
        ("滨海湿地鸟类冬季觅食研究", "滨海湿地鸟类\n冬季觅食研究"),
        ("Correction to: " + TITLE, "Correction to: " + TITLE),
    ],
)
def test_the_same_title_in_another_dress_needs_no_author(catalogue, printed):
    assert status(paper_pdf(printed), catalogue, families=()) is FOUND


@pytest.mark.parametrize(
    ("catalogue", "printed"),
    [
        (TITLE + ": a ten-year study", TITLE),
        (TITLE, TITLE + ": a ten-year study"),
        (TITLE, "Shorewatch: " + TITLE),
        (TITLE, TITLE + ": what ten years of counts at low water tell us about the worth of giving land to the sea"),
        ("Modelling the behaviour of grey plovers", "Modeling the behavior of gray plovers"),
        (TITLE, "The winter feeding of wading birds in restored tidal flats"),
        (TITLE, "Winter feeding of wading birds on newly restored tidal flats"),
        (TITLE + ", part 2", TITLE + ". Part II"),
    ],
)
def test_a_near_title_needs_an_author(catalogue, printed):
    assert status(paper_pdf(printed, AUTHORS), catalogue) is FOUND
    assert status(paper_pdf(printed, ["Cy Other"]), catalogue) is MISMATCH


@pytest.mark.parametrize(
    ("catalogue", "printed"),
    [
        ("TIDE-2.0: a model of the tides in shallow bays", "TIDE: a model of the tides in shallow bays"),
        ("TIDE: a model of the tides in shallow bays", "TIDE-2.0: a model of the tides in shallow bays"),
        (TITLE + " in 2019", TITLE + " in 2020"),
        (TITLE + ". Part I", TITLE + ". Part II"),
        (TITLE + ". Part A", TITLE + ". Part B"),
        (TITLE + " II", TITLE + " III"),
        (TITLE, TITLE + " II"),
        (TITLE, TITLE + "\nII"),
        (TITLE, TITLE + "\nPart 2: the outer bay"),
        (TITLE, TITLE + ". II. The outer bay"),
        (TITLE + ": part two", TITLE),
        (TITLE + ": the inner bay", TITLE + ": methods and first results"),
        (TITLE + ": the inner bay", TITLE + "\nThe Outer Bay"),
        (TITLE, TITLE + "\nand on the beaches beside them"),
        (TITLE, "Sources of error in counts of the\n" + TITLE.lower()),
        (TITLE, TITLE + " in Wales"),
        (TITLE, "Models of " + TITLE.lower()),
        ("Rethinking " + TITLE.lower(), TITLE),
        ("Winter Feeding of Wading Birds on", "Winter Feeding of Wading Birds on\nRestored Tidal Flats"),
        ("Shorewatch: counting wading birds II", "Shorewatch"),
        (TITLE, TITLE.replace("Winter", "Summer")),
        ("Uptake of organic carbon by young salt marshes", "Uptake of inorganic carbon by young salt marshes"),
        ("Risk of hypertension in older night workers", "Risk of hypotension in older night workers"),
        ("Restored tidal flats do feed wading birds", "Restored tidal flats do not feed wading birds"),
        (TITLE, f"Comment on “{TITLE}”"),
        (TITLE, f"Erratum: {TITLE}"),
        (TITLE, f"Correction to:\n{TITLE}"),
        (f"Reply to: {TITLE}", TITLE),
        ("Introduction: the politics of the shore", OTHER),
        ("Introduction", OTHER),
        ("Results", OTHER),
    ],
)
def test_another_work_of_the_same_author_is_refused(catalogue, printed):
    assert status(paper_pdf(printed, AUTHORS), catalogue) is MISMATCH


def test_the_doi_settles_a_changed_word():
    assert status(paper_pdf(TITLE.replace("restored", "renewed"), doi=DOI), doi=DOI) is FOUND


def test_another_doi_counts_against_a_match():
    assert status(paper_pdf(TITLE + ": a study", AUTHORS, "10.5555/flats.8"), doi=DOI) is MISMATCH
    assert status(paper_pdf(TITLE, AUTHORS, "10.5556/preprint.1"), doi=DOI) is FOUND


@pytest.mark.parametrize("title", ["Editorial", "Tidal flats"])
def test_a_short_title_needs_an_author_or_doi(title):
    assert status(paper_pdf(title, AUTHORS), title) is FOUND
    assert status(paper_pdf(title, doi=DOI), title, doi=DOI) is FOUND
    assert status(paper_pdf(title, ["Cy Other"]), title) is MISMATCH
    assert status(paper_pdf(title, AUTHORS), title, families=()) is MISMATCH


def test_every_title_is_tried_on_several_pages():
    french = "Alimentation hivernale des limicoles sur les vasières"
    first, *rest = paper_pages(OTHER, AUTHORS)
    content = pdf(first, [Text(french, 16), *prose(3)], *rest)
    assert examine(content, Claim((TITLE, french))).reason == "The PDF bears the record's title on page 2."


@pytest.mark.parametrize(
    "citation", [f"[1] Quill, A. (2020). {TITLE}. Survey Notes, 1.", f"Quill, A. (2020).\n{TITLE}.\nSurvey Notes, 1."]
)
def test_a_paper_that_cites_it_is_refused(citation):
    assert status(pdf(*paper_pages(OTHER, AUTHORS, references=[citation]))) is MISMATCH
    assert status(pdf([Text(OTHER, 18), Text("References"), Text(citation)])) is MISMATCH
    assert status(pdf([Text(OTHER, 18), *prose(3)], [Text("References")], [Text(citation)])) is MISMATCH
    assert status(pdf([Text(OTHER, 18), *prose(3), Text("References")], [Text(f"{TITLE}.\nNotes, 1.")])) is MISMATCH
    assert status(opening_with(Text(OTHER, 18), Text(f"This note builds on\n{TITLE}\nby Ada Quill."))) is MISMATCH


def test_a_table_of_contents_is_refused():
    assert status(pdf([Text("Contents", 18), Text(TITLE, 12), Text("Ada Quill"), *prose(1)], prose(4))) is MISMATCH


def test_a_manuscript_with_line_numbers_and_one_size_of_type_is_found():
    lines = ["Winter feeding of wading birds", "on restored tidal flats", *["We counted them at low tide."] * 12]
    page = [Text(f"{number} {line}", 12) for number, line in enumerate(lines, 1)]
    assert status(pdf(page, prose(4), prose(5))) is FOUND


def test_cover_sheets_are_passed_over():
    verdict = examine(pdf(cover(TITLE), [], *paper_pages(TITLE, AUTHORS)), Claim((TITLE,)))
    assert (verdict.fulltext.status, verdict.fulltext.pages) == (FOUND, 5)
    assert verdict.fulltext.text.startswith(TITLE)


@pytest.mark.parametrize("sheet", [cover(TITLE), [Text(TITLE, 18), Text("Ada Quill")]])
def test_the_right_cover_on_a_wrong_paper_is_refused(sheet):
    assert status(pdf(sheet, *paper_pages(OTHER, AUTHORS))) is MISMATCH


def test_a_cover_vouches_for_a_manuscript_without_a_title_page_only_on_its_subject():
    on_subject = Text("We watched wading birds feeding each winter on tidal flats that were restored.")
    assert status(pdf(cover(TITLE), [on_subject, *prose(3)], prose(4), prose(5))) is FOUND
    assert status(pdf(cover(TITLE), prose(3), prose(4), prose(5))) is MISMATCH


def test_a_scan_behind_a_cover_cannot_be_verified():
    assert status(pdf(cover(TITLE), [], [])) is FulltextStatus.NO_TEXT


@pytest.mark.parametrize(
    "head",
    [
        [Text("Supplementary Information for", 14), Text(TITLE, 18)],
        [Text(TITLE, 18), Text("Supporting Information", 14)],
        [Text(TITLE, 18), Text("Ada Quill", 11), Text("Supplementary Material", 14)],
        [Text(f"Supplementary material: {TITLE}", 18), Text("Ada Quill")],
        [Text(f"{TITLE}: online appendix", 18), Text("Ada Quill")],
    ],
)
def test_a_supplement_is_refused(head):
    assert status(pdf([*head, *prose(4)], prose(5), prose(6))) is WRONG_KIND


def test_a_paper_may_point_to_its_supplement():
    first, *rest = paper_pages(TITLE, AUTHORS)
    assert status(pdf([*first, Text("Supplementary material")], *rest)) is FOUND
    assert status(opening_with(Text(TITLE, 18), Text("Ada Quill"), Text("Supporting Information", 8))) is FOUND


def test_a_preview_is_refused():
    first = paper_pages(TITLE, AUTHORS)[0]
    assert status(pdf(first), pages=14) is WRONG_KIND
    assert status(pdf(first), type=WorkType.THESIS) is WRONG_KIND
    assert status(pdf([Text("Survey Notes 4, pp. 11-19", 8), *first])) is WRONG_KIND
    assert status(pdf([*first, Text("This is a preview of subscription content.")])) is WRONG_KIND
    assert status(pdf([*first, Text("References"), Text(REFERENCES[0])]), pages=1) is FOUND


@pytest.mark.parametrize(
    "content", [slides(TITLE), slides(TITLE, (595, 842)), pdf(paper_pages(TITLE)[0], size=(1684, 2384))]
)
def test_slides_and_posters_are_right_only_for_a_presentation(content):
    assert status(content, type=WorkType.ARTICLE) is WRONG_KIND
    assert status(content, type=WorkType.PRESENTATION) is FOUND


def test_a_survey_answers_for_each_title():
    titles = [TITLE, OTHER, "Introduction", "Counting what cannot be seen", TITLE + ": a study", ""]
    verdict, matches = survey(paper_pdf(TITLE), titles)
    assert verdict.fulltext.status is FOUND
    assert matches == [True, False, False, False, True, False]
    assert survey(paper_pdf("Tidal flats"), ["Tidal flats"])[1] == [True]


def test_a_title_page_is_no_cover_for_a_translated_abstract_or_one_notice():
    french = Text("Nous avons compté les oiseaux chaque hiver et comparé les résultats à ceux des autres années. " * 9)
    translated = [Text("Alimentation des limicoles sur les vasières", 16), Text("Résumé"), french]
    assert status(pdf([Text(TITLE, 18), Text("A report for the Shore Trust")], translated, prose(5))) is FOUND
    thesis = [Text(TITLE, 18), Text("A thesis for the degree of PhD"), Text("Deposited in May")]
    assert status(pdf(thesis, prose(4), prose(5))) is FOUND


@pytest.mark.parametrize("names", ["A. Quill and B. Marrow.", "Quill, Ada:", "Shore Trust."])
def test_a_heading_does_not_make_a_title_of_the_citation_below_it(names):
    assert (
        status(pdf([Text(OTHER, 18), *prose(3)], [*prose(2), Text("References", 14), Text(f"{names} {TITLE}.")]))
        is MISMATCH
    )


def test_a_citation_at_the_head_of_a_page_is_not_a_title():
    assert status(pdf([Text(OTHER, 18), *prose(3)], [Text(f"A. Quill. {TITLE}."), *prose(3)])) is MISMATCH


@pytest.mark.parametrize("label", ["Technical appendix", "Methodological supplementary material"])
def test_a_supplement_may_name_its_subject(label):
    assert status(paper_pdf(f"{label}: {TITLE}", AUTHORS)) is WRONG_KIND


def test_the_sections_behind_a_title_page_are_not_another_paper():
    sections = [Text("1 Introduction", 14), *prose(2), Text("2 Sites and counts", 14), *prose(2)]
    assert status(pdf([Text(TITLE, 18), Text("Ada Quill")], sections, prose(4))) is FOUND


def test_a_record_may_be_of_the_appendix_itself():
    title = f"{TITLE}: statistical appendix"
    assert status(paper_pdf(title, AUTHORS), title) is FOUND
    assert status(paper_pdf(title, AUTHORS)) is WRONG_KIND


def test_a_paper_about_another_country_is_another():
    assert status(paper_pdf(f"{TITLE} in Australia", AUTHORS), f"{TITLE} in Austria") is MISMATCH
