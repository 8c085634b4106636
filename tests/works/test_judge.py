import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.model import Origin, WorkType
from corescrapy.model.work import Reason
from corescrapy.works.judge import judge, worth_judging
from corescrapy.works.keys import keys_of
from corescrapy.works.sketch import sketch_of
from corescrapy.works.venues import same_venue
from tests.works.papers import OTHER_TITLE, STRANGERS, TITLE, paper, pdf, printed

DOI = "10.5555/eels"
TEX = r"$\beta$-diversity and $\mathrm{CO}_2$ in tidal creeks"
MEETING = "Proceedings of the 9th International Conference on Migratory Fish"
GERMAN = "Nächtliche Drift von Aallarven in Prielen bei Kunstlicht"


def verdict(one, other):
    other.rename(other.source_id + "2")
    ours, theirs = sketch_of(one), sketch_of(other)
    assert judge(ours, theirs) == judge(theirs, ours)
    return judge(ours, theirs)


SAME = {
    "deposit": (printed(), paper(year=2020), Reason.METADATA),
    "initials": (printed(), paper(authors="A. Achterberg; K. Bello"), Reason.METADATA),
    "names in the other order": (paper(authors="Gao, Hana"), paper(authors="Gao Hana"), Reason.METADATA),
    "half a family name": (paper(authors="Cárdenas Eze, Dara"), paper(authors="Cardenas, D."), Reason.METADATA),
    "typing error": (printed(), paper(title=TITLE.replace("artificial", "artifical")), Reason.METADATA),
    "subtitle": (printed(title=f"{TITLE}: a field trial"), paper(), Reason.METADATA),
    "TeX": (paper(title="β-diversity & CO₂ in tidal creeks"), paper(title=TEX), Reason.METADATA),
    "a name with no space": (paper(authors="王小明"), paper(authors="王, 小明"), Reason.METADATA),
    "numerals": (paper(title=f"{TITLE}, part II"), paper(title=f"{TITLE}. Part 2"), Reason.METADATA),
    "annotation": (printed(title=f"{TITLE}.[Erratum appears in J Est Ecol 13:9]"), printed(), Reason.CITATION),
    "retracted": (printed(title=f"RETRACTED: {TITLE}"), paper(), Reason.METADATA),
    "preprint": (printed(doi=DOI), paper(year=2018, doi="10.1101/2018.01.02.3", journal="bioRxiv"), Reason.METADATA),
    "repository's DOI": (printed(doi=DOI), paper(doi="10.17999/repo.7"), Reason.METADATA),
    "early view": (printed(), paper(journal="J Estuar Ecol", first_page="1", last_page="14"), Reason.METADATA),
    "pages as a date": (printed(), printed(volume=None, first_page="01", last_page="Sep"), Reason.METADATA),
    "several ranges": (printed(last_page="58+31-44"), printed(first_page="31", last_page="44, 45-58"), Reason.CITATION),
    "no authors": (printed(), printed(authors=""), Reason.CITATION),
    "translation in print": (printed(), printed(title=GERMAN), Reason.CITATION),
    "one editorial": (printed(title="Editorial"), printed(title="Editorial"), Reason.CITATION),
    "no spaces": (
        paper(title="人工光下潮沟中鳗鱼幼体的夜间漂移"),
        paper(title="人工光下潮沟中鳗鱼幼体的夜间漂移。"),
        Reason.METADATA,
    ),
    "DOI": (paper(doi=DOI, authors=""), paper(doi=DOI, year=None), Reason.DOI),
    "revisions' DOIs": (paper(doi="10.21203/rs.3.rs-1/v1"), paper(doi="10.21203/rs.3.rs-1/v2"), Reason.DOI),
    "translation": (paper(doi=DOI, language="en"), paper(doi=DOI, title=GERMAN, language="de"), Reason.DOI),
    "retitled on arXiv": (
        paper(identifiers=["arxiv:2101.00001"]),
        paper(title=OTHER_TITLE, doi="10.48550/arxiv.2101.00001"),
        Reason.IDENTIFIER,
    ),
    "aggregated": (paper("oai:r:1", authors=""), paper(origins=[Origin("https://r", "oai:r:1")]), Reason.IDENTIFIER),
    "arXiv's versions": (
        paper(identifiers=["arxiv:2010.03090v1"]),
        paper(title=OTHER_TITLE, url="https://arxiv.org/abs/2010.03090v2"),
        Reason.IDENTIFIER,
    ),
    "a meeting's two names": (paper(journal=MEETING), paper(journal="EELCON Conference"), Reason.METADATA),
    "a cut-off venue": (paper(journal=MEETING), paper(journal="Proceedings of the …", year=2020), Reason.METADATA),
    "a cut-off title": (paper(), paper(title=f"{TITLE[:38]}…", authors="J Falk; K Bello", year=None), Reason.METADATA),
    "a title that runs on": (paper(), paper(title=f"{TITLE}. In Proc. of EELCON, pages 4-9"), Reason.METADATA),
    "a byline in the title": (paper(), paper(title=f"and J. Falk. 2021. {TITLE}", authors="K Bello"), Reason.METADATA),
    "a dropped letter": (paper(), paper(title=TITLE.replace(" of ", " f ")), Reason.METADATA),
    "some of the authors": (paper(), paper(authors=f"{STRANGERS}; Falk, J."), Reason.METADATA),
    "an accession number as the issue": (printed(issue="1321"), paper(volume="12", issue="1322"), Reason.METADATA),
    "file": (paper(fulltext=pdf(), authors=""), paper(fulltext=pdf(), year=None), Reason.FILE),
}

