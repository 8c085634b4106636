"""Web addresses."""

import re
from functools import cache, lru_cache
from ipaddress import ip_address
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

if TYPE_CHECKING:
    from tldextract import TLDExtract

LONGEST_URL = 8192

_ORDINARY = re.compile(r"https?://[A-Za-z0-9][A-Za-z0-9.-]*(?::[1-5]?\d{1,4})?(?:[/?#][!-~]*)?", re.ASCII)
_HOST = re.compile(r"\w[\w.-]*|[0-9a-f:.]+")
_LINE_BREAK = re.compile(r"[\t\r\n]\s*")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

_TRACKING_PREFIXES = ("utm_", "mtm_", "wt.", "_hs")
_TRACKING_NAMES = {
    "fbclid", "gclid", "msclkid", "dgcid", "mkt_tok", "_ga", "sap-outbound-id", "mc_cid", "mc_eid", "pk_campaign",
    "pk_kwd", "pk_keyword", "pk_source", "pk_medium", "pk_content", "pk_cid",
}  # fmt: skip
# These names are also used for real arguments, so their value must say that a feed was the referrer.
_TRACKING_PAIRS = {
    "af=r", "af=a", "rss=1", "rss=yes", "rss=true", "rss", "src=rss", "source=rss", "ref=rss", "from=rss", "via=ihub",
}  # fmt: skip
# Short names that mean tracking only beside a telltale one: those of Atypon's feeds, and of PubMed's.
_COMPANIONS = {"af": {"ai", "mi", "ui"}, "ff": {"fc", "ff", "v"}}


def web_url(text: str, base: str | None = None) -> str | None:
    """An absolute http(s) URL, or None. Nothing is encoded or decoded, except that a space becomes %20."""
    text = text.strip()
    if len(text) > LONGEST_URL:
        return None
    if _ORDINARY.fullmatch(text):
        return text
    text = _LINE_BREAK.sub("", text)
    if not text or _CONTROL.search(text):
        return None
    try:
        url = urljoin(base, text) if base else text
        parts = urlsplit(url)
        usable = parts.scheme in {"http", "https"} and _HOST.fullmatch(parts.hostname or "") and parts.port != 0
    except ValueError:
        return None
    return parts.scheme + url[len(parts.scheme) :].replace(" ", "%20") if usable else None


def without_tracking(url: str) -> str:
    """The URL less the parameters that only say where a visitor came from. The others stay as they were written."""
    address, hash_sign, fragment = url.partition("#")
    path, _, query = address.partition("?")
    if not query:
        return url
    parameters = query.split("&")
    if not any(map(_is_tracking, parameters)):
        return url
    companions = {companion for parameter in parameters for companion in _COMPANIONS.get(_name(parameter), ())}
    kept = "&".join(p for p in parameters if p and not _is_tracking(p) and _name(p) not in companions)
    return path + ("?" + kept if kept else "") + hash_sign + fragment


def _name(parameter: str) -> str:
    return parameter.partition("=")[0].lower()


def _is_tracking(parameter: str) -> bool:
    name = _name(parameter)
    return name.startswith(_TRACKING_PREFIXES) or name in _TRACKING_NAMES or parameter.lower() in _TRACKING_PAIRS


def host_of(url: str) -> str:
    """In lower case and without its port; empty where the URL has none."""
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


def registrable_domain(url: str) -> str:
    """The name that one owner holds: `example.ac.uk` for `https://eprints.example.ac.uk/1`."""
    return _domain_of_host(host_of(url))


@lru_cache(maxsize=4096)
def _domain_of_host(host: str) -> str:
    try:
        return str(ip_address(host))
    except ValueError:
        parts = suffix_list()(host)
    return parts.top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


@cache
def suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    # Private suffixes count: two sites under github.io have different owners.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
