"""From a PDF's bytes to a verdict. This runs in a worker: see `pool`."""

from collections.abc import Callable, Sequence
from hashlib import sha256

from corescrapy.fulltext.pdf.claim import Claim, Engine, Refusal, Verdict
from corescrapy.fulltext.pdf.document import Document, opened
from corescrapy.fulltext.pdf.front import NEEDS_OCR, Front
from corescrapy.fulltext.pdf.kinds import doctype, refuse_supplement, refuse_wrong_kind
from corescrapy.fulltext.pdf.layout import without_running_heads
from corescrapy.fulltext.pdf.ocr import Ocr
from corescrapy.fulltext.pdf.own_doi import own_doi
from corescrapy.fulltext.pdf.page import PdfPage
from corescrapy.fulltext.pdf.references import find_references
from corescrapy.fulltext.pdf.structure import structure_of
from corescrapy.fulltext.pdf.text import Joiner
from corescrapy.fulltext.pdf.verify import bears, verify
from corescrapy.fulltext.pdf.wording import Agreement
from corescrapy.model import Doctype, Fulltext, FulltextStatus, TextOrigin
from corescrapy.model.fulltext import MINER_VERSION
from corescrapy.values.language_detection import language_of_text

READER_FAILURES = {FulltextStatus.DAMAGED, FulltextStatus.NO_TEXT}


def examine(content: bytes, claim: Claim, engine: Engine | Ocr = Engine.PDFIUM) -> Verdict:
    """Whether this is the paper that the record describes, and if so what is in it."""

    def judge(document: Document) -> Verdict:
        front = Front.of(document)
        match = verify(front, claim)
        refuse_supplement(front, match, claim)
        pages = _past_covers(document, front)
        fulltext, remark = _mine(content, document, front)
        refuse_wrong_kind(pages, fulltext.doctype, bool(fulltext.references), claim)
        how = "" if match.agreement is Agreement.EXACT else ", with small differences,"
        return Verdict(
            fulltext, f"The PDF bears the record's title{how} on page {match.page.lines[0].page + 1}{remark}."
        )

    return _read(content, engine, judge)


def survey(content: bytes, titles: Sequence[str], engine: Engine | Ocr = Engine.PDFIUM) -> tuple[Verdict, list[bool]]:
    """What is in the file, and for each title whether the file bears it."""
    matches = [False] * len(titles)

    def judge(document: Document) -> Verdict:
        front = Front.of(document)
        fulltext, remark = _mine(content, document, front)
        matches[:] = [bears(front, title) for title in titles]
        return Verdict(fulltext, f"The PDF was read{remark}.")

    return _read(content, engine, judge), matches


def _read(content: bytes, engine: Engine | Ocr, judge: Callable[[Document], Verdict]) -> Verdict:
    try:
        with opened(content, engine) as document:
            return judge(document)
    except Refusal as refusal:
        verdict = refusal.verdict
    except (ArithmeticError, RecursionError, ValueError) as error:  # from sizes and places that no real page has
        verdict = Verdict(Fulltext(FulltextStatus.DAMAGED), f"The PDF is damaged: its pages make no sense ({error}).")
    if isinstance(engine, Ocr) and verdict.reason.endswith(NEEDS_OCR):
        return Verdict(verdict.fulltext, "The PDF has no text to verify, and OCR found none.")
    if engine is Engine.PDFIUM and verdict.fulltext.status in READER_FAILURES:
        second_opinion = _read(content, Engine.PDFMINER, judge)
        if second_opinion.fulltext.status not in READER_FAILURES:
            return second_opinion
    return verdict


def _past_covers(document: Document, front: Front) -> list[PdfPage]:
    return list(document)[front.pages[0].lines[0].page :]


def _mine(content: bytes, document: Document, front: Front) -> tuple[Fulltext, str]:
    """Also gives the end of a sentence, for a scan or where something was lost."""
    pages = _past_covers(document, front)
    lines = without_running_heads(pages)
    joiner = Joiner(lines)
    cited = find_references(lines, joiner)
    text = joiner.text(lines)
    share_before_references = cited.start / len(lines) if cited.start else 1
    doi = own_doi(pages)
    kind = doctype(pages, front, is_scholarly=bool(cited.references or doi))
    structure = structure_of(lines, joiner, cited.entries, document.outline(), is_thesis=kind is Doctype.THESIS)
    fulltext = Fulltext(
        FulltextStatus.FOUND,
        sha256=sha256(content).hexdigest(),
        pages=document.length,
        language=language_of_text(text[: int(len(text) * share_before_references)]),
        doctype=kind,
        references=cited.references,
        doi=doi,
        text=text,
        read_from=document.origin,
        header=structure.header,
        sections=structure.sections,
        miner_version=MINER_VERSION,
    )
    missing = ", ".join(map(str, sorted(set(cited.missing))[:10]))
    remark = ", as a scan, by OCR" if document.origin is TextOrigin.OCR else ""
    remark += "" if structure.is_understood else "; its layout was not understood, so its text is one section"
    return fulltext, remark + (f"; its reference list lacks number {missing}" if missing else "")
