import time

import pytest

from corescrapy.codes.source import RECORD_DROPPED
from corescrapy.model import Audit, AuditOutcome, Author, Fulltext, FulltextStatus, Raw, Record, RecordState, Task
from corescrapy.store import tables
from corescrapy.store.arrivals import arrival_of
from corescrapy.store.findings import FindingFilter
from corescrapy.store.layers import Backlog
from corescrapy.store.tables import Between
from tests.store import stocking

SOURCE = "https://archive.test/oai"


def record(name="one", format="oai", **fields):
    return Record(
        source=SOURCE, source_id=name, raw=Raw(format, b"<r/>"), **{"title": "Eels in chalk streams"} | fields
    )


def waiting(store, task, by=None):
    return store.layers.waiting(Backlog(SOURCE, task, by or time.time() + 1), 10)


def test_a_record_comes_back_whole(store):
    saved = record(authors=[Author("Dara Falk", "Falk", "Dara")], year=2020, quality_level=0, sets=["a"])
    store.records.save([saved])
    [loaded] = store.records.live()
    assert (loaded.authors, loaded.year, loaded.quality_level, loaded.id) == (saved.authors, 2020, 0, saved.id)
    assert store.records.raw(saved.id) == saved.raw


def test_the_life_of_a_record(store):
    steps = [record(), record(), record(title="Eels"), record(state=RecordState.DELETED), record()]
    outcomes = [(*store.records.save([step], time.time()), store.records.count_live(SOURCE)) for step in steps]
    assert outcomes == [("new", 1), ("unchanged", 1), ("changed", 1), ("deleted", 0), ("new", 1)]


def test_empty_metadata_does_not_wipe_a_good_record(store):
    store.records.save([record()])
    store.records.save([record(title=None, state=RecordState.EMPTY)])
    assert [each.title for each in store.records.live()] == ["Eels in chalk streams"]


def test_a_feed_items_new_date_alone_is_no_change(store):
    store.records.save([record(format="feed", date="2024-01-01")], 1)
    assert store.records.save([record(format="feed", date="2024-02-02")], 2) == {"unchanged": 1}
    assert next(store.records.live()).date == "2024-01-01"


def test_a_new_harvest_keeps_the_layers_and_outranks_them(store):
    audited = record(audit=Audit(AuditOutcome.MATCH, values={"doi": "10.5555/a", "volume": "3"}))
    store.save_harvest([arrival_of(audited)], 1)
    store.records.save([record(volume="4")])
    [loaded] = store.records.named("10.5555/a", [])
    assert (loaded.doi, loaded.volume, loaded.provenance) == ("10.5555/a", "4", {"doi": "landing_page"})


def test_a_page_that_is_down_takes_nothing_away(store):
    store.save_harvest([arrival_of(record(audit=Audit(AuditOutcome.MATCH, values={"volume": "3"})))], 1)
    store.layers.save_audits([record(audit=Audit(AuditOutcome.UNREACHABLE))])
    assert next(store.records.live()).volume == "3"


@pytest.mark.parametrize(("status", "days"), [("unreachable", 1), ("restricted", 31), ("no_pdf", 183)])
def test_the_retry_period_depends_on_the_outcome(store, status, days):
    store.records.save([record()])
    store.layers.save_fulltexts([record(fulltext=Fulltext(FulltextStatus(status)))])
    assert not waiting(store, Task.FULLTEXT, time.time() + (days - 1) * 86400 - 60)
    assert waiting(store, Task.FULLTEXT, time.time() + days * 86400)


def test_links_that_change_during_a_search_keep_the_record_waiting(store):
    store.records.save([record()])
    [taken] = waiting(store, Task.FULLTEXT)
    store.records.save([record(links=["https://archive.test/1.pdf"])])
    store.layers.save_fulltexts([record(fulltext=Fulltext(FulltextStatus.NO_LINKS))], {taken.record.id: taken.due})
    assert waiting(store, Task.FULLTEXT)


def test_a_finding_is_stored_once_and_closes_with_its_cause(store):
    faulty = record()
    faulty.note(RECORD_DROPPED, "title", "a")
    faulty.note(RECORD_DROPPED, "title", "b")
    store.records.save([faulty])
    before = list(store.findings.matching(FindingFilter()))
    store.records.save([faulty])
    assert list(store.findings.matching(FindingFilter())) == before
    assert {finding.found for finding, _ in before} == {"a", "b"}
    store.records.save([record()])
    assert not list(store.findings.matching(FindingFilter()))


def test_unlisted_keeps_to_a_set_and_its_subsets(store):
    store.records.save([record("a", sets=["fen:peat"]), record("b", sets=["fenland"]), record("c", sets=["fen"])], 1)
    store.records.save([record("c", sets=["fen"])], 2)
    assert store.records.unlisted(SOURCE, 2, "fen") == [record("a").id]


def test_reprocessing_cannot_undo_what_a_harvest_did_meanwhile(store):
    read_earlier = [record("kept"), record("deleted"), record("revised")]
    store.records.save(read_earlier)
    store.records.save([record("deleted", state=RecordState.DELETED), record("revised", format="json")])
    assert store.records.still_current(read_earlier) == read_earlier[:1]


def test_a_choice_of_languages_passes_over_only_what_no_layer_can_change(store):
    unknown = stocking.paper(3)
    store.records.save([stocking.paper(1, language="fr"), stocking.paper(2, language="en"), unknown, stocking.paper(4)])
    unknown.fulltext = Fulltext(FulltextStatus.FOUND, language="fr")
    store.layers.save_fulltexts([unknown])
    chosen = store.records.get_many(list(store.records.ids()), ["fr"])
    assert {record.source_id: record.language for record in chosen} == {"1": "fr", "3": "fr"}


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    "walk",
    [
        lambda store: store.records.live(SOURCE),
        lambda store: store.records.ids(SOURCE, 1),
        lambda store: store.records.listed_ids(SOURCE),
        lambda store: store.records.unlisted(SOURCE, 2),
        lambda store: store.findings.matching(FindingFilter(source=SOURCE, opened=Between(1))),
    ],
)
def test_a_walk_through_a_source_takes_steps_in_proportion_to_its_size(store, monkeypatch, walk):
    def steps_among(number):
        records, steps = [record(str(name)) for name in range(number)], []
        for each in records:
            each.note(RECORD_DROPPED)
        store.records.save(records, seen=1)
        with store.backend.connection() as connection:
            connection.set_progress_handler(lambda: steps.append(1), 10)
            assert len(list(walk(store))) == number
            connection.set_progress_handler(None, 0)
        return len(steps)

    monkeypatch.setattr(tables, "BATCH", 5)
    assert steps_among(100) * 5 > steps_among(400)
