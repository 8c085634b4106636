"""A feed item's description, which is often a citation and a byline as well as an abstract."""

import re
from dataclasses import dataclass

from corescrapy.values.citations import LONGEST_CITATION, Facts, parse_citation
from corescrapy.values.folding import fold
from corescrapy.values.licences import licence
from corescrapy.values.markup import text_lines
from corescrapy.values.names import is_byline

# An item may describe itself in several elements. XML cannot hold this character, so it can stand between them.
NEXT_DESCRIPTION = "\f"
LONGEST_HEADING = 100  # a longer line that is not understood is the abstract
LONGEST_BYLINE = 3000  # without a label
HEAD_LENGTH = 600  # characters, within which a citation that heads a description ends
MOST_LINES = 30  # that are examined, from each end

_LABELLED = re.compile(
    r"(?:(?P<authors>authors?|author\(s\)|autor(?:es|en)?|auteurs?|作者)|(?P<journal>source|journal(?: name)?|citation)"
    r"|(?P<subjects>key ?words|关键词)) ?[:：] ?",
    re.IGNORECASE,
)
_INLINE_LABEL = re.compile(r" (?=(?:Abstract|Authors?|Author\(s\)|DOI|Source|Publication date|Keywords): )")
_SENTENCE_AFTER_LIST = re.compile(r"(?<=[^\W\d]{2})\. (?=[A-Z][a-z]*+(?: [a-z]++,?){5})")
_HEADING = re.compile(r"(?:abstract|summary|resumen|resumo|résumé|zusammenfassung|摘要)(?: ?[:：.] ?|$)", re.IGNORECASE)
_FROM_FIRST_NUMBER = re.compile(r"(?:, [^,\d]{0,10}| ?\(?)\d.*")
_LISTED_JOURNAL = re.compile(r"Journal (Volume |Issue )?")
_KIND_OF_ARTICLE = re.compile(r"\b(?:Article|Paper|Review|Report|Letter|Communication|Issue|Note)s?$")
_FULL_STOP = re.compile(r"(?<=[a-z]{3})\.$")
_ARXIV = re.compile(r"(arXiv:\S+) Announce Type: \S+")
_LINK_LABEL = (
    r"(?:read more|continue reading|full text|view (?:full )?(?:article|text|abstract)|table of contents|html|xml|pdf)"
)
_BOILERPLATE = re.compile(
    rf"\W*|(?:{_LINK_LABEL}|open access|graphical abstract|toc graphic|no abstract(?: (?:is )?available)?|n/a|null)\W*"
    rf"|(?:(?:{_LINK_LABEL}|abstract)(?: ?\| ?|$)){{2,}}+|article in .{{1,40}}:"
    r"|.{1,60} (?-i:KG|GmbH|Ltd|B\.V)\b.{1,60} \d{4,5} [^.]{1,40}"  # the publisher's address
    r"|(?:the content of this rss feed|to cite this article before|pmid: ?\d+"
    r"|(?:online|print) issn|the post .{1,300} appeared first on|related articles$).*",
    re.IGNORECASE,
)
_LICENSED = re.compile(r"this (?:article|work) is licensed under.{1,300}", re.IGNORECASE)
_BRACKETED_LABEL = re.compile(r"^\[ ([\w ]{2,20}) \] ")
_TAIL_LENGTH = 120  # characters
_LINK_AFTER_ELLIPSIS = re.compile(rf"(?<=\.\.\.|..…) (?={_LINK_LABEL}\W*$)", re.IGNORECASE)
_BRACKETS_AFTER_PROSE = re.compile(r"(?<=[.…?])(?<! al\.) (?=\[[^\[\]]++\]$)")  # after "et al.", another work


@dataclass(slots=True)
class DescriptionLine:
    text: str
    facts: Facts | None = None  # None for prose; empty for a heading or boilerplate


def read_description(html: str, title: str) -> list[DescriptionLine]:
    """Citations and bylines are sought above and below the abstract, never within it."""
    lines = [DescriptionLine(part) for text in text_lines(html) for part in _at_labels(text)]
    lines[-1:] = [DescriptionLine(part) for last in lines[-1:] for part in _at_tail(last.text)]
    end = next((place for place, line in enumerate(lines) if line.text.startswith("Content Type ")), len(lines))
    body, listed = lines[:end], lines[end:]
    top = _read_head(body[:MOST_LINES], title)
    for line in reversed(body[top + 1 :][-MOST_LINES:]):
        line.facts = _facts(line.text)
        if line.facts is None:
            break
    return body + _read_fact_list(listed) if listed else body


def first_description(descriptions: str | None) -> str | None:
    return next(filter(None, (descriptions or "").split(NEXT_DESCRIPTION)), None)


