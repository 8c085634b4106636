"""Where a source's full texts may be sought."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from corescrapy.fulltext.links.shapes import RESOLVERS
from corescrapy.model import Options, Source
from corescrapy.platforms import is_within, platform_at
from corescrapy.platforms.object_storage import is_object_storage
from corescrapy.values.urls import host_of, registrable_domain


@dataclass(frozen=True)
class Scope:
    domains: frozenset[str]
    hosts: tuple[str, ...]
    anywhere: bool
    own_links: bool = False  # each record may also be sought on the domains of its own links
    object_storage: bool = False

    @classmethod
    def of(cls, source: Source, options: Options) -> "Scope":
        """Resolvers are passed through, wherever the source is. Where they lead is judged like any other address."""
        of_a_spider = (f"//{host.lstrip('.')}" for host in source.profile.hosts)
        domains = frozenset(map(_domain, (source.key, source.url, *of_a_spider)))
        of_its_platform = platform.domains if (platform := platform_at(source.url)) else ()
        allowed = map(_ascii, options.allow_hosts or ())
        return cls(domains, (*RESOLVERS, *of_its_platform, *allowed), bool(options.any_domain))

    def widened(self, links: Iterable[str]) -> "Scope":
        """An open-access link from a dump is followed on its own domain."""
        return replace(self, domains=self.domains.union(map(_domain, links)))

    def following(self, link: str) -> "Scope":
        """For a request and its redirects. A link that may be followed may lead on to where its file is stored."""
        return replace(self, object_storage=self(link))

    def __call__(self, url: str) -> bool:
        if self.anywhere or is_within(_ascii(host_of(url)), self.hosts) or _domain(url) in self.domains:
            return True
        return self.object_storage and is_object_storage(url)


def _domain(url: str) -> str:
    return _ascii(registrable_domain(url))


def _ascii(host: str) -> str:
    """As it goes on the wire. People and records write a name in either form."""
    try:
        return host.encode("idna").decode()
    except UnicodeError:
        return host
