"""DOIs, ISSNs, ORCID iDs and the other identifiers of a work, each in one spelling."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote

LONGEST_IDENTIFIER = 400

_PREFIX = r"10\.\d{4,9}(?:\.\d{1,9}){0,3}"
_DOI_LABEL = r"(?:info:eu-repo/semantics/altidentifier/doi/|info:doi/|urn:doi:|\[?doi\b\]?\s?[:=/]?\s*|doi(?=10\.))"
# Libraries' proxies rewrite the resolver's name: doi-org.proxy.example.edu.
_RESOLVER = r"(?:https?:/{1,2})?(?:(?:www[.-]|dx[.-])?doi[.-]org[\w.:-]*|hdl\.handle\.net|doi\.[a-z.]+\.org)/+\s*"
_WHOLE_DOI = re.compile(rf"(?:{_DOI_LABEL}|(?P<url>{_RESOLVER})){{0,4}}(?P<doi>{_PREFIX}/\S+)", re.ASCII)
_USUAL_DOI = re.compile(r"(?:doi:|https?://(?:dx\.)?doi\.org/)?(10\.[1-9][0-9]{3,4}/[A-Za-z0-9./_-]{0,200}[0-9])")
_DOI_IN_TEXT = re.compile(rf"(?<![\d.]){_PREFIX}(?:/|%2[fF])[^\s\"“”，。；）\x00-\x1f]{{1,{LONGEST_IDENTIFIER}}}")
# The one form that holds <, > and #.
_SICI = re.compile(r"\d{4}-\d{3}[\dx]\(\d{4,8}[^<>]*<[^<>]*>[\d.]+co;2(?:-[\w#])?")
_END_OF_DOI = re.compile(r"[<>?#]|&(?:[a-z_.]+=|[a-z]+;|#)|[,;](?=10\.\d{4}|https?:|doi:)|;jsessionid|\]\(")
_VIEW = re.compile(r"(?:/(?:abstract|full|fulltext(?:\.html)?|e?pdf|html|meta|summary)|(?:\.full)?\.pdf|\.full)$")
_PLACEHOLDER_DOI = re.compile(r"10\.0+/.*|[^/]+/(?:x{3,}[x.-]*|null|none|undefined|n/a|tb[ad]|\W*)")
_DASHES = str.maketrans("‐‑‒–—−", "------", "\u200b\u00ad\ufeff")
_BRACKETS = {")": "(", "]": "[", "}": "{"}

_ISSN = re.compile(
    r"(?:urn:issn:|info:eu-repo/semantics/altidentifier/[ep]?issn/|[a-z -]{0,12}issn(?:-l)?\s?(?:\([a-z -]+\))?[:\s]*)?"
    r"(\d{4})\s?-?\s?(\d{3}[\dx])(?:\s?\([a-z -]+\))?\.?",
    re.ASCII,
)
_ORCID = re.compile(
    r"(?:orcid(?: id)?[:\s]*)?(?:(?:https?://)?(?:www\.)?orcid\.org/)?"
    r"(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dx])/?",
    re.ASCII,
)

_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?"
_SCHEMES = {
    "arxiv": r"(?:(?:oai:arxiv\.org:|arxiv[:\s]+)|(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf)/)"
    rf"{_ARXIV_ID}(?:\.pdf|/|\s*\[[\w.-]+\])?",
    "pmid": r"(?:(?:info:)?pmid[:/\s]*|pubmed(?: ?id)?[:\s]+"
    r"|https?://(?:pubmed\.ncbi\.nlm\.nih\.gov|(?:www\.)?ncbi\.nlm\.nih\.gov/pubmed)/)(\d{1,9})/?(?:\?.*)?",
    "pmcid": r"(?:pmc(?:id)?[:\s]+(?:pmc)?|pmc|oai:pubmedcentral\.nih\.gov:"
    r"|https?://[\w.]*(?:ncbi\.nlm\.nih\.gov|europepmc\.org)/(?:pmc/)?articles/pmc)(\d{1,9})/?",
    "handle": r"(?:(?:hdl|handle):\s*|info:hdl/|(?:https?://)?hdl\.handle\.net/)(?!10\.)(\d[\d.]*/[^\s?#]+)(?:\?.*)?",
    "isbn": r"(?:(?:urn:|[ep]-?)?isbn(?:-?1[03](?=[:\s]))?[:\s]*|(?=97[89]))(\d[\d -]{8,15}[\dx])(?:\s?\(.*\))?",
}
_IDENTIFIER = re.compile("|".join(f"(?:{pattern})" for pattern in _SCHEMES.values()), re.IGNORECASE | re.ASCII)
_HOST_OF_A_SCHEME = re.compile(r"\.(?:handle\.net|nih\.gov|(?<=arxiv\.)org|(?<=europepmc\.)org)/")
_SCHEME_OF_GROUP = dict(enumerate(_SCHEMES, start=1))
_OPENAIRE = re.compile(r"info:eu-repo/semantics/altIdentifier/(\w+)/", re.IGNORECASE)


def parse_doi(text: str) -> str | None:
    """The bare, lower-case DOI, where the whole text is one: bare, labelled, or a resolver's URL."""
    if "10." not in text or len(text) > LONGEST_IDENTIFIER:
        return None
    if usual := _USUAL_DOI.fullmatch(text):
        return usual[1].lower()
    text = _plain(unquote(text) if "%" in text else text)
    match = _WHOLE_DOI.fullmatch(text.lstrip("<("))
    return _trimmed(match["doi"], in_url=bool(match["url"])) if match else None


