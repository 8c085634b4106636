"""Several authors in one string, in every common style."""

import re

from corescrapy.values.names import words
from corescrapy.values.names.affiliations import without_affiliations
from corescrapy.values.names.person import (
    MAILBOX,
    bare_name,
    has_only_names,
    is_plain_name,
    is_qualifier,
    without_asides,
)
from corescrapy.values.names.words import is_initials, is_organisation, key, words_of

_LABEL = re.compile(r"^(?:[Bb]y:? |(?i:authors?|author\(s\)) ?: ?)")
_ET_AL = re.compile(r"(?:\bet\.? al\b\.?|\band others\b|\bu\. ?a\.|…|\.\.\.|(?<=[,，\s])等$)")
_PARTS_OF_ET_AL = " al", " others", "u.", "…", "...", "等"  # which are far quicker to seek
_SEPARATOR = re.compile(r"[;；؛|、•]| · | / ")
_CONJUNCTION = re.compile(r" (?:and|AND|und|et|&) ")
_ON_BEHALF = re.compile(r",? (?:and )?(?:on behalf of|for(?= the )) ")
_FOR_A_GROUP = re.compile(r"^(?:and )?(?:[Oo]n behalf of|for(?= the )) ")
_ROLE_GROUPS = re.compile(r"[^;()]++\([^;()]++\)(?:; [^;()]++\([^;()]++\))*+")  # OJS: "A, B (Author); C (Translator)"
_NEXT_AFTER_ASIDE = re.compile(r"\), \w++ [^(),;]++\(")  # "Ann Lee (Leeds), Wei Chen (York)"
_COMMA = re.compile(r"[,，،]")
# The two commonest kinds of list are known at a glance: "Ann B. Lee, Wei Chen, ..." and "Lee, A. B., Chen, W., ...".
_WORD = r"[^\W\d_]++(?:['’‐-][^\W\d_]++)*+"
_WHOLE_NAMES = re.compile(rf"(?:(?![a-z])(?:[^\W\d_]\.[ ‐-]?|{_WORD} ){{1,5}}{_WORD}(?<=\w\w)(?:, |$)){{3,}}+")
_FAMILY_AND_INITIALS = re.compile(rf"((?:{_WORD} ){{0,2}}{_WORD}, (?:[A-Z]\.[ -]?){{1,5}})(?:, |$)")
_INITIALLED_NAMES = re.compile(rf"(?:{_FAMILY_AND_INITIALS.pattern})++")
_LOWER_CASE_WORD = re.compile(r" [a-z]{4}")
_IDEOGRAPHIC_NAME = re.compile("[\u3400-\u9fff\uac00-\ud7af]{2,4}")
# Two such words may be one name, family and given.
_SPACED_IDEOGRAPHIC_NAMES = re.compile(rf"{_IDEOGRAPHIC_NAME.pattern}(?:\s++{_IDEOGRAPHIC_NAME.pattern}){{2,}}+")


def split_authors(text: str, *, one_expected: bool = False) -> list[str]:
    """The names in a byline, each without titles or affiliation.

    "Ruiz Soto, Ana Maria" could be one name or two: `one_expected` says that the text was meant to hold one.
    """
    if not text.isascii() and _SPACED_IDEOGRAPHIC_NAMES.fullmatch(text):
        return text.split()
    if is_plain_name(text) and (one_expected or "," not in text):
        return [text]
    text = " ".join(text.split())
    if has_only_names(text):
        if _WHOLE_NAMES.fullmatch(text):
            return text.removesuffix(", ").split(", ")
        if _INITIALLED_NAMES.fullmatch(text):
            return _FAMILY_AND_INITIALS.findall(text)
    if mailbox := MAILBOX.fullmatch(text):
        text = mailbox[1]
    if label := _LABEL.match(text):
        text = text[label.end() :]
    if is_cut_short(text):
        text = _ET_AL.sub(",", text)
    by_role = _ROLE_GROUPS.fullmatch(text) is not None
    one_expected = one_expected and not _NEXT_AFTER_ASIDE.search(text)
    bare = without_asides(text)
    if not is_organisation(bare.partition(",")[0]):
        text = bare
    runs = [run for part in _SEPARATOR.split(text) if (run := part.strip(" ,"))]
    runs = [_FOR_A_GROUP.sub("", run) for run in (runs if by_role else without_affiliations(runs))]
    if (by_role or len(runs) > 1) and _has_given_names_first(runs, by_role):
        runs = [name for run in runs for name in _at_commas(run, by_role)]
    names = (
        name if is_plain_name(name) else bare_name(name)
        for run in runs
        for name in _split_run(run, one_expected or len(runs) > 1)
    )
    return [name for name in names if name]


