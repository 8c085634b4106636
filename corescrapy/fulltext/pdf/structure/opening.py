"""What stands before the body: the title, the abstract and the keywords."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from corescrapy.fulltext.pdf.structure.blocks import BULLET, Block, BodyType
from corescrapy.fulltext.pdf.structure.floats import in_body_type
from corescrapy.fulltext.section_names import NUMBER, opens_the_body, part_named
from corescrapy.model.fulltext import Part

ARTICLE_PAGES, THESIS_PAGES = 3, 20  # in which the abstract is sought
SHORTEST_ABSTRACT, LONGEST_ABSTRACT = 200, 6000
MOST_KEYWORDS = 30

KEYWORDS = re.compile(
    r"(?:k ?e ?y[ -]?w ?o ?r ?d ?s?(?: and phrases)?|index terms|mots[ -]cl[ée]f?s|schl[üa]\w+w[öo]rte?r?"
    r"|palabras claves?|palavras[ -]chaves?|parole chiave|kata kunci|słowa kluczowe|anahtar kelimeler"
    r"|ключевые слова)\b\s*[:.—–-]?\s*|(?:关键词|キーワード)\s*[:：]?",
    re.IGNORECASE,
)
_LABEL = re.compile(r"(?:A ?B ?S ?T ?R ?A ?C ?T|[^\W\d_]{2,16})(?: ?[:：.—–-]+ ?| |$)")
_STRUCTURED = re.compile(
    r"(?:background|objectives?|aims?|purpose|context|introduction|rationale|importance|motivation|(?:study )?design"
    r"|settings?|participants|patients|subjects|interventions?|materials?|methods?|methodology|(?:main"
    r"|primary) outcomes?|measurements|(?:principal |main |key )?(?:results?|findings)|discussion|conclusions?"
    r"|interpretation|significance|funding|limitations|(?:clinical )?trial registration|case (?:presentation"
    r"|report))\b",
    re.IGNORECASE,
)
_RUN_IN_PART = re.compile(rf"(?i:{_STRUCTURED.pattern})[:.]? [A-Z].{{30}}")
IMPRINT = re.compile(
    r"©|\(c\) ?\d{4}|^copyright\b|creative ?commons|open[ -]access article|all rights reserved"
    r"|^(?:received|accepted|published)\b.{0,30}\d{4}|^\W{0,3}(?:correspond\w+|e-?mail|citation|(?:how )?to cite"
    r"|cite this|please cite|academic editor|edited by|doi)\b|permission to make digital|\w@\w+\.\w",
    re.IGNORECASE,
)
INSTITUTION = re.compile(
    r"univers|institu|istitut|depart[ae]m|dipartim|\bdept\b|facult|fakult|school|college|laborato|hospital"
    r"|\bcent(?:er|re|ro)\b|academy|clinic\b|ministry|museum|hochschule|école"
    r"|\b(?:inc|ltd|gmbh|corporation|division|foundation|cnrs)\b|университет|институт|大[学學]",
    re.IGNORECASE,
)
_MASTHEAD = re.compile(
    r"(?-i:J)ournal\b|^(?:original|research|review|short|case|full|regular|open) (?:\w+ )?(?:article|paper|report"
    r"|research|access|communication)s?$|квалификационная работа|(?:毕业|学位)论文|^proceedings|^arxiv:|\bissn\b|www\.|://"
    r"|^(?:\w+ ){0,3}(?-i:(?=[A-Z]))(?:universi|facult|fakult|department|school of)",
    re.IGNORECASE,
)
_TRAILER = re.compile(r"\s*(?:©|Copyright ©?\s?\d{4}|(?:Key ?[Ww]ords|KEY ?WORDS)\s?:).*", re.DOTALL)


@dataclass
class Opening:
    title: list[Block] = field(default_factory=list)
    abstract: list[Block] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)

    @property
    def abstract_text(self) -> str:
        words = " ".join(block.text[len(block.heading) :] for block in self.abstract)
        return _TRAILER.sub("", words).strip()


def mark_opening(blocks: Sequence[Block], body: BodyType, *, is_thesis: bool) -> Opening:
    first_page = blocks[0].page
    early = list(takewhile(lambda b: b.page < first_page + (THESIS_PAGES if is_thesis else ARTICLE_PAGES), blocks))
    title = _title([block for block in early if block.page == first_page], body)
    for block in title:
        block.part = Part.FRONT
    keywords = _mark_keywords(early)
    abstract = _labelled_abstract(early, body) or ([] if is_thesis else _unlabelled_abstract(early, title, body))
    for block in abstract:
        block.part = Part.ABSTRACT
    for block in early:
        if (
            block.page <= (abstract[-1].page if abstract else first_page)
            and block.part is None
            and _is_imprint(block, body)
        ):
            block.part = Part.FRONT
    return Opening(title, abstract, keywords)


def _is_imprint(block: Block, body: BodyType) -> bool:
    return bool(IMPRINT.search(block.text[:200])) and not (in_body_type(block, body) and len(block.lines) > 5)


def _title(page: Sequence[Block], body: BodyType) -> list[Block]:
    """The largest type, but for the journal's name, which is short or says what it is."""

    def rank(block: Block) -> tuple[bool, float]:
        is_long = len(block.text) > 24 or (len(block.text) > 7 and block.text[-1] > "\u3000")
        return len(block.text) > 120 or not _MASTHEAD.search(block.text), round(
            block.size * (1 if is_long else 0.68), 1
        )

    standing_out = [
        block
        for block in page
        if (block.size > 1.08 * body.size or block.font.is_bold) and block.first.is_upright and block.part is None
        if 3 < len(block.text) < 500 and not part_named(block.text)
    ]
    if not standing_out:  # a typescript
        return [block for block in page[:1] if block.part is None and len(block.lines) < 4 and not block.is_finished]
    title = [max(standing_out, key=rank)]
    for block in page[page.index(title[0]) + 1 :]:
        if not (
            block.has_size(title[0].size) and block.font.is_like(title[0].font) and title[-1].is_just_above(block, 2.2)
        ):
            break
        title.append(block)
    for block in reversed(page[: page.index(title[0])]):
        if not (
            block.has_size(title[0].size) and block.font.is_like(title[0].font) and block.is_just_above(title[0], 2)
        ):
            break
        title.insert(0, block)
    return title


