"""Finds the channel and the items in a feed's bytes."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from corescrapy.errors import Unreadable
from corescrapy.formats.feeds.fields import FeedFields
from corescrapy.formats.feeds.item import DOI_KEYS, LINK_KEYS, TITLE_KEYS
from corescrapy.formats.feeds.last_resort import read_loosely
from corescrapy.formats.xml import Element, ParsedXml, PastLimit, child, children, local_name, namespace, parse_xml

OTHER_XML = "xml"
SAMPLED_ITEMS = 5  # of each kind of element, in the search for a table of contents

_ROOTS = "rss", "RDF", "feed"
_UNITS = "item", "entry"
_NEVER_A_TOC = {"html", "oai-pmh", "opml", "urlset", "sitemapindex", "article"}
_HTML = re.compile(rb"<(?:!doctype html|html|body)\b", re.IGNORECASE)


@dataclass(slots=True)
class FeedDocument:
    xml: ParsedXml
    format: str
    channel: Element
    items: list[Element]


def open_document(body: bytes, content_type: str | None = None) -> FeedDocument:
    try:
        return _feed(parse_xml(body, _UNITS, _ROOTS, content_type))
    except PastLimit:
        raise
    except Unreadable as error:
        if loose := read_loosely(body):
            return _feed(loose)
        if not _HTML.search(body, 0, 4096):
            with suppress(Unreadable):
                if document := _table_of_contents(parse_xml(body, content_type=content_type)):
                    return document
        raise Unreadable(f"not a feed: {error}") from None


def _feed(xml: ParsedXml) -> FeedDocument:
    root = xml.root
    if local_name(root) == "feed":
        version = "0.3" if "purl.org" in namespace(root) else "1.0"
        return FeedDocument(xml, f"Atom {version}", root, _with_strays(root, "entry", children(root, "entry")))
    channel = child(root, "channel")
    items = children(root, "item") or children(channel, "item") or children(channel, "items/item")
    items = _with_strays(root, "item", items)
    if channel is None and not items:
        raise Unreadable(f"<{local_name(root)}> has no channel and no items")
    if local_name(root) == "rss":
        version = root.get("version", "").strip()
        version = version if re.fullmatch(r"\d\.\d\d?", version) else "2.0"
    else:
        version = "0.90" if channel is not None and "netscape" in namespace(channel) else "1.0"
    return FeedDocument(xml, f"RSS {version}", root if channel is None else channel, items)


def _with_strays(root: Element, name: str, placed: list[Element]) -> list[Element]:
    """The items that are in their place, and any others that are not within an item."""
    tag, known = str(placed[0].tag) if placed else f"{{{namespace(root)}}}{name}", set(placed)
    strays = [each for each in root.iter(tag) if each not in known and len(each)]
    return placed + [each for each in strays if next(each.iterancestors(tag), None) is None]


def _table_of_contents(xml: ParsedXml) -> FeedDocument | None:
    """The commonest kind of element that has one title and a link or a DOI; of two as common, the outer."""
    if local_name(xml.root).lower() in _NEVER_A_TOC:
        return None
    kinds: dict[str, list[Element]] = defaultdict(list)
    for element in xml.root.iterdescendants():
        if len(element):
            kinds[str(element.tag)].append(element)
    for items in sorted(kinds.values(), key=len, reverse=True):
        if any(map(_is_article, items[:SAMPLED_ITEMS])):
            return FeedDocument(xml, OTHER_XML, _without(xml.root, items), items)
    return None


def _is_article(element: Element) -> bool:
    fields = FeedFields(element)
    return bool(fields.first(*TITLE_KEYS) and fields.first(*LINK_KEYS, *DOI_KEYS))


def _without(root: Element, items: list[Element]) -> Element:
    """What is left describes the journal."""
    for item in items:
        if (parent := item.getparent()) is not None:
            parent.remove(item)
    return root
