"""Makes whole lines out of the pieces of text that a reader gives."""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median

from corescrapy.fulltext.pdf.page import LOWERED, RAISED, Line

ROWS_ACROSS = 6  # this many rows drawn across the gutter, and a quarter of the page, show the page's way of drawing
NUMBERED_LINES = 8
LONGEST_ROW = 2000
SMALLEST_TYPE = 3  # points
WIDEST_SPACE = 3  # in type sizes
_LABEL = re.compile(r"\[\d{1,3}\]|\d{1,3}[.)]")
_YEAR = re.compile(r"\D(?:19|20)\d\d\D")
_LINE_NUMBERS = (re.compile(r"^(\d{1,4})(?: |$)"), re.compile(r"(?:^| )(\d{1,4})$"))


def whole_rows(pieces: list[Line], centre: float) -> list[Line]:
    pieces = [piece for piece in pieces if piece.text]
    _correct_sizes(pieces)
    return _without_line_numbers(_with_labels(_joined(_column_by_column(pieces, centre))))


def _correct_sizes(pieces: list[Line]) -> None:
    """Bitmap fonts state no true size. A letter is about half as wide as its type is large."""
    long = [piece for piece in pieces[:20] if len(piece.text) > 20 and piece.size > 0]
    if not long:
        return
    error = median(2.2 * (piece.right - piece.left) / len(piece.text) / piece.size for piece in long)
    is_tiny = median(piece.size for piece in long) < SMALLEST_TYPE  # or the rows of a table would seem to be larger
    if (error > 4 and is_tiny) or 0.02 < error < 0.3:
        for piece in pieces:
            piece.size *= error


def _column_by_column(pieces: list[Line], centre: float) -> list[Line]:
    """Some programs draw two columns row by row."""
    crossings = sum(
        one.right < centre < other.left and abs(one.baseline - other.baseline) < one.size and len(one.text) > 20
        for one, other in pairwise(pieces)
    )
    if crossings < max(ROWS_ACROSS, len(pieces) // 4):
        return pieces
    ordered: list[Line] = []
    second_column: list[Line] = []
    for piece in pieces:
        if piece.left < centre < piece.right:
            ordered += second_column
            second_column.clear()
        (second_column if piece.left > centre else ordered).append(piece)
    return ordered + second_column


def _joined(pieces: list[Line]) -> list[Line]:
    """Readers break a line at a raised or lowered character, and at a wide space."""
    rows = pieces[:1]
    for piece in pieces[1:]:
        row = rows[-1]
        if not _follows(row, piece) or len(row.text) > LONGEST_ROW:
            rows.append(piece)
            continue
        _append(row, piece)
    return rows


def _append(row: Line, piece: Line) -> None:
    space = "" if piece.text[0] in ",.;)" else " "
    if row.marked or piece.marked:
        row.marked = _marked_beside(row, piece) + space + _marked_beside(piece, row)
    if not piece.lead_font.is_like(row.font) and not row.lead:
        row.lead = row.text
    elif piece.lead and not row.lead:
        row.lead = row.text + space + piece.lead
    if len(piece.text) > len(row.text):
        row.size, row.baseline, row.font = piece.size, piece.baseline, piece.font
    row.text += space + piece.text
    row.right = piece.right


def _marked_beside(piece: Line, other: Line) -> str:
    is_superscript = piece.size < 0.85 * other.size and piece.baseline > other.baseline + other.size / 6
    return f"{RAISED}{piece.text}{LOWERED}" if is_superscript else piece.marked or piece.text


def _follows(row: Line, piece: Line) -> bool:
    size = max(row.size, piece.size)
    return abs(piece.baseline - row.baseline) < 0.6 * size and -size < piece.left - row.right < WIDEST_SPACE * size


def _with_labels(rows: list[Line]) -> list[Line]:
    """The numbers of a list may be drawn apart from its entries."""
    labels: defaultdict[int, list[Line]] = defaultdict(list)
    for row in rows:
        if len(row.text) < 6 and _LABEL.fullmatch(row.text):
            labels[round(row.baseline)].append(row)
    if not labels:
        return rows
    for row in rows:
        for label in labels.get(round(row.baseline), [])[:4]:
            if label.text and label.left < row.left and row.text and _follows(label, row):
                row.text, row.left, label.text = f"{label.text} {row.text}", label.left, ""
    return [row for row in rows if row.text]


def _without_line_numbers(rows: list[Line]) -> list[Line]:
    """Manuscripts number every line, which would put digits into the title and each reference."""
    if sum(row.text[0].isdigit() or row.text[-1].isdigit() for row in rows) < max(NUMBERED_LINES, 0.45 * len(rows)):
        return rows
    for pattern in _LINE_NUMBERS:
        numbered = [(row, int(number[1])) for row in rows if (number := pattern.search(row.text))]
        in_step = [(one, other) for (one, low), (other, high) in pairwise(numbered) if high == low + 1]
        # Numbered references, or a table with a row for each year.
        are_dated = sum(bool(_YEAR.search(f" {one.text} ")) for one, _ in in_step) > 0.8 * len(in_step)
        if len(in_step) >= max(NUMBERED_LINES, 0.7 * sum(not row.text.isdigit() for row in rows)) and not are_dated:
            for row in {id(row): row for pair in in_step for row in pair}.values():
                row.text = pattern.sub("", row.text)
            break
    return [row for row in rows if row.text]
