"""The links that a page offers to people, scored on their URL, their label and their surroundings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import islice

from lxml.etree import _Element as Element

from corescrapy.formats.pages import Page
from corescrapy.formats.pages.content import names_of, text_of
from corescrapy.fulltext.links.shapes import Shape, file_name, identity, names_something_else, shape_of
from corescrapy.fulltext.links.signal import Signal
from corescrapy.model import Candidate
from corescrapy.values.folding import fold
from corescrapy.values.urls import registrable_domain

MOST_ANCHORS = 5000

PDF_ANCHOR = Signal("pdf_anchor", 85, "A link to a `.pdf`, or to a download that is labelled PDF.")
DOWNLOAD_ANCHOR = Signal("download_anchor", 70, "A link with the shape of a download.")
LABELLED_ANCHOR = Signal("labelled_anchor", 62, "Any other link that is labelled PDF.")
FULL_TEXT_ANCHOR = Signal("full_text_anchor", 42, "Any other link that is labelled as a download or as the full text.")
SIGNALS = (PDF_ANCHOR, DOWNLOAD_ANCHOR, LABELLED_ANCHOR, FULL_TEXT_ANCHOR)

WORTH_A_REQUEST = 25  # a link that its doubts leave with less is not proposed

_SAYS_PDF = re.compile(r"\be?pdf[a]?\b|(?:download|view|article|full ?text)pdf|pdf(?:link|download|下载|全文)")
_SAYS_FULL_TEXT = re.compile(
    r"\b(?:download|full ?text|view open|open access version|(?:accepted|author|published) (?:manuscript|version)"
    r"|volltext|herunterladen|telecharger|texte integral|descargar?|texto (?:completo|integral)|baixar|visualizar abrir"
    r"|scarica|testo completo|pobierz|pelny tekst|unduh|indir|tam metin|скачать|полныи текст)\b|全文"
    r"|下载|ダウンロード|本文|دانلود"
)
_SAYS_OTHER_FORMAT = re.compile(
    r"\b(?:citations?|cite|bibtex|ris|endnote|refworks|export|html|xml|epub|docx?|pptx?|xlsx?|csv|zip|mp[34]|jpe?g|png"
    r"|tiff?|powerpoint|images?|assets?|video|audio|data|statistics|stats|metrics|app)\b"
)
_SAYS_FOR_SALE = re.compile(r"\b(?:buy|purchase|order|subscribe|acrobat|adobe|request a copy)\b")
_RESTRICTED = re.compile(r"\b(?:restricted|embargo\w*|staff only|registered users only|closed access|login required)\b")
_NAVIGATION = re.compile(r"\b(?:navigation|navbar|main menu|site header|masthead)\b")
_SUPPLEMENTS = re.compile(r"\b(?:suppl\w*|supporting|additional files?|appendi\w+|figures?|fig|table wrap|buy)\b")
_IDENTIFYING = re.compile(r"\d{3,}")
_QUOTED_LINK = re.compile(r"""["']((?:https?://|/)[^"'\s]+|[^"'\s]+\.pdf)["']""")
_LINK_ATTRIBUTES = ("href", "data-href", "data-url", "data-pdf-url", "data-download-url", "data-popup")
_LABEL_ATTRIBUTES = ("title", "aria-label", "download")  # the last is the name to save the file under
_LONGEST_LABEL = 80  # a longer one is a title or a sentence, which may hold any word
_SENTENCES = 400  # characters around a link, from which on it stands in running text
_NEARBY = 3  # ancestors
_MENU_DEPTH = 8


class Doubt(Enum):
    UNRELATED = 3, "It shares no number with the page's URL or DOI."
    UNLABELLED = 4, "Its label says neither PDF nor download."
    OTHER_DOMAIN = 12, "It is on another domain."
    NAVIGATION = 30, "It is in the site's navigation, and shares no number with the page."
    OTHER_NAME = 35, "Its file is named like a supplement, a figure, a licence or a guide."
    OTHER_LABEL = 45, "Its label names such a thing, or it stands among supplements."
    CITED_WORK = 45, "It leads to another domain from running text, as a citation does."

    def __init__(self, cost: int, reason: str) -> None:
        self.cost, self.reason = cost, reason


@dataclass(slots=True)
class Anchors:
    candidates: list[Candidate]
    restricted: set[str]  # the identities of the files that the page says are closed


