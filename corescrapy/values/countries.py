"""The English names of countries, some of which are only a letter or two apart."""

from functools import cache

from corescrapy.values.folding import fold


def are_two_countries(one: str, other: str) -> bool:
    """Of two folded words, such as "austria" and "australia", or "austrian" and "australian"."""
    countries = _country(one), _country(other)
    return all(countries) and countries[0] != countries[1]


def _country(word: str) -> str | None:
    return _codes().get(word) or _codes().get(word.removesuffix("n"))


@cache
def _codes() -> dict[str, str]:
    from babel import Locale  # few runs need it

    return {fold(name): code for code, name in Locale("en").territories.items()}
