"""Rewrites a damaged document as well-formed XML in one pass, noting each repair and the record that it was in."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from corescrapy.codes import xml as codes
from corescrapy.formats.xml.characters import FORBIDDEN_CHARACTER, decode, mend_text, printable
from corescrapy.formats.xml.limits import DEEPEST_NESTING, MOST_MARKUP_TO_REPAIR, PastLimit
from corescrapy.formats.xml.tokens import ATTRIBUTE, Tag, find_root, junk_after, next_tag_name, tokens
from corescrapy.model import Code
from corescrapy.model.finding import LONGEST_VALUE

UNIT_MARK = "corescrapy-unit"  # an attribute that numbers the units until the tree is built
NO_UNIT = 0

_USUAL_NAMESPACES = {
    "atom": "http://www.w3.org/2005/Atom",
    "content": "http://purl.org/rss/1.0/modules/content/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "oai_dc": "http://www.openarchives.org/OAI/2.0/oai_dc/",
    "prism": "http://prismstandard.org/namespaces/basic/2.0/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "xlink": "http://www.w3.org/1999/xlink",
    "xsi": "http://www.w3.org/2001/XMLSchema-instance",
}
_FLAT_VOCABULARIES = {"dc", "dcterms", "prism"}
_NEVER_CLOSED_IN_HTML = frozenset({"br", "hr", "img"})
_CLOSING_BRACE = re.compile("}|&#0*+125;|&#x0*+7d;")  # lxml would take it for the end of a namespace's name


@dataclass(slots=True)
class _Open:
    """An element that waits for its closing tag."""

    tag: Tag
    place: int  # of its opening tag in the output
    prefixes: list[str]  # its xmlns:... attributes
    is_unit: bool = False
    has_text: bool = False  # before its first child
    first_child: "_Open | None" = None


def _is_field(element: _Open, first_child: _Open) -> bool:
    """Rather than a container, whose children are its own."""
    if element.is_unit or element.prefixes:
        return False
    prefixes = {each.tag.name.rpartition(":")[0] for each in (element, first_child)}
    return element.has_text or element.tag.local_name == "link" or prefixes <= _FLAT_VOCABULARIES


class Mender:
    def __init__(self, data: bytes, units: Collection[str], content_type: str | None = None) -> None:
        self.repairs: dict[tuple[Code, int], str] = {}
        self.unit = NO_UNIT  # the number of the open unit; after `mend`, of the one that was cut off
        self.whole = False
        self._units = units
        self._open: list[_Open] = []
        self._open_names: Counter[str] = Counter()  # this and the next spare searching the open elements
        self._in_scope: Counter[str] = Counter()  # their xmlns:... attributes
        self._output: list[str] = []
        self._document = decode(data, self._report, content_type)

    def mend(self, roots: Collection[str]) -> str:
        document = self._document
        steps = (
            sum(map(document.count, ("<", "&", "]]>")))
            + FORBIDDEN_CHARACTER.subn("", document, MOST_MARKUP_TO_REPAIR + 1)[1]
        )
        if steps > MOST_MARKUP_TO_REPAIR:
            raise PastLimit(f"the XML is damaged, and past the limit of {MOST_MARKUP_TO_REPAIR:,} tags for a repair")
        for token in tokens(document, find_root(document, roots, self._report), self._units, self._report):
            if isinstance(token, str):
                self._text(token)
                continue
            if not token.closing:
                self._start(token)
            elif self.unit and token.name == self._open[0].tag.name and self._open_names[token.name] == 1:
                break  # the server gave up in the middle of a record
            else:
                self._end(token)
            if not self._open:
                self.whole = True
                if junk := junk_after(document, token.end):
                    self._report(codes.JUNK_AROUND, junk)
                break
        if not self.whole:
            self._close_what_was_cut_off()
        return "".join(self._output)

    def _report(self, code: Code, found: str) -> None:
        if (code, self.unit) not in self.repairs:
            self.repairs[code, self.unit] = printable(found[:LONGEST_VALUE])

    def _text(self, text: str) -> None:
        if not self._open[-1].first_child and text.strip():
            self._open[-1].has_text = True
        self._output.append(mend_text(text, self._report))

    def _start(self, tag: Tag) -> None:
        if self._open and not tag.empty and self._is_bare_html(tag):
            self._as_text(tag)
            return
        is_unit = bool(self._open) and tag.local_name in self._units and self._begins_unit(tag)
        if is_unit:
            self.unit = len(self._output)
        attributes = self._attributes(tag) | ({UNIT_MARK: f'"{self.unit}"'} if is_unit else {})
        element = _Open(tag, len(self._output), [name for name in attributes if name.startswith("xmlns:")], is_unit)
        if self._open and not self._open[-1].first_child:
            self._open[-1].first_child = element
        self._open.append(element)
        self._open_names[tag.name] += 1
        for name in element.prefixes:
            self._in_scope[name] += 1
        if len(self._open) > DEEPEST_NESTING:
            raise PastLimit(f"the XML is nested deeper than the limit of {DEEPEST_NESTING} levels")
        self._output.append(f"<{tag.name}{''.join(f' {name}={value}' for name, value in attributes.items())}>")
        if tag.empty:
            self._close()

    def _is_bare_html(self, tag: Tag) -> bool:
        return tag.name.lower() in _NEVER_CLOSED_IN_HTML and not self._document.startswith(f"</{tag.name}>", tag.end)

    def _begins_unit(self, tag: Tag) -> bool:
        """A <record> inside another is MARC's, unless it starts just as the outer one did: that one was not closed."""
        outer = next((element for element in self._open if element.is_unit), None)
        if outer is None:
            return True
        if not outer.first_child or outer.first_child.tag.name != next_tag_name(self._document, tag.end):
            return False
        self._abandon_inside(outer)
        self._abandon()
        return True

    def _attributes(self, tag: Tag) -> dict[str, str]:
        written = ATTRIBUTE.findall(tag.attributes)
        attributes = {name: mend_text(value, self._report) for name, value in written if name != UNIT_MARK}
        if len(attributes) < len(written):
            self._report(codes.BROKEN_MARKUP, tag.written)
        for name in attributes:
            if name.startswith("xmlns"):
                attributes[name] = _CLOSING_BRACE.sub("%7D", attributes[name])
        for prefix in [name.partition(":")[0] for name in (tag.name, *attributes) if ":" in name]:
            if prefix in ("xml", "xmlns") or f"xmlns:{prefix}" in attributes:
                continue
            if not self._in_scope[f"xmlns:{prefix}"]:
                self._report(codes.UNDECLARED_PREFIX, prefix)
                attributes[f"xmlns:{prefix}"] = f'"{_USUAL_NAMESPACES.get(prefix, "urn:undeclared:" + prefix)}"'
        return attributes

    def _end(self, tag: Tag) -> None:
        if self._open_names[tag.name]:
            self._abandon_inside(next(element for element in reversed(self._open) if element.tag.name == tag.name))
            self._close()
        else:
            self._as_text(tag)

    def _as_text(self, tag: Tag) -> None:
        self._report(codes.BROKEN_MARKUP, tag.written)
        self._output.append(mend_text(tag.written, lambda *_: None))

    def _pop(self) -> _Open:
        element = self._open.pop()
        self._open_names[element.tag.name] -= 1
        for name in element.prefixes:
            self._in_scope[name] -= 1
        return element

    def _close(self) -> None:
        element = self._pop()
        self._output.append(f"</{element.tag.name}>")
        if element.is_unit:
            self.unit = NO_UNIT

    def _abandon_inside(self, element: _Open) -> None:
        while self._open[-1] is not element:
            self._abandon()

    def _abandon(self) -> None:
        """Ends the innermost element, whose closing tag never came."""
        parent, element = self._open[-2:]
        self._report(codes.BROKEN_MARKUP, element.tag.written)
        if parent.has_text and not (element.is_unit or element.prefixes or ":" in element.tag.name):
            self._output[element.place] = mend_text(element.tag.written, lambda *_: None)  # prose: "a List<T> of"
            self._pop()
        elif element.first_child and _is_field(element, element.first_child):
            place = element.first_child.place  # a field, which must not swallow the fields after it
            self._output[place] = f"</{element.tag.name}>{self._output[place]}"
            self._pop()
        else:
            self._close()

    def _close_what_was_cut_off(self) -> None:
        self.repairs[codes.CUT_OFF, NO_UNIT] = printable(self._document[-60:])
        innermost = self._open[-1]
        if not innermost.first_child:
            del self._output[innermost.place + 1 :]  # half a token or identifier is worse than none
        self._output += [f"</{element.tag.name}>" for element in reversed(self._open)]
