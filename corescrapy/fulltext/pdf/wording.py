"""How closely a printed title agrees with a catalogue's. Both are given folded."""

import re
from enum import IntEnum

from rapidfuzz.distance import Indel, Levenshtein

from corescrapy.fulltext.pdf.text import UNSPACED
from corescrapy.values.countries import are_two_countries
from corescrapy.values.folding import fold, with_symbols_named

FUNCTION_WORDS = frozenset({
    "a", "an", "the", "of", "in", "on", "for", "to", "and", "or", "with", "from", "by", "at", "as", "its", "into",
    "using", "via", "under", "between", "through", "during", "among",
    "de", "del", "la", "le", "les", "el", "los", "las", "un", "une", "una", "en", "et", "y", "e", "du", "des", "para",
    "der", "die", "das", "und", "von", "im", "zur", "zum", "fur", "da", "do", "dos", "em",
})  # fmt: skip
NEGATIONS = frozenset({"no", "not", "non", "without", "anti", "nicht", "ohne", "sans", "sin", "nao", "не", "不", "非"})
NUMBER_WORDS = {
    word: str(number)
    for words in (
        "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx",
        "one two three four five six seven eight nine ten",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "一 二 三 四 五 六 七 八 九 十",
    )
    for number, word in enumerate(words.split(), 1)
}
# Beginnings that are a letter or two apart, and make opposite words.
CONTRASTS = (("hyper", "hypo"), ("micro", "macro"), ("inter", "intra"), ("exo", "endo"), ("im", "ex"), ("in", "de"))
GENERIC_TITLES = re.compile(
    r"(?:an? |the |guest |general |editor s |editors )?(?:introduction|editorial|preface|foreword|conclusions?"
    r"|abstracts?|summary|(?:book )?reviews?|(?:table of )?contents|index|references|bibliography|discussion"
    r"|methods|results|letters?(?: (?:to|from) the editors?)?|reply|erratum|correction|obituary|news|notes?"
    r"|(?:annual |final )?report|(?:front|back) matter|acknowledge?ments|untitled|thesis"
    r"|einleitung|vorwort|introduccion|presentacion|apresentacao)"
    r"(?: (?:to|of|for) (?:the|this) special (?:issue|section))?(?: \d+)?"
)

DISTINCTIVE_WORDS, DISTINCTIVE_LETTERS = 4, 22
WORDS_TO_SPARE_ONE = 5

_UNSPACED = re.compile(f"[{UNSPACED}]")
_WORD = re.compile(rf"[{UNSPACED}]|\d+|[^\s\d{UNSPACED}]+")


class Agreement(IntEnum):
    NONE = 0
    DOUBTFUL = 1  # another word, or one more at either end, as in two papers of one author
    NEAR = 2  # spelling, small words, or one word more or less
    EXACT = 3


def words_of(folded: str) -> list[str]:
    """Numbers are words of their own, and so is each character of a script that has no spaces."""
    return _WORD.findall(with_symbols_named(folded))


def is_generic(title: str) -> bool:
    return bool(GENERIC_TITLES.fullmatch(fold(title)))


def is_distinctive(words: list[str]) -> bool:
    """Whether another paper is unlikely to have the same title."""
    letters = "".join(words)
    weight = len(letters) + 2 * len(_UNSPACED.findall(letters))
    return len(words) >= DISTINCTIVE_WORDS and weight >= DISTINCTIVE_LETTERS and not is_generic(" ".join(words))


def agreement(wanted: list[str], printed: list[str]) -> Agreement:
    if "".join(wanted) == "".join(printed):
        return Agreement.EXACT
    wanted, printed = _telling(wanted), _telling(printed)
    differences = [(ours, theirs) for ours, theirs in _differences(wanted, printed) if not _same_words(ours, theirs)]
    if not differences:
        return Agreement.NEAR if wanted else Agreement.NONE
    (ours, theirs), *others = differences
    if others or len(ours) > 1 or len(theirs) > 1 or min(len(wanted), len(printed)) < WORDS_TO_SPARE_ONE:
        return Agreement.NONE
    if any(word in NEGATIONS or word.isdigit() or (len(word) == 1 and word.isascii()) for word in ours + theirs):
        return Agreement.NONE
    longer = wanted if ours else printed
    is_at_an_end = (ours or theirs) in (longer[:1], longer[-1:])  # "Beyond ...", "... in mice", "... revisited"
    return Agreement.DOUBTFUL if (ours and theirs) or is_at_an_end else Agreement.NEAR


def _telling(words: list[str]) -> list[str]:
    """The words that carry meaning. An "a" counts where it is a label: "part a", "vitamin a"."""
    return [
        NUMBER_WORDS.get(word, word)
        for before, word in zip(["", *words], words, strict=False)
        if word not in {*FUNCTION_WORDS, "s"} or before in {"part", "vitamin", "type", "hepatitis", "group", "series"}
    ]


def _differences(ours: list[str], theirs: list[str]) -> list[tuple[list[str], list[str]]]:
    found, our_end, their_end = [], 0, 0
    for our_start, their_start, length in Indel.opcodes(ours, theirs).as_matching_blocks():
        mine, other = ours[our_end:our_start], theirs[their_end:their_start]
        if len(mine) == len(other):
            found += [([a], [b]) for a, b in zip(mine, other, strict=True)]
        else:
            found.append((mine, other))
        our_end, their_end = our_start + length, their_start + length
    return found


def _same_words(our_words: list[str], their_words: list[str]) -> bool:
    """But for spelling, spacing or a misread letter."""
    ours, theirs = "".join(our_words), "".join(their_words)
    if ours == theirs:
        return True
    shorter, longer = sorted((ours, theirs), key=len)
    if len(shorter) < 4 or any(word.isdigit() for word in our_words + their_words):
        return longer == shorter + "s" and len(shorter) > 2
    if longer.endswith(shorter) or any(_contrast(ours, theirs, *pair) for pair in CONTRASTS):
        return False  # "organic" and "inorganic"
    slips = 1 if len(longer) < 7 else 2 if ours[:3] == theirs[:3] else 1
    return Levenshtein.distance(ours, theirs) <= slips and not are_two_countries(ours, theirs)


def _contrast(ours: str, theirs: str, one: str, other: str) -> bool:
    return (ours.startswith(one) and theirs.startswith(other)) or (ours.startswith(other) and theirs.startswith(one))
