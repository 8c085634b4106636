"""What is read from a file, and what becomes of files that cannot be read."""

import zlib
from hashlib import sha256
from io import BytesIO

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corescrapy.fulltext.pdf import document
from corescrapy.fulltext.pdf.claim import Claim, Engine
from corescrapy.fulltext.pdf.examine import examine, survey
from corescrapy.fulltext.pdf.glyphs import repaired
from corescrapy.model import Doctype, FulltextStatus
from tests.support.pdfs import SCREEN, Text, paper_pages, paper_pdf, pdf, pdf_of_streams, prose

TITLE = "Winter feeding of wading birds on restored tidal flats"
DOI = "10.5555/flats.7"
GERMAN = Text("Wir haben die Vögel in jedem Winter gezählt und die Ergebnisse mit früheren Jahren verglichen. " * 15)
PASSWORD = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> /ID [<00> <00>]" % (b"1" * 64, b"2" * 64)


def mined(*pages, engine=Engine.PDFIUM, **options):
    return survey(pdf(*pages, **options), [], engine)[0].fulltext


@pytest.mark.parametrize("engine", Engine)
def test_an_ordinary_paper(engine):
    content = paper_pdf(TITLE, ["Ada Quill"], DOI)
    found = examine(content, Claim((TITLE,)), engine).fulltext
    assert (found.sha256, found.pages, found.doi) == (sha256(content).hexdigest(), 3, DOI)
    assert (found.language, found.doctype, len(found.references)) == ("en", Doctype.RESEARCH, 3)
    assert "compared the results with those of earlier surveys." in found.text


@pytest.mark.parametrize("engine", Engine)
def test_words_are_rejoined_and_true_hyphens_kept(engine):
    lines = "A mud-flat is an eﬃcient feed-\ning ground, and each mud-\nflat has a well-\nknown caf´e in mid-\nWales."
    assert mined([Text(lines)], engine=engine).text == (
        "A mud-flat is an efficient feeding ground, and each mud-flat has a well-known café in mid-Wales."
    )


def column(name, left, rows=range(12)):
    return [Text(f"this is row {row} of the {name} column and it runs on", at=(left, 700 - 13 * row)) for row in rows]


@pytest.mark.parametrize("engine", Engine)
@pytest.mark.parametrize("drawing", ["in order", "backwards", "row by row"])
def test_columns_are_read_in_order_however_they_were_drawn(drawing, engine):
    title, left, right = Text(TITLE, 18, at=(60, 780)), column("left", 60), column("right", 320)
    drawn = {
        "in order": [title, *left, *right],
        "backwards": [*right, *left, title],
        "row by row": [title, *(text for row in zip(left, right, strict=True) for text in row)],
    }
    assert (
        mined(drawn[drawing], engine=engine).text.split() == " ".join(t.words for t in [title, *left, *right]).split()
    )


def test_a_turned_page_is_read_as_it_is_shown():
    rows = b"".join(b"BT /F1 10 Tf 0 1 -1 0 %d 60 Tm (%d. Row of the list) Tj ET " % (60 + 13 * n, n) for n in (1, 2))
    content = pdf_of_streams([zlib.compress(rows)]).replace(b"/Type /Page /Parent", b"/Rotate 90  /Parent")
    with document.opened(content, Engine.PDFIUM) as opened:
        assert next(iter(opened)).text == "1. Row of the list\n2. Row of the list"


def test_running_heads_and_page_numbers_are_left_out():
    pages = [
        [Text(f"Survey Notes {number}", 8, at=(60, 810)), Text(words, at=(60, 760)), Text(str(number), at=(290, 30))]
        for number, words in enumerate(["The count began at the turn of the tide and con-", "tinued until dusk."], 11)
    ]
    assert mined(*pages).text == "The count began at the turn of the tide and continued until dusk."


def test_the_language_is_that_of_the_body():
    first, _, last = paper_pages(TITLE)
    assert mined(first[:4], [GERMAN, GERMAN], [GERMAN], last[1:]).language == "de"
    assert mined([Text("Table 1: a 1 2 3, b 4 5 6, c 7 8 9")]).language is None


@pytest.mark.parametrize(
    "statement",
    [
        "A thesis submitted for the degree of Doctor of Philosophy",
        "Masterarbeit\nUniversität Beispiel\nBetreuerin: Ada Quill",
        "硕士学位论文\n示例大学\n指导教师",
    ],
)
def test_a_thesis_is_known_by_its_title_page(statement):
    assert mined([Text(TITLE, 18), Text(statement)], *paper_pages(TITLE)).doctype is Doctype.THESIS


