"""A full listing does not read a record again whose raw form and rules are what they were."""

from corescrapy.store import Store
from corescrapy.store.schema import RECORDS
from tests.support.articles import invent
from tests.support.repository import Repository

RULE = "def shout(record):\n    record.title = record.title.upper()\n"


def plant(product, **columns):
    """A title that only a new reading would put right."""
    with Store.open(product.store) as store:
        table = store.backend.table(RECORDS)
        for row in table.find({}, ["data"]):
            table.update({"id": row["id"]}, {"data": row["data"] | {"title": "Planted"}, **columns})


def list_in_full(product, repository, *flags):
    return product.run("harvest", "--no-fulltext", "--full", repository.url, *flags).stderr


def test_only_what_has_changed_is_read_and_what_has_gone_is_still_deleted(product_on_each_store):
    product, repository = product_on_each_store, Repository(invent(30))
    list_in_full(product, repository)
    plant(product)
    edited = repository.articles[0]
    edited.title += " revisited"  # with its datestamp as it was
    del repository.articles[1]
    repository.touch()
    assert "28 unchanged" in list_in_full(product, repository)
    assert product.titles() == dict.fromkeys(repository.titles(), "Planted") | {
        repository.identifier(edited): edited.title
    }


def test_other_rules_read_it_again(product):
    repository = Repository(invent(2))
    list_in_full(product, repository)
    plant(product, rules="older")
    list_in_full(product, repository)
    assert product.titles() == repository.titles()

    (product.folder / "own.py").write_text(RULE)
    product.env["PYTHONPATH"] = "."
    list_in_full(product, repository, "-s", "CORESCRAPY_CLEANSING_RULES=own.shout")
    assert all(title.isupper() for title in product.titles().values())
    list_in_full(product, repository)
    assert product.titles() == repository.titles()


def test_a_deleted_record_that_comes_back_as_it_was_is_live_again(product):
    repository = Repository(invent(20))
    list_in_full(product, repository)
    gone = repository.articles.pop()
    repository.touch()
    list_in_full(product, repository)
    assert product.titles() == repository.titles()
    repository.articles.append(gone)
    repository.touch()
    list_in_full(product, repository)
    assert product.titles() == repository.titles()


def test_a_damaged_raw_record_is_stored_again_after_a_repair(product):
    repository = Repository(invent(2))
    list_in_full(product, repository)
    plant(product, raw=b"damaged")
    product.run("check", "--repair")
    list_in_full(product, repository)
    assert product.titles() == repository.titles()
