"""Tells which field each word of a reference belongs to, with a conditional random field.

`training/references.py` makes the model from the same features, so a change to them needs a new model.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby, pairwise
from operator import itemgetter

import pycrfsuite

MODEL = "model.crfsuite"
# Scripts without spaces have no words to go by, so each of their characters is one.
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_YEAR = re.compile(r"(?:1[6-9]|20)\d\d[a-z]?")
_ADDRESS = re.compile(r"(?:https?:|www\.|\b10\.\d{4,9}/)\S*")
_PLAIN_MARKS = str.maketrans("–—−‐“”„«»‘’`．，：；（）、", '----"""""\'\'\'.,:;(),')
_BRACKETS = {"(": "(", ")": "", "[": "[", "]": ""}


class Field(StrEnum):
    AUTHORS = "authors"
    DATE = "date"
    TITLE = "title"
    JOURNAL = "journal"
    CONTAINER = "container"  # a book or proceedings
    VOLUME = "volume"
    ISSUE = "issue"
    PAGES = "pages"
    EDITORS = "editors"
    PUBLISHER = "publisher"
    PLACE = "place"
    IDENTIFIER = "identifier"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Span:
    """From the first character of a field's first word to the end of its last."""

    field: Field
    start: int
    end: int


def tag(text: str, tagger: pycrfsuite.Tagger | None = None) -> list[Span]:
    words = list(WORD.finditer(text))
    labels = (tagger or _shipped()[0]).tag(list(features(text, words))) if words else []
    runs = (
        (label, [word for _, word in run]) for label, run in groupby(zip(labels, words, strict=True), itemgetter(0))
    )
    return [Span(Field(label), run[0].start(), run[-1].end()) for label, run in runs]


def features(text: str, words: list[re.Match[str]]) -> Iterator[list[str]]:
    """For each word: how it and its neighbours look, the marks between them, and what has come before."""
    ends, starts = [0, *(word.end() for word in words)], [*(word.start() for word in words), len(text)]
    gaps = ["^", *(_marks(text[end:start]) for end, start in zip(ends, starts, strict=True)), "$"]
    looks = [_EDGE, _EDGE, *(_look(word[0]) for word in words), _EDGE, _EDGE]
    addresses = {place for address in _ADDRESS.finditer(text) for place in range(*address.span())}
    clauses = _clauses(gaps[2:-1], looks[2:-2])
    sentences = _sentences(gaps[2:-1], looks[2:-2])
    bracket, is_quoted, is_past_year, stops = "", False, False, 0
    for index, word in enumerate(words):
        far_left, left, look, right, far_right = looks[index : index + 5]
        earlier, before, after, later = gaps[index : index + 4]
        if before != " ":
            bracket = next((_BRACKETS[mark] for mark in reversed(before) if mark in _BRACKETS), bracket)
            is_quoted ^= before.count('"') % 2 == 1
            stops += "." in before and not left.is_short
        yield [
            *look.own,
            left.as_left,
            right.as_right,
            f"b{before}",
            f"a{after}",
            f"g{before}|{look.shape}|{after}",
            f"l{left.shape}|{before}|{look.shape}",
            f"r{look.shape}|{after}|{right.shape}",
            f"L{far_left.kind}|{earlier}|{left.kind}|{before}",
            f"R{after}|{right.kind}|{later}|{far_right.kind}",
            f"p{8 * index // len(words)}",
            f"s{min(stops, 4)}{is_past_year:d}{is_quoted:d}{bracket}",
            "url" if word.start() in addresses else clauses[index],
            *sentences[index],
        ]
        is_past_year = is_past_year or look.kind == "Y"


@dataclass(frozen=True, slots=True)
class _Look:
    shape: str
    kind: str  # a coarser shape
    is_short: bool  # and so may be an initial or an abbreviation
    own: tuple[str, ...]
    as_left: str
    as_right: str


_EDGE = _Look("", "", False, (), "<", ">")


@lru_cache(maxsize=2**14)
def _look(word: str) -> _Look:
    if _YEAR.fullmatch(word):
        shape = kind = name = "Y"
    elif word.isdigit():
        shape = name = f"9{min(len(word), 5)}"
        kind = "9"
    else:
        letters = (
            "9" if each.isdigit() else "A" if each.isupper() else "a" if each.islower() else "x" for each in word
        )
        kind = "".join(each for each, _ in groupby(letters))[:3]
        shape, name = f"{kind}{min(len(word), 5)}", kind if "9" in kind else word.lower()
    affixes = (f"x{name[:4]}", f"z{name[-3:]}") if len(name) > 3 else ()
    return _Look(
        shape, kind, len(word) < 3 and kind != "9", (f"w{name}", f"h{shape}", *affixes), f"<{name}", f">{name}"
    )


@lru_cache(maxsize=2**10)
def _marks(gap: str) -> str:
    marks = gap.translate(_PLAIN_MARKS).replace("''", '"')
    return marks.replace(" ", "")[:3] + " " * marks.endswith(" ")


def _clauses(gaps: list[str], looks: list[_Look]) -> list[str]:
    """For each word, the run between two marks that it is in: its length, and what ends and follows it."""
    described: list[str] = []
    for end, gap in enumerate(gaps, 1):
        if end == len(gaps) or gap not in {" ", "-", "'"}:
            run = looks[len(described) : end]
            lower_case = min(sum(look.kind == "a" for look in run), 3)
            following = looks[end].kind if end < len(looks) else "$"
            described += [f"c{min(len(run).bit_length(), 4)}{lower_case}{gap[:1]}{following}"] * len(run)
    return described


def _sentences(gaps: list[str], looks: list[_Look]) -> list[tuple[str, str]]:
    """For each word: how much prose its sentence has before and after it, and what the next sentence is like."""
    ends = [end for end, gap in enumerate(gaps[:-1], 1) if _ends_a_sentence(gap, looks[end])]
    runs = [looks[start:end] for start, end in pairwise([0, *ends, len(looks)])]
    described: list[tuple[str, str]] = []
    for run, following in pairwise([*runs, []]):
        opening = "".join(look.kind[0] for look in following[:5])
        outline = "".join(kind for kind, _ in groupby(opening))[:3]
        before, after = 0, sum(look.kind == "a" for look in run)
        for look in run:
            described.append((f"n{min(before, 3)}{min(after, 3)}{look.kind}", f"f{min(before, 2)}{outline}"))
            if look.kind == "a":
                before, after = before + 1, after - 1
    return described


def _ends_a_sentence(gap: str, following: _Look) -> bool:
    return "." in gap and gap[-1] == " " and following.kind != "a"


@cache
def _shipped() -> tuple[pycrfsuite.Tagger, bytes]:
    """The tagger reads the model's bytes in place, so they are kept with it."""
    tagger, model = pycrfsuite.Tagger(), files(__package__).joinpath(MODEL).read_bytes()
    tagger.open_inmemory(model)
    return tagger, model
