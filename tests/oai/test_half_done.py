"""Harvests that version 0.1 was killed in: the checkpoint that it stored, and the records that it had. Only add."""

import json
from pathlib import Path

import pytest

from corescrapy.model import Record, Source, Task
from corescrapy.store import Store
from tests.support.articles import invent
from tests.support.repository import Repository

KILLED = [json.loads(line) for line in Path(__file__).with_name("half_done.jsonl").read_text().splitlines()]
SIZE = 300


class PartlyRich(Repository):
    prefixes = ("oai_dc", "mods")

    def select(self, prefix, *rest):
        return [each for each in super().select(prefix, *rest) if prefix == "oai_dc" or each.number % 25]


@pytest.mark.parametrize("killed", KILLED, ids=lambda killed: killed["name"])
def test_it_goes_on_where_it_stood(product, killed):
    repository = PartlyRich(invent(SIZE))
    url, had = repository.url, [repository.articles[number] for number in killed["had"]]
    if killed["name"] == "windows":
        repository.prefixes = ("oai_dc",)
    with Store.open(product.store) as store:
        store.register([Source(url, url, "oai")])
        records = [Record(source=url, source_id=repository.identifier(each), title=each.title) for each in had]
        store.records.save(records, killed["checkpoint"][" "]["listing"]["stamp"])
        store.jobs.save_checkpoint(store.jobs.claim(url, Task.HARVEST, 0.01), killed["checkpoint"])
    product.run("harvest", "--no-fulltext", url)
    assert product.titles() == repository.titles()
    assert repository.delivered <= SIZE - len(had) + 3 * repository.page_size
