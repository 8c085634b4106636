"""The ways in which a page tells machines where its file is."""

import re
from collections.abc import Callable, Iterable, Iterator
from html import unescape
from urllib.parse import urlencode

from corescrapy.formats.pages import Page
from corescrapy.formats.pages.scripts import json_at
from corescrapy.fulltext.links import dspace
from corescrapy.fulltext.links.json_values import at
from corescrapy.fulltext.links.shapes import Shape, shape_of
from corescrapy.fulltext.links.signal import Signal
from corescrapy.fulltext.links.signposting import typed_links

Finder = Callable[[Page], Iterable[str]]

_PDF_TYPES = {"application/pdf", "application/x-pdf"}
_VAGUE_TYPES = {"", "application/octet-stream"}
_REFRESH = re.compile(r"""\s*(\d{0,3})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?(?:'([^']+)|"?([^"]+))""", re.IGNORECASE)
_LONGEST_REFRESH = 30  # seconds; a longer one ends a session
_SCRIPT_URL = re.compile(
    r"""(?:pdf_?(?:url|path|link|file)|(?:download|file|document|default)_?url|getDocument|PDFObject\.embed)"""
    r"""["']?\s?[:=(]\s?["']([^"'\s]{4,2000})["']""",
    re.IGNORECASE,
)


def _typed(relations: set[str], types: set[str]) -> Finder:
    return lambda page: (
        link.target for link in typed_links(page) if relations.intersection(link.relations) and link.type in types
    )


def _link_set(page: Page) -> list[str]:
    if any("item" in link.relations for link in typed_links(page)):
        return []
    return [link.target for link in typed_links(page) if "linkset" in link.relations][:1]


def _tagged(names: str) -> Finder:
    return lambda page: (unescape(link) if "&amp;" in link else link for link in page.tags.every(names))


def _tagged_files(page: Page) -> Iterator[str]:
    links = page.tags.every(
        "dc.identifier dc.identifier.uri dcterms.identifier dc.relation dcterms.hasformat script.pdf"
    )
    return (link for link in links if link.startswith("http") and _is_file(page, link))


def _embedded(page: Page) -> Iterator[str]:
    for element in page.content.iter("embed", "object", "iframe", "frame"):
        link = element.get("src") or element.get("data") or element.get("data-src") or ""
        if element.get("type", "").lower() in _PDF_TYPES or _is_file(page, link):
            yield link


def _frames(page: Page) -> list[str]:
    """Only where the frame is all that the page is for: elsewhere frames are adverts and videos."""
    frames = page.content.xpath("//frame/@src | //iframe[not(ancestor::noscript)]/@src | //embed[not(@type)]/@src")
    return frames if frames and len(frames) <= 3 and len(page.content.xpath("normalize-space(//body)")) < 600 else []


def _refresh(page: Page) -> Iterator[str]:
    metas = (meta for meta in page.root.iter("meta") if meta.get("http-equiv", "").lower() == "refresh")
    # A page with content of its own sends browsers without scripts to a notice.
    orders = [
        meta.get("content", "")
        for meta in metas
        if not (page.tags.first("citation_title") and meta.xpath("parent::noscript"))
    ]
    for order in [*orders, page.headers.get("refresh", "")]:
        if (match := _REFRESH.match(order.strip())) and int(match[1] or 0) <= _LONGEST_REFRESH:
            yield match[2] or match[3].rstrip("'")


def _in_scripts(page: Page) -> Iterator[str]:
    for script in page.root.iter("script"):
        for written in _SCRIPT_URL.findall(script.text or ""):
            link = json_at(f'"{written}"', 0)
            if link and "/" in link and "{" not in link and (_is_file(page, link) or "/stamp/" in link):
                yield link


def _sciencedirect(page: Page) -> Iterator[str]:
    marker = '"pdfDownload":'
    if (start := page.text.find(marker)) >= 0:
        download = json_at(page.text, start + len(marker))
        parts = at(download, "urlMetadata")
        if isinstance(query := at(parts, "queryParams"), dict):
            path = f"/{parts.get('path')}/{parts.get('pii')}{parts.get('pdfExtension')}"
            yield f"{path}?{urlencode(query, errors='replace')}"
        elif link := at(download, "linkToPdf"):
            yield str(link)


def _is_file(page: Page, link: str) -> bool:
    url = page.resolve(link)
    return url is not None and shape_of(url) in {Shape.PDF, Shape.DOWNLOAD}


FINDERS: dict[Signal, Finder] = {
    Signal(
        "signposting_item", 96, "A Signposting `item` of type PDF: in the header, an element or a link set."
    ): _typed({"item"}, _PDF_TYPES),
    Signal("citation_pdf_url", 94, "The Highwire tag, or its bepress or Wolters Kluwer form."): _tagged(
        "citation_pdf_url"
    ),
    Signal("eprints_document_url", 92, "EPrints tags every document of an item."): _tagged("eprints.document_url"),
    Signal("dspace_api_file", 92, "A file of the ORIGINAL bundle, in a reply of DSpace's REST API."): dspace.api_files,
    Signal("alternate_pdf", 90, "A typed link to the page as a PDF."): _typed({"alternate", "enclosure"}, _PDF_TYPES),
    Signal("sciencedirect_json", 90, "ScienceDirect gives the file's URL in pieces, in a script."): _sciencedirect,
    Signal("tagged_file", 87, "A file's URL among the Dublin Core identifiers, or in JSON-LD."): _tagged_files,
    Signal("embedded_file", 86, "A viewer page embeds the file."): _embedded,
    Signal(
        "refresh", 80, "A meta refresh or Refresh header, as on a page that says the download will start."
    ): _refresh,
    Signal("signposting_untyped", 72, "A Signposting `item` whose type is not given."): _typed({"item"}, _VAGUE_TYPES),
    Signal("script_url", 68, "A script names a file's URL, as at IEEE and Figshare."): _in_scripts,
    Signal("link_set", 55, "The page keeps its Signposting links in a separate document."): _link_set,
    Signal("dspace_api", 55, "A DSpace page or API reply lists no files, but the API can."): dspace.api_requests,
    Signal("frame", 40, "The page is little but a frame."): _frames,
}
