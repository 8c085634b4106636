"""Rules for what repositories write into a text or a subject for want of a field."""

import re

from corescrapy.codes.record import BOILERPLATE, MISPLACED
from corescrapy.model import Record
from corescrapy.quality.cleanse.rule import change
from corescrapy.values.identifiers import parse_identifier
from corescrapy.values.languages import language_code
from corescrapy.values.licences import is_only_a_licence

# Only common codes, and few in capitals: chemistry has [NO], [CO] and [Fe], and editors have [sic].
_LANGUAGE_TAG = re.compile(
    r"\[(e[lnsu]|pt|f[ir]|de|it|ca|gl|nl|pl|cs|ru|uk|tr|id|sv|ar|zh|ja|ko|E[NSU]|PT|FR|DE|IT|CA|GL"
    r"|(?i:eng|spa|por|fr[ae]|ger|deu|ita|cat|glg|eus|baq|rus))\](?:[: ] ?|(?![a-z]\b))(?=[^\s-])"
)
_MAY_BE_MISPLACED = re.compile("cc|http|creative commons|licen|pm|arxiv:", re.IGNORECASE)


def drop_language_tags(record: Record) -> None:
    """The tags also tell which of several titles is in the paper's own language."""
    if not [text for text in (record.title, record.abstract, *record.subjects) if text and text[0] == "["]:
        return
    if record.title:
        titles = [record.title, *record.other_titles]
        if own := language_code(record.language):
            titles.sort(key=lambda title: _language_of_tag(title) not in (own, None))
        record.title, *record.other_titles = (_untagged(record, "title", title) for title in titles)
    record.abstract = record.abstract and _untagged(record, "abstract", record.abstract)
    record.subjects = [_untagged(record, "subjects", subject) for subject in record.subjects]


def _language_of_tag(text: str) -> str | None:
    return language_code(tag[1]) if (tag := _LANGUAGE_TAG.match(text)) else None


def _untagged(record: Record, field: str, text: str) -> str:
    if not (tag := _LANGUAGE_TAG.match(text)):
        return text
    if not any(finding.code == BOILERPLATE.name and finding.field == field for finding in record.findings):
        record.note(BOILERPLATE, field, text, text[tag.end() :])
    return text[tag.end() :]


def lift_from_subjects(record: Record) -> None:
    lifted, identifiers = set(), []
    for subject in filter(_MAY_BE_MISPLACED.match, record.subjects):
        if is_only_a_licence(subject):
            field = "license"
            if not record.license:
                change(record, field, subject)
        elif (identifier := parse_identifier(subject)) and not identifier.startswith("handle:"):
            field = "identifiers"
            identifiers.append(identifier)
        else:
            continue
        lifted.add(subject)
        record.note(MISPLACED, field, subject)
    if lifted:
        record.subjects = [subject for subject in record.subjects if subject not in lifted]
    if identifiers and not set(identifiers).issubset(record.identifiers):
        change(record, "identifiers", list(dict.fromkeys(record.identifiers + identifiers)))
