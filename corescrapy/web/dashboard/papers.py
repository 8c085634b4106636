"""A work with its versions, and one record with what became of it."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response

from corescrapy.jobs.retrying import can_be_audited, retry_records, search_state
from corescrapy.model import Part, Record
from corescrapy.publish.bibtex import bibtex
from corescrapy.publish.ris import ris
from corescrapy.search.documents import Kind
from corescrapy.search.entries import IndexEntry
from corescrapy.search.language import equal, none_of
from corescrapy.search.similar import description, similar
from corescrapy.web.api.lookup import TheOutput, TheWork, downloadable
from corescrapy.web.dashboard.downloads import attachment
from corescrapy.web.dashboard.sign_in import reply_to_change
from corescrapy.web.figures.roster import roster
from corescrapy.web.operator import Operator
from corescrapy.web.pages import render
from corescrapy.web.site import Site, TheSite

SIMILAR = 5
LISTED = 50  # of its versions, of the works that cite it, and of those that it cites
WRITERS = {"bib": bibtex, "ris": ris}

router = APIRouter()

Extension = Literal["bib", "ris"]


@router.get("/works/{identifier:name}/citation.{extension}")
def cite_work(work: TheWork, extension: Extension) -> Response:
    return attachment(work.id, extension, [WRITERS[extension](_cited(work)).encode()])


@router.get("/records/{identifier:name}/citation.{extension}")
def cite_record(entry: TheOutput, extension: Extension) -> Response:
    return attachment(entry.id, extension, [WRITERS[extension](_cited(entry)).encode()])


@router.get("/works/{identifier:name}")
def work_page(request: Request, site: TheSite, work: TheWork) -> Response:
    index = site.index
    alike = similar(index, description(work.record), none_of(equal("id", work.number)), SIMILAR)
    neighbours = {"Cites": site.works.cites(work.id), "Cited by": site.works.cited_by(work.id)}
    return render(
        request,
        "dashboard/work.html",
        versions=work.versions[:LISTED],
        givers=work.as_work().provenance,
        similar=[each for each in alike if each.id != work.id][:SIMILAR],
        neighbours={name: (len(ids), index.load(Kind.WORK, ids[:LISTED])) for name, ids in neighbours.items()},
        **_of_either(site, work),
    )


@router.get("/records/{identifier:name}")
def record_page(request: Request, site: TheSite, entry: TheOutput) -> Response:
    return render(
        request,
        "dashboard/record.html",
        is_harvested=site.store.records.raw(entry.id) is not None,
        work=next(iter(site.index.load(Kind.WORK, [entry.id])), None),
        findings=sorted(site.store.findings.about(entry.id), key=lambda each: len(each.severity.and_worse())),
        can_be_audited=can_be_audited(site.store, entry.record),
        audit_due=site.store.layers.audit_due(entry.id),
        case=next(iter(site.store.reviews.about(entry.id)), None),
        **_of_either(site, entry),
    )


@router.post("/records/{identifier:name}/retry")
def try_again(operator: Operator, site: TheSite, entry: TheOutput) -> Response:
    record = entry.record
    hindrance = search_state(site.store, record).hindrance
    if hindrance and not can_be_audited(site.store, record):
        raise HTTPException(409, str(hindrance))
    retry_records(site.store, [record])
    return reply_to_change(site, operator, f"/records/{entry.id}#fulltext", {"record": entry.id, "due": True})


def _of_either(site: Site, entry: IndexEntry) -> dict[str, Any]:
    readable = entry.served_copy(site.config.serve_files)
    sections = site.store.files.sections_of(readable.fulltext) if readable else []
    return {
        "entry": entry,
        "record": entry.record,
        "pdf": downloadable(site, entry),
        "readable": readable,
        "sections": [section for section in sections if section.part not in {Part.FRONT, Part.REFERENCES}],
        "citations": {extension: write(_cited(entry)) for extension, write in WRITERS.items()},
        "search_state": partial(search_state, site.store),
        "roster": site.cache.get(roster, site.index),
        "link": site.library.link(entry.record),
    }


def _cited(entry: IndexEntry) -> Record:
    return replace(entry.record, id=entry.id)