def _mark_keywords(blocks: Sequence[Block]) -> list[str]:
    for index, block in enumerate(blocks):
        if block.part is None and (label := KEYWORDS.match(block.text)) and not block.text[0].islower():
            own = [block]
            for following in blocks[index + 1 :]:
                is_bare_label = own == [block] and label.end() == len(block.text)
                is_item = BULLET.match(following.text) and following.has_size(own[-1].size)
                if not (own[-1].is_just_above(following, 3) and (is_bare_label or is_item)):
                    break
                own.append(following)
            for each in own:
                each.part = Part.FRONT
            return _keywords(own)
    return []


def _keywords(blocks: Sequence[Block]) -> list[str]:
    text = KEYWORDS.sub("", " ".join(block.text for block in blocks), count=1)
    separator = next((marks for marks in ("[;；|·•∙\uf0b7]", "[,，、]", r" [.–—-] ") if re.search(marks, text)), None)
    lines = [KEYWORDS.sub("", line.text) for block in blocks for line in block.lines]
    words = (word.strip(" .") for word in (re.split(separator, text) if separator else lines))
    return [word for word in words if 1 < len(word) < 100][:MOST_KEYWORDS]


def _labelled_abstract(blocks: Sequence[Block], body: BodyType) -> list[Block]:
    for index, block in enumerate(blocks):
        if (
            block.part is None
            and opens_the_body(block.text)
            and NUMBER.match(block.text)
            and block.page > blocks[0].page
        ):
            break
        label = _LABEL.match(block.text)
        if block.part or not label or block.text[0].islower() or part_named(label[0]) is not Part.ABSTRACT:
            continue
        if block.text[label.end() :][:1].islower():
            continue
        has_text = label.end() < len(block.text)
        coming = blocks[index + 1 :]
        if not has_text:  # a box of dates or keywords may be drawn between the label and its text
            start = next((n for n, other in enumerate(coming) if other.part is None and _is_under(block, other)), 0)
            coming = coming[start:]
        found = _abstract_from([block, *coming] if has_text else coming, body)
        if sum(len(each.text) for each in found) > SHORTEST_ABSTRACT / 2:
            block.heading, block.level = label[0].rstrip(), 1
            return found if has_text else [block, *found]
    return []


