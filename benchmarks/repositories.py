"""OAI-PMH beside Sickle: one slow repository, 200 small ones, CPU for each record, and time for untidy ones."""

from benchmarks.measure import Cost, harvest, peer
from tests.support.articles import Article, invent
from tests.support.repository import Repository, elements


class Untidy(Repository):
    """As many real ones are: no language, a citation in one string, and markup in every third abstract."""

    def oai_dc(self, article: Article) -> str:
        number = article.number
        citation = f"Fen Letters; Vol. {number % 40 + 1} No. {number % 4 + 1} ({article.year}); {number % 900 + 1}-990"
        extra = elements("dc:", [("source", citation), ("source", "2049-3630"), ("rights", "CC BY 4.0")])
        tidy = super().oai_dc(article).replace("<dc:language>en</dc:language>", extra)
        return tidy if number % 3 else tidy.replace("<dc:description>", "<dc:description>&lt;p&gt;")


def race(
    sources: int, size: int, latency: float, *flags: object, kind: type[Repository] = Repository
) -> tuple[Cost, Cost]:
    repositories = [kind(invent(size, seed), latency) for seed in range(sources)]
    for repository in repositories:
        repository.page_size = min(100, size // 2)
    urls = [repository.url for repository in repositories]
    ours = harvest("--no-fulltext", *flags, *urls, records=sources * size)
    most = max(repository.site.most_at_once for repository in repositories)
    theirs = peer("sickle", *urls, threads=16)
    print(f"{sources} x {size:,} records, {latency} s a reply, at most {most} requests at once on a host")
    print(f"  corescrapy: {ours}\n  Sickle:     {theirs}")
    return ours, theirs


def main() -> None:
    for setting in (1, 20_000, 0.25, "--per-host", 4), (200, 50, 1.0):
        ours, theirs = race(*setting)
        print(f"  {theirs.seconds / ours.seconds:.2f} times as fast")
    ours, theirs = race(1, 50_000, 0)
    print(f"  {ours.cpu_seconds / theirs.cpu_seconds:.2f} times the CPU")
    ours, theirs = race(1, 50_000, 0, kind=Untidy)
    print(f"  untidy: {ours.seconds / theirs.seconds:.2f} times the time")
