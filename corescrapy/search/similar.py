"""Finding what is like a text: by its most telling words, which are frequent in it and rare in the collection."""

from collections import Counter
from math import log

from corescrapy.model import Record
from corescrapy.search.documents import Kind
from corescrapy.search.entries import IndexEntry
from corescrapy.search.finder import Finder
from corescrapy.search.index import Index
from corescrapy.search.language import EVERYTHING, Node, Ranked, SomeWords, all_of
from corescrapy.search.papers import titles
from corescrapy.search.words import indexed, spaced

READ_CHARACTERS = 5000
TELLING_WORDS = 16
SHARED_WORDS = 2  # one is too often chance
COMMONEST = 0.1  # share of documents; a word that more have tells nothing, and is slow to seek
FEW_DOCUMENTS = 20  # a word is never too common for being in this many
SPARE = 20  # more are sought, since they are ranked again and the caller may leave some out
_WEIGHTS = {"title": 2, "abstract": 1, "subjects": 1}
_USUAL_WORDS = {"title": 12, "abstract": 160, "subjects": 12}
_K1, _B = 1.2, 0.75  # BM25's constants, as both engines have them


def description(record: Record) -> str:
    return " ".join(filter(None, [record.title, record.title, *record.subjects, record.abstract]))


def similar(index: Index, text: str, among: Node = EVERYTHING, at_least: int = 10) -> list[IndexEntry]:
    """Works, the most alike first. The engines weigh words differently, so they only choose what is ranked here."""
    finder = index.finder(Kind.WORK)
    if not (rarities := _telling_words(finder, text)):
        return []
    alike = SomeWords(tuple(rarities), tuple(_WEIGHTS.items()), min(SHARED_WORDS, len(rarities)))
    works = index.load(Kind.WORK, finder.best(all_of(alike, Ranked(among, 0)), at_least + SPARE))
    return sorted(works, key=lambda work: (-_likeness(work, rarities), work.id))


def _telling_words(finder: Finder, text: str) -> dict[str, float]:
    """Each with its rarity."""
    said = Counter(spaced(text[:READ_CHARACTERS]).split())
    words = [word for word in said if (len(word) > 3 or not word.isascii()) and not word.isdigit()]
    documents, rarities, weights = finder.size, {}, {}
    for word, frequencies in finder.frequencies(list(_WEIGHTS), words).items():
        if 0 < (spread := max(frequencies)) <= max(FEW_DOCUMENTS, COMMONEST * documents):
            rarities[word] = log(1 + documents / spread)
            # A word that only one document has is most likely found in the text's own.
            weights[word] = (spread > 1, (1 + log(said[word])) * rarities[word])
    return {word: rarities[word] for word in sorted(weights, key=weights.__getitem__, reverse=True)[:TELLING_WORDS]}


def _likeness(work: IndexEntry, rarities: dict[str, float]) -> float:
    """By BM25, with each word counted in the field where it tells most."""
    texts = {"title": titles(work), "abstract": [work.record.abstract or ""], "subjects": work.record.subjects}
    best = dict.fromkeys(rarities, 0.0)
    for field, weight in _WEIGHTS.items():
        words = indexed(" ".join(texts[field])).split()
        damping = _K1 * (1 - _B + _B * len(words) / _USUAL_WORDS[field])
        for word, times in Counter(filter(rarities.__contains__, words)).items():
            best[word] = max(best[word], weight * times / (times + damping))
    return sum(rarities[word] * share for word, share in best.items())