DIFFERENT = {
    "another label": (paper(title=f"Vitamin A and {TITLE}"), paper(title=f"Vitamin D and {TITLE}")),
    "another country": (paper(title=f"{TITLE} in Niger"), paper(title=f"{TITLE} in Nigeria")),
    "a negation": (paper(title=f"{TITLE} is harmful"), paper(title=f"{TITLE} is not harmful")),
    "with and without": (paper(title=f"{TITLE} with oxygen"), paper(title=f"{TITLE} without oxygen")),
    "erratum": (paper(), paper(title=f"Erratum to: {TITLE}")),
    "correction under the paper's DOI": (paper(doi=DOI), paper(title=f"Correction: {TITLE}", doi=DOI)),
    "author correction": (paper(), paper(title=f"Author Correction: {TITLE}")),
    "correction by type": (paper(), paper(type=WorkType.CORRECTION)),
    "correction by citation": (paper(), paper(title=f"{TITLE} (vol 12, pg 45, 2021)")),
    "retraction": (paper(), paper(title=f"Retraction Note: {TITLE}")),
    "comment": (paper(), paper(title=f"Comment on “{TITLE}”")),
    "reply": (paper(), paper(title=f"{TITLE} - Authors' reply")),
    "data": (paper(), paper(title=f"Data from: {TITLE}")),
    "labelled data": (paper(), paper(title=f"{TITLE} [Dataset]")),
    "parts": (paper(title=f"{TITLE}. I"), paper(title=f"{TITLE}. II")),
    "lettered parts": (paper(title=f"{TITLE}, part A"), paper(title=f"{TITLE}, part B")),
    "sequel": (paper(), paper(title=f"{TITLE} II")),
    "sequel with a subtitle": (paper(), paper(title=f"{TITLE}. II. Spring tides")),
    "years": (paper(title=f"{TITLE} in 2019"), paper(title=f"{TITLE} in 2020")),
    "opposites": (paper(title=f"{TITLE} in males"), paper(title=f"{TITLE} in females")),
    "another word": (paper(), paper(title=TITLE.replace("eel", "cod"))),
    "other authors": (paper(), paper(authors=STRANGERS)),
    "long after": (printed(), paper(year=2012)),
    "thesis": (printed(), paper(type=WorkType.THESIS)),
    "meeting abstract": (printed(), printed(journal="Fish Biology", volume="3", first_page="S9", last_page=None)),
    "abstract in a supplement": (printed(), printed(issue="Suppl 1", first_page=None, last_page=None)),
    "a meeting's paper and the later article": (paper(journal="EELCON", year=2020), paper(journal="Fish Biology")),
    "instalments": (paper(volume="56", issue="1"), paper(volume="56", issue="2")),
    "instalments with running numbers": (paper(issue="101"), paper(issue="102")),
    "editorials": (printed(title="Editorial"), printed(title="Editorial", first_page="99", last_page=None)),
    "editorials under the journal's DOI": (
        printed(title="Editorial", doi=DOI),
        printed(title="Editorial", doi=DOI, volume="13"),
    ),
    "wrong DOI": (paper(doi=DOI), paper(doi=DOI, title=OTHER_TITLE, authors=STRANGERS)),
    "one file for a volume": (paper(fulltext=pdf()), paper(fulltext=pdf(), title=OTHER_TITLE, authors=STRANGERS)),
}