def doi_link(doi: str) -> str:
    return "https://doi.org/" + quote(doi, safe="/():;")


def find_dois(text: str) -> list[str]:
    """Every DOI in running text or in a URL, once each and in order."""
    if "10." not in text:
        return []
    found = (_trimmed(_plain(unquote(written)), in_url=True) for written in _DOI_IN_TEXT.findall(text))
    return list(dict.fromkeys(filter(None, found)))


def _plain(text: str) -> str:
    return (text if text.isascii() else text.translate(_DASHES)).strip().lower()


def _trimmed(doi: str, in_url: bool) -> str | None:
    """Less whatever the sentence or the URL around it added."""
    if "&lt;" in doi:
        doi = doi.replace("&lt;", "<").replace("&gt;", ">")
    if "<" in doi and (sici := _SICI.search(doi)):
        return doi[: sici.end()]
    doi = _END_OF_DOI.split(doi, maxsplit=1)[0].partition(" ")[0]
    while doi[-1] in ".,;:!'’/" or (doi[-1] in _BRACKETS and doi.count(doi[-1]) > doi.count(_BRACKETS[doi[-1]])):
        doi = doi[:-1]
    if in_url:
        doi = _VIEW.sub("", doi)
    return doi if "/" in doi and doi.isprintable() and not _PLACEHOLDER_DOI.fullmatch(doi) else None


@lru_cache(maxsize=1024)  # every article of a journal repeats it
def parse_issn(text: str) -> str | None:
    """As `1234-567X`, if its check digit is right."""
    match = _ISSN.fullmatch(_plain(text)) if len(text) <= LONGEST_IDENTIFIER else None
    if not match or match[1] + match[2] == "00000000" or _weighted_sum(match[1] + match[2]) % 11:
        return None
    return f"{match[1]}-{match[2]}".upper()


def parse_orcid(text: str) -> str | None:
    """As `0000-0002-1825-0097`, if its check digit is right."""
    match = _ORCID.fullmatch(_plain(text)) if len(text) <= LONGEST_IDENTIFIER else None
    if not match:
        return None
    total = sum(_digit(char) << place for place, char in enumerate(reversed("".join(match.groups()))))
    return "-".join(match.groups()).upper() if total % 11 == 1 else None


def parse_identifier(text: str) -> str | None:
    """As `arxiv:2101.00001`, `pmid:123`, `pmcid:PMC123`, `handle:10/123` or `isbn:` and thirteen digits."""
    text = text.strip()
    if len(text) > LONGEST_IDENTIFIER or (text.startswith("http") and not _HOST_OF_A_SCHEME.search(text.lower())):
        return None
    if labelled := _OPENAIRE.match(text):
        text = f"{labelled[1]}:{text[labelled.end() :]}"
    match = _IDENTIFIER.fullmatch(text)
    if not match or not match.lastindex:
        return None
    scheme, value = _SCHEME_OF_GROUP[match.lastindex], match[match.lastindex]
    if scheme == "isbn":
        return _isbn(value.replace("-", "").replace(" ", "").lower())
    return f"pmcid:PMC{value}" if scheme == "pmcid" else f"{scheme}:{value}"


def _isbn(digits: str) -> str | None:
    if len(digits) == 10 and _weighted_sum(digits) % 11 == 0:
        return f"isbn:978{digits[:9]}{_ean_check_digit('978' + digits[:9])}"
    return f"isbn:{digits}" if len(digits) == 13 and digits[12] == _ean_check_digit(digits[:12]) else None


def _ean_check_digit(digits: str) -> str:
    return str(-(sum(map(int, digits[::2])) + 3 * sum(map(int, digits[1::2]))) % 10)


def _weighted_sum(digits: str) -> int:
    return sum(weight * _digit(char) for weight, char in enumerate(reversed(digits), start=1))


def _digit(char: str) -> int:
    return 10 if char == "x" else int(char)
