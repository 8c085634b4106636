"""The characters of one page as pdfium has them: where each stands, and in what type."""

import re
import unicodedata
from bisect import bisect_left
from ctypes import byref, c_double, c_int, create_string_buffer
from math import hypot
from typing import Any

import pypdfium2
from pypdfium2 import raw

from corescrapy.fulltext.pdf.glyphs import DRAWN_ACCENTS, LOW_ACCENTS
from corescrapy.fulltext.pdf.page import Font

ERASED = "\uffff"  # stands for a character that was taken out, so that the others keep their places
TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_ACCENT = re.compile(f"[{re.escape(''.join(DRAWN_ACCENTS))}]")
_ITALIC_FLAG = 1 << 6


class TextPage:
    """Indexes are places in `text`."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.page = page
        self._textpage = page.get_textpage()
        self._handle = self._textpage.raw
        self.width, self.height = page.get_size()
        self._left, self._bottom, *_ = page.get_bbox()  # its corner need not be at 0, 0
        self.rotation: int = page.get_rotation()
        self.characters: int = self._textpage.count_chars()
        self.text: str = self._textpage.get_text_range()
        self._in_step = len(self.text) == self.characters
        self._wide = [] if self._in_step else [wide.start() for wide in TWO_UNITS.finditer(self.text)]
        self._x, self._y, self._matrix = c_double(), c_double(), raw.FS_MATRIX()
        self._name, self._flags = create_string_buffer(256), c_int()
        self._font_buffers = self._name, len(self._name), byref(self._flags)  # made once, as they are much used
        self._fonts: dict[bytes, Font] = {}
        self._put_accents_on_letters()

    def size(self, index: int) -> float:
        character = self._printed(index)
        raw.FPDFText_GetMatrix(self._handle, character, self._matrix)
        size: float = raw.FPDFText_GetFontSize(self._handle, character)
        return abs(size) * hypot(self._matrix.c, self._matrix.d)

    def font(self, index: int) -> Font:
        if not raw.FPDFText_GetFontInfo(self._handle, self._printed(index), *self._font_buffers):
            return Font()
        name = self._name.value
        if name not in self._fonts:
            self._fonts[name] = Font.named(name.decode("latin-1"), is_italic=bool(self._flags.value & _ITALIC_FLAG))
        return self._fonts[name]

    def text_object(self, index: int) -> Any:
        return raw.FPDFText_GetTextObject(self._handle, self._printed(index))

    def marked_content(self, index: int) -> int:
        drawn = self.text_object(index)
        return int(raw.FPDFPageObj_GetMarkedContentID(drawn)) if drawn else -1

    def origin(self, index: int) -> tuple[float, float]:
        """On the page as it is shown."""
        raw.FPDFText_GetCharOrigin(self._handle, self._character(index), self._x, self._y)
        x, y = self._x.value - self._left, self._y.value - self._bottom
        if not self.rotation:
            return x, y
        turned = {90: (y, self.height - x), 180: (self.width - x, self.height - y), 270: (self.width - y, x)}
        return turned[self.rotation]

    def is_blank_at(self, x: float, y: float, width: float) -> bool:
        return self._textpage.get_index(x + self._left, y + self._bottom, width, 1) is None

    def _put_accents_on_letters(self) -> None:
        """TeX and others draw an accent as a glyph of its own, which may come anywhere in the line's text."""
        accents = list(_ACCENT.finditer(self.text))
        text = list(self.text) if accents else []
        for accent in accents:
            letter = self._letter_under(index := accent.start())
            if letter is None:
                continue
            composed = unicodedata.normalize("NFC", text[letter].replace("ı", "i") + DRAWN_ACCENTS[accent[0]])
            if len(composed) == 1:
                text[letter], text[index] = composed, ERASED
                for space in self._false_spaces(index):
                    text[space] = ERASED
        self.text = "".join(text) or self.text

    def _letter_under(self, accent: int) -> int | None:
        left, bottom, right, top = self._box(accent)
        size = self.size(accent)
        if top - bottom > 0.4 * size:  # a real euro sign
            return None
        y = top + size / 4 if self.text[accent] in LOW_ACCENTS else bottom - size / 4
        character = self._textpage.get_index((left + right) / 2, y, size / 8, size / 8)
        if character is None:
            return None
        index = bisect_left(range(len(self.text)), character, key=self._character)
        return index if index != accent and self.text[index : index + 1].isalpha() else None

    def _false_spaces(self, accent: int) -> list[int]:
        """The jump to an accent and back looks like a space, though the letters on either side of it touch."""
        spaces = [index for index in (accent - 1, accent + 1) if self.text[index : index + 1] == " "]
        before, after = min([accent, *spaces]) - 1, max([accent, *spaces]) + 1
        if not spaces or before < 0 or after >= len(self.text):
            return []
        touch = abs(self._box(after)[0] - self._box(before)[2]) < 0.18 * self.size(accent)
        return spaces if touch else spaces[1:]

    def _box(self, index: int) -> tuple[float, float, float, float]:
        box: tuple[float, float, float, float] = self._textpage.get_charbox(self._character(index))
        return box

    def _printed(self, index: int) -> int:
        return self._character(index - 1 if self.text[index] == " " else index)  # spaces may have no type

    def _character(self, index: int) -> int:
        """pdfium's number for a place in the text: it counts UTF-16 units, and characters that it does not print."""
        if self._in_step:
            return index
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, index + bisect_left(self._wide, index)))
