"""What a feed says of itself and of its journal."""

import re
from dataclasses import dataclass

from corescrapy.formats.feeds.fields import FeedFields, value
from corescrapy.values.citations import EARLY_VIEW, Facts, parse_citation
from corescrapy.values.dates import LONGEST_DATE
from corescrapy.values.identifiers import parse_issn
from corescrapy.values.markup import plain_text
from corescrapy.values.mojibake import without_mojibake
from corescrapy.values.urls import web_url

LONGEST_TITLE = 300
LONGEST_VALUE, MOST_ISSNS = 1000, 20  # every item gets a copy
MOST_STAMPS = 10  # every item's date is compared with each
ISSN_KEYS = "prism:issn", "prism:eissn", "issn", "eissn", "x:issn"
JOURNAL_KEYS = "prism:publicationname", "journaltitle", "journalname", "fulltitle"
PUBLISHER_KEYS = "dc:publisher", "publisher", "publishername"

_PERIODS = {"hourly": 1, "daily": 24, "weekly": 7 * 24, "monthly": 30 * 24, "yearly": 365 * 24}  # in hours
_LISTING = (
    r"(?:(?:the )?(?:most )?(?:latest|recent(?:ly published)?|current|new(?:est)?(?: and recent)?|all) "
    r"(?:issues?|articles?|papers|results|contents?|toc|publications)|(?:e-?)?toc(?: alerts?)?"
    rf"|table of contents|rss(?: feed)?|(?:atom|web) feed|{EARLY_VIEW.pattern}(?: articles)?|articles asap"
    r"|most recent|\S+ subject feeds)"
)
# Each is cut from the title in turn; what is left is the journal's name.
_DECORATIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"^[^:]{2,60}: (?=.+: table of contents$)",  # the publisher's name
        r"^(?:science ?direct publication|project muse®?|ingentaconnect publication|cambridge core) ?[:-] ",
        r"^(?:rsc|scielo) - ",
        rf"^(?!current issues |new ){_LISTING}(?: (?:of|for|from|in) | ?[:|–-] )",
        r"^recent(?= phys)|^《|》.*| ?- ?cnki$|(?: subject collection:| updates on \w+\.\w).*",
        rf"(?: ?[:|–-] ?| \(|(?<! of)(?<! in)(?<! and) ){_LISTING}\)?"
        r"(?: \([^()]*\)| ?[:|–-] .*| rss(?: feed)?| feed)?$",
    )
]
_NO_NAME = re.compile(rf"{_LISTING}|articles|home|news|feed", re.IGNORECASE)
_ISSUE_IN_TITLE = re.compile(r"(?P<date>\d{4})年(?:第?(?P<volume>\d+)卷)?第?(?P<issue>\d+)期")
_SEARCH = re.compile(
    r"\bquery\b|\bsearch(?: results|:)|\b(?-i:OR|AND)\b \(|results from pubmed|updates on \w+\.\w", re.IGNORECASE
)


@dataclass(slots=True)
class FeedChannel:
    written_title: str | None
    title: str | None
    journal: str | None  # only where the channel has an element for it
    is_named: bool  # its title is more than "Latest Results"
    is_one_journal: bool  # and not a search, or a collection from many
    issns: list[str]
    publisher: str | None
    link: str | None
    issue: Facts  # the volume, issue and cover date that it names
    lifted: list[str]  # those of them that only its title gives
    is_early_view: bool
    built: list[str]  # stamps that may be the moment of its making
    declared_interval: float | None


def read_channel(fields: FeedFields, url: str) -> FeedChannel:
    written = _text(fields, "title", "dc:title")
    journal = _text(fields, *JOURNAL_KEYS)
    title, issue = _undecorated((written or "")[:LONGEST_TITLE])
    named = {
        "volume": fields.first("prism:volume", "volume"),
        "issue": fields.first("prism:number", "issue", "number"),
        "date": fields.first("prism:coverdate", "prism:coverdisplaydate", "year"),
    }
    given = {name: found for name, found in named.items() if found and _is_short(name, found)}
    links = (link for link in fields.elements("link") if link.get("rel", "alternate") == "alternate")
    blurb = f"{written} {(fields.first('description') or '')[-LONGEST_TITLE:]}"
    return FeedChannel(
        written_title=written,
        title=journal or title or None,
        journal=journal,
        is_named=bool(journal or title) and not _NO_NAME.fullmatch(journal or title),
        is_one_journal=bool(journal) or not (fields.first("dc:type") == "Collection" or _SEARCH.search(blurb)),
        issns=list(dict.fromkeys(filter(None, map(parse_issn, fields.all(*ISSN_KEYS, "dc:identifier")))))[:MOST_ISSNS],
        publisher=_text(fields, *PUBLISHER_KEYS),
        link=next(filter(None, (web_url(found, url) for link in links if (found := value(link)))), None),
        issue=issue | given,
        lifted=[name for name in issue if name not in given],
        is_early_view=EARLY_VIEW.search(written or "") is not None,
        built=fields.all("lastbuilddate", "updated", "pubdate", "dc:date")[:MOST_STAMPS],
        declared_interval=_declared_interval(fields),
    )


def _is_short(name: str, found: str) -> bool:
    """In other XML, <issue> may be a whole section."""
    return len(found) <= LONGEST_DATE if name == "date" else len(found) <= 12 and any(map(str.isdigit, found))


def _text(fields: FeedFields, *keys: str) -> str | None:
    return plain_text(without_mojibake((fields.first(*keys) or "")[:LONGEST_VALUE])) or None


def _undecorated(title: str) -> tuple[str, Facts]:
    in_title = _ISSUE_IN_TITLE.search(title)
    issue = {name: found for name, found in in_title.groupdict().items() if found} if in_title else {}
    for decoration in _DECORATIONS:
        title = decoration.sub("", title).strip() or title
    cited = parse_citation(title) or {}
    if "journal" in cited and "volume" in cited:
        return cited["journal"], {name: cited[name] for name in ("volume", "issue", "date") if name in cited}
    return title, issue


def _declared_interval(fields: FeedFields) -> float | None:
    period, frequency = fields.first("sy:updateperiod"), fields.first("sy:updatefrequency")
    if (period or frequency) and (hours := _PERIODS.get((period or "daily").lower())):
        return hours * 3600 / (_count(frequency) or 1)
    return _count(fields.first("ttl")) * 60.0 or None


def _count(written: str | None) -> int:
    return int(written) if written and written.isdecimal() and len(written) < 9 else 0
