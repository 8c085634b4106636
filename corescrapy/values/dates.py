"""Dates as publishers write them, to ISO 8601 with no more precision than they had."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from functools import lru_cache

from corescrapy.values.months import Calendar, english, may_be_name, tokens_of, worldwide

LONGEST_DATE = 120
YEARS = range(1000, 2099)  # outside lie placeholders such as 0001, 2099 and 9999

_ISO = re.compile(r"(1[0-9]{3}|20[0-8][0-9])(?:-([0-9]{2})(?:-([0-9]{2})(?:T[0-9:.+Z-]*)?)?)?")
_YEAR_FIRST = re.compile(r"(?<![\d/.-])(\d{4}) ?[-/.年년] ?(\d\d?)(?:(?: ?[-/.月월] ?)(\d\d?))?(?![\d])")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?\d{4,6}.*)?")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(?:(\d\d?) ?([-/.]) ?)?(\d\d?) ?[-/.] ?(\d{4})(?!\d)")
_ROMAN_MONTH = re.compile(r"\b(\d\d?)[. /-]{1,2}(I[VX]|V?I{1,3}|V|XI{0,2})[. /-]{1,2}(\d{4})\b")
_ROMAN_NUMERALS = "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"
_MAIL_SHORT_YEAR = re.compile(r"(\d\d? [A-Za-z]{3}) (\d\d)(?= \d\d:\d\d)")
_TIME = re.compile(r"T?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[A-Z]{1,5}\b)?(?: ?[+-]\d\d:?\d\d)?")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_NUMBERING = re.compile(r"\b(?:vol(?:ume)?|issue|number|no|nr)\.? ?\d\d?\b", re.IGNORECASE)  # which is no day
_DIRECTION_MARKS = str.maketrans("", "", "\u200e\u200f")
_SEASONS = frozenset({"spring", "summer", "autumn", "fall", "winter"})

_CORRECTED_YEAR = re.compile(r"\[i\. ?e\.,? (\d{4})\]")
_BUDDHIST = 543
# By how many years other calendars are ahead of ours: the Buddhist, the Hebrew, Nepal's, and the two Hijri ones.
_OTHER_ERAS = frozenset({_BUDDHIST, 3760, 3761, 56, 57, *range(-622, -570)})
_THAI = re.compile("[\u0e01-\u0e4e]")
ARABIC_SCRIPT = re.compile("[\u0600-\u06ff]")
LAST_HIJRI_YEAR = 1499

Parts = tuple[int, int, int]  # year, month and day, with 0 for what is not known


@lru_cache(maxsize=16384)
def parse_date(text: str | None) -> str | None:
    """YYYY, YYYY-MM or YYYY-MM-DD. A part that is missing, impossible or ambiguous (03/04/2020) is left out."""
    if not text or len(text := " ".join(text.split())) > LONGEST_DATE:
        return None
    if iso := _ISO.fullmatch(text):
        return _iso(int(iso[1]), int(iso[2] or 0), int(iso[3] or 0))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_DIRECTION_MARKS)
    text = _in_our_calendar(_MAIL_SHORT_YEAR.sub(_with_century, text))
    return next((_iso(*parts) for parts in _readings(text) if parts[0] in YEARS), None)


def is_ambiguous(text: str) -> bool:
    """Whether its day and month could be either way round."""
    match = _YEAR_LAST.search(text[:LONGEST_DATE])
    return match is not None and _month_and_day(int(match[1] or 0), match[2], int(match[3])) == (0, 0)


def parse_moment(text: str | None) -> datetime | None:
    """A protocol's timestamp (W3C datetime), in UTC. One without a zone is taken to be in UTC already."""
    text = text or ""
    try:
        moment = datetime.fromisoformat(text + {4: "-01-01", 7: "-01"}.get(len(text), ""))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _with_century(match: re.Match[str]) -> str:
    """RFC 822 allows two digits for a year, and RFC 2822 says how to read them."""
    return f"{match[1]} {20 if match[2] < '50' else 19}{match[2]}"


