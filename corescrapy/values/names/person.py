"""One name: what does not belong to it, and which part is the family's."""

import re
from functools import lru_cache

from corescrapy.model import Author
from corescrapy.values.names import words
from corescrapy.values.names.words import is_initials, is_organisation, key

LONGEST_NAME = 1000  # characters; anything longer is left as it is

_PLAIN = re.compile(r"[^\W\d_]++(?:(?:\. ?|, |\., |[ '’‐-]|\.[‐-])[^\W\d_]++){0,5}\.?")
_NOT_IN_PLAIN_NAMES = words.ORGANISATIONS.union(
    words.TITLES, words.DEGREES, words.ROLES, words.SUFFIXES, words.CONJUNCTIONS, {"by", "others"}
)
_STOP_WITHIN_WORD = re.compile(r"\.[A-Z](?:[a-z]|(?<=[a-z]\..))")  # Ph.D, M.Sc
MAILBOX = re.compile(r"[^\s@]++@\S++ \((.+)\)")  # how RSS 2.0 writes an author
_ADDRESS = re.compile(r"(?<![^\s<(,;])<?(?:[^\s@<]++@[^\s,;)]++|https?://[^\s,;)]++)")
_ORCID = re.compile(r"(?i:(?:id_)?orcid:? ?)?(\d{4}-\d{4}-\d{4}-\d{3}[\dX])")
_MAY_HOLD_AN_ADDRESS = re.compile(r"[@:\d]")
_AUTHORITY_KEY = "::"  # DSpace writes name::key::confidence
_ASIDE = re.compile(r" ?(?:\([^()]*+\)|\[[^\[\]]*+\])")
_LIFE = re.compile(r",? (?:(?:b|d|ca|fl)\. ?|-)?\d{4}\b.*")
_FOOTNOTE_MARKS = re.compile(r"[*†‡§¶#✉⁎∗¹²³⁰⁴-⁹]|(?<=[^\W\d]{2})\d{1,2}(?:,\d{1,2})*+(?!\w)")
_ONLY_KINSHIP = words.KINSHIP - {"neto", "netto", "senior", "fils", "père", "jun.", "sen.", "ml.", "st."}
_ALSO_GIVEN = "junior", "júnior"
_PATRONYMIC = re.compile(r"\w+(?:[ое]вич|[оеії]вна|ьич|ична)")
# Written in capitals, these look like initials.
_SHORT_FAMILY_NAME = re.compile(r"[B-DF-HJ-NP-TV-Z](?:[AEIOU][AEINOU]|H[AEIOU])|[DFGHLSWXY]U|[LJNQYX]I|[GHY]E|NG")


@lru_cache(maxsize=4096)  # cleansing asks, and normalising asks again
def is_plain_name(text: str) -> bool:
    """True of most names: letters, at most one comma, and nothing to remove. It is cheap to ask."""
    one, _, other = text.lower().partition(", " if "," in text else " ")
    if one.isalpha() and other.isalpha():  # two words, the commonest case
        return one not in _NOT_IN_PLAIN_NAMES and other not in _NOT_IN_PLAIN_NAMES
    return text.count(",") < 2 and _PLAIN.fullmatch(text) is not None and has_only_names(text)


def has_only_names(text: str) -> bool:
    """Whether no word is a title, role, conjunction or part of an organisation's name."""
    if _STOP_WITHIN_WORD.search(text) and not words.DEGREES.isdisjoint(key(text).replace(",", " ").split()):
        return False
    return _NOT_IN_PLAIN_NAMES.isdisjoint(text.lower().replace(",", " ").replace(".", " ").split())


def parse_name(text: str) -> Author:
    name, orcid = text if is_plain_name(text) else bare_name(text), _ORCID.search(text)
    return Author(name, *name_parts(name), orcid[1] if orcid else None)


@lru_cache(maxsize=4096)  # a source's authors write many of its papers
def name_parts(name: str) -> tuple[str | None, str | None]:
    """Family and given. An organisation, or a name that cannot be divided, has neither."""
    if is_plain_name(name):
        return _family_and_given(name)
    name = bare_name(name)
    if not name or is_organisation(name) or len(name) > LONGEST_NAME or " & " in name:
        return None, None
    return _family_and_given(_without_suffix(name))


def bare_name(text: str) -> str:
    """Without titles, degrees, roles, years of life, addresses and affiliation. Empty if there is no name."""
    text = " ".join(text.split())
    if len(text) > LONGEST_NAME:
        return text
    if mailbox := MAILBOX.fullmatch(text):
        text = mailbox[1]
    text = text.partition(_AUTHORITY_KEY)[0]
    if _MAY_HOLD_AN_ADDRESS.search(text):
        text = _ORCID.sub("", _ADDRESS.sub("", text))
    text = text.strip(" ,;:")
    first, *others = (part.strip() for part in without_asides(text).split(","))
    if is_organisation(first):
        return text
    parts = [first]
    for part in others:
        if is_organisation(part):
            break
        parts.append(part)
    name = _FOOTNOTE_MARKS.sub("", _LIFE.sub("", ", ".join(parts)))
    first, *others = (part.strip() for part in name.split(","))
    parts = [first, *(part for part in others if not is_qualifier(part, after=first))]
    name = ", ".join(filter(None, map(_without_titles, parts))).strip(" ,;:")
    return name if any(map(str.isalpha, name)) else ""


