"""Retraction Watch's table, as Crossref gives it or as a spreadsheet saves it again."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from corescrapy.errors import Unreadable
from corescrapy.formats.dumps import entry
from corescrapy.formats.dumps.entry import Claim, DumpEntry
from corescrapy.formats.lines import blocks
from corescrapy.model import Provenance
from corescrapy.model.record import Update, UpdateKind
from corescrapy.values.dates import parse_date
from corescrapy.values.folding import fold
from corescrapy.values.identifiers import parse_doi, parse_identifier

Row = dict[str, str]
Report = Callable[[int, str], None]

HEADER_WITHIN = 20  # lines
_DOI, _NATURE = "originalpaperdoi", "retractionnature"
_DATES = "retractiondate", "originalpaperdate"
_NUMERIC_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)[./-](\d{4}|\d\d)(?!\d)")


@dataclass(frozen=True)
class HeaderRow:
    line: int
    separator: str
    names: list[str]


def find_header(head: bytes) -> HeaderRow | None:
    for number, line in enumerate(head.decode(errors="replace").splitlines()[:HEADER_WITHIN], 1):
        for separator in ",;\t|":
            names = [fold(cell).replace(" ", "") for cell in line.split(separator)]
            if _DOI in names and _NATURE in names:
                return HeaderRow(number, separator, names)
    return None


def read_retractions(
    stream: io.BufferedIOBase, header: HeaderRow, wanted: Callable[[Sequence[str], Sequence[str]], bool], report: Report
) -> tuple[int, list[DumpEntry]]:
    """How many rows there are, and an entry for each wanted paper with all its notices."""
    papers: dict[tuple[str, str], list[tuple[int, Row]]] = {}  # by DOI, or else by title and authors
    count, newest, day_first = 0, 0, False
    for line, row in _rows(stream, header, report):
        count += 1
        newest = max(newest, int(_number(row.get("recordid", "")) or 0))
        day_first = day_first or any(_shows_day_first(row.get(name, "")) for name in _DATES)
        doi, title = parse_doi(row[_DOI]), row.get("title", "")
        if wanted([doi] if doi else [], [title]):
            paper = (doi, "") if doi else (entry.title_key(title), fold(row.get("author", "")))
            papers.setdefault(paper, []).append((line, row))
    return count, [_entry(name, rows, f"{newest:012}", day_first, report) for (name, _), rows in papers.items()]


def _rows(stream: io.BufferedIOBase, header: HeaderRow, report: Report) -> Iterator[tuple[int, Row]]:
    text = islice(_text_lines(stream, report), header.line, None)
    reader = csv.reader(text, delimiter=header.separator, skipinitialspace=True)
    needed = max(header.names.index(_DOI), header.names.index(_NATURE))
    while True:
        line = header.line + reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            report(line, "a cell is too long, or a quotation mark is not closed")
            continue
        if any(_holds_rows(cell, header.separator) for cell in cells if "\n" in cell):
            report(line, f"a quotation mark is not closed, so lines up to {header.line + reader.line_num} are not read")
        row = dict(zip(header.names, cells, strict=False))
        if not any(cells) or fold(row.get(_DOI, "")).replace(" ", "") == _DOI:
            continue
        if len(cells) <= needed or any(cells[len(header.names) :]):
            report(line, f"it has {len(cells)} cell{'s' * (len(cells) > 1)}, and the header has {len(header.names)}")
        elif _kind(row) is None:
            report(line, f"RetractionNature is {row[_NATURE][:40]!r}, which is no known kind of notice")
        else:
            yield line, row


def _holds_rows(cell: str, separator: str) -> bool:
    later_cells = (each for line in cell.split("\n")[1:] if separator in line for each in line.split(separator))
    return any(_kind({_NATURE: each}) for each in later_cells)


def _text_lines(stream: io.BufferedIOBase, report: Report) -> Iterator[str]:
    for number, block in blocks(stream):
        if isinstance(block, Unreadable):
            report(number, str(block))
        else:
            yield from io.StringIO(block.decode(errors="replace"), newline=None)


def _kind(row: Row) -> UpdateKind | None:
    return UpdateKind.__members__.get(fold(row[_NATURE]).upper().replace(" ", "_"))


def _entry(paper: str, rows: list[tuple[int, Row]], as_of: str, day_first: bool, report: Report) -> DumpEntry:
    updates = []
    for line, row in rows:
        written = row.get("retractiondate", "")
        if not (date := _date(written, day_first)) and written:
            report(line, f"RetractionDate is {written[:40]!r} and not a date, so the notice is kept without one")
        reasons = entry.subjects(reason.strip("+ ") for reason in row.get("reason", "").split(";"))
        if kind := _kind(row):
            updates.append(Update(kind, date, parse_doi(row.get("retractiondoi", "")), reasons))
    first = rows[0][1]
    pmid = _number(first.get("originalpaperpubmedid", "")).lstrip("0")
    published = _date(first.get("originalpaperdate", ""), day_first)
    claim = Claim(
        dump=Provenance.RETRACTION_WATCH,
        paper=paper,
        doi=parse_doi(first[_DOI]),
        as_of=as_of,
        identifiers=list(filter(None, [parse_identifier(f"pmid:{pmid}")])),
        updates=updates,
    )
    return DumpEntry(
        claim=claim,
        titles=[entry.title_key(first.get("title", ""))],
        authors=[entry.person(name) for name in first.get("author", "").split(";") if name.strip()],
        years=[int(published[:4])] if published else [],
    )


def _number(text: str) -> str:
    """Spreadsheets and data frames add a decimal part, or group the digits."""
    digits = re.sub(r"[.,]00?$|[\s,.'’]", "", text)
    return digits if digits.isascii() and digits.isdecimal() and len(digits) < 10 else ""


def _shows_day_first(text: str) -> bool:
    date = _NUMERIC_DATE.match(text)
    return date is not None and (date[2] == "." or int(date[1]) > 12)


def _date(text: str, day_first: bool) -> str | None:
    """The month comes first, unless some date in the file shows that the day does."""
    if not (date := _NUMERIC_DATE.match(text)):
        return parse_date(text)
    month, day = (date[3], date[1]) if day_first else (date[1], date[3])
    century = "" if len(date[4]) == 4 else "19" if date[4] > "50" else "20"
    return parse_date(f"{century}{date[4]}-{month:0>2}-{day:0>2}")
