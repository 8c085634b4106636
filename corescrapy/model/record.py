"""A record: one source's description of one publication."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from functools import lru_cache
from hashlib import sha256
from typing import Annotated, Any, get_args, get_type_hints

from corescrapy.model.audit import Audit
from corescrapy.model.finding import Code, Finding
from corescrapy.model.fulltext import Fulltext


class WorkType(StrEnum):
    ARTICLE = "article"
    PREPRINT = "preprint"
    CONFERENCE_PAPER = "conference_paper"
    BOOK = "book"
    CHAPTER = "chapter"
    THESIS = "thesis"
    REPORT = "report"
    REVIEW = "review"
    EDITORIAL = "editorial"
    CORRECTION = "correction"
    PRESENTATION = "presentation"
    DATASET = "dataset"
    SOFTWARE = "software"
    OTHER = "other"


class Degree(StrEnum):
    """What a thesis was written for."""

    BACHELOR = "bachelor"
    MASTER = "master"
    DOCTORAL = "doctoral"


class Provenance(StrEnum):
    CLEANSED = "cleansed"
    INFERRED = "inferred"  # our own conclusion, which gives way to what any other source states
    LANDING_PAGE = "landing_page"
    FULLTEXT = "fulltext"
    CROSSREF = "crossref"
    OPENALEX = "openalex"
    UNPAYWALL = "unpaywall"
    RETRACTION_WATCH = "retraction_watch"
    REVIEW = "review"


class RecordState(StrEnum):
    """Only live records are exported; the others are stored all the same."""

    LIVE = "live"
    DELETED = "deleted"
    NOTICE = "notice"  # a job advert, front matter
    EMPTY = "empty"  # listed, but with no metadata or only a placeholder


class IssueStatus(StrEnum):
    """Where a feed item stood in its feed when it was last seen there."""

    CURRENT = "current"
    BACK = "back"
    EARLY_VIEW = "early_view"


class UpdateKind(StrEnum):
    RETRACTION = "retraction"
    REINSTATEMENT = "reinstatement"
    EXPRESSION_OF_CONCERN = "expression_of_concern"
    CORRECTION = "correction"


@dataclass(slots=True)
class Update:
    """A notice that was published about a paper."""

    kind: UpdateKind
    date: str | None = None
    doi: str | None = None  # the notice's own
    reasons: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Author:
    name: str
    family: str | None = None
    given: str | None = None
    orcid: str | None = None
    affiliations: list[str] = field(default_factory=list)
    corporate: bool = False  # the source says that it is an organisation, so its name is never divided

    def as_stored(self) -> dict[str, Any]:
        """Without the last two fields where they are empty, so that it equals what stores of every age hold."""
        stored: dict[str, Any] = {"name": self.name, "family": self.family, "given": self.given, "orcid": self.orcid}
        if self.affiliations:
            stored["affiliations"] = list(self.affiliations)
        if self.corporate:
            stored["corporate"] = True
        return stored


@dataclass(slots=True)
class Origin:
    """Where an aggregator says that it harvested the record from."""

    base_url: str
    identifier: str
    datestamp: str | None = None


@dataclass(slots=True)
class Raw:
    """The record as its source sent it, kept so that better rules can be applied without a new harvest."""

    format: str  # names the reader that can read it again
    content: bytes
    context: dict[str, str] = field(default_factory=dict)  # what that reader took from around it


@lru_cache(maxsize=1024)
def id_prefix(source: str) -> str:
    """The ids of one source begin alike, so that its records lie together in a store's index."""
    return sha256(source.encode()).hexdigest()[:8]


def record_id(source: str, source_id: str) -> str:
    return id_prefix(source) + sha256(f"{source}\n{source_id}".encode()).hexdigest()[:16]


def is_in_set(sets: Iterable[str], spec: str) -> bool:
    """By an OAI-PMH record's setSpecs: in that set, or in one below it."""
    return any(f"{own}:".startswith(f"{spec}:") for own in sets)


class Trait(Enum):
    """How a field of a record is treated. One with no trait is exported, and a work takes it from any version."""

    TEXT = auto()  # cleansed of markup and broken encodings
    FILLABLE = auto()  # where the source gave none, a landing page or a reviewer may
    OF_CITATION = auto()  # where and when it appeared: a published work does not take it from its preprint
    OF_COPY = auto()  # a work takes it from the version whose file it has
    OF_RECORD = auto()  # a work has none
    POOLED = auto()  # a work has the values of all its versions
    OURS = auto()  # no harvested source may give it
    INTERNAL = auto()  # travels with the record to the store, and is not exported


TEXT, FILLABLE, OF_CITATION, OF_COPY, OF_RECORD, POOLED, OURS, INTERNAL = Trait


