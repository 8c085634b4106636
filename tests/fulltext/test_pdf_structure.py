"""Sections and the header, from how a PDF is set."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corescrapy.fulltext.pdf import structure
from corescrapy.fulltext.pdf.claim import Engine
from corescrapy.fulltext.pdf.examine import survey
from tests.support.pdfs import FONTS, REFERENCES, SENTENCES, Text, paper_pdf, pdf, pdf_of_objects, prose

TITLE = "Winter feeding of wading birds on restored tidal flats"
OPENING = [Text(TITLE, 18), Text("Ada Quill and Ben Marrow", 11)]
# For the bold font: its acute is an acute, its diaeresis a euro and its tilde the sign.
MISCODED_ACCENTS = (
    b"begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
    b"3 beginbfchar <c2> <00b4> <c8> <20ac> <c4> <007e> endbfchar endcmap"
)
PARAGRAPH = b"".join(b"(%s) Tj 0 -13 Td " % sentence.encode() for sentence in SENTENCES[:4])


def mined(content, engine=Engine.PDFIUM):
    return survey(content, [], engine)[0].fulltext


def outline(content, engine=Engine.PDFIUM):
    return [(each.heading, each.level, each.part, each.page) for each in mined(content, engine).sections]


def headings(content):
    return [(heading, level) for heading, level, *_ in outline(content) if heading]


def stream(content, entries=b""):
    return b"<< %s /Length %d >>\nstream\n%s\nendstream" % (entries, len(content), content)


def one_page(content, *objects, catalogue=b"", resources=b""):
    """The page is object 5, and the given objects begin at 7."""
    page = b"<< /Type /Page /Parent 2 0 R /StructParents 0 /Resources << /Font %s %s >> /Contents 6 0 R >>"
    return pdf_of_objects(
        [
            b"<< /Type /Catalog /Pages 2 0 R %s >>" % catalogue,
            b"<< /Type /Pages /Count 1 /Kids [5 0 R] /MediaBox [0 0 595 842] >>",
            b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
            stream(MISCODED_ACCENTS),
            page % (FONTS, resources),
            stream(content),
            *objects,
        ]
    )


def with_a_plain_line(line, *objects, catalogue):
    start = b"BT /F1 18 Tf 60 780 Td (%s) Tj /F1 10 Tf 0 -40 Td " % TITLE.encode()
    content = start + PARAGRAPH + b"0 -9 Td ET %s BT /F1 10 Tf 60 657 Td %s ET" % (line, PARAGRAPH)
    return one_page(content, *objects, catalogue=catalogue)


@pytest.mark.parametrize("engine", Engine)
def test_an_ordinary_paper(engine):
    assert outline(paper_pdf(TITLE, ["Ada Quill"]), engine) == [
        (None, 1, "front", 1),
        ("Abstract", 1, "abstract", 1),
        ("1 Introduction", 1, "body", 1),
        ("2 Results", 1, "body", 2),
        ("References", 1, "references", 3),
    ]


def test_the_header():
    address, keywords = Text("Shore Institute, Bay University", 9), Text("Keywords: waders; tides; diet")
    page = [*OPENING, address, Text("Abstract", 12), *prose(1), keywords, Text("Introduction", 12), *prose(4)]
    header = mined(pdf(page)).header
    assert (header["title"], header["abstract"]) == (TITLE, prose(1)[0].words)
    assert header["subjects"] == ["waders", "tides", "diet"]
    assert [(each["family"], each["affiliations"]) for each in header["authors"]] == [
        ("Quill", [address.words]),
        ("Marrow", [address.words]),
    ]


def test_captions_tables_footnotes_and_declarations_are_not_the_body():
    table = Text("Month Birds Nests\nMay 12 3\nJune 40 11\nJuly 31 9", 8)
    note = Text("1 The wardens made these counts by eye from the sea wall.", 7, at=(60, 190))
    page = [*OPENING, Text("Introduction", 12), *prose(2), Text("Table 1. Birds by month.", 8), table, *prose(1), note]
    closing = [Text("Results", 12), *prose(4), Text("Acknowledgements", 12), Text(SENTENCES[0])]
    texts = [(each.part, each.text) for each in mined(pdf(page, closing)).sections[1:]]
    assert texts[:4] == [
        ("body", "\n".join(each.words for each in [*prose(2), *prose(1)])),
        ("caption", "Table 1. Birds by month."),
        ("table", table.words),
        ("back", note.words),
    ]
    assert texts[-1] == ("back", SENTENCES[0])


@pytest.mark.parametrize(
    "printed",
    [
        [(Text("Methods", 13, bold=True), 1), (Text("Sites", bold=True), 2), (Text("Counts", bold=True), 2)],
        [(Text("I. INTRODUCTION", 8), 1), (Text("II. THE BAY", 8), 1)],
        [(Text("1 Einleitung", 13), 1), (Text("1.1 Das Watt"), 2), (Text("1.1.1 Die Vögel"), 3)],
        [(Text("§1. Las aves.", 13), 1), (Text("§1.1. Las mareas.", 11), 2)],
    ],
)
def test_levels_by_type_or_by_number(printed):
    page = [*OPENING, *(text for heading, _ in printed for text in (heading, *prose(1, heading.words)))]
    assert headings(pdf(page)) == [(heading.words.rstrip("."), level) for heading, level in printed]


def test_two_headings_in_one_type_with_no_gap():
    page = [*OPENING, Text("Introduction", bold=True), *prose(2), Text("Methods\nStudy sites", bold=True), *prose(2)]
    assert [heading for heading, _ in headings(pdf(page))] == ["Introduction", "Methods", "Study sites"]


def test_a_chapters_number_and_title_are_one_heading():
    chapters = (
        [Text(f"Chapter {n}", 20), Text(name, 24, at=(60, 730)), *prose(4, name)]
        for n, name in enumerate(["Tides", "Birds"], 1)
    )
    assert headings(pdf(OPENING, *chapters)) == [("Chapter 1 Tides", 1), ("Chapter 2 Birds", 1)]


def test_the_files_outline_names_a_heading_that_its_type_does_not_show():
    line = b"BT /F1 10 Tf 60 679 Td (On the weir) Tj ET"
    entries = b"<< /First 8 0 R /Last 8 0 R >>", b"<< /Title (On the weir) /Parent 7 0 R /Dest [5 0 R /Fit] >>"
    assert headings(with_a_plain_line(line, catalogue=b"")) == []
    assert headings(with_a_plain_line(line, *entries, catalogue=b"/Outlines 7 0 R")) == [("On the weir", 1)]


def test_so_do_its_tags():
    line = b"/H1 << /MCID 0 >> BDC BT /F1 10 Tf 60 679 Td (On the weir) Tj ET EMC"
    root = b"<< /Type /StructTreeRoot /K [8 0 R] /ParentTree << /Nums [0 [8 0 R]] >> >>"
    heading = b"<< /Type /StructElem /S /H1 /P 7 0 R /Pg 5 0 R /K [0] >>"
    tagged = with_a_plain_line(line, root, heading, catalogue=b"/MarkInfo << /Marked true >> /StructTreeRoot 7 0 R")
    assert headings(tagged) == [("On the weir", 1)]


def test_a_figure_that_is_a_cropped_page_does_not_double_the_text():
    words = b"BT /F1 10 Tf 60 700 Td %s ET BT /F1 10 Tf 60 300 Td (Birds by month) Tj ET" % PARAGRAPH
    figure = stream(words, b"/Subtype /Form /BBox [0 0 595 842] /Resources << /Font %s >>" % FONTS)
    content = b"BT /F1 10 Tf 62 702 Td %s ET q 50 200 400 200 re W n /Figure Do Q" % PARAGRAPH.replace(b"the", b"our")
    text = mined(one_page(content, figure, resources=b"/XObject << /Figure 7 0 R >>")).text
    assert (text.count("We measured"), text.count("Birds by month")) == (1, 1)


@pytest.mark.parametrize(("accent", "word"), [(b"c2", "también"), (b"c8", "tambiën"), (b"c4", "tambiẽn")])
def test_an_accent_that_is_drawn_over_its_letter(accent, word):
    line = b"BT /F1 10 Tf 60 700 Td (tambien %s) Tj ET" % SENTENCES[0].encode()
    over = b"BT /F2 10 Tf 85.5 700 Td <%s> Tj ET" % accent
    assert mined(one_page(line + b" " + over)).text.startswith(f"{word} We measured")


def test_references_and_notes_is_a_heading():
    page = [*OPENING, *prose(3), Text("REFERENCES AND NOTES"), *(Text(entry, hang=14) for entry in REFERENCES)]
    assert len(mined(pdf(page)).references) == len(REFERENCES)


def test_a_doi_under_the_running_head_is_the_papers_own():
    head = Text("Quill et al. Survey Notes (2018) 18:69\nhttps://doi.org/10.5555/s12870-018-1", 8, at=(60, 810))
    assert mined(pdf([head, Text("", at=(60, 760)), *OPENING, *prose(4)])).doi == "10.5555/s12870-018-1"


def test_a_layout_that_makes_no_sense_gives_one_section(monkeypatch):
    monkeypatch.setattr(structure, "mark_headings", lambda *_: 1 / 0)
    fulltext = mined(paper_pdf(TITLE))
    assert [(each.part, each.text) for each in fulltext.sections] == [("body", fulltext.text)]


WORDS = st.sampled_from(
    [
        "Abstract",
        "1 Introduction",
        "References",
        "Table 1. Birds",
        "Keywords: a, b",
        "12 3 40",
        "Chapter 2",
        *SENTENCES,
        *REFERENCES,
    ]
)
TEXTS = st.builds(Text, WORDS, st.sampled_from([7, 10, 10, 14]), bold=st.booleans())


@settings(max_examples=60, deadline=None)
@given(st.lists(st.lists(TEXTS, max_size=12), min_size=1, max_size=3))
def test_the_sections_together_hold_every_word(pages):
    fulltext = mined(pdf([*OPENING, *prose(1)], *pages))

    def letters(text):
        return Counter(filter(str.isalpha, text))

    assert letters("".join(f"{each.heading or ''}{each.text}" for each in fulltext.sections)) == letters(fulltext.text)


def test_affiliations_from_the_list_at_the_end():
    title = b"BT /F1 18 Tf 60 780 Td (%s) Tj /F1 11 Tf 0 -30 Td " % TITLE.encode()
    names = b"(Ada Quill) Tj 4 Ts /F1 7 Tf (2) Tj 0 Ts /F1 11 Tf ( and Ben Marrow) Tj 4 Ts /F1 7 Tf (1) Tj 0 Ts "
    places = b"(Author details) Tj /F1 8 Tf 0 -12 Td (1 Shore Institute, 7 Bay Road. 2 Heath University.) Tj"
    content = b"%s%s/F1 10 Tf 0 -40 Td %s /F2 9 Tf 0 -20 Td %s ET" % (title, names, PARAGRAPH, places)
    authors = mined(one_page(content)).header["authors"]
    assert [each["affiliations"] for each in authors] == [["Heath University"], ["Shore Institute, 7 Bay Road"]]


@pytest.mark.parametrize("title", ["Stress among university students in Spain", "Citations of open journal articles"])
def test_a_title_may_have_the_words_of_a_masthead(title):
    assert mined(pdf([Text(title, 18), OPENING[1], *prose(4)])).header["title"] == title


@pytest.mark.parametrize("place", ["Fen University, Halifax, Canada", "Tel Aviv University, Israel"])
def test_an_affiliation_ends_only_at_a_real_telephone_number(place):
    header = mined(pdf([*OPENING, Text(f"{place}. Tel: +1 555 0100", 9), Text("Abstract", 12), *prose(4)])).header
    assert header["authors"][0]["affiliations"] == [place]
