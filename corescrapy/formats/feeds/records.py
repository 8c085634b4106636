"""An item, with the context that its feed gave it, to a record."""

from corescrapy.codes import feed as codes
from corescrapy.codes.record import INVALID_VALUE
from corescrapy.codes.toc import REUSED_IDENTIFIER
from corescrapy.formats.feeds.authors import read_authors
from corescrapy.formats.feeds.channel import ISSN_KEYS, JOURNAL_KEYS, PUBLISHER_KEYS
from corescrapy.formats.feeds.item import DOI_KEYS, IDENTIFIER_KEYS, LINK_KEYS, FeedItem
from corescrapy.formats.feeds.last_resort import odd_date
from corescrapy.formats.xml import attribute, parse_xml, serialize
from corescrapy.model import IssueStatus, Provenance, Raw, Record, RecordState, WorkType
from corescrapy.values.dates import parse_date
from corescrapy.values.descriptions import NEXT_DESCRIPTION
from corescrapy.values.folding import fold
from corescrapy.values.identifiers import parse_identifier
from corescrapy.values.licences import licence
from corescrapy.values.urls import web_url
from corescrapy.values.work_types import work_type

# All that a record takes from outside its item. Absent keys have no value.
#   base                       the address against which relative links are read
#   title, journal             the channel's undecorated title, and its prism:publicationName
#   issns, publisher           the channel's
#   volume, issue, date        the channel's, where the item belongs to the issue that the channel names
#   lifted                     which of those three the channel gave only in its title
#   status                     an IssueStatus
#   shared                     which of "doi", "guid" and "link" other items also have
#   namesake                   a number, for the second and later items that have only the same title to go by
#   built                      the item's date, where that is the feed's build time
#   reused                     a name that the feed has given to another article before
Context = dict[str, str]

_COVER_DATES = "prism:coverdate", "prism:coverdisplaydate"
_DATES = "prism:publicationdate", "dc:issued", "dc:date", "published", "issued", "pubdate", "date", "publicationdate"
_LAST_DATES = "pubyear", "year", "updated", "modified"
_TYPES_OF_SECTIONS = {WorkType.ARTICLE, WorkType.REVIEW, WorkType.EDITORIAL, WorkType.CORRECTION}  # others are topics


def reread(raw: Raw, source: str) -> Record:
    """The record that `read_feed` made of this item."""
    record = make_record(FeedItem(parse_xml(raw.content).root, raw.context.get("base", "")), raw.context, source)
    record.raw = raw  # written out again, its namespaces could be in another order
    if name := raw.context.get("reused"):
        record.note(REUSED_IDENTIFIER, found=name)
    return record


def make_record(item: FeedItem, context: Context, source: str) -> Record:
    fields = item.fields
    shared = context.get("shared", "").split()
    names = {kind: name for kind, name in item.names.items() if name and kind not in shared}
    names = names or {"title": f"{item.folded_title or 'untitled'} {context.get('namesake', '')}".strip()}
    record = Record(
        source=source,
        source_id=next(iter(names.values())),
        # A link is the same link after its site has moved to https.
        aliases=[f"{kind}:{name.partition('://')[2] if kind == 'link' else name}" for kind, name in names.items()],
        raw=Raw("feed", serialize(item.element), context),
        title=item.title,
        abstract=NEXT_DESCRIPTION.join(item.descriptions) if any(item.descriptions) else None,
        authors=read_authors(fields),
        url=item.url,
        links=_links(item),
        identifiers=list(filter(None, map(parse_identifier, [*fields.all(*IDENTIFIER_KEYS), item.written_guid or ""]))),
        language=fields.first("dc:language", "language"),
        subjects=fields.all("dc:subject", "prism:keyword", "category", "keyword"),
        section=fields.first("prism:section", "section"),
        issue_status=IssueStatus(context["status"]),
    )
    for kind in shared:
        record.note(codes.SHARED_IDENTIFIER, kind, item.names[kind])
    if item.written_link and not web_url(item.written_link, item.base):
        record.note(INVALID_VALUE, "url", item.written_link, "an http or https URL")
    if not (item.title or any(item.names.values())):
        record.state = RecordState.EMPTY
        record.note(codes.EMPTY_ITEM)
    if "doi" not in shared:
        _add_doi(record, item)
    _add_journal(record, item, context)
    _add_numbering(record, item, context)
    _add_date(record, item, context)
    _add_type_and_rights(record, item)
    return record