def without_asides(text: str) -> str:
    if "(" not in text and "[" not in text:
        return text
    return _ASIDE.sub("", _ASIDE.sub("", text))  # twice, for brackets within brackets


def is_qualifier(part: str, after: str) -> bool:
    """Whether what follows a comma is a degree or a role. In "Lee, M.D." and "Lee, Ed" it is the given name."""
    keys = [key(word) for word in part.split()]
    is_family_name = all(word in words.PARTICLES for word in after.lower().split()[:-1])
    if is_family_name and (is_initials(part) or part in {"Ed", "Md"}):
        return False
    return all(word in words.DEGREES or word in words.ROLES for word in keys)


def _without_titles(part: str) -> str:
    """With no full stop, Ing is a name."""
    tokens = part.split()
    while tokens and not tokens[0].isupper() and key(tokens[0]) in words.TITLES and tokens[0] != "Ing":
        del tokens[0]
    while len(tokens) > 2 and key(tokens[-1]) in words.DEGREES and not is_initials(tokens[-1]):
        del tokens[-1]
    return " ".join(tokens)


def _without_suffix(name: str) -> str:
    first, *others = name.split()
    kept = [first]
    for token in others:
        if not words.is_suffix(token):
            kept.append(token)
        elif token.endswith(",") and not kept[-1].endswith(","):
            kept[-1] += ","
    return " ".join(kept).rstrip(",")


def _family_and_given(name: str) -> tuple[str | None, str | None]:
    family, comma, given = name.partition(", ")
    if comma:
        has_kinship = family.lower() in _ONLY_KINSHIP or given.rpartition(", ")[2].lower() in _ONLY_KINSHIP
        return _around_kinship(family, given) if has_kinship else (family, given)
    tokens = name.split()
    if len(tokens) == 1:
        return None, None
    if len(tokens) == 2 and name[-1].islower() and tokens[0].istitle():  # the commonest case
        return tokens[1], tokens[0]
    if len(tokens) > 2 and words.is_kinship(tokens[-1]) and _may_be_family_name(tokens[-2]):
        own, first = _family_and_given(" ".join(tokens[:-1]))
        return f"{own} {tokens[-1]}", first
    if len(tokens) == 3 and _PATRONYMIC.fullmatch(tokens[2]) and _is_given_name(tokens[1]):
        return tokens[0], " ".join(tokens[1:])
    if name[-1].islower() and tokens[0].istitle() and tokens[-2].isupper():
        return tokens[-1], " ".join(tokens[:-1])
    if length := _leading_family_name(tokens):
        return " ".join(tokens[:length]), " ".join(tokens[length:])
    start = len(tokens) - 1
    while start > 0 and key(tokens[start - 1]) in words.PARTICLES and (start > 1 or tokens[0].islower()):
        start -= 2 if tokens[start - 1] == "y" and start > 2 else 1
    return " ".join(tokens[start:]), " ".join(tokens[:start]) or None


def _around_kinship(before: str, after: str) -> tuple[str | None, str | None]:
    """Reads "Junior, Caio Prado", "Caio Prado, Filho" and "Prado, Caio, Junior". In "Reis, Junior" it is a name."""
    if before.lower() in _ONLY_KINSHIP:
        return _family_and_given(f"{after} {before}") if " " in after and "," not in after else (before, after)
    given, comma, kinship = after.rpartition(", ")
    if comma:
        return f"{before} {kinship}", given
    is_whole = " " in before and before[0].isupper() and (after.lower() not in _ALSO_GIVEN or before.count(" ") > 1)
    return _family_and_given(f"{before} {after}") if is_whole else (before, after)


def _may_be_family_name(word: str) -> bool:
    return not is_initials(word) and key(word) not in words.PARTICLES


def _is_given_name(word: str) -> bool:
    """Some family names end like a patronymic, but they follow a true one or its initial."""
    return not is_initials(word) and not _PATRONYMIC.fullmatch(word)


def _leading_family_name(tokens: list[str]) -> int:
    """How many words the family name has where it comes first, as in "Smith JA" and "WANG Lei"; otherwise 0."""
    first, last = tokens[0], tokens[-1]
    if words.HAN_OR_HANGUL.match(first):
        return 1
    if is_initials(last) and not _SHORT_FAMILY_NAME.fullmatch(last) and not (first.isupper() and last[1:].isalpha()):
        return next(place for place in range(1, len(tokens)) if is_initials(tokens[place]))
    capitals = first.isupper() and (not is_initials(first) or _SHORT_FAMILY_NAME.fullmatch(first))
    return 1 if capitals and not last.isupper() else 0
