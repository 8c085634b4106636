"""Bytes to a tree: strictly if possible, and otherwise with repairs that are all reported."""

import gzip
import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass, field
from io import BytesIO

from lxml import etree

from corescrapy.codes import xml as codes
from corescrapy.errors import Unreadable
from corescrapy.formats.lines import BLOCK
from corescrapy.formats.xml.elements import Element, local_name
from corescrapy.formats.xml.limits import LARGEST_DOCUMENT, LONGEST_NAMESPACES, LONGEST_TEXT, MOST_TAGS, PastLimit
from corescrapy.model import Code, Finding

_GZIP_MAGIC = b"\x1f\x8b"
# The parser is never shown a DOCTYPE, so it has no entities to load or expand.
_STARTS_WITHOUT_DOCTYPE = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s+|<\?.*?\?>|<!--.*?-->)*+<[A-Za-z_]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Repair:
    code: Code
    found: str | None = None  # the first place that needed it
    unit: Element | None = None  # the record or item that it was made in

    def finding(self, source: str, source_id: str | None = None) -> Finding:
        return self.code.finding(source, source_id, found=self.found)


@dataclass(slots=True)
class ParsedXml:
    root: Element
    repairs: list[Repair] = field(default_factory=list)
    whole: bool = True  # the root's closing tag was really there
    cut_off: Element | None = None  # the unit in which the document stopped; it is not in the tree


def parse_xml(
    data: bytes, units: Collection[str] = (), roots: Collection[str] = (), content_type: str | None = None
) -> ParsedXml:
    """Reads a document, whose tree then holds only elements and text.

    `units` are the local names of its records (`record`; `item` and `entry`): damage in one does not spread to the
    next. `roots` are the local names that its root may have; they also tell the document from junk around it.
    `content_type` is the HTTP header, whose charset counts only if the document cannot be in its own.
    """
    packed = data.startswith(_GZIP_MAGIC)
    if packed:
        data, _ = unpack(data, LARGEST_DOCUMENT + 1)  # the XML itself shows whether it is whole
    if len(data) > LARGEST_DOCUMENT:
        raise PastLimit(f"the document is larger than the limit of {LARGEST_DOCUMENT // 2**20} MB")
    if len(data) > MOST_TAGS and data.count(b"<") > MOST_TAGS:
        raise PastLimit(f"the document has more than the limit of {MOST_TAGS:,} tags")
    parsed = _strictly(data, units) or _with_repairs(data, units, roots, content_type)
    if roots and (name := local_name(parsed.root)) not in roots:
        raise Unreadable(f"expected <{'> or <'.join(roots)}>, but the document is <{name[:40]}>")
    if any(_declared(element) > LONGEST_NAMESPACES for element in (parsed.root, *parsed.root)):
        raise PastLimit(f"its namespaces are longer than the limit of {LONGEST_NAMESPACES:,} characters")
    if packed:
        parsed.repairs.append(Repair(codes.UNDECLARED_GZIP))
    return parsed


def _declared(element: Element) -> int:
    return sum(len(prefix or "") + len(uri) for prefix, uri in element.nsmap.items())


def unpack(data: bytes, most: int) -> tuple[bytes, bool]:
    """Its first bytes, whether it is gzipped or not; and False if the archive is cut off, or may be, before them."""
    if not data.startswith(_GZIP_MAGIC):
        return data[:most], True
    archive, content = gzip.GzipFile(fileobj=BytesIO(data)), BytesIO()
    try:
        while content.tell() < most and (part := archive.read1(min(BLOCK, most - content.tell()))):
            content.write(part)
    except EOFError:
        return content.getvalue(), False
    except (zlib.error, gzip.BadGzipFile) as error:
        if str(error).startswith("Not a gzipped file"):  # a server has added something after a sound archive
            return content.getvalue(), False
        raise Unreadable("the document is compressed with gzip, and damaged") from error
    return content.getvalue(), True


def _parser(*, recover: bool = False) -> etree.XMLParser:
    return etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False, recover=recover
    )


def _strictly(data: bytes, units: Collection[str]) -> ParsedXml | None:
    if not (prolog := _STARTS_WITHOUT_DOCTYPE.match(data)):
        return None
    try:
        root = etree.fromstring(data, _parser())
    except etree.XMLSyntaxError:
        return None
    return None if units and _hides_units(data, prolog.end(), root, units) else ParsedXml(root)


def _hides_units(data: bytes, start: int, root: Element, units: Collection[str]) -> bool:
    """A comment, CDATA section or instruction that one record opens and a later one closes is well-formed."""
    if not any(_opens_section(data, start, mark) for mark in (b"!", b"?")):
        return False
    closing_tags = re.findall(rf"</(?:[\w.-]++:)?(?:{'|'.join(units)})\s*+>".encode(), data)
    return len(closing_tags) > sum(1 for unit in root.iter(*("{*}" + name for name in units)) if len(unit))


def _opens_section(data: bytes, start: int, mark: bytes) -> bool:
    """The mark is far rarer than the bracket before it, and so much quicker to seek."""
    while start := data.find(mark, start) + 1:
        if data.startswith(b"<", start - 2):
            return True
    return False


def _with_repairs(data: bytes, units: Collection[str], roots: Collection[str], content_type: str | None) -> ParsedXml:
    from corescrapy.formats.xml.mender import UNIT_MARK, Mender

    mender = Mender(data, units, content_type)
    document = mender.mend(roots)
    parser = _parser(recover=True)  # only to pass over odd namespace names: whatever else it objects to is refused
    root = etree.fromstring(document.encode(), parser)
    for error in parser.error_log.filter_from_fatals():
        if "XML_PARSE_HUGE" in error.message:
            raise PastLimit(f"a text in it is longer than the limit of {LONGEST_TEXT:,} bytes")
        raise Unreadable(f"the XML is beyond repair: {' '.join(error.message.split())[:120]}")
    marked = {int(unit.attrib.pop(UNIT_MARK)): unit for unit in root.iterfind(f".//*[@{UNIT_MARK}]")}
    cut_off = marked.pop(mender.unit, None)
    if cut_off is not None and (parent := cut_off.getparent()) is not None:
        parent.remove(cut_off)
    repairs = [Repair(code, found, marked.get(unit)) for (code, unit), found in mender.repairs.items()]
    return ParsedXml(root, repairs, mender.whole, cut_off)