DOUBTFUL = {
    "the authors' other DOI": (paper(doi=DOI), paper(doi=DOI, title=OTHER_TITLE)),
    "two DOIs of a publisher": (paper(doi=DOI), paper(doi="10.5555/other")),
    "a review under the book's DOI": (paper(doi=DOI), paper(doi=DOI, authors=STRANGERS)),
    "no authors": (paper(), paper(authors="")),
    "a meeting and a journal in one year": (paper(journal=MEETING), paper(journal="Journal of Fish Biology")),
    "two journals": (paper(journal="Peat", type=WorkType.ARTICLE), paper(journal="Suo", type=WorkType.ARTICLE)),
    "an unknown label in front": (paper(), paper(title=f"Rettelse til: {TITLE}")),
    "letters on one topic": (printed(last_page="47"), printed(last_page="47", authors=STRANGERS)),
    "retitled preprint": (printed(), paper(title=TITLE.replace("Nocturnal", "Night-time"), type=WorkType.PREPRINT)),
}


@pytest.mark.parametrize("case", SAME)
def test_versions_are_found_and_joined(case):
    one, other, reason = SAME[case]
    assert verdict(one, other).reason is reason
    assert keys_of(sketch_of(one)).items() & keys_of(sketch_of(other)).items()
    assert worth_judging(sketch_of(one), sketch_of(other))


@pytest.mark.parametrize("case", DIFFERENT)
def test_other_works_are_barred(case):
    found = verdict(*DIFFERENT[case])
    assert (found.reason, found.barred, found.doubt) == (None, True, None)


@pytest.mark.parametrize("case", DOUBTFUL)
def test_doubtful_pairs_are_left_to_a_person(case):
    found = verdict(*DOUBTFUL[case])
    assert found.doubt
    assert not found.reason


@pytest.mark.parametrize("file", [None, pdf()])
def test_the_items_of_a_digest_stay_apart(file):
    shared = {"authors": "Eze, Dara", "last_page": "47", "fulltext": file}
    assert not verdict(printed(**shared), printed(title=OTHER_TITLE, **shared)).reason


def test_a_columns_editor_alone_does_not_join_its_instalments():
    column = {"title": "Reminiscences on influential papers", "journal": "Fen Record"}
    assert not verdict(paper(authors="Falk, Jonna", **column), paper(**column)).reason


@pytest.mark.parametrize("title", ["Editorial", "Letter from the Editor", "Book reviews", "Annual report 2021", None])
def test_a_generic_title_joins_nothing_and_asks_nothing(title):
    found = verdict(paper(title=title), paper(title=title))
    assert (found.reason, found.doubt) == (None, None)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("J. Estuar. Ecol.", "The Journal of Estuarine Ecology", True),
        ("Jestuarecol", "Journal of estuarine ecology : official organ of the Eel Society", True),
        ("JEE", "Journal of Estuarine Ecology (Online)", True),
        ("Natl Peat Rev", "National Peat Review", True),
        ("Suo [Finnish Peat Review]", "Finnish Peat Review", True),
        ("Proc. 9th Int. Conf. on Migratory Fish", "Migratory Fish Symposium", True),
        ("Migratory Fish Journal", "Conference on Migratory Fish", False),
        ("Journal of Est …", "J. Estuar. Upland Ecol.", None),
        ("Peat", "Peat Research", False),
        ("Journal of Estuarine Ecology", "Journal of Upland Ecology", False),
    ],
)
def test_journal_names(one, other, same):
    assert same_venue(one, other) is same


def test_keys_stay_as_stores_hold_them():
    assert keys_of(sketch_of(paper()))["words_1"] == 178572126461431


texts = st.text(max_size=30) | st.sampled_from([TITLE, "Editorial", "12-5", "0", "[", "²"])
records = st.builds(paper, title=texts, authors=texts, journal=texts, volume=texts, first_page=texts, last_page=texts)


@given(records, records)
def test_any_text_can_be_filed_and_judged(one, other):
    found = judge(sketch_of(one), sketch_of(other))
    assert not (found.reason and found.barred)
    assert all(0 <= key < 2**63 for key in keys_of(sketch_of(one)).values())
