import csv
import gzip
import hashlib
import io
import json
import re
import tracemalloc
from pathlib import Path

import feedparser
import pybtex.database
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from pylatexenc.latex2text import LatexNodes2Text

import corescrapy
from corescrapy.errors import StoreError, WrongCall
from corescrapy.exchange.entries import entries
from corescrapy.exchange.exporting import Export, Format
from corescrapy.exchange.importing import Import
from corescrapy.exchange.selection import Selection
from corescrapy.exchange.shards import write_dataset
from corescrapy.model import Author, Profile, Record, Source, record_id
from corescrapy.publish.bibtex import bibtex
from corescrapy.publish.ris import ris
from corescrapy.store import Store
from corescrapy.store.schema import RECORDS

PDF = b"%PDF-1.4 peat"
SHA = hashlib.sha256(PDF).hexdigest()
AWKWARD = r"=SUM(A1) of 5% & $x_1 } \input{secret} #2"
FEED = "https://journal.test/rss"
LINES = [
    {"source": "shelf", "source_id": "1", "title": "Peat in winter", "date": "2020-05", "language": "en"}
    | {"license": "CC-BY-4.0", "type": "article", "journal": "Mires", "citation_count": 0, "retracted": False}
    | {"authors": [{"name": "Okafor, Ada"}], "fulltext": {"status": "found", "sha256": SHA, "text": "Wet and cold"}},
    {"source": "shelf", "source_id": "2", "title": AWKWARD, "year": 2018, "language": "fr", "type": "thesis"},
    {"source": FEED, "source_id": "3", "title": "Fens in summer", "quality_level": 0},
]


def put(store, *lines):
    data = b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
    problems = []
    list(Import(store, problems.append).file(io.BufferedReader(io.BytesIO(data)), "in"))
    return problems


def written(store, format="jsonl", *, with_text=False, **filters):
    export, out = Export(store, Selection.read(store, **filters), Format(format), with_text=with_text), io.BytesIO()
    export.write(export.items(), out)
    return out.getvalue()


@pytest.fixture
def filled(store):
    assert put(store, *LINES) == []
    store.backend.blobs.put(f"{SHA}.pdf", PDF)
    return store


@pytest.fixture
def other(tmp_path):
    with Store.open(str(tmp_path / "other")) as opened:
        yield opened


def test_an_imported_export_exports_the_same(filled, other):
    filled.records.bury([record_id("shelf", "2")])
    first = written(filled, with_text=True, since="2000")
    assert b'"deleted":true' in first
    assert b"Wet and cold" in first
    assert put(other, first) == []
    assert written(other, with_text=True, since="2000") == first
    assert other.records.get(record_id(FEED, "3")).fulltext is None  # still a feed item with no open licence
    assert other.sources.all() == []


def test_since_gives_only_changes_and_importing_the_same_is_none(filled):
    filled.backend.table(RECORDS).update({}, {"changed": 5.0})
    put(filled, written(filled))
    put(filled, LINES[2] | {"title": "Fens in autumn"})
    assert [json.loads(line)["title"] for line in written(filled, since="2000").splitlines()] == ["Fens in autumn"]


def test_each_format_is_read_back_by_another_reader(filled):
    titles = {line["title"] for line in LINES}
    rows = list(csv.DictReader(io.StringIO(written(filled, "csv", with_text=True).decode())))
    assert {row["title"] for row in rows} == titles - {AWKWARD} | {f"'{AWKWARD}"}
    assert "Wet and cold" in {row["fulltext_text"] for row in rows}
    assert {each["title"] for each in rispy.loads(written(filled, "ris").decode())} == titles
    assert {each.title for each in feedparser.parse(written(filled, "rss")).entries} == titles
    entries = pybtex.database.parse_bytes(written(filled, "bibtex"), "bibtex").entries.values()
    assert {each.type for each in entries} == {"article", "phdthesis", "misc"}
    shown = {LatexNodes2Text().latex_to_text(re.sub(r"\\textbrace\w+{}", "", each.fields["title"])) for each in entries}
    assert shown == {re.sub("[{}]", "", title) for title in titles}
    table = parquet.read_table(io.BytesIO(written(filled, "parquet"))).to_pylist(maps_as_pydicts="strict")
    assert table == [json.loads(line) for line in written(filled).splitlines()]


@given(st.text(st.sampled_from('{}\\@,=%"\n\r\x85 aER-')), st.text(min_size=1))
def test_no_text_breaks_out_of_its_field(title, name):
    record = Record(source="s", source_id="1", title=f"x{title}", url=title, authors=[Author(f"x{name}")])
    (entry,) = pybtex.database.parse_string(bibtex(record), "bibtex").entries.values()
    assert set(entry.fields) <= {"title", "url"}
    assert len(entry.persons["author"]) == 1
    assert len(rispy.loads(ris(record))) == 1


def test_a_journals_rss_has_its_channel(filled):
    filled.sources.register([Source(FEED, FEED, "toc", profile=Profile("Fen Letters", issns=["1234-5679"]))])
    channel = feedparser.parse(written(filled, "rss", source="fen letters")).feed
    assert (channel.title, channel.prism_issn) == ("Fen Letters", "1234-5679")


def test_filters(filled, location):
    cases = [
        ({"source": "shelf"}, "12"),
        ({"from_date": "2018-06", "until_date": 2019}, "2"),
        ({"until_date": "2020-05-01"}, "12"),
        ({"type": ["Thesis", "book"]}, "2"),
        ({"language": "English,de"}, "1"),
        ({"license": "cc-by"}, "1"),
        ({"license": "CC-BY-NC"}, ""),
        ({"fulltext": False}, "23"),
        ({"retracted": True}, ""),
    ]
    with corescrapy.open_store(location) as opened:
        for filters, wanted in cases:
            assert sorted(record.source_id for record in opened.records(**filters)) == list(wanted), filters
        for wrong in {"type": "poem"}, {"source": "nowhere"}, {"since": "soon"}, {"colour": "red"}:
            with pytest.raises(WrongCall):
                opened.records(**wrong)


