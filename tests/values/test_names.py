import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.model import Author
from corescrapy.values.names import is_byline, is_cut_short, names_before_affiliation, parse_name, split_authors

BYLINES = {
    "Ann Lee, Wei Chen": "Ann Lee|Wei Chen",
    "Ann Lee and Wei Chen": "Ann Lee|Wei Chen",
    "by Ann B. Lee, Wei Chen, and Jan van der Berg": "Ann B. Lee|Wei Chen|Jan van der Berg",
    "A. Lee, W. Chen & J.-P. Roux": "A. Lee|W. Chen|J.-P. Roux",
    "Lee, A. B., Roux, J.-P., van der Berg, J.": "Lee, A. B.|Roux, J.-P.|van der Berg, J.",
    "Lee, A., Öz, Ü., & Ruiz Soto, M.": "Lee, A.|Öz, Ü.|Ruiz Soto, M.",
    "Lee, A., Roux, J., the Fen Study Group, Chen, W.": "Lee, A.|Roux, J.|the Fen Study Group|Chen, W.",
    "Ann Lee on behalf of the Fen Study Group": "Ann Lee|the Fen Study Group",
    "Lee, Ann; on behalf of the Fen Study Group": "Lee, Ann|the Fen Study Group",
    "Working Group for the Fen Project": "Working Group for the Fen Project",
    "Lee, A., Roux, J., on behalf of the Fen Study Group": "Lee, A.|Roux, J.|the Fen Study Group",
    "Lee, A., Roux, J., Jr., Chen, W.": "Lee, A.|Roux, J., Jr.|Chen, W.",
    "Lee A, Chen WX, Ruiz Soto M, et al. ": "Lee A|Chen WX|Ruiz Soto M",
    "Lee A, Chen W": "Lee A|Chen W",
    "Lee A., Chen W.": "Lee A.|Chen W.",
    "Lee, Ann; Ruiz Soto, Ana Maria;": "Lee, Ann|Ruiz Soto, Ana Maria",
    "Lee, Ann and Ruiz Soto, Ana Maria": "Lee, Ann|Ruiz Soto, Ana Maria",
    "Lee, Ann, Chen, Wei, Roux, Jean Paul": "Lee, Ann|Chen, Wei|Roux, Jean Paul",
    "Ann Lee, Wei Chen and Jean Roux, Ola Berg": "Ann Lee|Wei Chen|Jean Roux|Ola Berg",
    "Ann Lee, Sutomo, Wei Chen, Ola Berg": "Ann Lee|Sutomo|Wei Chen|Ola Berg",
    "Ann Lee, Tom Hay, Jr., Wei Chen": "Ann Lee|Tom Hay, Jr.|Wei Chen",
    "Ann Lee, MD, PhD; Wei Chen, MPH": "Ann Lee|Wei Chen",
    "Ann Lee, MD, Wei Chen, MD, Ola Berg, RN": "Ann Lee|Wei Chen|Ola Berg",
    "Ann Lee1,2*, Wei Chen†, and Ola Berg3": "Ann Lee|Wei Chen|Ola Berg",
    "Ann Lee (Univ. of Fen, UK), Wei Chen (Delta Lab (DL))": "Ann Lee|Wei Chen",
    "Ann Lee, University of Fen, New Town, United Kingdom": "Ann Lee",
    "The Fen Flora Group, Ann Lee, Wei Chen": "The Fen Flora Group|Ann Lee|Wei Chen",
    "Ann Lee, Wei Chen, for the Fen and Bog Investigators": "Ann Lee|Wei Chen|the Fen and Bog Investigators",
    "desk@journal.test (Ann Lee, Wei Chen)": "Ann Lee|Wei Chen",
    "Lee, Ann; id_orcid 0000-0002-1825-0097": "Lee, Ann",
    "Lee, Ann|||0000-0002-1825-0097": "Lee, Ann",
    "Ann Lee <ann@fen.test>": "Ann Lee",
    "王小明,李华，张三": "王小明|李华|张三",
    "Иванов И. И., Петров П. П.": "Иванов И. И.|Петров П. П.",
    "Ann Lee, Wei Chen, ... Ola Berg": "Ann Lee|Wei Chen|Ola Berg",
    "Lee, Ann": "Lee, Ann",
    "Ruiz Soto, Ana M.": "Ruiz Soto, Ana M.",
    "van der Berg, Jan Willem": "van der Berg, Jan Willem",
}


@pytest.mark.parametrize(("byline", "names"), BYLINES.items())
def test_bylines_are_split(byline, names):
    assert split_authors(byline) == names.split("|")


@pytest.mark.parametrize(
    "name",
    [
        "Ruiz Soto, Ana Maria",
        "Hay, Tom, Jr.",
        "Lee, M.D.",
        "Lee, Ed",
        "Food and Fodder Organization",
        "Department of Fens, Bogs, and Marshes",
        "University of Fen, New Town",
        "Peat Research Council (PRC)",
        "Hay & Hay",
        "王, 小明",
    ],
)
def test_one_name_is_not_split(name):
    assert split_authors(name, one_expected=True) == [name]


@pytest.mark.parametrize("text", ["help@desk.test", "https://fen.test/", "12345", "et al.", ""])
def test_what_is_no_name_gives_none(text):
    assert split_authors(text) == []