def _in_our_calendar(text: str) -> str:
    """Of "2531 [1988]", only our year: the month may be the other calendar's too. Empty if no year is ours."""
    if corrected := _CORRECTED_YEAR.search(text):
        return corrected[1]
    years = [int(year) for year in _YEAR.findall(_TIME.sub(" ", text))]
    if len(years) > 1 and years[0] - years[1] in _OTHER_ERAS and _is_another_era(years[0], text):
        return str(years[1])
    if len(years) == 1 and years[0] > YEARS.stop and _THAI.search(text):
        return _YEAR.sub(str(years[0] - _BUDDHIST), text, count=1)
    return "" if years and years[0] <= LAST_HIJRI_YEAR and ARABIC_SCRIPT.search(text) else text


def _is_another_era(year: int, text: str) -> bool:
    """A reprint may be dated "2009 [1952]", which only looks like Nepal's calendar."""
    return not LAST_HIJRI_YEAR < year <= datetime.now(UTC).year or not text.isascii()


def _readings(text: str) -> Iterator[Parts]:
    """The surest first."""
    if match := _COMPACT.fullmatch(text):
        yield int(match[1]), int(match[2]), int(match[3])
    text = _TIME.sub(" ", text)
    numeric: list[Parts] = []
    if match := _YEAR_FIRST.search(text):
        numeric.append((int(match[1]), int(match[2]), int(match[3] or 0)))
    if match := _YEAR_LAST.search(text):
        numeric.append((int(match[4]), *_month_and_day(int(match[1] or 0), match[2], int(match[3]))))
    if match := _ROMAN_MONTH.search(text):
        numeric.append((int(match[3]), _ROMAN_NUMERALS.index(match[2]) + 1, int(match[1])))
    yield from filter(all, numeric)
    if year := _YEAR.search(text):
        # Beside "03/07/2021", a word is a weekday.
        tokens = [] if is_ambiguous(text) else tokens_of(_NUMBERING.sub(" ", text))
        if named := _with_named_month(tokens, english) or _with_named_month(tokens, worldwide):
            yield named
        yield from numeric
        yield int(year[0]), 0, 0


def _with_named_month(tokens: list[str], load_calendar: Callable[[], Calendar]) -> Parts | None:
    """The month is known by its place, so that Spanish "mar., 13 jul." is a Tuesday in July."""
    if _SEASONS.issuperset(_names(tokens)):
        return None
    calendar = load_calendar()
    tokens = calendar.with_names_joined(tokens)
    year = next((place for place, token in enumerate(tokens) if len(token) == 4 and token.isdigit()), None)
    if year is None:
        return None
    days = [place for place, token in enumerate(tokens) if len(token) <= 2 and token.isdigit()]
    day = int(tokens[days[0]]) if len(days) == 1 else 0
    for word in _where_a_month_stands(tokens, year, days):
        meanings = calendar.meanings(word, shortened=bool(day) or not word.isascii())
        months = {month for _, month in meanings}
        if len(months) > 1:  # "lis" is November in Polish and October in Croatian: the weekday may tell which
            dated = ((locale, _date(int(tokens[year]), month, day)) for locale, month in meanings)
            months = {each.month for locale, each in dated if each and calendar.is_weekday_of(each, locale, tokens)}
        if len(months) == 1:
            return int(tokens[year]), months.pop(), day
        if meanings:
            break
    return None


def _where_a_month_stands(tokens: list[str], year: int, days: list[int]) -> list[str]:
    """Between the day and the year, or else on the day's other side. A range of months gives its first."""
    if not days or days[-1] - days[0] >= len(days):
        return _names(tokens)
    if days[0] < year:
        return _names(tokens[days[0] : year]) or _names(tokens[: days[0]])[-1:]
    return _names(tokens[year : days[0] + 2])


def _names(tokens: list[str]) -> list[str]:
    return list(filter(may_be_name, tokens))


def _month_and_day(first: int, separator: str | None, second: int) -> tuple[int, int]:
    if not first or first > 12 or first == second or (separator == "." and second <= 12):  # dots: the day is first
        return second, first
    return (first, second) if second > 12 else (0, 0)


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _iso(year: int, month: int, day: int) -> str:
    if whole := _date(year, month, day):
        return whole.isoformat()
    return f"{year}-{month:02}" if 1 <= month <= 12 else str(year)