@dataclass(slots=True, kw_only=True)
class Record:
    """A reader fills the fields with what the source said; cleansing and normalising give them their final form.

    This is the one list of fields. The store, the exports and works go by each one's type and traits.
    """

    id: Annotated[str, OURS] = ""
    source: Annotated[str, OURS, OF_RECORD]
    source_id: Annotated[str, OURS, OF_RECORD]
    title: Annotated[str | None, TEXT, FILLABLE] = None
    other_titles: Annotated[list[str], TEXT, POOLED] = field(default_factory=list)
    abstract: Annotated[str | None, TEXT, FILLABLE] = None
    authors: Annotated[list[Author], FILLABLE] = field(default_factory=list)
    et_al: bool = False  # the source cut the list of authors short
    doi: Annotated[str | None, FILLABLE] = None
    identifiers: Annotated[list[str], FILLABLE, POOLED] = field(default_factory=list)  # each as scheme:value
    date: Annotated[str | None, FILLABLE, OF_CITATION] = None
    year: Annotated[int | None, FILLABLE, OF_CITATION] = None
    accepted: str | None = None
    deposited: str | None = None
    journal: Annotated[str | None, TEXT, FILLABLE, OF_CITATION] = None
    issns: Annotated[list[str], FILLABLE, POOLED] = field(default_factory=list)
    volume: Annotated[str | None, TEXT, FILLABLE, OF_CITATION] = None
    issue: Annotated[str | None, TEXT, FILLABLE, OF_CITATION] = None
    first_page: Annotated[str | None, TEXT, FILLABLE, OF_CITATION] = None
    last_page: Annotated[str | None, TEXT, FILLABLE, OF_CITATION] = None
    publisher: Annotated[str | None, TEXT, FILLABLE, OF_CITATION] = None
    language: Annotated[str | None, FILLABLE] = None
    subjects: Annotated[list[str], TEXT, FILLABLE, POOLED] = field(default_factory=list)
    license: Annotated[str | None, FILLABLE, OF_COPY] = None  # it covers one copy, and not the paper
    rights: Annotated[list[str], TEXT, OF_COPY] = field(default_factory=list)
    type: Annotated[WorkType | None, FILLABLE, OF_CITATION] = None
    degree: Degree | None = None
    url: str | None = None
    links: Annotated[list[str], POOLED] = field(default_factory=list)

    # Of repository records.
    datestamp: Annotated[str | None, OF_RECORD] = None
    sets: Annotated[list[str], OF_RECORD] = field(default_factory=list)
    origins: Annotated[list[Origin], OF_RECORD] = field(default_factory=list)

    # Of feed items.
    section: Annotated[str | None, TEXT] = None
    issue_status: Annotated[IssueStatus | None, OF_RECORD] = None
    quality_level: Annotated[int | None, OURS, OF_RECORD] = None  # it needed: 1 cleansing, 2 auditing, 3 both

    # From dumps. Open-access links are followed on any domain.
    citation_count: int | None = None
    retracted: bool | None = None
    updates: list[Update] = field(default_factory=list)
    open_access_links: Annotated[list[str], OURS, POOLED] = field(default_factory=list)

    extra: dict[str, Any] = field(default_factory=dict)  # what a spider or a pipeline gave that has no field above
    provenance: dict[str, Provenance] = field(default_factory=dict)
    work_id: Annotated[str | None, OURS, OF_RECORD] = None
    fulltext: Annotated[Fulltext | None, OURS, OF_COPY] = None

    state: Annotated[RecordState, INTERNAL] = RecordState.LIVE
    raw: Annotated[Raw | None, INTERNAL] = None
    aliases: Annotated[list[str], INTERNAL] = field(default_factory=list)  # the names by which a feed item is known
    audit: Annotated[Audit | None, INTERNAL] = None
    findings: Annotated[list[Finding], INTERNAL] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.id = self.id or record_id(self.source, self.source_id)

    def rename(self, source_id: str) -> None:
        self.source_id, self.id = source_id, record_id(self.source, source_id)
        for finding in self.findings:
            finding.source_id = source_id

    def infer(self, field: str, value: object) -> None:
        """Gives a field a value that no source stated."""
        setattr(self, field, value)
        self.provenance[field] = Provenance.INFERRED

    def stated(self, field: str) -> Any:
        """The field's value, or None if that was only inferred."""
        return None if self.provenance.get(field) is Provenance.INFERRED else getattr(self, field)

    def note(
        self,
        code: Code,
        field: str | None = None,
        found: str | None = None,
        expected: str | None = None,
        *,
        message: str | None = None,
    ) -> None:
        """Leaves a finding about this record."""
        self.findings.append(
            code.finding(self.source, self.source_id, field=field, found=found, expected=expected, message=message)
        )


def fields_with(trait: Trait) -> tuple[str, ...]:
    return tuple(name for name, hint in _DECLARED.items() if trait in get_args(hint))


def fields_of_type(*types: object) -> tuple[str, ...]:
    """Of the exported fields."""
    return tuple(name for name, hint in FIELD_TYPES.items() if hint in types)


_DECLARED = get_type_hints(Record, include_extras=True)
FIELD_TYPES = {name: hint for name, hint in get_type_hints(Record).items() if name not in fields_with(INTERNAL)}