def _is_under(label: Block, block: Block) -> bool:
    return label.is_just_above(block, 5) and block.right >= label.left


def _unlabelled_abstract(blocks: Sequence[Block], title: Sequence[Block], body: BodyType) -> list[Block]:
    """The first paragraph, if its type or what follows it sets it apart from the body."""
    start = blocks.index(title[-1]) + 1 if title else 0
    for index, block in enumerate(blocks[start:], start):
        if block.page > blocks[0].page or (
            opens_the_body(block.text) and in_body_type(blocks[min(index + 1, len(blocks) - 1)], body)
        ):
            break
        is_structured = _STRUCTURED.match(block.text) and block.first.lead
        if block.part is None and _reads_as_text(block) and (len(block.text) > SHORTEST_ABSTRACT or is_structured):
            found = _abstract_from(blocks[index:], body)
            after = blocks[blocks.index(found[-1]) + 1 :][:12] if found else []
            is_closed = any(opens_the_body(each.text) or KEYWORDS.match(each.text) for each in after)
            if is_closed or not in_body_type(block, body):
                return found
            is_wider = abs(block.right - block.left - body.width) > 0.1 * body.width
            return [block] if is_wider else []
    return []


def _reads_as_text(block: Block) -> bool:
    words = block.text.split()
    is_wordy = sum(word.islower() for word in words) > 0.5 * len(words) or block.text[-1] == "。"
    is_wide = block.right - block.left > 18 * block.size
    return (
        is_wordy and is_wide and not IMPRINT.search(block.text[:150]) and len(INSTITUTION.findall(block.text[:200])) < 3
    )


def _abstract_from(blocks: Sequence[Block], body: BodyType) -> list[Block]:
    """As far as its type goes on. Its parts may have headings, and footnotes may come in the middle of a sentence."""
    found: list[Block] = []
    waiting: list[Block] = []
    text: Block | None = None
    seen_labels = False
    for block in blocks:
        is_label = bool(_STRUCTURED.match(block.text)) and len(block.text) < 45 and not block.is_finished
        if text and (
            (KEYWORDS.match(block.text) and block.shares_column_with(text))
            or sum(len(b.text) for b in found) > LONGEST_ABSTRACT
        ):
            break
        if is_label and (text is None or seen_labels) and not (text and opens_the_body(block.text)):
            waiting, seen_labels = [block], True
        elif block.part is None and (text is None or _carries_on(text, block, bool(waiting), body)):
            found += [*waiting, block]
            waiting, text = [], block
        elif (text and block.page > text.page + 1) or (
            text
            and (
                _is_display(block, text)
                or (
                    text.is_finished and block.part is None and text.is_just_above(block, 6) and block.size >= text.size
                )
            )
        ):
            break
    return found


def _is_display(block: Block, text: Block) -> bool:
    return (
        len(block.text) < 60
        and block.size > 0.95 * text.size
        and (opens_the_body(block.text) or bool(NUMBER.match(block.text) and block.font.is_bold))
    )


def _carries_on(text: Block, block: Block, is_labelled: bool, body: BodyType) -> bool:
    if not block.has_size(text.size) or IMPRINT.match(block.text.lstrip("*")) or KEYWORDS.match(block.text):
        return False
    if len(block.text) < 60 and not block.is_finished and not block.text[0].islower() and not block.first.lead:
        return False
    if _RUN_IN_PART.match(text.text) and _RUN_IN_PART.match(block.text) and not block.text.startswith("Intro"):
        return True
    if BULLET.match(block.text) and not text.shares_column_with(block):
        return False
    if block.font.name[:5] != text.font.name[:5] and block.font != text.last.font:
        return False
    is_part = _STRUCTURED.match(block.text) and block.first.lead and not opens_the_body(block.first.lead)
    if is_labelled or is_part or not text.is_finished:
        return True
    if not text.shares_column_with(block):
        return (
            not in_body_type(block, body)
            and _reads_as_text(block)
            and abs((block.right - block.left) - (text.right - text.left)) < 2 * block.size
        )
    return text.is_just_above(block, 1.2 + body.leading / body.size) and abs(block.left - text.left) < 3 * block.size