def test_other_kinds_of_document():
    first, *rest = paper_pages(TITLE)
    assert mined([*first, Text("From the first author's thesis.")], *rest * 12).doctype is Doctype.RESEARCH
    assert mined(*[[Text("Thesis defence, for the degree of PhD", 24)]] * 4, size=SCREEN).doctype is Doctype.SLIDES
    assert mined([Text("Deposit agreement", 18), *prose(2)]).doctype is Doctype.UNKNOWN


@pytest.mark.parametrize(
    ("note", "doi"),
    [
        (f"DOI: {DOI.upper()}", DOI),
        (f"Citation: Quill A et al. (2020) Winter feeding. Survey Notes 4.\ndoi:{DOI}", DOI),
        ("https://doi.org/10.5555/\nflats.7", DOI),
        (f"doi:{DOI}\ndoi:{DOI}.g001", DOI),
        (f"doi:{DOI}\ndoi:10.5555/other.1", None),
        ("https://doi.org/10.5281/zenodo.1234", None),
        (f"Data are available from\nhttps://doi.org/{DOI}", None),
        (f"as was shown in the earlier count (doi:{DOI}) of the bay", None),
        (f"1 Varga, T. et al. (2015). A field guide.\ndoi:{DOI}", None),
        ("https://doi.org/10.1145/nnnnnnn.nnnnnnn", None),
    ],
)
def test_the_papers_own_doi_needs_strong_evidence(note, doi):
    first, *rest = paper_pages(TITLE)
    assert mined([*first, Text(note, 8)], *rest).doi == doi


def test_the_own_doi_may_be_in_running_heads_or_at_the_end():
    first, second, last = paper_pages(TITLE)
    foot = Text(f"Survey Notes | {DOI}", 8, at=(60, 30))
    assert mined(first, [*second, foot], [*last, foot]).doi == DOI
    assert mined(first, second, [*last, Text(f"doi:{DOI}\nCite this article as: Quill, Winter feeding.")]).doi == DOI


@pytest.mark.parametrize("engine", Engine)
@pytest.mark.parametrize(
    ("content", "status"),
    [
        (b"<html>Log in</html>", FulltextStatus.DAMAGED),
        (b"%PDF-1.4\nnothing here\n%%EOF", FulltextStatus.DAMAGED),
        (paper_pdf(TITLE)[:-700], FulltextStatus.DAMAGED),
        (pdf(*paper_pages(TITLE), trailer=PASSWORD), FulltextStatus.ENCRYPTED),
        (pdf([], []), FulltextStatus.NO_TEXT),
        (pdf(*[[Text("Downloaded from the Example Library on 3 May")]] * 3), FulltextStatus.NO_TEXT),
        (pdf([Text("\ue001\ue002\ue003 \ue004\ue005 " * 40)]), FulltextStatus.NO_TEXT),
    ],
    ids=["not a PDF", "no pages", "cut short", "password", "scan", "stamped scan", "unmapped font"],
)
def test_an_unreadable_file_has_its_own_status(content, status, engine):
    assert examine(content, Claim((TITLE,)), engine).fulltext.status is status
    assert survey(content, [TITLE], engine)[1] == [False]


@pytest.mark.parametrize("limit", ["MOST_PAGES", "MOST_CHARACTERS"])
def test_a_file_past_a_limit_is_too_large(limit, monkeypatch):
    monkeypatch.setattr(document, limit, 2)
    assert examine(paper_pdf(TITLE), Claim((TITLE,))).fulltext.status is FulltextStatus.TOO_LARGE


def test_a_wrong_file_is_refused_before_the_rest_is_read(monkeypatch):
    monkeypatch.setattr(document, "MOST_CHARACTERS", 20_000)
    content = pdf(*paper_pages(TITLE), *[prose(6)] * 20)
    assert examine(content, Claim(("Some other title",))).fulltext.status is FulltextStatus.TITLE_MISMATCH
    assert examine(content, Claim((TITLE,))).fulltext.status is FulltextStatus.TOO_LARGE


def test_pdfminer_reads_what_pdfium_cannot():
    content = paper_pdf(TITLE).replace(b"/Pages 2 0 R", b"/Pagez 2 0 R")
    assert examine(content, Claim((TITLE,))).fulltext.status is FulltextStatus.FOUND


