"""Metadata in a page's scripts, as tags named `script.*`: JSON-LD, and the object that IEEE Xplore renders from."""

import json
import re
from collections.abc import Iterator
from typing import Any

from lxml.etree import _Element as Element

Node = dict[str, Any]

# Best first: a site's plug-in may describe as a plain Article what the page also describes exactly.
_WORK_TYPES = (
    "ScholarlyArticle", "MedicalScholarlyArticle", "Thesis", "Chapter", "Report", "Dataset", "Book",
    "SoftwareSourceCode", "PresentationDigitalDocument", "TechArticle", "Article", "NewsArticle", "BlogPosting",
    "DigitalDocument", "CreativeWork",
)  # fmt: skip
_WORK_KEYS = {
    "title": "headline name", "alternative": "alternativeHeadline alternateName", "abstract": "abstract description",
    "date": "datePublished", "first_page": "pageStart pagination", "last_page": "pageEnd", "publisher": "publisher",
    "language": "inLanguage", "keywords": "keywords", "license": "license",
    "pdf": "encoding associatedMedia distribution",
}  # fmt: skip
_CONTAINER_KEYS = {"volume": "volumeNumber", "issue": "issueNumber", "issn": "issn"}
_MOST_CONTAINERS = 4  # issue, volume, periodical, series

_DOCUMENT_OBJECT = re.compile(r"\.document\.metadata\s?=\s?(?=\{)")
_DOCUMENT_KEYS = {
    "title": "title", "abstract": "abstract", "author": "authors", "identifier": "doi", "issn": "issn",
    "date": "publicationDate publicationYear", "volume": "volume", "issue": "issue", "first_page": "startPage",
    "last_page": "endPage", "publisher": "publisher", "type": "contentType",
}  # fmt: skip
_DECODER = json.JSONDecoder(strict=False)  # sites leave raw line breaks in their strings


def script_tags(root: Element) -> Iterator[tuple[str, str]]:
    linked: list[Node] = []
    for script in root.iter("script"):
        text = script.text or ""
        if "ld+json" in script.get("type", "").lower():
            linked += _nodes(json_at(text, min((at for at in map(text.find, "{[") if at >= 0), default=0)))
        elif match := _DOCUMENT_OBJECT.search(text):
            for document in _nodes(json_at(text, match.end())):
                yield from _document_tags(document)
    yield from _linked_data_tags(linked)


def json_at(text: str, start: int) -> Any:
    """The JSON value that begins there, or None."""
    try:
        return _DECODER.raw_decode(text, start)[0]
    except (ValueError, RecursionError):
        return None


def _document_tags(document: Node) -> Iterator[tuple[str, str]]:
    yield from _renamed(document, _DOCUMENT_KEYS)
    if document.get("isJournal"):
        yield from _renamed(document, {"journal": "publicationTitle"})


def _linked_data_tags(top: list[Node]) -> Iterator[tuple[str, str]]:
    nodes = top + [inner for node in top for inner in _nodes(node.get("@graph"))]
    nodes += [inner for node in nodes for inner in _nodes(node.get("mainEntity"))]
    by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}

    def follow(value: Any) -> list[Any]:
        """Each node once, however often the list names it."""
        found = (by_id.get(str(v.get("@id")), v) if isinstance(v, dict) and len(v) == 1 else v for v in _listed(value))
        return list({id(each): each for each in found}.values())

    kind, work = next(((kind, node) for kind in _WORK_TYPES for node in nodes if kind in _types(node)), ("", {}))
    work = {key: follow(value) for key, value in work.items()}
    yield "script.type", kind
    yield from _renamed(work, _WORK_KEYS | _CONTAINER_KEYS)
    for key in "doi", "identifier", "sameAs", "@id":
        yield from _renamed(work, {"identifier": key})
    for person in work.get("author") or work.get("creator") or ():
        yield from _person_tags(person)
    containers = _nodes(work.get("isPartOf"))
    for _ in range(_MOST_CONTAINERS):
        for container in containers:
            yield from _renamed(container, _CONTAINER_KEYS)
            if "Periodical" in _types(container) or "issn" in container:
                yield from _renamed(container, {"journal": "name"})
        containers = _nodes(follow(containers[0].get("isPartOf"))) if containers else []


def _person_tags(person: Any) -> Iterator[tuple[str, str]]:
    if isinstance(person, dict) and not person.get("name"):
        yield "script.author", ", ".join(_texts(person.get("familyName")) + _texts(person.get("givenName")))
    else:
        yield from (("script.author", name) for name in _texts(person))
    for node in _nodes(person):
        for key in "@id", "identifier", "sameAs", "url":
            yield from _renamed(node, {"author_orcid": key})


def _renamed(node: Node, keys_of_tag: dict[str, str]) -> Iterator[tuple[str, str]]:
    for tag, keys in keys_of_tag.items():
        texts = next((texts for key in keys.split() if (texts := _texts(node.get(key)))), [])
        yield from ((f"script.{tag}", text) for text in texts)


def _texts(value: Any) -> list[str]:
    """JSON-LD lets any value be a string, a number, an object that stands for one, or a list of these."""
    keys = ("contentUrl", "@value", "value", "name", "url", "@id")
    plain = [next(filter(None, map(v.get, keys)), None) if isinstance(v, dict) else v for v in _listed(value)]
    return [str(v) for v in plain if type(v) in {str, int} and v != ""]


def _types(node: Node) -> list[str]:
    return [re.split("[/:]", name)[-1] for name in _texts(node.get("@type"))]


def _nodes(value: Any) -> list[Node]:
    return [node for node in _listed(value) if isinstance(node, dict)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
