import gzip
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.enrichment import joining, sifters
from corescrapy.enrichment.enriching import Enricher, dump_files
from corescrapy.formats import lines
from corescrapy.formats.dumps import crossref, documents
from corescrapy.formats.dumps.kinds import identify
from corescrapy.formats.dumps.retractions import find_header, read_retractions
from corescrapy.formats.dumps.sifting import Sieve, sift_file
from corescrapy.model import Author, Record, WorkType
from corescrapy.store.claims import lay_claims
from corescrapy.store.schema import RECORDS
from corescrapy.store.tables import get

DOI, ORCID = "10.5555/peat.1", "0000-0002-1825-0097"
TITLE = "Water tables of drained peat through four wet and dry seasons"
WORK = {
    "DOI": DOI.upper(),
    "type": "journal-article",
    "title": [TITLE],
    "author": [{"given": "Ada", "family": "Okafor", "ORCID": f"http://orcid.org/{ORCID}"}],
    "issued": {"date-parts": [[2020, 5]]},
    "volume": "7",
    "indexed": {"date-time": "2024-01-01T00:00:00Z"},
    "is-referenced-by-count": 3,
    "license": [{"URL": "https://creativecommons.org/licenses/by/4.0", "content-version": "vor"}],
}
HEADER = "Record ID,Title,RetractionDate,RetractionDOI,OriginalPaperDOI,RetractionNature,Reason\n"


def paper(**changes):
    values = {"title": TITLE.upper(), "authors": [Author("A. Okafor", "Okafor", "A.")], "year": 2020}
    return Record(source="shelf", source_id="1", **values | changes)


def as_lines(*items):
    return "".join(f"{json.dumps(item)}\n" for item in items)


def sifted(tmp_path, content):
    (path := tmp_path / "dump").write_bytes(content if isinstance(content, bytes) else content.encode())
    (sieve := Sieve(1)).add(DOI)
    return sift_file(identify(path), sieve)


def enrich(store, folder, *contents):
    for number, content in enumerate(contents):
        (folder / f"dump{number}").write_text(content)
    files = dump_files([folder / f"dump{number}" for number in range(len(contents))], pytest.fail)
    assert not [problem for step in Enricher(store, files).steps() for problem in step.problems]
    return store.records.get(paper().id)


def test_four_dumps_make_one_layer_that_a_harvest_leaves(store, tmp_path):
    store.records.save([paper()])
    store.backend.table(RECORDS).update({}, {"fulltext_due": None})
    openalex = {"id": "https://openalex.org/W1", "doi": f"https://doi.org/{DOI}", "cited_by_count": 9}
    openalex |= {"ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/77"}, "topics": [{"display_name": "Mires"}]}
    unpaywall = {"doi": DOI, "oa_locations": [{"url_for_pdf": "https://a.test/1.pdf", "url": "file:///x"}]}
    retraction = f"{HEADER}5,T,7/12/2023 0:00,10.5555/n,{DOI},Retraction,+Error;\n"
    record = enrich(store, tmp_path, retraction, *map(as_lines, [unpaywall, openalex | {"is_retracted": False}, WORK]))
    assert (record.doi, record.authors[0].orcid, record.identifiers) == (DOI, ORCID, ["pmid:77"])
    assert (record.citation_count, record.subjects, record.retracted) == (9, ["Mires"], True)
    assert (record.updates[0].date, record.open_access_links) == ("2023-07-12", ["https://a.test/1.pdf"])
    assert record.provenance["license"] == "crossref"
    assert get(store.backend.table(RECORDS), record.id)["fulltext_due"]
    store.records.save([paper(abstract="New.")])
    assert store.records.get(record.id) == replace(record, abstract="New.")
    store.records.save([paper(doi="10.5555/other")])
    assert store.records.get(record.id).retracted is None


def test_a_newer_dump_replaces_an_older_one_and_not_the_reverse(store, tmp_path):
    store.records.save([paper(doi=DOI)])
    newer = WORK | {"indexed": {"date-time": "2025-01-01T00:00:00Z"}, "is-referenced-by-count": 1, "license": []}
    record = enrich(store, tmp_path, as_lines(WORK), as_lines(newer), as_lines(WORK))
    assert (record.citation_count, record.license) == (1, None)


