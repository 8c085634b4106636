"""The addresses of a paper's authors, by the marks that stand before them."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from corescrapy.fulltext.pdf.page import LOWERED, RAISED
from corescrapy.fulltext.pdf.structure.blocks import Block
from corescrapy.fulltext.pdf.structure.opening import IMPRINT, INSTITUTION
from corescrapy.model.fulltext import Part

MOST_BLOCKS = 40  # of one list
SUPERSCRIPT = re.compile(f"{RAISED}([^{LOWERED}]*){LOWERED}")
_OPENS_WITH_A_MARK = re.compile(rf"{RAISED}|\d\d?\.? ?[A-Z]")
_CLOSING_LIST = re.compile(r"(?:Authors?.? (?:details|affiliations?)|Affiliations)\b", re.IGNORECASE)
_CONTACT = re.compile(
    r"[;,.]? *(?:\(?\b(?:e-?mails?\b|(?:tel|fax)\b(?=\W*(?:\d|fax))).*|(?<!\S)\S+@.*|[*∗†‡✉\uf02a].*)", re.IGNORECASE
)


def marked_affiliations(early: Sequence[Block], blocks: Sequence[Block]) -> dict[str, str]:
    """From the `early` blocks under the title, and from the list that some journals print at the end."""
    lists = [
        _with_what_runs_on(early[index : index + MOST_BLOCKS])
        for index, block in enumerate(early)
        if block.part not in {Part.ABSTRACT, Part.REFERENCES} and _OPENS_WITH_A_MARK.match(block.marked_lines[0])
    ]
    closing = next((index for index, block in enumerate(blocks) if _CLOSING_LIST.match(block.text)), None)
    if closing is not None:
        lists.insert(0, f"{blocks[closing].text} {_with_what_runs_on(blocks[closing + 1 :][:MOST_BLOCKS])}")
    places: dict[str, str] = {}
    for text in lists:
        for mark, words in _raised(text) if text[0] == RAISED else _numbered(SUPERSCRIPT.sub(r"\1", text)):
            place = " ".join(_CONTACT.sub("", words[:1000]).strip(" ,;.|").removesuffix(" and").split())
            if 5 < len(place) < 400:
                places.setdefault(mark, place)
    return places if any(map(INSTITUTION.search, places.values())) else {}


def _with_what_runs_on(blocks: Sequence[Block]) -> str:
    """A superscript upsets the spacing of lines, so one address may lie in two blocks."""
    lines = [line for block in blocks[:1] for line in block.marked_lines]
    for above, block in pairwise(blocks):
        is_next_line = above.is_just_above(block, 1.7) and block.has_size(above.size) and block.font == above.font
        if not is_next_line or IMPRINT.match(block.first.text):
            break
        lines += block.marked_lines
    return " ".join(lines)


def _raised(text: str) -> Iterator[tuple[str, str]]:
    pieces = SUPERSCRIPT.split(text)
    return zip((mark.strip(" ,)") for mark in pieces[1::2]), pieces[2::2], strict=True)


def _numbered(text: str) -> Iterator[tuple[str, str]]:
    """Only the next number in order begins an address: the others are of streets and districts."""
    first = re.match(r"\d+", text)
    marks: list[re.Match[str]] = []
    for number in count(int(first[0]) if first else 1):
        mark = re.compile(rf"(?<!\S)({number})\.? ?(?=[A-Z]\w)").search(text, marks[-1].end() if marks else 0)
        if mark is None:
            break
        marks.append(mark)
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    return ((mark[1], text[mark.end() : end]) for mark, end in zip(marks, ends, strict=False))


def unmarked_affiliation(page: Sequence[Block], byline: Sequence[Block]) -> list[str]:
    """One address under one run of names is that of them all."""
    if len(byline) != 1:
        return []
    own = [line.text for line in byline[0].lines]
    below = [
        line.text
        for block in page
        if byline[0].is_just_above(block, 3) and block.part is not Part.ABSTRACT
        for line in block.lines
    ]
    lines = [*own, *below]
    start = next((index for index, line in enumerate(lines) if INSTITUTION.search(line)), len(lines))
    place = _CONTACT.sub("", ", ".join(line.rstrip(",") for line in lines[start:])).strip(" ,;.")
    return [place] if 5 < len(place) < 200 else []
