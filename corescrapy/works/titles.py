"""How alike two titles are, and what a title says of the kind of item."""

import re
from collections.abc import Collection
from enum import IntEnum
from itertools import takewhile

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from corescrapy.values.countries import are_two_countries
from corescrapy.values.folding import fold, with_symbols_named
from corescrapy.values.tex import without_tex

LONGEST_TITLE = 600  # characters; the rest is not compared
TELLING_TITLE = 4  # words, not counting small and generic ones
TYPING_ERRORS = 78  # how alike, of 100, the words in which two spellings of a title differ must be
REWORDED = 70  # how alike two wordings of a title are, at the least

# What indexes and publishers write around a title: "[abstract]", "[Erratum appears in ...]", "RETRACTED:".
_ANNOTATION = re.compile(
    r"^\W*(?:retracted(?: article)?|withdrawn) ?:"
    r"|(?<=\w\w)\W{0,6}(?:<original>|\[(?:published )?(?:errat|retract|comment (?:in|on)|republished)).*"
    r"|(?<=.{12})\[[^\[\]]{0,80}(?:\]|$)(?=\W{0,6}(?:\[|$))"
    r"|(?<=.{12})\((?:(?:\w+ )?(?:abstract|paper|talk|track)|review|preprint|extended version|invited"
    r"|(?:panel|tutorial|demo|demonstration|poster|keynote)(?: \w+)?)\)\W*$"
    # A title that was taken from a list of references may run on into the venue.
    r"|(?<=.{12})[.,\"”] ?(?:in:? )?"
    r"(?:proc\b|proceedings\b|tech(?:nical|\.) ?rep|to appear\b|submitted (?:to|for)\b).*",
    re.IGNORECASE,
)
_BROKEN_WORD = re.compile(r"(?<= )\w{1,20}(?:…|\.\.\.)$")
_ROLES = {
    "correction": r"^(?:(?:an? |authors? |publishers? )?(?:s )?correction(?= to | for |$)"
    r"|errat(?:um|a)|corrigend(?:um|a))|(?:errat(?:um|a)|corrigendum|vol \d+ pg \w+ \d{4})$",
    "retraction": r"^(?:notice of )?retraction\b|^(?:editorial )?expression of concern",
    "addendum": r"^addendum|addendum$",
    "reply": r"^(?:(?:the )?authors? (?:s )?|in |a )?(?:reply|response to|rejoinder)\b"
    r"|\b(?:reply|replies|authors? (?:s )?response|rejoinder)$",
    "comment": r"^(?:a |editorial |invited )?(?:comment(?:s|ary)?|discussion|letter|remarks?) "
    r"(?:on|to|of|by|regarding|re)\b|^re |\b(?:comments?|commentary)$",
    "review": r"^(?:book review|peer review|referee report|decision letter|faculty opinions)",
    "supplement": r"^(?:supplementa(?:ry|l) (?:material|data|information|file|table|figure)|supporting information"
    r"|additional file|(?:replication )?(?:data|dataset|code) (?:for|from)\b)",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _ROLES.items()))
_ROLE_WORDS = re.compile(
    r"corr[ei]|errat| pg |retraction|concern|addend|repl[yi]|response|rejoinder|comment|discussion|letter|remark"
    r"|^re |review|referee|opinions|supp|additional|^data|^code"
)
_CORRECTION_LABEL = re.compile(r"\W*(?:\w+ )?correction ?:", re.IGNORECASE)

