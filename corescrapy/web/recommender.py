"""The Recommender: papers like a given one, that can be read here."""

import re
from itertools import combinations
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field

from corescrapy.search.cited_papers import TELLING_TITLE
from corescrapy.search.documents import Kind
from corescrapy.search.entries import IndexEntry
from corescrapy.search.language import all_of, equal, having, none_of
from corescrapy.search.papers import titles
from corescrapy.search.similar import READ_CHARACTERS, description, similar
from corescrapy.values.folding import fold
from corescrapy.web.api.asking import Asked, Names, get_and_post, reading, spelt
from corescrapy.web.api.lookup import downloadable, named, unknown
from corescrapy.web.api.papers import OUTPUTS, WORKS
from corescrapy.web.api.replies import as_json
from corescrapy.web.api.shapes import TheCall, without, written
from corescrapy.web.site import Site

MOST_RECOMMENDED = 100
MOST_TITLE_PIECES = 12

_SEPARATOR = re.compile(r"[|·•»«›—–:()\[\]\"“”]|\s[-/]+\s|[.,]\s")

router = APIRouter(tags=["Recommender"])

ResultType = Annotated[Literal["output", "work"], spelt(lambda kind: kind.removesuffix("s"))]


class Recommend(Asked):
    identifier: str = Field("", description="Of a paper that is here: `core:` and its id, a DOI or an OAI identifier.")
    title: str = Field("", description="Of any paper.")
    abstract: str = Field("", description="Of any paper.")
    text: str = Field("", description=f"Any text. Of all three, the first {READ_CHARACTERS:,} characters are read.")
    limit: int = Field(5, ge=1, le=MOST_RECOMMENDED, description="Papers to give.")
    result_type: ResultType = Field("output", description="An output is the version that has the PDF.")
    data_provider_id: int = Field(0, ge=0, lt=10**18, description="Only papers that this source has.")
    exclude: Names = Field([], description="Keys to leave out, such as `fullText`.")


@get_and_post(router, "/v3/recommend", Recommend)
def recommend_papers(asked: Annotated[Recommend, reading(Recommend)], call: TheCall) -> Response:
    """A list of papers with a PDF, the most alike first. Never the paper itself, or one that was retracted."""
    site, works = call.site, _alike(call.site, asked)
    if asked.result_type == "output":
        works = site.index.load(Kind.RECORD, [copy.id for work in works if (copy := downloadable(site, work))])
    shape = without((WORKS if asked.result_type == "work" else OUTPUTS).shape, asked.exclude)
    return as_json(written(shape, work, call) for work in works)


def _alike(site: Site, asked: Recommend) -> list[IndexEntry]:
    own = named(site, Kind.WORK, asked.identifier)[:1]
    text = " ".join([*(description(work.record) for work in own), asked.title, asked.title, asked.abstract, asked.text])
    if not own and not text.strip():
        if asked.identifier:
            raise unknown("work", asked.identifier)
        raise HTTPException(400, "Give an identifier, a title, an abstract or a text.")
    of_source = [equal("dataProviders", asked.data_provider_id)] if asked.data_provider_id else []
    among = all_of(having("downloadUrl"), none_of(having("retracted")), *of_source)
    # By title too, since records that are not linked yet are works by themselves.
    seen = {name for work in own for name in _names(work)}
    page_title = _PageTitle(asked.title[:READ_CHARACTERS])
    chosen = []
    for work in similar(site.index, text.strip(), among, asked.limit):
        names = _names(work)
        if seen.isdisjoint(names) and not page_title.is_of(work) and downloadable(site, work):
            seen |= names
            chosen.append(work)
    return chosen[: asked.limit]


class _PageTitle:
    """It may have the site's name, an author or a year before or after the paper's own."""

    def __init__(self, text: str) -> None:
        pieces = _SEPARATOR.split(text, MOST_TITLE_PIECES)
        self._runs = {fold(" ".join(pieces[start:end])) for start, end in combinations(range(len(pieces) + 1), 2)}
        self._words = f" {fold(text)} "

    def is_of(self, work: IndexEntry) -> bool:
        return any(
            title in self._runs or (len(title) >= TELLING_TITLE and f" {title} " in self._words)
            for title in filter(None, map(fold, titles(work)))
        )


def _names(work: IndexEntry) -> set[str]:
    return {name for version in work.versions for name in (version.id, version.doi, fold(version.title or "")) if name}