def is_cut_short(text: str) -> bool:
    return any(part in text for part in _PARTS_OF_ET_AL) and _ET_AL.search(text) is not None


def is_byline(text: str) -> bool:
    """Whether a line with no label is nothing but people's names."""
    if ":" in text or _LOWER_CASE_WORD.search(text):
        return False
    names = split_authors(text)
    return bool(names) and all(map(_is_person, names)) and 2 * sum(map(len, names)) > len(text)


def _is_person(name: str) -> bool:
    tokens = name.split()
    capitalised = all(token[0].isupper() or token in words.PARTICLES for token in tokens)
    return (2 <= len(tokens) <= 5 and capitalised and is_plain_name(name)) or bool(_IDEOGRAPHIC_NAME.fullmatch(name))


def _has_given_names_first(runs: list[str], by_role: bool) -> bool:
    """Then a comma parts people. "Ruiz Soto, Ana Maria" could be either, but "Cy Ash" and "Lee, Ann" tell."""
    lists = [[part.strip() for part in run.split(",")] for run in runs if not is_organisation(run)]
    some_are = any(len(parts) != 2 and _is_person(parts[0]) for parts in lists)
    none_is_inverted = not any(len(parts) == 2 and all(parts) and _is_inverted(*parts) for parts in lists)
    if by_role:  # one program wrote it all, so one sign is enough
        return some_are or (none_is_inverted and len(lists) > 1)
    return some_are and none_is_inverted


def _at_commas(run: str, by_role: bool) -> list[str]:
    parts = _attach_suffixes([part for piece in run.split(",") if (part := piece.strip())])
    return parts if all(map(_is_person, parts)) or (by_role and not is_organisation(run)) else [run]


def _split_run(run: str, one_expected: bool) -> list[str]:
    """A run is joined only by commas and conjunctions, which also occur within names."""
    if ("," not in run and is_plain_name(run)) or _is_one_organisation(run):
        return [run]
    run, *group = _ON_BEHALF.split(run, maxsplit=1)
    sides = _CONJUNCTION.split(run)
    if len(sides) == 2 and " " not in sides[0] + sides[1] and " & " in run:  # a firm
        return [run]
    if len(sides) > 1 and _is_bibtex(sides):
        return [name for side in sides for name in _split_run(side, one_expected=True)] + group
    parts = [part for piece in _COMMA.split(run) for part in _at_conjunctions(piece.strip())]
    parts = _before_affiliation(_attach_suffixes(parts))
    return _pair_up(parts, one_expected and len(sides) == 1) + group


def _is_bibtex(sides: list[str]) -> bool:
    """As in "Lee, Ann and Ruiz Soto, Ana Maria"."""
    pairs = [[part.strip() for part in side.split(",")] for side in sides]
    return all(len(pair) == 2 and all(pair) for pair in pairs) and any(_is_inverted(*pair) for pair in pairs)


def _is_one_organisation(run: str) -> bool:
    first, *others = run.split(",")
    if not is_organisation(first):
        return False
    people = sum(_is_person(part.strip().removeprefix("and ")) for part in others)
    if words.GROUPS.isdisjoint(words_of(first)):
        return people < 3
    return not people and not _is_person(_CONJUNCTION.split(_ON_BEHALF.split(first)[0])[0])


