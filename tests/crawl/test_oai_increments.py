"""Later runs, interrupted runs, and runs on a part of a repository."""

import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import faults
from tests.support.articles import invent
from tests.support.product import holds, wait_until
from tests.support.repository import OaiError, Repository
from tests.support.web import Answer


def harvest(product, repository, *flags, status=0):
    return product.run("harvest", "--no-fulltext", repository.url, *flags, status=status)


def test_only_changes_are_fetched_and_a_deleted_record_can_come_back(product_on_each_store):
    product, repository = product_on_each_store, Repository(invent(60))
    harvest(product, repository)
    revised, withdrawn = repository.articles[:2]
    revised.title, withdrawn.deleted, repository.delivered = "A new title", True, 0
    repository.touch(revised, withdrawn, *invent(1, start=60))
    harvest(product, repository)
    assert (product.titles(), repository.delivered) == (repository.titles(), 3)

    withdrawn.deleted = False
    repository.touch(withdrawn)
    harvest(product, repository)
    assert product.titles() == repository.titles()


@pytest.mark.parametrize("skew", [-40, 40])
def test_f29_the_servers_clock_and_late_indexing_lose_nothing(product, skew):
    repository = Repository(invent(5))
    repository.clock = lambda: datetime.now(UTC) + timedelta(days=skew)
    harvest(product, repository)
    repository.touch(late := invent(1, start=5)[0])
    late.changed -= timedelta(hours=20)
    harvest(product, repository)
    assert product.titles() == repository.titles()


def test_f30_only_a_complete_full_listing_deletes_what_vanished(product_on_each_store):
    product, repository = product_on_each_store, Repository(invent(40))
    harvest(product, repository)
    del repository.articles[:2]
    repository.touch()
    repository.tamper = lambda asked, answer: answer if asked.query["verb"] == "Identify" else Answer(status=500)
    harvest(product, repository, "--full", status=1)
    del repository.tamper
    harvest(product, repository, "--full", "--limit", "15")
    assert len(product.records()) == 40

    harvest(product, repository, "--full")
    assert product.titles() == repository.titles()
    assert not product.findings("--severity", "error")


@pytest.mark.parametrize(("flag", "left"), [("--accept", 10), ("--reject", 40)])
def test_f30_a_mass_deletion_waits_for_a_person(product, flag, left):
    repository = Repository(invent(40))
    harvest(product, repository)
    del repository.articles[10:]
    repository.touch()
    harvest(product, repository, "--full")
    assert (len(product.records()), product.codes()) == (40, {"source.mass_deletion"})

    [case] = product.lines("review", "--json")
    product.run("review", flag, case["id"])
    harvest(product, repository, "--full")
    assert (len(product.records()), product.codes(), product.lines("review", "--json")) == (left, set(), [])


def test_a_killed_harvest_goes_on_from_where_the_data_stands(product_on_each_store):
    product, repository = product_on_each_store, Repository(invent(1200), latency=0.05)
    for mark in 300, 700:
        running = product.start("harvest", "--no-fulltext", repository.url)
        wait_until(lambda mark=mark: repository.delivered >= mark)
        running.kill()
        running.wait()
    repository.touch(*invent(1, start=1200))
    harvest(product, repository)
    assert product.titles() == repository.titles()
    assert repository.delivered < 1.3 * 1200


def test_a_source_is_never_harvested_twice_at_once(product):
    repository, let_through = Repository(invent(100)), threading.Event()

    def held(asked, answer):  # to suspend the harvest instead might catch it with the store locked
        if repository.delivered:
            let_through.wait(120)
        return answer

    repository.tamper = held
    first = product.start("harvest", "--no-fulltext", repository.url)
    wait_until(lambda: repository.delivered)
    second = product.start("harvest", "--no-fulltext", repository.url)
    wait_until(lambda: "waiting for another process" in second.log.read_text())
    let_through.set()
    assert (first.wait(60), second.wait(60), repository.delivered) == (0, 0, 100)


def test_a_lost_record_is_asked_for_until_it_is_mended(product):
    repository = faults.F12PoisonRecords()
    harvest(product, repository, status=1)
    repository.site.log.clear()
    harvest(product, repository, status=1)
    assert len(repository.asked("ListRecords")) == 1
    repository.lost = ()
    harvest(product, repository)
    assert (product.titles(), product.codes("--severity", "error")) == (repository.titles(), set())


def test_a_span_that_cannot_be_listed_is_named_and_tried_again(product):
    repository = Repository(invent(50))
    for article in repository.articles[10:]:
        article.changed = datetime(2020, 5, 5, tzinfo=UTC)
    repository.tamper = lambda asked, answer: (
        repository.error("badResumptionToken") if "resumptionToken" in asked.query else answer
    )
    harvest(product, repository, status=1)
    [gap] = product.findings("--severity", "error")
    assert (gap["code"], gap["found"]) == ("oai.gap", "2020-05-05T00:00:00Z to 2020-05-05T00:00:00Z")
    del repository.tamper
    harvest(product, repository)
    assert (product.titles(), product.codes("--severity", "error")) == (repository.titles(), set())


def test_each_set_has_a_checkpoint_and_a_bounded_run_moves_none(product):
    repository = Repository(invent(30))
    for article in repository.articles:
        article.sets = ["fen" if article.number < 10 else "moor"]
    harvest(product, repository, "--set", "fen", "--limit", "3")
    assert len(product.records()) == 3
    harvest(product, repository, "--set", "fen")
    assert [record["sets"] for record in product.records()] == [["fen"]] * 10
    harvest(product, repository, "--from", "1 January 2024", "--until", "2024-12")
    wanted = [a for a in repository.articles if a.number < 10 or a.changed.year == 2024]
    assert set(product.titles()) == set(map(repository.identifier, wanted))
    harvest(product, repository)
    assert product.titles() == repository.titles()