@pytest.mark.parametrize(
    ("written", "name", "family", "given"),
    [
        ("Ann B. Lee", "Ann B. Lee", "Lee", "Ann B."),
        ("Smith, John, 1950-", "Smith, John", "Smith", "John"),
        ("Smith, John (1901-1980), author", "Smith, John", "Smith", "John"),
        ("Prof. Dr. Jan van der Berg, PhD", "Jan van der Berg", "van der Berg", "Jan"),
        ("Tom Hay, Jr.", "Tom Hay, Jr.", "Hay", "Tom"),
        ("Hay, Jr., Tom", "Hay, Jr., Tom", "Hay", "Tom"),
        ("Ruiz Soto MA", "Ruiz Soto MA", "Ruiz Soto", "MA"),
        ("Smith JA", "Smith JA", "Smith", "JA"),
        ("Hay, JR", "Hay, JR", "Hay", "JR"),
        ("Ping LI", "Ping LI", "LI", "Ping"),
        ("Lei SHU", "Lei SHU", "SHU", "Lei"),
        ("WANG Lei", "WANG Lei", "WANG", "Lei"),
        ("ANN LEE", "ANN LEE", "LEE", "ANN"),
        ("Van Hay", "Van Hay", "Hay", "Van"),
        ("Lee, Ann::rp00123::600", "Lee, Ann", "Lee", "Ann"),
        ("Орлов Иван Ильич", "Орлов Иван Ильич", "Орлов", "Иван Ильич"),
        ("Иван Ильич Маркович", "Иван Ильич Маркович", "Маркович", "Иван Ильич"),
        ("Sutomo", "Sutomo", None, None),
        ("Fen Trust for Nature", "Fen Trust for Nature", None, None),
    ],
)
def test_a_name_is_parsed(written, name, family, given):
    assert parse_name(written) == Author(name, family, given)


def test_an_orcid_is_taken_from_a_name():
    assert parse_name("Lee, Ann (https://orcid.org/0000-0002-1825-0097)") == Author(
        "Lee, Ann", "Lee", "Ann", "0000-0002-1825-0097"
    )


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann Lee Fenland University, New Town, UK", ["Ann Lee"]),
        ("Ann Marie Lee Associate Librarian", ["Ann Marie Lee"]),
        ("Ann B. Lee Wei Chen a Department of Peat, New Town", ["Ann B. Lee", "Wei Chen"]),
        ("Ann Lee Wei Chena School of Peat, New Townb Delta Lab", ["Ann Lee", "Wei Chen"]),
        ("Ann LeeJo McKayWei Chen1Fenland University, UK2Delta Lab", ["Ann Lee", "Jo McKay", "Wei Chen"]),
        ("Ann LeeDepartment of Peat", ["Ann Lee"]),
        ("Ann Lee Institute for Peat", []),
        ("United States Department of Peat", []),
        ("Fen Valley Research Group", []),
        ("Ann Marie Senior", []),
        ("Ann Lee", []),
    ],
)
def test_glued_affiliations(text, names):
    assert names_before_affiliation(text) == names


def test_bylines_are_told_from_prose():
    assert is_byline("Ann Lee, Wei Chen and Jan van der Berg")
    assert not is_byline("Peat, Bogs and Fens")
    assert not is_byline("In Lapland, Ann Lee found sedges")
    assert is_cut_short("Lee A, et al.")
    assert not is_cut_short("Ann Metal")


PIECES = [
    "Lee",
    "A.",
    "van",
    "Jr.",
    "Dr",
    "MD",
    "and",
    "Group",
    "University",
    "y",
    "王明",
    ",",
    ";",
    " ",
    " ",
    "(",
    ")",
    "1",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), st.booleans())
def test_any_text_gives_names_that_can_be_parsed(text, one_expected):
    for name in split_authors(text, one_expected=one_expected):
        assert name == name.strip() != ""
        assert parse_name(name).family != ""


@pytest.mark.parametrize("piece", ["A. ", "Ann Lee, ", "(", "a@", "Lee, A., ", " and ", "a-"])
def test_a_very_long_byline_is_read(piece):
    assert split_authors("Wei Chen; " + piece * 20_000)[0] == "Wei Chen"


@pytest.mark.parametrize(
    ("byline", "count"),
    [("张三 李四 王小五", 3), ("山田 太郎", 1), ("أحمد علي، محمد حسن، ليلى سعيد", 3), ("أحمد علي؛ محمد حسن", 2)],
)
def test_other_scripts_separate_names_in_their_own_ways(byline, count):
    assert len(split_authors(byline)) == count


def test_clinical_degrees_are_dropped():
    assert split_authors("Ann Lee, MD, MSCE, Wei Chen, ScD") == ["Ann Lee", "Wei Chen"]


@pytest.mark.parametrize("degrees", [", Ph.D.", ", M.Sc.", ", S.Pd., M.Pd.", " M.Si"])
def test_degrees_with_stops_are_dropped(degrees):
    assert split_authors(f"Ann Lee{degrees}", one_expected=True) == ["Ann Lee"]


@pytest.mark.parametrize("name", ["de Vries, Ed", "Ing, Todd S.", "Tan, Ing Hwie"])
def test_a_name_that_looks_like_a_role_or_a_title_stays(name):
    assert parse_name(name) == Author(name, *name.split(", "))
