"""HTML, JATS and MathML out of text, without harm to `x<y`, TeX or subscripts."""

import re
from functools import lru_cache
from html import unescape
from html.entities import html5

DEEPEST_ESCAPING = 4  # publishers escape markup that is already escaped
LONG_TEXT = 200

_BLOCK = re.compile(
    r"p|br|hr|div|h[1-6]|[uod]l|li|d[dt]|table|t[rdh]|tbody|thead|blockquote|pre|center|section|header|footer|figure"
    r"|figcaption|caption|body|html|sec|title|abstract|abstracttext|para|simple-para|list|list-item|break"
)
_INLINE = re.compile(r"i|em|strong|su[bp]|inf|span|font|img|small|cite|italic|bold|scp?|underline|wbr|math")
# An attribute needs a value, so that "a<b and c>d" is no tag.
_TAG = re.compile(
    r"""<(/?)([A-Za-z][\w.-]*+(?::[\w.-]++)?)"""
    r"""(\s++[\w:.-]++\s*+=(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)?\s*+(/?)>"""
)
_CLOSED = re.compile(r"</([\w:.-]++)\s*+>")
_CUT_TAG = re.compile(r"</?[a-z]++\s++[a-z]++=[\"'][^<>]*+$|</[a-z]*+(?:\.\.\.|…)?$")
_UNSEEN_START = re.compile(r"<!--|<\?xml|<(script|style|(?:mml:)?annotation)\b", re.IGNORECASE)
_WRAPPER = re.compile(r"<!\[CDATA\[|\]\]>|<!DOCTYPE[^<>]*+>")
_EXPONENT = re.compile(r"(?<=\d)<sup>([-−–]?[0-9]{1,3})</sup>")  # or 10⁵ would become 105
_RAISED = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
_ENTITY = re.compile(r"&(?:amp;)*+(?:#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,31};)?")
# Joiners stay: Persian and the Indic scripts need them.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_PRINTABLE = bytes(range(0x20, 0x7F))
_BREAK = "\u2029"


def plain_text(text: str) -> str:
    """One line of text, with no tags, entities or invisible characters."""
    if "<" in text or "&" in text:
        text = _without_markup(text)
    return _one_line(text)


def text_lines(text: str) -> list[str]:
    """As `plain_text`, but cut at paragraphs and line breaks."""
    if "<" in text or "&" in text:
        text = _without_markup(text)
    return [line for part in text.split(_BREAK if _BREAK in text else "\n") if (line := _one_line(part))]


def is_plain(text: str) -> bool:
    """A quick test: if it is true, `plain_text` has nothing to do."""
    return "<" not in text and "&" not in text and _is_printable(text) and "  " not in text and text == text.strip()


def _is_printable(text: str) -> bool:
    if len(text) > LONG_TEXT and text.isascii():  # as bytes, it is tested in a quarter of the time
        return not text.encode().translate(None, _PRINTABLE)
    return text.isprintable()


def has_markup(text: str) -> bool:
    return "</" in text or (("<" in text or "&" in text) and _without_markup(text) != text)


def _one_line(text: str) -> str:
    text = text.strip()
    if "\n" not in text and _is_printable(text) and "  " not in text:
        return text
    text = " ".join(text.split())
    return text if _is_printable(text) else " ".join(_INVISIBLE.sub("", text).split())


def _without_markup(text: str) -> str:
    for _ in range(DEEPEST_ESCAPING):
        before = text
        if "<" in text:
            text = _without_tags(text)
        if "&" in text:
            text = _ENTITY.sub(_character, text)
        if text == before:
            break
    return text


def _character(entity: re.Match[str]) -> str:
    """Unlike `unescape` alone, this leaves "R&D" and "?a=1&copy=2" as they are."""
    name = entity[0][1:].replace("amp;", "")
    return unescape("&" + name) if name.startswith("#") else html5.get(name, "&" + name)


def _without_tags(text: str) -> str:
    if "<!" in text:
        text = _WRAPPER.sub("", text)
    if "<sup" in text:
        text = _EXPONENT.sub(lambda exponent: exponent[1].translate(_RAISED), text)
    text = _without_unseen(text)
    closed = set(_CLOSED.findall(text))

    def replacement(tag: re.Match[str]) -> str:
        closing, name, attributes, empty = tag.groups()
        sure = closing or attributes or empty or name in closed
        if not sure and text[tag.start() - 1 : tag.start()] == "$":  # an average in TeX
            return tag[0]
        if (known := _instead_of(name)) is not None:
            return known
        return "" if sure else tag[0]

    bare = _TAG.sub(replacement, text)
    return _CUT_TAG.sub("", bare) if "<" in bare else bare


@lru_cache(maxsize=512)
def _instead_of(tag_name: str) -> str | None:
    """None for a name that is not known to be a tag's."""
    local = tag_name.rpartition(":")[2].lower()
    if _BLOCK.fullmatch(local):
        return _BREAK
    return "" if _INLINE.fullmatch(local) else None


def _without_unseen(text: str) -> str:
    """Comments, scripts, styles, and the second spelling that MathML carries of a formula."""
    kept, position = [], 0
    while start := _UNSEEN_START.search(text, position):
        closer = f"</{start[1]}>" if start[1] else "-->" if start[0] == "<!--" else ">"
        end = text.find(closer, start.end())
        if end < 0:
            break
        kept.append(text[position : start.start()])
        position = end + len(closer)
    return "".join([*kept, text[position:]])