def test_a_title_that_two_papers_have_joins_neither(store, tmp_path):
    store.records.save([paper()])
    assert enrich(store, tmp_path, as_lines(WORK), as_lines(WORK | {"DOI": "10.5555/twin"})).doi is None


@pytest.mark.parametrize(
    "changes",
    [
        {"year": 2017},
        {"year": None},
        {"volume": "8"},
        {"type": WorkType.THESIS},
        {"title": f"Correction to: {TITLE}"},
        {"authors": [Author("Bo Okafor", "Okafor", "Bo")]},
        {"authors": []},
    ],
)
def test_what_keeps_a_title_from_joining(changes):
    (entry,) = crossref.READER.entries(WORK)
    assert joining.closeness(paper(), entry)
    assert not joining.closeness(paper(**changes), entry)


def test_a_doi_is_doubted_only_if_everything_disagrees():
    (entry,) = crossref.READER.entries(WORK)
    stranger = paper(title="Glass in old kilns", authors=[Author("Bo Lind", "Lind", "Bo")])
    assert not joining.contradicts(stranger, entry)
    assert joining.contradicts(replace(stranger, year=1999), entry)


@pytest.mark.parametrize(
    ("kinds", "retracted"), [(["correction"], None), (["retraction"], True), (["retraction", "reinstatement"], False)]
)
def test_a_notice_speaks_of_its_paper(tmp_path, kinds, retracted):
    notices = [{"DOI": f"10.5555/{kind}", "update-to": [{"DOI": DOI, "type": kind}]} for kind in kinds]
    lay_claims(record := paper(doi=DOI), [entry.claim for entry in sifted(tmp_path, as_lines(*notices)).entries])
    assert (record.retracted, [update.kind for update in record.updates]) == (retracted, kinds)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"items": [WORK, WORK]}, indent=2),
        json.dumps([WORK, WORK]),
        json.dumps(WORK, indent=1) * 2,
        as_lines(*[{"status": "ok", "message": {"items": [WORK]}}] * 2),
        as_lines(*[{"status": "ok", "message": WORK}] * 2),
        "\ufeff" + as_lines(WORK, WORK).replace("\n", "\r\n\r\n"),
    ],
    ids=["items", "list", "indented", "pages", "replies", "windows"],
)
def test_layouts(tmp_path, content):
    result = sifted(tmp_path, gzip.compress(content.encode()))
    assert (len(result.entries), result.problems) == (2, [])


@pytest.mark.parametrize("whole", [as_lines(*[WORK] * 5), json.dumps({"items": [WORK] * 5}, indent=2)], ids=len)
def test_what_comes_before_a_cut_is_used(tmp_path, whole):
    result = sifted(tmp_path, gzip.compress(whole.encode(), 0)[:-100])
    assert (result.read, [problem.reason for problem in result.problems]) == (4, ["the archive is cut off here"])


def test_a_table_saved_again_with_semicolons_and_the_day_first(tmp_path):
    table = f"My list\n\n{HEADER}1,T,12/07/2023,,{DOI},retraction,\n,,,\n2,U,25/07/2023,,10.5555/x,Retraction,\n3,V\n"
    result = sifted(tmp_path, table.replace(",", ";"))
    assert (result.entries[0].claim.updates[0].date, [p.line for p in result.problems]) == ("2023-07-12", [7])


@given(st.lists(st.dictionaries(st.text(), st.text() | st.integers())), st.sampled_from([None, 2]))
def test_items_and_lines_do_not_depend_on_where_blocks_end(items, indent):
    text = json.dumps({"items": items}, indent=indent, ensure_ascii=False).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK", 7)
        patch.setattr(documents, "BLOCK", 20)
        assert list(documents.Document(io.BytesIO(text)).items()) == items
        found = [line for block in lines.blocks(io.BytesIO(text)) for line in lines.lines(*block)]
    assert found == list(enumerate(io.BytesIO(text), 1))


