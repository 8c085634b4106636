"""100,000 and 1,000,000 records, from sources of 1,000 each, on both stores; and what other commands cost then.

SCALE_STORES may name only one of sqlite and mongodb.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pymongo import MongoClient

from benchmarks import crowd
from benchmarks.measure import Cost, corescrapy, scratch, sizes
from corescrapy.model import RecordState
from corescrapy.store import Store
from deploy.servers import Mongo

SOURCE_SIZE = 1000
MOST_GROWTH = 1.5


class Sqlite:
    def __init__(self, folder: Path) -> None:
        self.location = str(folder)

    def bytes_stored(self) -> int:
        return sum(path.stat().st_size for path in Path(self.location).iterdir())

    def server_seconds(self) -> float:
        return 0


class MongoDb:
    def __init__(self, location: str, client: MongoClient) -> None:
        self.location, self._client = location, client

    def bytes_stored(self) -> int:
        self._client.admin.command("fsync")
        return self._client.get_default_database().command("dbStats")["totalSize"]

    def server_seconds(self) -> float:
        used = self._client.admin.command("serverStatus")["extra_info"]
        return (used["user_time_us"] + used["system_time_us"]) / 1e6

    def tune_for_linking(self) -> None:
        """As docs/scaling.md advises."""
        shares = "eviction_dirty_target=50,eviction_dirty_trigger=70,"
        shares += "eviction_updates_target=30,eviction_updates_trigger=50"
        self._client.admin.command("setParameter", wiredTigerEngineRuntimeConfig=shares)


@contextmanager
def new_store(kind: str, cache_gigabytes: int = 2) -> Iterator[Sqlite | MongoDb]:
    with scratch() as folder:
        if kind == "sqlite":
            yield Sqlite(folder)
            return
        with (
            Mongo(folder, "--wiredTigerCacheSizeGB", str(cache_gigabytes)) as mongo,
            MongoClient(url := mongo.url("scale")) as client,
        ):
            yield MongoDb(url, client)


def measure(store: Sqlite | MongoDb, urls: list[str]) -> Cost:
    """Prints all the figures of one store and size, and returns the harvest's."""

    def run(name: str, *arguments: object) -> tuple[Cost, float]:
        before = store.server_seconds()
        spent = corescrapy(*arguments, store=store.location)
        served = store.server_seconds() - before
        print(f"  {name}: {spent}" + f"; {served:.1f} s of the server's CPU" * bool(served), flush=True)
        return spent, served

    size = len(urls) * SOURCE_SIZE
    spent, served = run("harvest", "harvest", "--no-fulltext", *urls)
    with Store.open(store.location) as opened:
        if (stored := sum(opened.records.tally([], state=RecordState.LIVE).values())) != size:
            raise RuntimeError(f"Expected {size} records, but got {stored}")
    print(
        f"  for each record: {spent.seconds / size * 1e6:.0f} µs, {spent.cpu_seconds / size * 1e6:.0f} µs of CPU"
        + f" and {served / size * 1e6:.0f} of the server's" * bool(served)
        + f", {store.bytes_stored() / size:,.0f} bytes"
    )
    run("status", "status")
    run("findings", "findings")
    run("findings of one source", "findings", "--source", urls[0])
    run("report", "report")
    run("harvest, with nothing due", "harvest")
    run("harvest, with nothing new", "harvest", "--no-fulltext", *urls)
    return spent


def main() -> None:
    wanted = sizes(100_000, 1_000_000)
    urls = crowd.repositories(wanted[-1] // SOURCE_SIZE, SOURCE_SIZE)
    for kind in os.environ.get("SCALE_STORES", "sqlite,mongodb").split(","):
        costs = []
        for size in wanted:
            print(f"{kind}, {size:,} records", flush=True)
            with new_store(kind) as store:
                costs.append(measure(store, urls[: size // SOURCE_SIZE]))
        least, most, times = costs[0], costs[-1], wanted[-1] / wanted[0]
        print(
            f"From the least to the most, which should be under {MOST_GROWTH}: "
            f"{most.seconds / least.seconds / times:.2f} times the time for each record, "
            f"{most.cpu_seconds / least.cpu_seconds / times:.2f} the CPU, "
            f"{most.megabytes / least.megabytes:.2f} the memory"
        )
