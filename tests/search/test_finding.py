import pytest

from corescrapy.linking import link
from corescrapy.model import IssueStatus, WorkType
from corescrapy.search.documents import Kind
from corescrapy.search.entries import source_number
from corescrapy.search.language import EVERYTHING, BadQuery, having
from corescrapy.search.similar import description, similar
from corescrapy.search.snippets import Highlighter, snippet
from corescrapy.store import Store
from tests.support.collection import followed, give_text, paper

JOURNAL = "https://journal.example/rss"
CC_BY = "https://creativecommons.org/licenses/by/4.0/"
FILLER = "The plots were visited in every season of the survey. " * 40


def papers():
    return [
        paper(
            "title", "Quokka burrows on a dry island", "Ada Okoye", year=2019, date="2019-06-15", doi="10.5555/a(1)b"
        ),
        paper(
            "abstract", "Marsupials of the west", "Ben Ito", year=2021, abstract=f"{FILLER}The quokka digs. {FILLER}"
        ),
        paper("text", "Field notes", year=2020, type=WorkType.THESIS, identifiers=["arxiv:2101.00001"]),
        paper("french", "Étude des forêts à Łódź", "Zoë Müller", language="fr", journal="Revue des Bois"),
        paper("greek", "Ανάλυση της Straße", "Ada Ito", journal="Revue des Bois et Forêts", issns=["1234-5679"]),
        paper("chinese", "量子计算的研究进展"),
        paper("japanese", "東京大学におけるコンピュータ教育とDNA解析"),
        paper("closed", "A subscription piece", source=JOURNAL, issue_status=IssueStatus.CURRENT),
        paper("open", "A free piece", source=JOURNAL, issue_status=IssueStatus.CURRENT, license=CC_BY),
        paper("dry", "Burrows of island petrels in dry summers", abstract="Burrows on an island.", citation_count=3),
    ]


@pytest.fixture(scope="module")
def index(tmp_path_factory, new_index):
    folder = tmp_path_factory.mktemp("finding")
    with Store.open(str(folder / "store")) as store:
        records = {record.source_id.split(":")[-1]: record for record in papers()}
        store.records.save(list(records.values()))
        give_text(store, records["text"], f"{FILLER}We saw a quokka near the lighthouse. {FILLER}")
        give_text(store, records["closed"], "Secret wombats are behind the paywall.")
        give_text(store, records["open"], "Generous wombats are free to read.")
        link(store)
        with followed(store, folder, **new_index()) as (index, _):
            yield index


def names(index, keys):
    return [entry.record.source_id.split(":")[-1] for entry in index.load(Kind.WORK, keys)]


def found(index, query, **how):
    return names(index, index.finder(Kind.WORK).search(query, **how).keys)


def test_a_title_outranks_an_abstract_and_that_a_text(index):
    assert found(index, "quokka") == ["title", "abstract", "text"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("title:QUOKKA", "title"),
        ("quokka okoye", "title"),
        ("quokka -okoye", "abstract text"),
        ("fullText:lighthouse", "text"),
        ('"dry island"', "title"),
        ("island-dry", "title dry"),
        ("marsup*", "abstract"),
        ("quokka – burrows", "title"),
        ("–", ""),
        ("etude forets lodz", "french"),
        ("E\u0301TUDE", "french"),
        ("αναλυση strasse", "greek"),
        ("计算", "chinese"),
        ("计量", ""),
        ("コンピュータ 東京 dna", "japanese"),
        ('authors:"Muller, Zoe"', "french"),
        ('authors:"Ada Ito"', "greek"),
        ('journal:"revue des bois"', "french greek"),
        ('journal="Revue des Bois"', "french"),
        ("quokka yearPublished>=2020", "abstract text"),
        ("year<2020 OR year:2021", "title abstract"),
        ("publishedDate:2019-06", "title"),
        ("publishedDate>2019", "abstract text"),
        ("publishedDate<=2019-06-15", "title"),
        ("publishedDate<2019-06-15", ""),
        ("doi:https://doi.org/10.5555/A(1)B", "title"),
        ("10.5555/a(1)b", "title"),
        ("oai:repository.example:french", "french"),
        ("identifiers:oai:repository.example:french", "french"),
        ("arxivId:2101.00001", "text"),
        ("2101.00001", "text"),
        ("journals.identifiers:issn:12345679", "greek"),
        ("language.name:French", "french"),
        ("documentType:Thesis", "text"),
        ("license:CC-BY-4.0", "open"),
        (f"dataProviders.id:{source_number(JOURNAL)}", "closed open"),
        ("_exists_:fullText", "text closed open"),
        ("exists:downloadUrl", "text open"),
        ("piece downloadUrl:false", "closed"),
        ("piece downloadUrl:TRUE retracted:false", "open"),
        ("citationCount:*", "dry"),
        ("magId:5 OR _exists_:contributors", ""),
    ],
)
def test_what_a_query_finds(index, query, expected):
    assert sorted(found(index, query)) == sorted(expected.split())