def _at_conjunctions(piece: str) -> list[str]:
    sides = _CONJUNCTION.split(" " + piece)
    if len(sides) == 1:
        return [piece] if piece else []
    for place, side in enumerate(sides):
        if is_organisation(side):  # "Centre for Food and Health" is not divided
            sides[place:] = [" and ".join(sides[place:])]
            break
    return [side.strip() for side in sides if side.strip()]


def _attach_suffixes(parts: list[str]) -> list[str]:
    """A suffix joins the part before it; degrees, roles, years and footnote marks go."""
    kept: list[str] = []
    for part in parts:
        if kept and (words.is_suffix(part) or (words.is_kinship(part) and (len(kept) > 1 or " " in kept[0]))):
            kept[-1] += ", " + part
        elif is_plain_name(part) or (bare_name(part) and not (kept and is_qualifier(part, after=kept[-1]))):
            kept.append(part)
    return kept


def _before_affiliation(parts: list[str]) -> list[str]:
    """An institution after a name begins an address, unless it stands amid a list of people."""
    for place, part in enumerate(parts[1:], 1):
        found = words_of(part)
        if words.GROUPS.isdisjoint(found) and not words.INSTITUTIONS.isdisjoint(found):
            later = parts[place + 1 :]
            if place < 2 or len(later) < 2 or not all(map(_is_person, later)):
                return parts[:place]
    return parts


def _pair_up(parts: list[str], one_expected: bool) -> list[str]:
    """Joins each "Family" to its "Given", where the list is written so."""
    if len(parts) > 1 and all(_IDEOGRAPHIC_NAME.fullmatch(part) for part in parts):
        return [", ".join(parts)] if one_expected and len(parts) == 2 else parts
    if len(parts) == 2 and one_expected and not any(map(_is_whole_name, parts)):
        return [", ".join(parts)]
    if len(parts) == 3 and one_expected and " " not in parts[0] and not any(map(_is_whole_name, parts)):
        return [", ".join(parts)]
    if len(parts) > 2 and all(" " in part and part[-1].islower() and not part[0].islower() for part in parts):
        return parts
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    if len(parts) % 2 == 0 and 2 * sum(_is_inverted(*pair) for pair in pairs) > len(pairs):
        return [", ".join(pair) for pair in pairs]
    names: list[str] = []
    for part in parts:
        if names and "," not in names[-1] and _is_inverted(names[-1], part) and _completes(names[-1], part):
            names[-1] += ", " + part
        else:
            names.append(part)
    return names


def _is_inverted(family: str, given: str) -> bool:
    if is_initials(given.partition(",")[0]):
        return True
    tokens = family.partition(",")[0].split()
    if _is_whole_name(family) or is_organisation(given) or (len(tokens) > 1 and is_initials(tokens[-1])):
        return False
    lone_family = all(key(token) in words.PARTICLES for token in tokens[:-1])
    last = given.split()[-1]
    return lone_family or " " not in given or (last.endswith(".") and is_initials(last)) or last in words.PARTICLES


def _completes(family: str, given: str) -> bool:
    """Within a list of whole names, a lone word is someone with one name: only initials or two lone words pair."""
    return (is_initials(given.split()[0].rstrip(",")) and is_initials(given.split()[-1])) or " " not in family + given


def _is_whole_name(part: str) -> bool:
    """Has both initials and a surname, as "J. Smith", "John A. Smith" and "Smith JA" do; or is a group."""
    *before, last = part.partition(",")[0].split()
    if not before:
        return False
    if not words.GROUPS.isdisjoint(words_of(part)):
        return True
    if is_initials(last):
        return last.isalpha() and len(last) > 1 and not before[0].isupper()
    return last not in words.PARTICLES and any(is_initials(token) and "." in token[:2] for token in before)