def read_anchors(page: Page, title: str) -> Anchors:
    anchors = Anchors([], set())
    for element, url in islice(_links(page), MOST_ANCHORS):
        label = _label(element)
        signal = _signal(shape_of(url), label, f"{label} {_styling(element)}")
        if not signal:
            continue
        if _is_restricted(element, url, title):
            anchors.restricted.add(identity(url))
        penalty = _penalty(element, url, label, page, title)
        if signal.score - penalty >= WORTH_A_REQUEST:
            anchors.candidates.append(signal.propose(url, penalty))
    return anchors


def _penalty(element: Element, url: str, label: str, page: Page, title: str) -> int:
    unrelated = _numbers(url).isdisjoint(_numbers(f"{page.url} {page.tags.first('citation_doi')}"))
    unlabelled = not (_SAYS_PDF.search(label) or _SAYS_FULL_TEXT.search(label))
    other_domain = registrable_domain(url) != registrable_domain(page.url)
    other_label = names_something_else(label, title) or _is_among_supplements(element)
    doubts = {
        Doubt.UNRELATED: unrelated,
        Doubt.UNLABELLED: unlabelled,
        Doubt.OTHER_DOMAIN: other_domain,
        # A toolbar is marked up as navigation too, but its link is to this very work.
        Doubt.NAVIGATION: unrelated and _is_in_navigation(element),
        # The label of an item's own file is often just its name, which is no second doubt.
        Doubt.OTHER_NAME: (unrelated or not other_label) and names_something_else(file_name(url), title),
        Doubt.OTHER_LABEL: other_label,
        Doubt.CITED_WORK: other_domain and unlabelled and len(_beside(element)) > _SENTENCES,
    }
    return sum(doubt.cost for doubt, holds in doubts.items() if holds)


def _numbers(url: str) -> set[str]:
    return set(_IDENTIFYING.findall(url.split("/", 3)[-1]))


def _is_in_navigation(element: Element) -> bool:
    ancestors = islice(element.iterancestors(), _MENU_DEPTH)
    return any(up.tag == "nav" or _NAVIGATION.search(names_of(up)) for up in ancestors)


def _links(page: Page) -> Iterator[tuple[Element, str]]:
    for element in page.content.iter("a", "area", "button"):
        links = [element.get(name, "") for name in _LINK_ATTRIBUTES]
        if script := element.get("onclick") or (links[0] if links[0].startswith("javascript:") else ""):
            links += _QUOTED_LINK.findall(script[:2000])
        urls = (page.resolve(link) for link in links if link and not link.startswith("#"))
        if url := next(filter(None, urls), None):
            yield element, url


def _label(element: Element) -> str:
    texts = [" ".join(islice(element.itertext(), 20)), *(element.get(name, "") for name in _LABEL_ATTRIBUTES)]
    texts += [image.get("alt", "") for image in islice(element.iter("img"), 2)]
    return " ".join(label for text in texts if 0 < len(label := fold(text[:1000])) <= _LONGEST_LABEL)


def _styling(element: Element) -> str:
    """An icon or a class may be all the label that a link has."""
    parts = islice(element.iter(), 4)
    return " ".join(
        f"{names_of(part)} {fold(part.get('type', '') + ' ' + part.get('src', '')[-30:])}" for part in parts
    )


def _signal(shape: Shape, label: str, styled_label: str) -> Signal | None:
    if shape is Shape.PDF:
        return PDF_ANCHOR
    if shape in {Shape.USELESS, Shape.RESOLVER, Shape.SERVICE} or _SAYS_FOR_SALE.search(styled_label):
        return None
    if _SAYS_OTHER_FORMAT.search(label) and not _SAYS_PDF.search(label):
        return None
    if _SAYS_PDF.search(styled_label):
        return PDF_ANCHOR if shape is Shape.DOWNLOAD else LABELLED_ANCHOR
    if shape is Shape.DOWNLOAD:
        return DOWNLOAD_ANCHOR
    return FULL_TEXT_ANCHOR if _SAYS_FULL_TEXT.search(label) else None


def _is_among_supplements(element: Element) -> bool:
    return any(
        up.tag == "figure" or _SUPPLEMENTS.search(names_of(up)) for up in islice(element.iterancestors(), _NEARBY)
    )


def _beside(element: Element) -> str:
    parent = element.getparent()
    return text_of(parent) if parent is not None and parent.tag in {"p", "span", "td", "li", "dd"} else ""


def _is_restricted(element: Element, url: str, title: str) -> bool:
    beside = _beside(element)
    said = _RESTRICTED.search(f"{names_of(element)} {fold(beside) if len(beside) < _SENTENCES else ''}")
    return "isAllowed=n" in url or bool(said and said[0] not in title)
