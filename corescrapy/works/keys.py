"""The keys under which a record is filed. Only records that share one are ever compared."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from hashlib import blake2b
from math import inf
from struct import Struct

from corescrapy.works.people import family_name
from corescrapy.works.sketch import Sketch
from corescrapy.works.titles import telling_words
from corescrapy.works.venues import initial

# A key that more records have is not used, so that a title which thousands share costs no more than another.
# Their versions find each other by the narrow keys, which few records have unless they are one paper.
CROWD, NARROW_CROWD = 30, 200
OPENING_LETTERS = 16  # with an author
# With none: a title may be cut off, or have something in front, and catalogues differ on who the first author is.
HEAD_LETTERS, TAIL_LETTERS = 22, 32

# MinHash bands, as slices of a title's signature. Two words and an author are as rare as six words alone.
_BANDS = {"words_1": slice(0, 6), "words_2": slice(6, 12)}
_BANDS_WITH_AUTHOR = {"author_1": slice(12, 14), "author_2": slice(14, 16)}
_HASHES = Struct("<16H")

_IDENTIFIERS = "doi", "arxiv", "pmid", "pmcid", "handle", "oai", "file"
_NARROW = {*_IDENTIFIERS, "narrow", "opening"}
KEYS = (
    *_IDENTIFIERS,
    "together",
    "title",
    "narrow",
    "opening",
    "head",
    "tail",
    "place",
    "citation",
    *_BANDS,
    *_BANDS_WITH_AUTHOR,
)


Key = tuple[str, int]  # its name and its value
Keys = dict[str, int]
KeyValues = Mapping[str, list[int]]  # of many records, by the key's name


def bucket_size(key: Key) -> float:
    """How many records may have it. What a person has merged has no limit."""
    name, _ = key
    if name == "together":
        return inf
    return NARROW_CROWD if name in _NARROW else CROWD


def by_name(keys: Collection[Keys]) -> KeyValues:
    """In order, which is the quickest way through an index. A value that several have is repeated."""
    return {name: sorted([each[name] for each in keys if name in each]) for name in set[str]().union(*keys)}


def hashed(texts: Mapping[str, str]) -> Keys:
    return {name: int.from_bytes(blake2b(text.encode(), digest_size=6).digest()) for name, text in texts.items()}


def place(year: int | None, volume: int, page: int) -> str:
    return f"{year} {volume} {page}"


def citation(venue: str, volume: int, page: int) -> str:
    """With no year, since one source gives the year online and another the year in print."""
    return f"{initial(venue)} {volume} {page}"


def keys_of(sketch: Sketch) -> Keys:
    texts = dict(sketch.names)
    if sketch.together:
        texts["together"] = sketch.together
    if sketch.volume and sketch.page:
        texts["place"] = place(sketch.year, sketch.volume, sketch.page)
        if sketch.venue:
            texts["citation"] = citation(sketch.venue, sketch.volume, sketch.page)
    if words := telling_words(sketch.title):
        author = family_name(sketch.authors[0]) if sketch.authors else None
        texts["title"] = title = "".join(words)
        texts["narrow"] = f"{title} {sketch.year} {author or (sketch.volume, sketch.issue, sketch.page)}"
        if len(title) >= HEAD_LETTERS:
            texts["head"] = title[:HEAD_LETTERS]
        if len(title) >= TAIL_LETTERS:
            texts["tail"] = title[-TAIL_LETTERS:]
        signature = _signature(words if title.isascii() or len(words) > 3 else _pairs_of_letters(title))
        texts |= {name: signature[band] for name, band in _BANDS.items()}
        if author:
            texts["opening"] = f"{author} {title[:OPENING_LETTERS]}"
            texts |= {name: f"{author} {signature[band]}" for name, band in _BANDS_WITH_AUTHOR.items()}
    return hashed(texts)


def _pairs_of_letters(title: str) -> list[str]:
    """They stand for words where a script has no spaces."""
    return [title[start : start + 2] for start in range(len(title))]


def _signature(words: list[str]) -> str:
    """Each hash is one character. Keys are stored, so they must never change with a library's version."""
    return "".join(map(chr, map(min, zip(*map(_hashes, words), strict=True))))


@lru_cache(maxsize=2**16)
def _hashes(word: str) -> tuple[int, ...]:
    """Of 15 bits, since not every number of 16 is a character."""
    return tuple(number >> 1 for number in _HASHES.unpack(blake2b(word.encode(), digest_size=_HASHES.size).digest()))
