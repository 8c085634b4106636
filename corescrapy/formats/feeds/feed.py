"""A feed's bytes to its records."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from corescrapy.codes import feed as codes
from corescrapy.formats.feeds.channel import JOURNAL_KEYS, FeedChannel, read_channel
from corescrapy.formats.feeds.document import OTHER_XML, FeedDocument, open_document
from corescrapy.formats.feeds.fields import FeedFields, module_of
from corescrapy.formats.feeds.item import FeedItem
from corescrapy.formats.feeds.neighbours import build_stamps, issue_statuses, shared_names, without_repeats
from corescrapy.formats.feeds.records import Context, make_record
from corescrapy.formats.xml import Element, PastLimit, attribute, children, namespace, serialize
from corescrapy.model import Finding, IssueStatus, Record
from corescrapy.values.urls import web_url

MOST_ITEMS = 50_000  # their ids share one row with the checkpoint
_KNOWN_PRISM = {f"http://prismstandard.org/namespaces/{path}/" for path in ("1.2/basic", "basic/2.0", "basic/3.0")}


@dataclass(slots=True)
class Feed:
    format: str  # "RSS 1.0", "Atom 1.0", ..., or "xml"
    modules: list[str]  # the usual prefixes of those in use
    title: str | None
    issns: list[str]
    publisher: str | None
    link: str | None
    declared_interval: float | None  # seconds
    whole: bool
    records: list[Record] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # about the whole feed


def read_feed(body: bytes, source: str, url: str, content_type: str | None = None) -> Feed:
    """Raises Unreadable if this is no feed. `url` is where the body came from, and `source` is the source's key."""
    document = open_document(body, content_type)
    if len(document.items) > MOST_ITEMS:
        raise PastLimit(f"the feed has more than the limit of {MOST_ITEMS:,} items")
    base = web_url(attribute(document.xml.root, "base") or "", url) or url
    channel_fields = FeedFields(document.channel)
    channel = read_channel(channel_fields, base)
    findings = _faults(document, channel, source)
    items = []
    for element in document.items:
        try:
            items.append(FeedItem(element, base))
        except Exception as error:
            findings.append(_unreadable(element, error, source))
    modules = channel_fields.modules().union(*(item.fields.modules() for item in items))
    items, repeats = without_repeats(items)
    findings += [codes.REPEATED_ITEM.finding(source, found=item.doi or item.title) for item in repeats]
    records = []
    for item, context in zip(items, _contexts(items, _channels(document, channel, items, base), base), strict=True):
        try:
            records.append(make_record(item, context, source))
        except Exception as error:
            findings.append(_unreadable(item.element, error, source))
    findings += _buried_in_title(channel, records, source)
    if not channel.issns and channel.is_one_journal and not any(record.issns for record in records):
        findings.append(codes.NO_ISSN.finding(source, field="issns", expected="prism:issn"))
    return Feed(
        document.format,
        sorted(modules),
        channel.title,
        channel.issns,
        channel.publisher,
        channel.link,
        channel.declared_interval,
        document.xml.whole,
        records,
        findings,
    )


def _unreadable(element: Element, error: Exception, source: str) -> Finding:
    message = f"An item could not be read ({type(error).__name__}); the others were."
    return codes.ITEM_UNREADABLE.finding(source, found=serialize(element).decode(), message=message)


def _faults(document: FeedDocument, channel: FeedChannel, source: str) -> list[Finding]:
    repairs = {repair.code: repair for repair in reversed(document.xml.repairs)}  # the first of each kind
    findings = [repair.finding(source) for repair in reversed(repairs.values())]
    if document.format == OTHER_XML:
        findings.append(codes.NOT_RSS.finding(source))
    if document.format == "RSS 1.0" and not attribute(document.channel, "about"):
        findings.append(codes.NO_ABOUT.finding(source))
    if channel.written_title and channel.written_title != channel.title:
        findings.append(
            codes.DECORATED_TITLE.finding(source, field="title", found=channel.written_title, expected=channel.title)
        )
    in_use = {namespace(each) for parent in (document.channel, *document.items[:1]) for each in parent}
    odd = sorted(uri for uri in in_use - _KNOWN_PRISM if module_of(uri) == "prism")
    return findings + [codes.ODD_NAMESPACE.finding(source, found=uri) for uri in odd]


def _buried_in_title(channel: FeedChannel, records: list[Record], source: str) -> list[Finding]:
    """One fault of the channel, however many items take the value."""
    fields = [name for name in channel.lifted if any(name in record.provenance for record in records)]
    if records and channel.is_named and channel.is_one_journal and not any(record.journal for record in records):
        fields.append("journal")
    return [
        codes.BURIED.finding(
            source,
            field=name,
            found=channel.written_title,
            expected=codes.ELEMENTS[name],
            message=codes.lifted_from("title", name, holder="channel"),
        )
        for name in fields
    ]


def _channels(document: FeedDocument, first: FeedChannel, items: list[FeedItem], base: str) -> list[FeedChannel]:
    """That of each item. Feeds that were joined into one have several."""
    others = children(document.xml.root, "channel")[1:]
    own: dict[Element | None, FeedChannel] = {element: read_channel(FeedFields(element), base) for element in others}
    return [own.get(item.element.getparent(), first) for item in items]


def _contexts(items: list[FeedItem], channels: list[FeedChannel], base: str) -> list[Context]:
    if not items:
        return []
    shared = shared_names(items)
    is_mixed = len({item.fields.first(*JOURNAL_KEYS) for item in items} - {None}) > 1
    statuses, stamps = _statuses(items, channels), build_stamps(items, channels[0])
    namesakes: Counter[str] = Counter()
    contexts = []
    for item, channel, status, built in zip(items, channels, statuses, stamps, strict=True):
        in_common = [kind for kind, name in item.names.items() if (kind, name) in shared]
        context = {
            "base": base,
            "title": channel.title if channel.is_named and channel.is_one_journal and not is_mixed else None,
            "journal": channel.journal,
            "issns": " ".join(channel.issns),
            "publisher": channel.publisher,
            "status": status.value,
            "shared": " ".join(in_common),
            "built": built,
        }
        if status is IssueStatus.CURRENT and _is_in_issue(item, channel):
            context |= channel.issue | {"lifted": " ".join(channel.lifted)}
        if sum(map(bool, item.names.values())) == len(in_common):
            namesakes[item.folded_title] += 1
            context["namesake"] = str(count) if (count := namesakes[item.folded_title]) > 1 else None
        contexts.append({key: value for key, value in context.items() if value})
    return contexts


def _statuses(items: list[FeedItem], channels: list[FeedChannel]) -> list[IssueStatus]:
    """The channels of one title have one current issue."""
    places = defaultdict[str | None, list[int]](list)
    for place, channel in enumerate(channels):
        places[channel.title].append(place)
    statuses: dict[int, IssueStatus] = {}
    for own in places.values():
        statuses.update(zip(own, issue_statuses([items[place] for place in own], channels[own[0]]), strict=True))
    return [statuses[place] for place in range(len(items))]


def _is_in_issue(item: FeedItem, channel: FeedChannel) -> bool:
    """Whether the item names no other issue than the channel does."""
    named = {name: channel.issue[name] for name in ("volume", "issue") if name in channel.issue}
    return all(item.numbering[name] in {None, value} for name, value in named.items())
