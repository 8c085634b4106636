"""Splits a reference list whose entries have labels: [1], 1., (1), 1 or [Knu84]."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from corescrapy.fulltext.pdf.page import Line
from corescrapy.fulltext.pdf.references.headings import is_caption, is_closing_heading

BRACKETED = re.compile(r"[\[［【] ?(\d{1,4}) ?[\]\[］】]\.?\s*")
NUMBERED = (
    BRACKETED,
    re.compile(r"(\d{1,4}) ?[.．](?!\d)\s*"),
    re.compile(r"[(（]?(\d{1,3})[)）]\s*"),
    re.compile(r"(\d{1,3})(?: +(?=[^\W\d])|(?=[A-Z][a-z.]))"),
)
KEYED = re.compile(r"\[[^\W\d][^\[\]]{1,50}\]\s*")
_LATER_LABEL = re.compile(r"(?<=[.)]) (?=\[\d{1,3}\] [A-Z])")
FIRST_WITHIN = 4  # lines of the heading
LARGEST_GAP = 3  # in the numbering
MOST_ENTRY_LINES = 14


def first_label(text: str) -> int | None:
    if not (text[0].isdigit() or text[0] in "[(［（【"):
        return None
    return next((int(label[1]) for style in NUMBERED if (label := style.match(text))), None)


def labelled_entries(lines: Sequence[Line]) -> tuple[list[list[Line]], list[int]] | None:
    """The lines of each entry, less its label and in the order of the labels, and the numbers that are missing."""
    if not lines:
        return None
    if KEYED.match(lines[0].text):
        end = next((index for index, line in enumerate(lines) if is_closing_heading(line.text)), len(lines))
        keyed = [index for index in range(end) if KEYED.match(lines[index].text) and _is_outdented(lines, index)]
        return [_entry(lines[start:stop], KEYED) for start, stop in pairwise([*keyed, end])], []
    for style in NUMBERED:
        if not any(style.match(line.text) for line in lines[:FIRST_WITHIN]):
            continue
        if style is BRACKETED:
            lines = [part for line in lines for part in _split_at_labels(line)]
        numbers = _sequence(lines, style)
        first = next(iter(numbers), FIRST_WITHIN)
        if (len(numbers) > 2 and first < FIRST_WITHIN) or numbers.get(0) == 1:
            entries = {
                numbers[start]: _entry(lines[start:end], style) for start, end in pairwise([*numbers, len(lines)])
            }
            missing = [number for number in range(min(entries), max(entries)) if number not in entries]
            return [entries[number] for number in sorted(entries) if entries[number]], missing
    return None


def _split_at_labels(line: Line) -> list[Line]:
    """Short entries may share a line."""
    if line.text.rfind("[") <= 0 or not BRACKETED.match(line.text):
        return [line]
    return [replace(line, text=text) for text in _LATER_LABEL.split(line.text)]


def _sequence(lines: Sequence[Line], style: re.Pattern[str]) -> dict[int, int]:
    """The number that each line begins, for the lines whose numbers run in sequence: others are volumes or pages."""
    labels = [(index, int(label[1])) for index, line in enumerate(lines) if (label := style.match(line.text))]
    numbers: dict[int, int] = {}
    seen: set[int] = set()
    last, last_index = 0, 0
    for position, (index, number) in enumerate(labels):
        coming = [later for _, later in labels[position + 1 : position + 4]]
        is_next = number == last + 1
        skips_some = last < number <= last + LARGEST_GAP and (style is BRACKETED or last + 1 not in coming)
        fills_a_gap = style is BRACKETED and number < last
        begins_a_run = coming[:2] == [number + 1, number + 2]
        if number in seen or not number or not (is_next or skips_some or fills_a_gap or begins_a_run):
            continue
        resumes = is_next and _is_like(lines[index], lines[last_index])
        if seen and not resumes and _is_interrupted(lines[last_index:index]):
            break
        numbers[index], last, last_index = number, number, index
        seen.add(number)
    return numbers


def _is_interrupted(between: Sequence[Line]) -> bool:
    return len(between) > 2 * MOST_ENTRY_LINES or any(is_closing_heading(line.text) for line in between[1:])


def _is_like(line: Line, entry: Line) -> bool:
    """Whether a list goes on after a table or a section of methods, and this is not some other numbered line."""
    return line.has_size(entry.size) and line.page - entry.page <= 4 and line.text.count(",") + line.text.count(".") > 2


def _is_outdented(lines: Sequence[Line], index: int) -> bool:
    """A continued line may begin with a bracket too, as in "[Online]"."""
    return index == 0 or any(map(str.isdigit, lines[index].text[:50])) or lines[index].left < lines[index - 1].left - 2


def _entry(lines: Sequence[Line], label: re.Pattern[str]) -> list[Line]:
    """Up to where something else begins: a heading, other type, or text after a gap."""
    kept = [replace(lines[0], text=label.sub("", lines[0].text, count=1))]
    size = max(lines[:2], key=lambda line: len(line.text)).size if len(lines[0].text) < 8 else lines[0].size
    for above, line in pairwise(lines[: 2 * MOST_ENTRY_LINES]):
        if len(kept) >= MOST_ENTRY_LINES and above.text.count(",") < 3:  # only a list of authors runs so long
            break
        drop = above.baseline - line.baseline
        is_apart = above.text.endswith(".") and (drop > 2.6 * size or (len(kept) > 1 and drop > 1.5 * _leading(lines)))
        if is_apart or abs(line.size - size) > 0.17 * size or is_closing_heading(line.text) or is_caption(line.text):
            break
        kept.append(line)
    return [line for line in kept if line.text]


def _leading(lines: Sequence[Line]) -> float:
    return max(lines[0].baseline - lines[1].baseline, lines[0].size)
