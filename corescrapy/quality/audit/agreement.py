"""When two statements of a value are the same statement."""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum
from typing import Any

from rapidfuzz.fuzz import ratio

from corescrapy.model import Author
from corescrapy.values.folding import fold
from corescrapy.values.tex import without_tex

NEAR_TITLE = 82  # per cent of the characters
FEWEST_TELLING_WORDS = 5  # "Editorial" and "Letter to the editor" name many works
_SHORTEST_STUB = 30  # characters of a title that was cut short

_GREEK = {code: unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)}
_GREEK[ord("λ")] = "lambda"  # Unicode spells it without the b
_MINOR_WORDS = {"the", "of", "and", "for", "in", "on", "de", "la", "le", "et", "des", "und", "fur", "der", "y", "e"}
_AFTER_ANY_JOURNAL = {"journal", "magazine", "online", "current", "issue", "latest", "articles", "rss", "feed"}
_BEFORE_A_SUBTITLE = re.compile(r"[:(\[|,;=/–—]| - |\. ")


class Likeness(IntEnum):
    OTHER = 0
    NEAR = 1
    SAME = 2


def title_key(title: str) -> str:
    """Feeds and pages differ in spacing around markup, and in how they write `&`, Greek letters and TeX."""
    return fold(without_tex(title).replace("&", " and ")).translate(_GREEK).replace(" ", "")


def title_likeness(ours: str, theirs: str) -> Likeness:
    one, other = title_key(ours), title_key(theirs)
    if not one or not other:
        return Likeness.OTHER
    if one == other or (ours.endswith(("…", "...")) and len(one) >= _SHORTEST_STUB and other.startswith(one)):
        return Likeness.SAME
    shorter, longer = sorted((fold(ours), fold(theirs)), key=len)
    # A subtitle, a translation or a label may be added on one side.
    within = f" {shorter} " in f" {longer} " and (is_telling(shorter) or longer.startswith(shorter))
    return Likeness.NEAR if within or ratio(one, other, score_cutoff=NEAR_TITLE) else Likeness.OTHER


def is_telling(title: str) -> bool:
    """Whether it is unlikely to be another work's title too. Some scripts put no spaces between words."""
    return len(title.split()) >= FEWEST_TELLING_WORDS or len(title.encode()) > 40


def same_text(ours: str, theirs: str) -> bool:
    return fold(ours) == fold(theirs)


def same_person(ours: Author, theirs: Author) -> bool:
    """By family name, whichever order each side puts the parts in."""
    pairs = (ours, theirs), (theirs, ours)
    return any(set(fold(one.family or one.name).split()) <= set(fold(other.name).split()) for one, other in pairs)


def same_authors(ours: list[Author], theirs: list[Author]) -> bool:
    return len(ours) == len(theirs) and all(map(same_person, ours, theirs))


def same_journal(ours: str, theirs: str) -> bool:
    """One side may abbreviate the name, or add a subtitle or a publisher to it."""
    if _is_sister(ours, theirs) or _is_sister(theirs, ours):
        return False
    short, full = sorted(map(_major_words, (ours, theirs)), key=len)
    rest = iter(full)
    abbreviated = all(any(word.startswith(part) or part.startswith(word) for word in rest) for part in short)
    return abbreviated or "".join(short) == "".join(word[0] for word in full)


def _is_sister(name: str, other: str) -> bool:
    """The other runs on by a word or two, as Nature Communications does. More are the rest of one long name."""
    words, longer = _major_words(name), _major_words(_BEFORE_A_SUBTITLE.split(other, 1)[0])
    return longer[: len(words)] == words and 0 < len(set(longer[len(words) :]) - _AFTER_ANY_JOURNAL) <= 2


def _major_words(name: str) -> list[str]:
    return [word for word in fold(name).split() if word not in _MINOR_WORDS]


def _same_abstract(ours: str, theirs: str) -> bool:
    return ratio(fold(ours), fold(theirs)) >= 95


def _same_date(ours: str, theirs: str) -> bool:
    return ours.startswith(theirs) or theirs.startswith(ours)


_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "title": lambda ours, theirs: title_likeness(ours, theirs) is Likeness.SAME,
    "authors": same_authors,
    "abstract": _same_abstract,
    "date": _same_date,
    "doi": str.__eq__,
}


def same_value(field: str, ours: Any, theirs: Any) -> bool:
    return _COMPARISONS.get(field, same_text)(ours, theirs)
