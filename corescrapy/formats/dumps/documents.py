"""The items of JSON that is not one a line: a list, a page of an API, or indented objects. None is held whole."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from corescrapy.errors import Unreadable
from corescrapy.formats.lines import BLOCK, LONGEST_LINE, take

# An envelope has no DOI before its list, as a work may have before a list of the same name.
_LIST_START = re.compile(r'\[|\{(?:(?!"(?:DOI|doi)"\s*:).){0,4000}?"(?:items|results)"\s*:\s*\[', re.DOTALL)
_NEXT_LIST = re.compile(r'"(?:items|results)"\s*:\s*\[|^\[|\] *\[|(?P<work>"(?:DOI|doi)"\s*:)', re.MULTILINE)
_INDENTED = re.compile(r"\{[ \t\r]*\n")
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_decode = json.JSONDecoder(strict=False).raw_decode


def is_document(head: bytes) -> bool:
    text = head[:8000].decode("utf-8-sig", errors="replace").lstrip()
    return bool(_LIST_START.match(text) or _INDENTED.match(text))


class Document:
    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._text, self._at = "", 0
        self._lines_passed = 0
        self._damage: Unreadable | None = None

    @property
    def line(self) -> int:
        """Of the item that was last given, or that could not be read."""
        return self._lines_passed + self._text.count("\n", 0, self._at) + 1

    def items(self) -> Iterator[Any]:
        """Raises Unreadable where it cannot go on."""
        self._peek()
        if start := _LIST_START.match(self._text, self._at):
            while start:
                self._at = start.end()
                yield from self._values("]")
                start = self._next_list()
        else:
            yield from self._values("")
        if self._damage:
            raise self._damage

    def _values(self, closing: str) -> Iterator[Any]:
        while (following := self._peek()) != closing:
            try:
                value, end = _decode(self._text, self._at)
            except RecursionError:
                raise Unreadable("it is nested too deeply, and the rest of the file is not read") from None
            except ValueError as error:  # perhaps only the end of what has been read so far
                if following and len(self._text) - self._at <= LONGEST_LINE and self._read_on():
                    continue
                why = getattr(error, "msg", "a number is too long") if following else "it is cut off"
                raise self._damage or Unreadable(f"it is not JSON ({why}), and nothing after it is read") from None
            yield value
            self._at = end

    def _next_list(self) -> re.Match[str] | None:
        """Pages of an API are often saved one after another."""
        while not (start := _NEXT_LIST.search(self._text, self._at)):
            self._at = max(self._at, len(self._text) - 100)
            if not self._read_on():
                break
        if start and start["work"]:
            self._at = start.start()
            raise Unreadable("a work follows the list, and nothing after it is read. Give it a file of its own")
        return start

    def _peek(self) -> str:
        while True:
            if between := _BETWEEN.match(self._text, self._at):
                self._at = between.end()
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _read_on(self) -> bool:
        if self._damage:
            return False
        data, self._damage = take(self._stream, max(BLOCK, len(self._text) - self._at))
        self._lines_passed = self.line - 1
        self._text, self._at = self._text[self._at :] + self._decoder.decode(data), 0
        return bool(data)
