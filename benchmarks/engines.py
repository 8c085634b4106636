"""500,000 and 5,000,000 records through harvest, link, index and search, on MongoDB and OpenSearch."""

import shutil
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import requests

from benchmarks import crowd
from benchmarks.measure import corescrapy, scratch, sizes
from benchmarks.scale import SOURCE_SIZE, MongoDb, new_store
from benchmarks.serving import SAMPLES, queries, timed
from corescrapy.store import Store
from deploy.opensearch import OpenSearch
from tests.support.product import Product
from tests.support.serving import Server

DISK_FOR_A_RECORD = 6000  # bytes, with room for merges


class LargerOpenSearch(OpenSearch):
    java_options = "-Xms3g -Xmx3g"

    def statistics(self) -> tuple[float, int]:
        """Its seconds of CPU so far, and the bytes of its indexes."""
        with requests.Session() as session:
            session.trust_env = False
            (node,) = session.get(self.url("_nodes/stats/process,indices"), timeout=60).json()["nodes"].values()
        return node["process"]["cpu"]["total_in_millis"] / 1000, node["indices"]["store"]["size_in_bytes"]


def measure(store: MongoDb, search: LargerOpenSearch, urls: list[str], folder: Path) -> None:
    size, variables = len(urls) * SOURCE_SIZE, {"CORESCRAPY_SEARCH_URL": search.url("papers")}

    def step(*arguments: object) -> None:
        before = store.server_seconds(), search.statistics()[0]
        spent = corescrapy(*arguments, store=store.location, **variables)
        mongo, opensearch = store.server_seconds() - before[0], search.statistics()[0] - before[1]
        each = [f"{seconds / size * 1e6:.0f}" for seconds in (spent.seconds, spent.cpu_seconds, mongo, opensearch)]
        print(f"  {arguments[0]}: {spent}")
        print(
            "    µs for each record: {} in all; of CPU {} ours, {} MongoDB's, {} OpenSearch's".format(*each), flush=True
        )

    step("harvest", "--no-fulltext", *urls)
    store.tune_for_linking()
    step("link")
    step("search", "--rebuild")
    in_store, in_index = store.bytes_stored() / size, search.statistics()[1] / size
    print(f"  bytes for each record: {in_store:,.0f} in the store, {in_index:,.0f} in the index")
    with Store.open(store.location) as opened:
        if (stored := opened.records.count_live()) != size:
            raise RuntimeError(f"Expected {size} records, but got {stored}")
        works = opened.works.count()
        samples = [next(opened.records.live(url)) for url in urls[:: max(len(urls) // SAMPLES, 1)]]
    with closing(Product(folder, store.location)) as product:
        product.env |= variables
        server = Server(product, seconds=1800)
        found = server.get("/v3/search/works", q="ecology").json()["totalHits"]
        print(f"  {works:,} works of {size - size // crowd.SHARED_ONE_IN // 2:,} papers; a search finds {found:,}")
        print(f"  API search: {timed(server, [f'/v3/search/works?q={quote(query)}' for query in queries(samples)])}")
        print(f"  search page: {timed(server, [f'/search?q={quote(query)}' for query in queries(samples[:30])])}")


def main() -> None:
    wanted = sizes(500_000, 5_000_000)
    urls = crowd.repositories(wanted[-1] // SOURCE_SIZE, SOURCE_SIZE, distinct=True)
    for size in wanted:
        print(f"{size:,} records", flush=True)
        with scratch() as folder:
            if shutil.disk_usage(folder).free < size * DISK_FOR_A_RECORD:
                raise RuntimeError(f"{size:,} records need {size * DISK_FOR_A_RECORD >> 30} GB of free disk")
            folder.chmod(0o755)  # OpenSearch may run as another user
            with new_store("mongodb", cache_gigabytes=8) as store, LargerOpenSearch(folder / "opensearch") as search:
                measure(store, search, urls[: size // SOURCE_SIZE], folder)
