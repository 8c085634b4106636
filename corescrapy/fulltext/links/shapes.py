"""What a URL or a label gives away about the thing behind it."""

import re
from enum import Enum, auto
from urllib.parse import unquote

from corescrapy.formats.pages.content import words_of
from corescrapy.platforms import is_within
from corescrapy.values.urls import host_of


class Shape(Enum):
    PDF = auto()
    DOWNLOAD = auto()  # a file of unknown type
    PAGE = auto()
    RESOLVER = auto()
    SERVICE = auto()  # a search, a login or an export, unless a record or a tag vouches for it
    USELESS = auto()  # can be neither a PDF nor a page that leads to one


_OTHER_FORMATS = frozenset(
    "7z aac avi bib bmp bz2 cif css csv dat doc docx dta enw eps epub exe fasta flac flv gif gz h5 ico iso jar jp2 jpeg"  # noqa: SIM905
    " jpg js json key kml m4a m4v mat mkv mobi mov mp3 mp4 mpeg mpg nc odp ods odt ogg png pps ppsx ppt pptx ps py rar"
    " rdf ris rss rtf sav svg swf tar tex tgz tif tiff tsv ttl txt wav webm webp wma wmv xls xlsx xml xz zip".split()
)
_XML_IN_NAME_ONLY = re.compile(r"/(?:view|abstract|display|downloadpdf)/.*\.xml$")  # PubFactory's pages and PDFs
RESOLVERS = (
    "doi.org", "handle.net", "n2t.net", "purl.org", "nbn-resolving.org", "nbn-resolving.de", "urn.fi", "urn.kb.se",
    "urn.nb.no",
)  # fmt: skip
_NEVER_A_PAPER = re.compile(
    r"(?:^|\.)(?:(?:creativecommons|orcid|ror|rightsstatements|opensource|spdx|w3|wikipedia|crossref)\.org"
    r"|(?:facebook|twitter|x|linkedin|youtube|vimeo|reddit|mendeley|addthis|addtoany|altmetric|adobe|copyright"
    r"|googletagmanager|scholar\.google|scopus|webofscience|printfriendly)\.com)$"
)
_SERVICE = re.compile(
    r"/(?:cgi/(?:export|request_doc|users)|citationstylelanguage|export|request-?(?:a-copy|item)|statistics|stats|login"
    r"|register|search|browse|cart|checkout|share|sharer|openurl|sfx\w*)(?:[/?.]|$)|(?:download"
    r"|export|show)[-_]?cit|citation[-_/]?(?:download|export)"
    r"|[?&](?:format|type)=(?:bibtex|ris|endnote|xml|epub)|/(?:bibtex|endnote|ris|xml|epub)/?$"
    r"|[.=]thumbnail|/datastream/(?:mods|dc|tn)/|purl\.org/(?:coar|eprint|dc)/"
)
# The ways of DSpace, Figshare, Fedora, Pure, OJS, Digital Commons, HAL, OPUS, OSTI and DiVA, among others.
_DOWNLOAD = re.compile(
    r"/(?:bitstreams?|retrieve|ndownloader|datastreams?|attachments?|portalfiles|viewfile|getfile|objects/[^/]+/files)/"
    r"|download(?!s\b)|/downloads/.|viewcontent\.cgi|/(?:document|content|file|fulltext\d+)/?(?:\?"
    r"|$)|/files?/\d|/servlets/purl/|/smash/get/"
)
_PDF_VIEW = re.compile(
    r"[/_=.-](?:e?pdf(?:direct|ft|plus)?|printable)(?:[/?&._+-]|$)|(?:article|get|show|view|download)pdf"
)

# Parts of the right work, and the furniture of a site. Both are often PDFs.
_NOT_THE_WORK = re.compile(
    r"\b(?:supp(?:l|lements?|lementa\w+|info|mat)?|supporting info\w*|mo?esm|mmc|appendi(?:x|ces)|anexos?|annexe?s?"
    r"|additional files?|fig(?:ure)?s?|tables?|slides?|poster|presentation|(?:front|back) ?matter"
    r"|cover|toc|errat(?:um|a)"
    r"|preview|first page|abstract only|section pdf|peer review|review history|reporting summary"
    r"|(?:full|whole|entire) issue"
    r"|licen[cs]e|licencia|licenca|agreement|permissions?|copyright|autorizac\w+|declaration|disclosure|readme"
    r"|guide(?:line)?s?|instructions|template|policy|policies|terms|flyer|brochure|price ?list|media kit|checklist"
    r"|call for papers|forms?|help|faq|print)\b"
)
_DIGITS = re.compile(r"\d+")


def shape_of(url: str) -> Shape:
    host = host_of(url)
    address = "/" + unquote(url.partition("#")[0]).lower().split("/", 3)[-1] if url.count("/") > 2 else "/"
    path, _, query = address.partition("?")
    ending = path.partition(";")[0].rpartition(".")[2]
    if _NEVER_A_PAPER.search(host):
        return Shape.USELESS
    if is_within(host, RESOLVERS):
        return Shape.USELESS if _SERVICE.search(url) else Shape.RESOLVER
    if ending == "pdf" or query.endswith(".pdf"):
        return Shape.PDF
    if (ending in _OTHER_FORMATS and not _XML_IN_NAME_ONLY.match(path)) or _names_other_format(query):
        return Shape.USELESS
    if _SERVICE.search(address):
        return Shape.SERVICE
    if (_PDF_VIEW.search(address) or _DOWNLOAD.search(address)) and ending not in {"html", "htm"}:
        return Shape.DOWNLOAD
    return Shape.PAGE


def _names_other_format(query: str) -> bool:
    return "." in query and query.rpartition(".")[2] in _OTHER_FORMATS


def names_something_else(text: str, title: str) -> bool:
    """Whether a label or a file's name speaks of a supplement, a licence or the like. A title may use any word."""
    return any(
        f" {word} " not in f" {title} " for word in _NOT_THE_WORK.findall(_DIGITS.sub(" ", words_of(text[:300])))
    )


def file_name(url: str) -> str:
    """The last part of the path, with the folder that publishers keep supplements in."""
    path = unquote(url.partition("?")[0]).rstrip("/")
    return path.rpartition("/")[2] + (" suppl" if "/suppl" in path.lower() else "")


def identity(url: str) -> str:
    """What two spellings of one URL share."""
    return unquote(url.partition("#")[0].partition("://")[2])
