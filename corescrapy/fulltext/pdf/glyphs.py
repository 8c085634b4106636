"""From the glyphs that were drawn to the characters that were meant."""

import re
import unicodedata

# TeX draws an accent as a glyph of its own, just before its letter.
ACCENTS = {
    "´": "\u0301", "`": "\u0300", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c",
    "˘": "\u0306", "˚": "\u030a", "˝": "\u030b", "˙": "\u0307", "¸": "\u0327", "˛": "\u0328",
}  # fmt: skip
# These are accents only where they are seen to be printed over a letter. Some fonts code the diaeresis as a euro.
DRAWN_ACCENTS = ACCENTS | {"€": "\u0308", "~": "\u0303", "^": "\u0302", "¯": "\u0304"}
LOW_ACCENTS = "¸˛"
_ACUTE_AS_APOSTROPHE = re.compile(r"(?<=[A-Za-z])´(?=(?:s|t|d|m|ll|re|ve)\b)|(?<=\b[OD])´(?=[A-Z][a-z])")
_ACCENT_AND_LETTER = re.compile(r"([´¨ˆ˜ˇ˘˚˝˙¸˛]|(?<=[a-z])`(?=[aeiouı]))([A-Za-zı])")
_STRAY_ACCENT = re.compile(r" [´¨ˇ˘˝¸˛](?= |$)")
_PLAIN = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # ligatures
    **dict.fromkeys([*range(0x20), 0x7F, 0xA0], " "),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),  # half a character cannot be stored
    **dict.fromkeys([0xAD, 0x2010, 0x2011], "-"),  # a soft hyphen that was drawn is a hyphen
}
_ODD = re.compile(f"[{''.join(ACCENTS)}\ufb00-\ufb06\x00-\x1f\x7f\xa0\ud800-\udfff\xad\u2010\u2011\u0300-\u036f]")

# TeX's bitmap fonts have no character map, so their ligatures, quotes and dashes come as the control codes of the
# T1 encoding. Its mathematical fonts use the same codes, so each is read only where it stands as it would in prose.
LIGATURE_CODES = {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
_T1 = LIGATURE_CODES | {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—"}
_T1_IN_PROSE = re.compile(
    r"(?<=[aeiouAEO])[\x1b\x1e\x1f]|(?<=[a-z]{2})[\x1b-\x1d]|\x1c(?=[a-z]{2}|[tx]\b)|\x1d(?=[aeiouy][a-z]|y)"
    r"|\x10(?=\w\w)|(?<=\w[\w.,?!])\x11|(?<=\d)\x15(?=\d)|(?<=[a-z]{2})[\x15\x16](?=[A-Za-z]{2})"
)

# Private use, controls, and the rare letters on which the codes of a font without a character map tend to fall.
_UNREADABLE = re.compile("[\x80-\x9f\u0180-\u0217\u021c-\u02af\u0700-\u08ff\ue000-\uf8ff\ufffd]")
GARBLED_SHARE = 0.25
LEAST_LETTER_SHARE = 0.3


def repaired(text: str) -> str:
    if not _ODD.search(text):
        return text
    text = _T1_IN_PROSE.sub(lambda code: _T1[code[0]], text)
    text = _ACUTE_AS_APOSTROPHE.sub("’", text)
    text = _ACCENT_AND_LETTER.sub(lambda pair: pair[2].replace("ı", "i") + ACCENTS[pair[1]], text.translate(_PLAIN))
    return unicodedata.normalize("NFC", _STRAY_ACCENT.sub("", text)).strip()


def is_garbled(text: str) -> bool:
    """Whether the fonts gave codes that are not the characters shown."""
    marks = "".join(text.replace(".", "").split())  # a table of contents is mostly dots
    unreadable, letters = len(_UNREADABLE.findall(marks)), sum(map(str.isalpha, marks))
    return unreadable > GARBLED_SHARE * len(marks) or letters < LEAST_LETTER_SHARE * len(marks)
