"""A PDF's sections and header, from how its lines are set."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from corescrapy.fulltext.pdf.page import Bookmark, Line, Place
from corescrapy.fulltext.pdf.structure.blocks import Block, BodyType, blocks_of, is_prose
from corescrapy.fulltext.pdf.structure.byline import authors_of
from corescrapy.fulltext.pdf.structure.floats import mark_asides, mark_captions
from corescrapy.fulltext.pdf.structure.headings import mark_headings, set_levels
from corescrapy.fulltext.pdf.structure.opening import Opening, mark_opening
from corescrapy.fulltext.pdf.structure.parts import body_start, sections_of
from corescrapy.fulltext.pdf.text import Joiner
from corescrapy.fulltext.section_names import part_named
from corescrapy.model.codec import plain
from corescrapy.model.fulltext import Part, Section


@dataclass(frozen=True, slots=True)
class Structure:
    sections: list[Section]
    header: dict[str, Any]
    is_understood: bool = True


def structure_of(
    lines: Sequence[Line], joiner: Joiner, entries: dict[Place, int], outline: Sequence[Bookmark], *, is_thesis: bool
) -> Structure:
    """Every line ends in one section. `entries` numbers the lines of each reference."""
    if not lines:
        return Structure([], {})
    try:
        return _from_layout(lines, joiner, entries, outline, is_thesis=is_thesis)
    except (ArithmeticError, LookupError, ValueError):  # a layout that makes no sense must not cost the text
        return Structure([Section(None, 1, Part.BODY, lines[0].page + 1, joiner.text(lines))], {}, is_understood=False)


def _from_layout(
    lines: Sequence[Line], joiner: Joiner, entries: dict[Place, int], outline: Sequence[Bookmark], *, is_thesis: bool
) -> Structure:
    body = BodyType.of([line for line in lines if line.place not in entries])
    blocks = blocks_of(lines, body, entries)
    for block in blocks:
        block.text = joiner.paragraph([line.text for line in block.lines])
        block.is_prose = is_prose(block, body)
    mark_captions(blocks, body)
    opening = mark_opening(blocks, body, is_thesis=is_thesis)
    header = _header(blocks, opening)
    mark_headings(blocks, body, outline)
    start = body_start(blocks, body, is_thesis=is_thesis)
    _mark_front(blocks[:start])
    set_levels([block for block in blocks[start:] if block.heading and block.part is None])
    mark_asides(blocks[start:], body)
    return Structure(sections_of(blocks, joiner), header)


def _mark_front(blocks: Sequence[Block]) -> None:
    for block in blocks:
        if block.part is None:
            block.part = Part.FRONT
            is_listed = block.heading[-1:].isdigit() or part_named(block.heading) in {
                None,
                Part.BODY,
            }  # in the contents
            block.heading = "" if is_listed else block.heading


def _header(blocks: Sequence[Block], opening: Opening) -> dict[str, Any]:
    header = {
        "title": " ".join(block.text for block in opening.title).rstrip("*∗†‡⋆ "),
        "authors": authors_of(blocks, opening),
        "abstract": opening.abstract_text,
        "subjects": opening.keywords,
    }
    return plain({name: value for name, value in header.items() if value})