def test_sorting_and_paging(index):
    assert found(index, "quokka", sort="recency") == ["abstract", "text", "title"]
    assert found(index, "", sort="yearPublished:asc", offset=1, limit=2) == ["text", "abstract"]
    assert index.finder(Kind.WORK).search("quokka", limit=0).total == 3
    for direction in "asc", "desc":  # those with no value come last
        assert found(index, "", sort=f"citationCount:{direction}")[0] == "dry"
    for how, said in ({"sort": "title:asc"}, "cannot be sorted"), ({"offset": 10**30}, "scroll"):
        with pytest.raises(BadQuery, match=said):
            found(index, "", **how)


def test_a_scroll_gives_each_match_once(index):
    pages = list(index.finder(Kind.WORK).pages(EVERYTHING, 3))
    assert [len(page) for page in pages] == [3, 3, 3, 1]
    assert len(set(names(index, [key for page in pages for key in page]))) == 10


def test_facets_count_whole_values(index):
    finder = index.finder(Kind.WORK)
    assert finder.facets("ada", ["authors", "year"]) == {"authors": {"Ada Okoye": 1, "Ada Ito": 1}, "year": {2019: 1}}
    with pytest.raises(BadQuery, match="cannot be counted"):
        finder.facets("", ["abstract"])


def shown(index, query, policy="repository"):
    finder = index.finder(Kind.WORK)
    highlighter = Highlighter(finder.parse(query), index.fields)
    return [
        "".join(f"[{p.text}]" if p.is_match else p.text for p in snippet(entry, highlighter, index.store, policy))
        for entry in index.load(Kind.WORK, finder.search(query).keys)
    ]


def test_a_snippet_is_the_passage_that_matches(index):
    _, of_abstract, of_text = shown(index, "quokka")
    assert "The [quokka] digs." in of_abstract
    assert "a [quokka] near the lighthouse" in of_text
    assert (of_text[0], of_text[-1]) == ("…", "…")
    assert len(of_text) < 260


def test_a_snippet_shows_no_text_that_may_not_be_served(index):
    assert sorted(shown(index, "wombats")) == ["", "Generous [wombats] are free to read."]
    assert shown(index, "lighthouse", "open") == [""]


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("foret*", "Les FORÊTS d'ici", ["FORÊTS"]),
        ("计算 dna", "量子计算とDNA解析", ["计算", "DNA"]),
        ("a -b", "a b", ["a"]),
    ],
)
def test_matches_are_marked_as_they_are_written(index, query, text, marked):
    highlighter = Highlighter(index.finder(Kind.WORK).parse(query), index.fields)
    assert [piece.text for piece in highlighter.marked(text) if piece.is_match] == marked


def test_similar_works_share_telling_words(index):
    text = description(papers()[0])
    assert names(index, [work.id for work in similar(index, text)]) == ["title", "dry"]
    assert similar(index, text, having("downloadUrl")) == similar(index, "of the") == []


def test_works_that_are_equally_alike_come_in_one_order(tmp_path, new_index):
    with Store.open(str(tmp_path / "store")) as store:
        store.records.save([paper(number, f"Quokka burrows, part {number}") for number in range(12)])
        with followed(store, tmp_path, **new_index()) as (index, _):
            ids = [work.id for work in similar(index, "Quokka burrows")]
    assert len(ids) == 12
    assert ids == sorted(ids)


def test_a_value_that_is_rare_in_each_commit_is_counted_in_all(tmp_path, new_index):
    with Store.open(str(tmp_path / "store")) as store, followed(store, tmp_path, **new_index()) as (index, follower):
        for commit in range(3):
            journals = [f"Local {commit} {number}" for number in range(20)] * 3 + ["Everywhere"] * 2
            store.records.save([paper(f"{commit} {n}", "Moss", journal=name) for n, name in enumerate(journals)])
            follower.catch_up()
        assert index.finder(Kind.RECORD).facets(EVERYTHING, ["journal"], 1) == {"journal": {"Everywhere": 6}}


def test_a_minus_after_a_comparison_is_a_sign(index):
    assert found(index, "citationCount>-1") == ["dry"]
    assert found(index, "citationCount<-1") == found(index, "citationCount=-1") == []
