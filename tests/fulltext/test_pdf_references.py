"""Finding a reference list, splitting it, and reading each entry."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.fulltext.pdf.examine import survey
from corescrapy.fulltext.pdf.references.fields import parse_reference
from tests.support.pdfs import Text, pdf, prose

HEADING = Text("References", 12)
ENTRIES = [
    f"{name}, A., & Lind, P. ({2001 + n}). Counting the birds of the shore in fair weather and in foul, with notes "
    f"on the tides. Survey Notes, {n + 20}, 11-19."
    for n, name in enumerate(["Abel", "Brook", "Crane", "Dunn", "Egret", "Finch"])
]


def read(*pages):
    return survey(pdf(prose(6), prose(5), *pages), [])[0]


def cited(*pages):
    return [reference.raw for reference in read(*pages).fulltext.references]


def numbered(label="[{}]", numbers=range(1, 7)):
    return [Text(f"{label.format(number)} {ENTRIES[number - 1]}", hang=14) for number in numbers]


@pytest.mark.parametrize("label", ["[{}]", "{}.", "({})", "{})", "{}", "[Abe0{}]"])
def test_a_list_is_split_at_its_labels(label):
    assert cited([HEADING, *numbered(label)]) == ENTRIES


@pytest.mark.parametrize(
    "heading", ["7. REFERENCES", "R E F E R E N C E S", "Literaturverzeichnis", "Список литературы"]
)
def test_headings(heading):
    assert cited([Text(heading, 12), *(Text(entry, hang=14) for entry in ENTRIES)]) == ENTRIES


@pytest.mark.parametrize(
    "texts",
    [
        [Text(entry, hang=14, at=(60, 700 - 26 * n)) for n, entry in enumerate(ENTRIES)],
        [Text(entry, hang=-14, at=(74, 700 - 26 * n)) for n, entry in enumerate(ENTRIES)],
        [Text(entry) for entry in ENTRIES],
        [Text("\n".join(ENTRIES))],
    ],
    ids=["hanging indent", "first-line indent", "gaps", "wording alone"],
)
def test_a_list_without_labels(texts):
    assert cited([HEADING, *texts]) == ENTRIES


def test_a_numbered_list_needs_no_heading_but_must_cite():
    assert cited([*prose(1), *numbered()]) == ENTRIES
    assert cited([Text(f"{number}. Leaves longer than they are wide.") for number in range(1, 6)]) == []


@pytest.mark.parametrize("entries", [numbered("{}."), [Text(entry, hang=14) for entry in ENTRIES]])
@pytest.mark.parametrize("heading", ["Appendix A", "Acknowledgements", "About the authors", "Table 1: Counts"])
def test_what_follows_the_list_is_not_part_of_it(entries, heading):
    after = [Text(f"{number}. We counted again in May.") for number in (1, 2, 3)]
    assert cited([HEADING, *entries, Text(heading), *after]) == ENTRIES


def test_an_entry_may_run_over_a_page_with_running_heads():
    def page(number, *texts):
        return [Text(f"Quill and Marrow {number}", 8, at=(60, 810)), Text("", at=(60, 770)), *texts]

    first, second = ENTRIES[2].split(" with notes ")
    pages = page(3, HEADING, *numbered(numbers=[1, 2]), Text(f"[3] {first}")), page(4, Text(f"with notes {second}"))
    assert cited(pages[0], [*pages[1], *numbered(numbers=[4, 5, 6])]) == ENTRIES


def test_entries_are_ordered_by_label_and_gaps_are_reported():
    assert cited([HEADING, *numbered(numbers=[4, 5, 6, 1, 2, 3])]) == ENTRIES
    verdict = read([HEADING, *numbered(numbers=[1, 2, 4, 5])])
    assert len(verdict.fulltext.references) == 4
    assert verdict.reason == "The PDF was read; its reference list lacks number 3."


def test_short_entries_stay_apart_even_on_one_line():
    entries = Text("[1] http://example.org/a\n[2] A. Abel, Notes (2001). [3] B. Brook, Notes (2002).")
    assert cited([HEADING, entries]) == ["http://example.org/a", "A. Abel, Notes (2001).", "B. Brook, Notes (2002)."]


def test_a_page_number_at_the_start_of_a_line_is_no_label():
    entries = [Text("1. Abel A. Tides. Notes 2001;4:1-\n3. Reprinted."), *numbered("{}.", [2, 3])]
    assert cited([HEADING, *entries]) == ["Abel A. Tides. Notes 2001;4:1-3. Reprinted.", *ENTRIES[1:3]]


def test_labels_that_are_drawn_apart_from_their_entries():
    labels = [Text(f"{n + 1}.", at=(60, 700 - 26 * n)) for n in range(6)]
    entries = [Text(entry, at=(78, 700 - 26 * n)) for n, entry in enumerate(ENTRIES)]
    assert cited([HEADING, *labels, *entries]) == ENTRIES


def test_each_chapter_may_have_a_list():
    chapter = [HEADING, *numbered(numbers=[1, 2, 3])]
    assert cited(chapter, [Text("Chapter 2", 16), *prose(5)], chapter) == ENTRIES[:3] * 2


def test_a_review_of_the_literature_is_not_a_list():
    review = [Text("2 Literature", 12), *[Text("The first count was made by Abel (2001), who saw few birds.")] * 3]
    assert survey(pdf(review, prose(6), prose(5)), [])[0].fulltext.references == []


@pytest.mark.parametrize(
    ("raw", "authors"),
    [
        ("Abel, A. B., & van Dijk, C. (2001a). Tides of the bay. Notes, 4, 1-9.", ["Abel, A. B.", "van Dijk, C."]),
        ("Abel AB, O'Neil C, et al. Tides of the bay. Surv Notes. 2001;4:1990-9.", ["Abel AB", "O'Neil C"]),
        ("Abel AB, Brook C: Tides of the bay. Notes 2001, 4:1-9.", ["Abel AB", "Brook C"]),
        ("A. B. Abel and C. Brook, “Tides of the bay,” Notes, vol. 4, 2001.", ["A. B. Abel", "C. Brook"]),
        ("A. Abel, C. Brook, Tides of the bay, Notes 4 (2001) 1-9.", ["A. Abel", "C. Brook"]),
        ("Ann B Abel and Cy Brook. 2001. Tides of the bay. In Proc. Shore.", ["Ann B Abel", "Cy Brook"]),
        ("Abel, Ann, and Cy Brook. Tides of the bay. Example Press, 2001.", ["Abel, Ann", "Cy Brook"]),
        ("Abel A B, Brook C. Tides of the bay[J]. Notes, 2001, 4(2): 1-9.", ["Abel A B", "Brook C"]),
        ("WHO (2001) Tides of the bay. http://example.org/2015/ (accessed 3 May 2019)", ["WHO"]),
    ],
)
def test_styles_of_entry(raw, authors):
    reference = parse_reference(raw)
    assert (reference.authors, reference.year, reference.title) == (authors, 2001, "Tides of the bay")


def test_what_an_entry_lacks_stays_unknown():
    reference = parse_reference("A. Abel, Surv. Notes 4, 11 (2001).")
    assert (reference.title, reference.doi, reference.year) == (None, None, 2001)
    assert parse_reference("Abel, A. (in press). Tides of the bay. Notes.").year is None


@pytest.mark.parametrize(
    "ending",
    [
        "doi:10.5555/Notes.2001.4.",
        "https://doi.org/10.5555/NOTES. 2001.4",
        "doi: 10. 5555/notes.2001.4",
        "doi: 10.5555/ notes.2001.4. PMID: 123",
        "doi:10.5555/notes.2001.4. https://example.org/4/11.pdf",
        "doi:10.5555/notes.2001.4. arXiv:0101.0004",
        "doi:10.5555/notes.2001.4. Epub 2001 May 3.",
    ],
)
def test_a_doi_is_read_across_a_line_end(ending):
    assert parse_reference(f"Abel A. Tides. Notes 2001. {ending}").doi == "10.5555/notes.2001.4"


@given(st.text() | st.lists(st.sampled_from(["Abel", "A.", ",", "and", "(2001)", "“", "”", "10.5555/"])).map(" ".join))
def test_every_field_comes_from_the_entry(raw):
    reference = parse_reference(raw)
    assert reference.raw == raw
    assert all(str(value) in raw for value in [*reference.authors, reference.title or "", reference.year or ""])


def test_a_list_goes_on_past_a_figure():
    entries = [Text(entry, hang=14) for entry in ENTRIES]
    assert cited([HEADING, *entries[:3], Text("Birds by month", 14), *entries[3:]]) == ENTRIES


def test_bare_labels_on_every_line_are_not_line_numbers():
    entries = [f"A. Abel, Notes {number}, 11 (2001)." for number in range(1, 16)]
    assert cited([HEADING, *(Text(f"{number} {entry}") for number, entry in enumerate(entries, 1))]) == entries


@pytest.mark.parametrize("heading", ["Affiliation:", "Authors’ addresses", "Corresponding author"])
def test_addresses_after_the_list_are_not_entries(heading):
    address = [Text(heading), Text("Ada Quill\nShore Institute, 2010 Bay Road\nURL: https://example.org/quill")]
    assert cited([HEADING, *(Text(entry, hang=14) for entry in ENTRIES), *address]) == ENTRIES


def test_a_bullet_is_not_part_of_its_entry():
    assert cited([HEADING, *(Text(f"• {entry}", hang=14) for entry in ENTRIES)]) == ENTRIES


def test_an_entry_may_end_with_its_quoted_title():
    entries = ["Abel, A. 2001. “Tides of the bay.”", "Brook, B. 2002. “Birds of the bay.”"]
    assert cited([HEADING, Text("\n".join(entries))]) == entries


def test_the_running_head_of_a_blank_page_is_not_part_of_the_last_entry():
    def page(number, *texts):
        return [Text(f"Quill and Marrow {number}", at=(60, 810)), Text("", at=(60, 770)), *texts]

    assert cited(page(3, *prose(2)), page(4, HEADING, *numbered()), page(5)) == ENTRIES


@pytest.mark.parametrize(
    ("raw", "title"),
    [
        ("A. Abel. Gulls and vitamin D. Survey Notes, 4:1-9, 2001.", "Gulls and vitamin D"),
        ("Abel A (2001). Counting birds in C. 2nd edition. Example Press.", "Counting birds in C"),
        ("Abel A (2001). The gulls of John F. Brook. Example Press.", "The gulls of John F. Brook"),
        ("Abel A (2001). Gulls drawn by J. Brook. Example Press.", "Gulls drawn by J. Brook"),
        ("Abel A (2001). Beds of Zostera marina L. Under ice. Notes, 4.", "Beds of Zostera marina L. Under ice"),
        ("Abel A (2001). Gulls that carry E. coli. Notes, 4.", "Gulls that carry E. coli"),
        ("A. Abel. Tides of the bay, 2001. URL https://example.org/tides.", "Tides of the bay"),
        ("Abel A (2001). Tides of the bay, URL https://example.org/tides.", "Tides of the bay"),
        ("Abel A (2001). The great flood, 2001. Notes, 4.", "The great flood, 2001"),
        ("Abel A (2001). “The “Lost Tide” of the bay.” Notes, 4.", "The “Lost Tide” of the bay"),
    ],
)
def test_where_a_title_ends(raw, title):
    assert parse_reference(raw).title == title


@pytest.mark.parametrize("names", ["Abel A, Brook C,", "Abel, A., C. Brook, and"])
def test_a_team_may_be_the_last_author(names):
    reference = parse_reference(f"{names} Shore Survey Team (2001). Tides of the bay. Notes, 4.")
    assert (reference.authors[2:], reference.title) == (["Shore Survey Team"], "Tides of the bay")


def test_a_doi_may_break_after_its_year():
    assert parse_reference("Abel A. Tides. doi:10.5555/s0000-1111(01) 00042-7.").doi == "10.5555/s0000-1111(01)00042-7"


@pytest.mark.parametrize(
    "raw",
    [
        "Abel, A.; Brook, C.; et al. Tides of the bay. Surv. Notes 2001, 4, 11–19. [CrossRef]",
        "Abel A, Brook C. Tides of the bay. Surv. Notes. 2001;4(2):11-9.",
        "Abel, A. & Brook, C. Tides of the bay. Surv. Notes 4, 11–19 (2001).",
    ],
)
def test_where_a_work_was_published(raw):
    cited = parse_reference(raw)
    assert (cited.title, cited.venue.rstrip("."), cited.year) == ("Tides of the bay", "Surv. Notes", 2001)
    assert (cited.volume, cited.first_page, cited.last_page) == ("4", "11", "19")


def test_a_list_in_a_band_under_two_columns_of_text():
    entries = [f"{name}, A. (2001). Tides. Notes, 4." for name in ("Abel", "Brook", "Cole", "Dean", "Eden", "Ford")]
    left = [Text("References", 10, at=(60, 400)), *(Text(entry, 8) for entry in entries[:3])]
    right = [Text("Acknowledgements", 10, at=(320, 700)), Text("We thank the wardens."), Text("", at=(320, 390))]
    assert cited([*left, *right, *(Text(entry, 8) for entry in entries[3:])]) == entries


def test_a_very_long_list_of_authors_is_followed_to_its_title():
    authors = "Evans E, Ford F, Gray G, Hall H, " * 50
    long = Text(f"[7] {authors}Ives I. The genome of rice. Science 2002;296:92.", hang=14)
    assert cited([HEADING, *numbered(), long])[-1].endswith("296:92.")


def test_a_statement_of_funding_ends_the_list():
    closing = [Text("Funding"), Text("This work was paid for by the Council in 2019, grant 5.")]
    assert cited([HEADING, *(Text(entry, hang=14) for entry in ENTRIES), *closing]) == ENTRIES