def test_a_stopped_run_goes_on_inside_a_large_file(store, tmp_path, monkeypatch):
    monkeypatch.setattr(sifters, "SMALL_FILE", 0)
    monkeypatch.setattr(lines, "BLOCK", 2000)
    store.records.save([paper(doi=DOI)])
    (tmp_path / "dump").write_text(as_lines(*({"DOI": f"10.5555/{n}"} for n in range(500)), WORK))
    files = dump_files([tmp_path / "dump"], pytest.fail)
    first = next(Enricher(store, files).steps()).counts["read"]
    assert 0 < first < 500
    assert sum(step.counts["read"] for step in Enricher(store, files).steps()) == 501 - first
    assert store.records.get(paper().id).citation_count == 3
    assert not Enricher(store, files).is_resumed


def test_bad_input_on_the_command_line(product):
    product.run("import", "-", input=as_lines({"source": "s", "source_id": "1", "title": TITLE, "doi": DOI}))
    (product.folder / "good").write_text("{oops\n" + as_lines(WORK | {"author": 5}, WORK))
    (product.folder / "notes.json").write_text('{"a": 1}')
    errors = product.run("enrich", "good", "notes.json", status=1).stderr
    assert all(part in errors for part in ("good, line 1", "good, line 2", "notes.json: it is not a known kind"))
    assert product.records()[0]["citation_count"] == 3


def test_a_dump_that_has_been_through_a_data_frame(tmp_path):
    work = WORK | {"is-referenced-by-count": 3.0, "volume": float("nan"), "issued": {"date-parts": [["2020", 5.0]]}}
    yearless = WORK | {"issued": {"date-parts": [[None, 5]]}}
    first, second = sifted(tmp_path, as_lines(work, yearless)).entries
    assert (first.claim.citation_count, first.volume, first.years, second.years) == (3, None, [2020], [])


@pytest.mark.parametrize("given", ["", "data", "data/jsonl", "data/jsonl/works"])
def test_of_an_openalex_snapshot_only_the_works_as_json_are_read(tmp_path, given):
    work = gzip.compress(as_lines({"id": "https://openalex.org/W1", "doi": DOI}).encode())
    wanted = "data/jsonl/works/updated_date=2026-06-24/part_0000.gz"
    for name, content in {
        wanted: work,
        "README.txt": b"OpenAlex",
        "data/jsonl/manifest.json": b"{}",
        "data/jsonl/works/manifest.json": b"{}",
        "data/jsonl/works/deleted_ids.csv.gz": gzip.compress(b"work_id,deleted_date"),
        "data/jsonl/authors/updated_date=2026-06-24/part_0000.gz": b'{"id": "https://openalex.org/A1"}',
        "data/parquet/works/updated_date=2026-06-24/part_0000.parquet": b"PAR1",
        "legacy-data/works/updated_date=2024-01-15/part_000.gz": work,
        "legacy-data/merged_ids/works/2024-01-15.csv.gz": gzip.compress(b"merge_date,id,merge_into_id"),
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert [file.path for file in dump_files([tmp_path / given], pytest.fail)] == [tmp_path / wanted]


def test_lists_that_were_joined_are_all_read(tmp_path):
    assert sifted(tmp_path, json.dumps([WORK]) * 2).read == 2


def test_a_work_behind_a_list_is_reported(tmp_path):
    (problem,) = sifted(tmp_path, json.dumps({"items": [WORK]}) + json.dumps(WORK)).problems
    assert "a work follows the list" in problem.reason


def test_rows_that_a_quotation_mark_swallows_are_reported(tmp_path):
    row = f"5,T,7/12/2023,,{DOI},Retraction,"
    (problem,) = sifted(tmp_path, f'{HEADER}{row}"Error\n{row}Error\n{row}Error\n').problems
    assert problem.reason == "a quotation mark is not closed, so lines up to 4 are not read"


def test_namesakes_with_no_doi_keep_their_own_notices():
    header = find_header(head := b"Title,Author,OriginalPaperDOI,RetractionNature\n")
    rows = io.BytesIO(head + b"Peat,Ann Lee,,Correction\nPeat,Wei Chen,,Retraction\n")
    _, entries = read_retractions(rows, header, lambda *_: True, pytest.fail)
    assert [[update.kind for update in each.claim.updates] for each in entries] == [["correction"], ["retraction"]]