def test_a_dataset_is_described_by_its_manifest_and_can_be_imported(filled, other, tmp_path):
    export, folder = Export(filled, Selection(), with_text=True), tmp_path / "set"
    write_dataset(export, entries(export, None), folder, 2, with_pdfs=True)
    manifest = json.loads((folder / "manifest.json").read_text())
    assert manifest["counts"] == {"records": 3, "texts": 1, "pdfs": 1}
    for shard, rows in zip(manifest["shards"], (2, 1), strict=True):
        content = (folder / shard["file"]).read_bytes()
        assert shard["sha256"] == hashlib.sha256(content).hexdigest()
        assert shard["rows"] == len(gzip.decompress(content).splitlines()) == rows
    list(Import(other, pytest.fail).path(folder))
    assert (written(other), other.files.pdf(SHA)) == (written(filled), PDF)


def test_a_large_pdf_is_exported_and_imported_in_pieces(other, tmp_path):
    pdf = PDF + bytes(40 * 2**20)
    sha256 = hashlib.sha256(pdf).hexdigest()
    with Store.open(str(tmp_path / "first")) as first:
        put(first, LINES[0] | {"fulltext": {"status": "found", "sha256": sha256, "text": "Wet"}})
        first.files.keep(sha256, pdf, None)
        export = Export(first, Selection())
        tracemalloc.start()
        write_dataset(export, entries(export, None), tmp_path / "set", 2, with_pdfs=True)
        list(Import(other, pytest.fail).path(tmp_path / "set"))
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < len(pdf) / 2
    assert other.files.pdf_stream(sha256).digest() == sha256


def test_a_failed_dataset_leaves_nothing(filled, tmp_path):
    def failing():
        yield next(entries(export, None))
        raise StoreError("gone")

    export = Export(filled, Selection())
    with pytest.raises(StoreError):
        write_dataset(export, failing(), tmp_path / "out" / "set", 1, with_pdfs=False)
    assert list((tmp_path / "out").iterdir()) == []


def test_bad_lines_are_named_and_the_good_ones_used(store):
    bad = [b"{", b"7", {"source": "s", "title": "t"}, LINES[1] | {"year": 2**63}, LINES[1] | {"authors": "Ada"}]
    bad.append(LINES[1] | {"fulltext": {"sha256": "../../outside", "text": "x"}})
    assert [problem.line for problem in put(store, LINES[0], *bad, LINES[2])] == [2, 3, 4, 5, 6, 7]
    assert len(written(store).splitlines()) == 2


def test_values_as_a_data_frame_writes_them(store):
    put(store, {"source": "s", "source_id": 4, "title": "Peat", "year": 2020.0, "volume": 7, "authors": ["Ada Okafor"]})
    (record,) = store.records.live()
    assert (record.source_id, record.year, record.volume, record.authors[0].family) == ("4", 2020, "7", "Okafor")


def test_an_import_does_not_undo_a_takedown(store):
    store.files.take_down(SHA, None)
    put(store, LINES[0])
    assert (store.files.text(SHA), next(store.records.live()).fulltext.status) == (None, "taken_down")


def test_the_manuals_example_ends_in_a_data_frame(filled, location, monkeypatch):
    monkeypatch.setenv("CORESCRAPY_STORE", location)
    page, names = (Path(__file__).parents[2] / "docs" / "datasets.md").read_text(), {}
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], names)
    assert names["frame"][["title", "words"]].to_dict("records") == [{"title": "Peat in winter", "words": 3}]


def test_works_from_the_command_line(product):
    twins = [LINES[0] | {"source_id": name, "doi": "10.5555/1"} for name in "ab"]
    assert "line 3" in product.run("import", "-", input="\n".join(map(json.dumps, [*twins, 5])), status=1).stderr
    product.run("link")
    (work,) = product.records("--works", "--with-text", "--source", "shelf")
    assert (len(work["versions"]), work["fulltext"]["text"]) == (2, "Wet and cold")
    product.run("export", "--works", "--since", "2000", "-o", "works.parquet")
    assert parquet.read_table(product.folder / "works.parquet")["id"].to_pylist() == [work["id"]]
    with corescrapy.open_store(product.store) as opened:
        assert [each.id for each in opened.works(language="en")] == [work["id"]]


def test_nan_is_no_value_and_an_ambiguous_date_is_named(store, tmp_path):
    line = '{"source": "shelf", "source_id": "1", "title": "Moss", "volume": NaN, "date": "02/11/2021"}'
    (path := tmp_path / "frame.jsonl").write_text(line)
    list(Import(store, (problems := []).append).path(path))
    [record], [problem] = store.records.live(), problems
    assert (record.volume, record.date) == (None, "2021")
    assert "line 1: `date` is '02/11/2021'" in str(problem)


def test_an_empty_cell_is_no_value(store, tmp_path):
    line = {"source": "shelf", "source_id": "1"} | dict.fromkeys(["title", "doi", "year", "authors", "type"], "")
    (tmp_path / "in.jsonl").write_text(json.dumps(line))
    list(Import(store, pytest.fail).path(tmp_path / "in.jsonl"))
    [record] = store.records.live()
    assert (record.title, record.doi, record.year, record.authors, record.type) == (None, None, None, [], None)