def test_a_prefix_that_is_not_offered(product):
    log = harvest(product, Repository(invent(1)), "--prefix", "marc", status=1).stderr
    assert "cannotDisseminateFormat" in log


def test_a_repository_that_lists_nothing_is_asked_for_everything_again(product):
    repository = Repository([])
    harvest(product, repository)
    assert product.codes() == {"oai.empty"}
    repository.articles = invent(5)
    repository.touch()
    harvest(product, repository)
    assert (product.titles(), product.codes()) == (repository.titles(), set())


def test_faults_do_not_spoil_later_runs(product):
    kinds = faults.F03TokensPastTheEnd, faults.F03TokensPastTheEndWithNoSize, faults.F08SizeOfTheWholeRepository
    repositories = [kind() for kind in (*kinds, faults.F09NothingMatchesAnyDate)]
    for added in 0, 0, 26:
        for repository in repositories:
            repository.site.log.clear()
            repository.touch(*(new := invent(added, start=1000)))
            for article in new:  # or they would seem to have come during the listing
                article.changed -= timedelta(minutes=1)
        product.run("harvest", "--no-fulltext", *(repository.url for repository in repositories))
    assert holds(product, *repositories)
    assert max(len(repository.site.log) for repository in repositories) < 80


def test_a_short_list_that_windows_cannot_check_is_incomplete(product):
    repository = faults.F09NothingMatchesAnyDate()
    repository.ending = lambda selection, offset, size: repository.token_element(
        "" if offset else repository.token(selection, 10), size
    )
    harvest(product, repository, status=1)
    assert product.codes("--severity", "error") == {"oai.gap"}


def test_lasting_gaps_do_not_keep_new_records_out(product):
    repository = Repository(invent(60))
    poison = [f":{number}<".encode() for number in range(25, 60, 7)]
    repository.tamper = lambda _, answer: Answer(status=500) if any(each in answer.body for each in poison) else answer
    for number in 60, 61, 62:
        repository.touch(added := invent(1, start=number)[0])
        harvest(product, repository, status=1)
    assert repository.identifier(added) in product.titles()


def test_a_loss_stays_open_through_later_runs_and_other_sets(product):
    repository = Repository(invent(5))
    repository.articles[0].sets = ["fen"]
    repository.tamper = lambda _, answer: replace(answer, body=answer.body.replace(b"oai:archive.test:3", b""))
    for flags, status in ((), 1), ((), 1), (("--set", "fen"), 0):
        harvest(product, repository, *flags, status=status)
    assert product.codes("--severity", "error") == {"record.lost"}


class PartlyRich(Repository):
    prefixes = ("oai_dc", "mods")
    only_in_dc = ()

    def select(self, prefix, *rest):
        return [
            each for each in super().select(prefix, *rest) if prefix == "oai_dc" or each.number not in self.only_in_dc
        ]


@pytest.mark.parametrize("only_in_dc", [(), (3, 17), range(5, 40)])
def test_the_richest_format_without_losing_what_only_oai_dc_has(product, only_in_dc):
    repository = PartlyRich(invent(40))
    repository.only_in_dc = only_in_dc
    harvest(product, repository)
    assert product.titles() == repository.titles()
    assert sum(record["publisher"] == "Fen Press" for record in product.records()) == 40 - len(only_in_dc)
    assert len(repository.asked("GetRecord")) <= 7
    assert only_in_dc or repository.delivered == 40

    gone, changed = repository.articles[1], repository.articles[17]
    gone.deleted, changed.title = True, "A new title"
    repository.touch(gone, changed)
    harvest(product, repository)
    assert product.titles() == repository.titles()


def test_a_repository_without_oai_dc_loses_no_deletion(product):
    repository = Repository(invent(15))
    repository.prefixes = ("mods",)
    harvest(product, repository)
    repository.articles[0].deleted = True
    repository.touch(repository.articles[0])
    harvest(product, repository)
    assert product.titles() == repository.titles()


def test_a_named_format_deletes_nothing_that_it_lacks_and_a_retired_one_is_given_up(product):
    repository = PartlyRich(invent(15))
    repository.only_in_dc = (3,)
    harvest(product, repository)
    harvest(product, repository, "--prefix", "mods", "--full")
    repository.prefixes = ("oai_dc",)
    repository.touch(*invent(1, start=15))
    harvest(product, repository)
    assert product.titles() == repository.titles()


def test_a_format_that_is_offered_but_not_delivered(product):
    class Boastful(PartlyRich):
        def mods(self, article):
            raise OaiError("cannotDisseminateFormat")

    repository = Boastful(invent(12))
    harvest(product, repository)
    assert (product.titles(), product.codes()) == (repository.titles(), {"oai.format_not_delivered"})


def test_inspect_shows_an_endpoint(product):
    repository = PartlyRich(invent(25))
    repository.articles[0].sets = ["fen"]
    shown = " ".join(product.run("inspect", repository.url).stdout.split())
    for fact in "Records 25", "Wetland Research Archive", "Formats oai_dc; mods", "Richest format mods", "Set fen Fen":
        assert fact in shown
    assert not list(product.folder.iterdir())