def citation_at_head(html: str) -> Facts:
    """A quicker look, at the citation alone."""
    facts: Facts = {}
    lines = text_lines(html[:HEAD_LENGTH])
    for line in lines[:-1] if len(html) > HEAD_LENGTH else lines:  # the last may have been cut short
        if found := parse_citation(line.removeprefix("Source: ")):
            facts = found | facts
    return facts


def _at_labels(text: str) -> list[str]:
    """Some feeds run their labelled parts together on one line."""
    if text.startswith("[ "):
        text = _BRACKETED_LABEL.sub(r"\1: ", text)
    labelled = _LABELLED.match(text) or text.startswith(("Publication date:", "DOI:", "arXiv:"))
    parts: list[str] = []
    for part in _INLINE_LABEL.split(text) if labelled else [text]:
        heading = _HEADING.match(part)
        parts += [heading[0].strip(), part[heading.end() :]] if heading else _before_prose(part)
    return [part for part in parts if part]


def _before_prose(text: str) -> list[str]:
    """The abstract may follow the authors or the keywords with no label of its own."""
    label = _LABELLED.match(text)
    return _SENTENCE_AFTER_LIST.split(text, maxsplit=1) if label and label.lastgroup != "journal" else [text]


def _at_tail(text: str) -> list[str]:
    """A link's label or the item's citation may follow the abstract on its own line."""
    start = max(0, len(text) - _TAIL_LENGTH)
    gap = _BRACKETS_AFTER_PROSE.search(text, start) if text.endswith("]") else _LINK_AFTER_ELLIPSIS.search(text, start)
    return [text[: gap.start()], text[gap.end() :]] if gap else [text]


def _read_head(lines: list[DescriptionLine], title: str) -> int:
    """Returns the place of the first line of the abstract."""
    unknown: list[DescriptionLine] = []
    for place, line in enumerate(lines):
        text = line.text
        line.facts = _facts(text)
        if line.facts is None and len(text) <= len(title) + 1 and fold(text) == fold(title):
            line.facts = {}
        if line.facts is None and len(text) <= LONGEST_BYLINE and not _follows_heading(lines, place):
            line.facts = _byline(text, below_citation=0 < place < len(lines) - 1 and bool(lines[place - 1].facts))
        if line.facts is None:
            if len(text) > LONGEST_HEADING or text.endswith((".", "。")):
                return place
            unknown.append(line)
        elif line.facts:  # what stands above a citation is a section's or the journal's name
            while unknown:
                unknown.pop().facts = {}
    return len(lines)


def _read_fact_list(lines: list[DescriptionLine]) -> list[DescriptionLine]:
    """A closing list whose labels have no colon: "Pages 1-9", "Authors", a line for each author, "Journal ..."."""
    authors: list[str] | None = None
    for line in lines:
        if journal := _LISTED_JOURNAL.match(line.text):
            value = line.text[journal.end() :]
            line.facts = (parse_citation(value) or {}) if journal[1] else {"journal": value}
        else:
            line.facts = _facts(line.text)
        if line.facts is None and authors is not None:
            authors.append(line.text.partition(",")[0])  # the rest is an address
        elif line.text == "Authors":
            authors = []
        line.facts = line.facts or {}
    byline = "; ".join(authors or ())
    return [*lines, DescriptionLine(byline, {"authors": byline})] if byline else lines


def _follows_heading(lines: list[DescriptionLine], place: int) -> bool:
    return any(_HEADING.fullmatch(line.text) for line in lines[:place])


def _facts(text: str) -> Facts | None:
    if _HEADING.fullmatch(text) or _BOILERPLATE.fullmatch(text):
        return {}
    if _LICENSED.fullmatch(text):
        return {"license": name} if (name := licence(text)) else {}
    if arxiv := _ARXIV.fullmatch(text):
        return {"identifiers": arxiv[1]}
    if label := _LABELLED.match(text):
        name, value = str(label.lastgroup), text[label.end() :]
        if name == "journal":
            return _source(value)
        return {name: value} if value else {}
    return parse_citation(text)


def _source(text: str) -> Facts | None:
    """A citation, or just the journal's name."""
    if len(text) > LONGEST_CITATION:
        return None
    if facts := parse_citation(text):
        return facts
    if " " in text and text.islower():  # "Source: national survey data"
        return None
    return {"journal": name} if (name := _FROM_FIRST_NUMBER.sub("", text)) else {}


def _byline(text: str, below_citation: bool) -> Facts | None:
    """With no label, only its punctuation or its place tells a name from a heading such as "Peat Ecology"."""
    if text.startswith("by ") and text[3].isupper() and not text.endswith("."):
        return {"authors": text[3:]}
    names = text.removeprefix("by ").removeprefix("By ")
    listed = names != text or any(sign in text for sign in (",", ";", "，", "；", ". ", " and "))
    may_be_names = listed or (below_citation and not _KIND_OF_ARTICLE.search(text))
    return {"authors": _FULL_STOP.sub("", names)} if may_be_names and is_byline(names) else None