@settings(max_examples=40)
@given(st.integers(0, 2500), st.binary(max_size=30))
def test_any_damage_ends_in_a_verdict(place, noise):
    content = paper_pdf(TITLE)
    verdict = examine(content[:place] + noise + content[place + len(noise) :], Claim((TITLE,)))
    assert verdict.reason.endswith(".")
    assert (verdict.fulltext.text is not None) == (verdict.fulltext.status is FulltextStatus.FOUND)


PIECES = st.sampled_from(
    ["References", "[1]", "2.", "-", "´", "A.", "Quill,", "(2020)", "doi:10.5555/", "a-", "\n", ":", "中"]
)
PLACES = st.none() | st.tuples(st.integers(0, 600), st.integers(0, 850))
TEXTS = st.builds(Text, st.lists(PIECES, max_size=12).map(" ".join), st.integers(1, 30), st.integers(0, 20), PLACES)


@given(st.lists(st.lists(TEXTS, max_size=10), min_size=1, max_size=3), st.lists(PIECES, max_size=4).map(" ".join))
def test_any_layout_is_read(pages, title):
    assert survey(pdf(*pages), [title])[0].fulltext.status in {FulltextStatus.FOUND, FulltextStatus.NO_TEXT}


@pytest.mark.parametrize(
    ("drawn", "meant"),
    [
        ("\x1cve \x1docks \x1ct the e\x1ecient sni\x1fe o\x1b", "five flocks fit the efficient sniffle off"),
        ("the \x10mud\x11 of 2001\x152009 is land\x16not sea", "the “mud” of 2001–2009 is land—not sea"),
        ("where x \x15 2\x1b and \x10 y \x11 hold", "where x 2 and y hold"),
    ],
)
def test_the_codes_of_bitmap_fonts_are_read_in_prose_but_not_in_formulas(drawn, meant):
    content = pdf_of_streams([zlib.compress(b"BT /F1 10 Tf 60 700 Td (%s, as we saw) Tj ET" % drawn.encode())])
    assert survey(content, [])[0].fulltext.text.split() == f"{meant}, as we saw".split()


def test_the_second_reader_reads_those_ligatures_too():
    content = pdf_of_streams([zlib.compress(b"BT /F1 10 Tf 60 700 Td (We saw \x1cve di\x1berent birds) Tj ET")])
    assert survey(content, [], Engine.PDFMINER)[0].fulltext.text == "We saw five different birds"


def test_letters_that_come_out_as_dingbats_are_read():
    assert mined([Text("❲❛❞✐♥❣ ❜✐r❞s ♦❢ t❤❡ ✜✈❡ ❜❛②s✱ ✷✵✵✶")]).text == "Wading birds of the five bays, 2001"


def test_true_dingbats_stay():
    marks = "Seen ✓✓✓ or missed ✗✗✗ at sites ●■▲◆"
    assert mined([Text(marks)]).text == marks


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        ("The counts are at https:\n//example.org/a", "The counts are at https://example.org/a"),
        ("The counts are at https://www.\nExample.org/a", "The counts are at https://www.Example.org/a"),
        ("The counts are at https://example.org/\nand in print", "The counts are at https://example.org/ and in print"),
        ("See https://example.org/a.\ndoi:10.5555/a", "See https://example.org/a. doi:10.5555/a"),
    ],
)
def test_a_broken_address_is_rejoined(lines, text):
    assert mined([Text(lines)]).text == text


def test_a_sentence_that_ends_with_its_line_does_not_end_the_paragraph():
    sentence = "We counted the birds on the flats at every low tide."
    assert mined([Text(f"{sentence}\n{sentence}"), Text(sentence)]).text == f"{sentence} {sentence}\n{sentence}"


def test_the_years_of_a_table_are_no_line_numbers():
    assert "1995 12.5 rain" in mined([Text(f"{1990 + row} 12.{row} rain") for row in range(12)], prose(5)).text


def test_an_acute_accent_may_stand_for_an_apostrophe():
    assert repaired("Alzheimer´s, don´t, O´Brien, Fr´echet") == "Alzheimer’s, don’t, O’Brien, Fréchet"


def test_a_pages_corner_may_lie_anywhere():
    pages = [[Text("Journal of Heads, volume 3", 8), *prose(8, seed)] for seed in "abcd"]
    content = pypdfium2.PdfDocument(pdf(*pages))
    for page in content:
        for drawn in page.get_objects():
            drawn.transform(pypdfium2.PdfMatrix().translate(0, -842))
        page.set_mediabox(0, -842, 595, 0)
        page.gen_content()
    content.save(moved := BytesIO())
    assert survey(moved.getvalue(), [])[0].fulltext.text == mined(*pages).text