def _links(item: FeedItem) -> list[str]:
    fields = item.fields
    enclosures = [each.get("url", "") for each in fields.elements("enclosure") if "image" not in each.get("type", "")]
    links = [web_url(link, item.base) for link in (*fields.all(*LINK_KEYS), *enclosures) if link and link != item.url]
    others = *fields.all("guid", "id", *IDENTIFIER_KEYS), attribute(item.element, "about") or ""
    return list(
        dict.fromkeys(
            filter(None, (item.url, *links, *(web_url(url) for url in others if "://" in url and url != item.url)))
        )
    )


def _add_doi(record: Record, item: FeedItem) -> None:
    record.doi = item.doi or item.fields.first(*DOI_KEYS)  # what is no DOI is reported when it is normalised
    if item.doi and item.doi_place:
        written = {"guid": item.written_guid, "link": item.url, "dc:source": item.source_line, "title": item.title}
        _note_buried(record, "doi", item.doi_place, written.get(item.doi_place, item.doi))


def _note_buried(record: Record, field: str, place: str, written: str | None) -> None:
    record.provenance[field] = Provenance.CLEANSED
    record.note(codes.BURIED, field, written, codes.ELEMENTS[field], message=codes.lifted_from(place, field))


def _add_journal(record: Record, item: FeedItem, context: Context) -> None:
    own = item.fields.first(*JOURNAL_KEYS, "journal")
    channels = context.get("journal")
    if is_wrong := bool(own and own != channels and own == item.title):
        record.note(codes.WRONG_JOURNAL_NAME, "journal", own, channels or context.get("title"))
        own = None
    record.journal = own or channels or item.cited.get("journal") or _bare_source(item)
    if is_wrong and record.journal:
        record.provenance["journal"] = Provenance.CLEANSED
    elif not (own or channels) and "journal" in item.cited:
        _note_buried(record, "journal", "dc:source", item.source_line)
    record.issns = item.fields.all(*ISSN_KEYS)
    record.publisher = item.fields.first(*PUBLISHER_KEYS)
    if not (own and channels) or own == channels or fold(own) == fold(channels):
        record.issns = record.issns or context.get("issns", "").split()
        record.publisher = record.publisher or context.get("publisher")


def _bare_source(item: FeedItem) -> str | None:
    """dc:source is sometimes just the journal's name."""
    line = item.source_line
    return line if line and "://" not in line and not any(map(str.isdigit, line)) else None


def _add_numbering(record: Record, item: FeedItem, context: Context) -> None:
    for field, own in item.numbering.items():
        setattr(record, field, own or context.get(field))
        if not own and field in context.get("lifted", ""):
            record.provenance[field] = Provenance.CLEANSED
    if not record.volume and "volume" in item.cited:
        for field, own in item.numbering.items():
            setattr(record, field, own or item.cited.get(field))
            if not own and field in item.cited:
                _note_buried(record, field, "dc:source", item.source_line)


def _add_date(record: Record, item: FeedItem, context: Context) -> None:
    """An article in an issue is cited by the issue's date, though it may have been online a year before."""
    fields = item.fields
    own, cover = fields.all(*_DATES), [*fields.all(*_COVER_DATES), context.get("date", "")]
    last = [item.cited.get("date", ""), *fields.all(*_LAST_DATES)]
    dates = [date for date in (*own, *cover, *last) if date]
    if (built := context.get("built")) in dates:
        record.note(codes.BUILD_TIME, "date", built)
        dates = [date for date in dates if date != built]
    readable = (date if parse_date(date) else odd_date(date) for date in dates)
    record.date = next(filter(None, readable), dates[0] if dates else None)
    issue_date = next(filter(parse_date, cover), None) if record.issue_status is not IssueStatus.EARLY_VIEW else None
    if issue_date and (record.volume or record.issue) and _year(issue_date) != _year(record.date):
        record.date = issue_date
    if record.date and record.date not in own:
        if record.date == context.get("date") and "date" in context.get("lifted", ""):
            record.provenance["date"] = Provenance.CLEANSED
        elif record.date == item.cited.get("date") and record.date not in cover:
            _note_buried(record, "date", "dc:source", item.source_line)


def _year(date: str | None) -> str:
    return (parse_date(date) or "")[:4]


def _add_type_and_rights(record: Record, item: FeedItem) -> None:
    fields = item.fields
    of_section = work_type([record.section]) if record.section else None
    record.type = work_type(fields.all("dc:type")) or (of_section if of_section in _TYPES_OF_SECTIONS else None)
    record.rights = fields.all("dc:rights", "rights", "prism:copyright")
    statements = *fields.all("cc:license", "dc:license", "x:licenseref"), *record.rights
    record.license = next(filter(licence, statements), None)
