"""Which kind of source a reply comes from, by what each kind says of itself."""

import re
from contextlib import suppress
from pkgutil import resolve_name
from urllib.parse import urlsplit

from corescrapy.errors import Unreadable
from corescrapy.formats.xml import local_name, parse_xml
from corescrapy.formats.xml.parse import unpack
from corescrapy.sources import Kind
from corescrapy.sources.registry import all_kinds

SNIFFED = 2**16  # bytes


def kind_of(body: bytes) -> Kind | None:
    root = _root(body)
    claimants = [kind for kind in all_kinds() if root in kind.roots]
    if len(claimants) == 1:
        return claimants[0]
    for kind in claimants or all_kinds():
        is_ruled_out = root == "html" and kind.roots
        if kind.recognises and not is_ruled_out and resolve_name(kind.recognises)(body):
            return kind
    return claimants[-1] if claimants else None


def hinted_kinds(url: str) -> list[Kind]:
    """Those whose addresses look like this one."""
    parts = urlsplit(url)
    path = f"{parts.path}?{parts.query}"
    return [kind for kind in all_kinds() if kind.address_hint and re.search(kind.address_hint, path, re.IGNORECASE)]


def probe_url(kind: Kind, url: str) -> str:
    return str(resolve_name(kind.probe)(url)) if kind.probe else url


def opening(body: bytes) -> bytes:
    """The first bytes of a reply, which may be gzipped."""
    try:
        return unpack(body, SNIFFED)[0]
    except Unreadable:
        return b""


def _root(body: bytes) -> str | None:
    """The first telling element. Seeking it is quick, and is not put off by damage or by junk before the document."""
    names = "|".join(re.escape(root) for kind in all_kinds() for root in kind.roots)
    if match := re.search(rf"<(?:[\w.-]{{1,40}}:)?(?:({names})|(?i:html))[\s>/]".encode(), opening(body)):
        return match[1].decode() if match[1] else "html"
    with suppress(Unreadable):  # it may be in UTF-16
        return local_name(parse_xml(body).root)
    return None