_SMALL_WORDS = frozenset(["a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "s", "the", "to", "with"])
_GENERIC_WORDS = _SMALL_WORDS.union(
    fold("""
    abstracts acknowledgements acknowledgments address announcements annual apresentação author authors avant-propos
    back bibliography board book books brief calendar chair chief column comment commentary conclusion conclusions
    contents contributors correction corrections correspondence corrigendum cover discussion editor editorial editoriale
    editors einleitung errata erratum foreword front guest highlights index information introducción introduction issue
    letter letters masthead matter meeting memoriam message minutes news note notes obituary poster preface presentación
    president proceedings received references remarks reply report response review reviewers reviews section session
    special summary table this title untitled vorwort welcome
    """).split()
)
_ROMAN = "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"
_SPELT = "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"
_ORDINAL = "first", "second", "third", "fourth", "fifth", "sixth"
_SPELLINGS = {word: str(number) for words in (_ROMAN, _SPELT, _ORDINAL) for number, word in enumerate(words, 1)}
_SPELLINGS |= {"vs": "versus", "pt": "part"}
_IN_A_BYLINE = re.compile(r"\w|and\w?|et|al|(?:19|20)\d\d[a-c]?")
_DIGITS = re.compile(r"\d+")
_NUMBERED = re.compile(r" \d\b")
_PART = re.compile(r"\b(?:part|parte|partie|teil|vol|volume|chapter|paper|edition) (\d+|[a-e])\b")
_OPPOSING_PREFIX = re.compile(r"^(?:hyper|hypo|int(?:er|ra)|m[ia]cro|pre|post|anti|non|un|in|de|ex|en|fe|wo|a)")


class Likeness(IntEnum):
    UNLIKE = 0
    SIBLINGS = 1  # alike but for a number, a part or an opposite: two of a series
    REWORDED = 2
    WITHIN = 3  # one has a word or two more, or something in front
    EXTENDED = 4  # one goes on, with a subtitle or a translation
    SAME = 5  # but for spelling and typing errors


def comparable(title: str) -> str:
    """Folded, and without annotations."""
    title = title[:LONGEST_TITLE]
    if title.endswith(("…", "...")):
        title = _BROKEN_WORD.sub("", title) or title
    if any(mark in title for mark in '[(<:.,"”'):
        title = _ANNOTATION.sub("", title) or title
    return folded(without_tex(title) if "\\" in title else title)


def folded(text: str) -> str:
    """With one spelling for numbers and symbols."""
    words = with_symbols_named(fold(text.replace(" & ", " and "))).split()
    return " ".join([_SPELLINGS.get(word, word) for word in words])


def without_byline(title: str, names: Collection[str]) -> str:
    """A title that was taken from a list of references may begin with the last of its authors, and the year."""
    words = title.split()
    byline = list(takewhile(lambda word: word in names or _IN_A_BYLINE.fullmatch(word), words))
    return " ".join(words[len(byline) :])


def role(title: str, compared: str) -> str | None:
    """What an item is to the paper whose title it repeats, such as its correction or a reply to it."""
    if title[-12:].lower().endswith(("[dataset]", "[data set]")):
        return "supplement"
    if not _ROLE_WORDS.search(compared):
        return None
    if _CORRECTION_LABEL.match(title):
        return "correction"
    return found.lastgroup if (found := _ROLE.search(compared)) else None


def telling_words(title: str) -> list[str]:
    return [word for word in title.split() if word not in _SMALL_WORDS]


def weight(title: str) -> int:
    """About how many words tell this title from others: 0 for "Editorial"."""
    words = [word for word in title.split() if word not in _GENERIC_WORDS and not word.isdigit()]
    return len(words) if title.isascii() else sum(max(1, _ideographs(word) // 2) for word in words)


def _ideographs(word: str) -> int:
    return sum(char >= "\u0e00" for char in word)  # from Thai on, scripts put no spaces between words


def likeness(one: str, other: str) -> Likeness:
    if not one or not other:
        return Likeness.UNLIKE
    if one.replace(" ", "") == other.replace(" ", ""):
        return Likeness.SAME
    short, long = sorted((one, other), key=len)
    ours, theirs = telling_words(short), telling_words(long)
    contained = weight(short) > 1 and "".join(ours) in "".join(theirs)
    if not contained and fuzz.token_set_ratio(short, long) < REWORDED:
        return Likeness.UNLIKE
    only_ours, only_theirs = [w for w in ours if w not in theirs], [w for w in theirs if w not in ours]
    if _of_a_series(short, long, only_ours, only_theirs):
        return Likeness.SIBLINGS
    if "".join(ours) == "".join(theirs) or _mistyped(only_ours, only_theirs, short, long):
        return Likeness.SAME
    if (contained and "".join(theirs).startswith("".join(ours))) or _begins(short, long):
        return Likeness.EXTENDED
    few_more = not only_ours and len(only_theirs) <= len(ours) // 4
    return Likeness.WITHIN if contained or few_more else Likeness.REWORDED


def _of_a_series(short: str, long: str, only_ours: list[str], only_theirs: list[str]) -> bool:
    our_numbers, their_numbers = _DIGITS.findall(short), _DIGITS.findall(long)
    if set(our_numbers) - set(their_numbers) and "".join(our_numbers) != "".join(their_numbers) and their_numbers:
        return True
    if _PART.findall(short)[:1] != _PART.findall(long)[:1]:
        return True
    if not only_ours and ("".join(only_theirs).isdigit() or _NUMBERED.match(long.removeprefix(short))):
        return True
    if _differ_in_label_or_negation(set(short.split()), set(long.split())):
        return True
    if len(only_ours) != 1 or len(only_theirs) != 1:
        return False
    stems = [{word, _OPPOSING_PREFIX.sub("", word)} for word in (*only_ours, *only_theirs)]
    are_labels = len(only_ours[0]) == len(only_theirs[0]) == 1
    return bool(stems[0] & stems[1]) or are_labels or are_two_countries(only_ours[0], only_theirs[0])


def _differ_in_label_or_negation(short: set[str], long: set[str]) -> bool:
    """The "a" of "vitamin a" and the "with" of "with oxygen" are not among the telling words."""
    differing = short ^ long
    if "a" in differing and len(differing) == 2 and len(short) == len(long):
        return all(len(word) == 1 for word in differing)
    return differing - {"with"} in ({"not"}, {"no"}, {"without"})


def _mistyped(only_ours: list[str], only_theirs: list[str], short: str, long: str) -> bool:
    alike = only_ours and fuzz.ratio("".join(only_ours), "".join(only_theirs)) >= TYPING_ERRORS
    letter_dropped = len(short) > 25 and Indel.distance(short, long) == 1
    return letter_dropped or (bool(alike) and fuzz.ratio(short, long) >= 90)


def _begins(short: str, long: str) -> bool:
    """With a slip or two, where a good deal more follows."""
    return len(long) > len(short) + 15 > 55 and fuzz.ratio(short, long[: len(short)]) >= 96
