"""Licences, from a URL, a short name or a sentence, to one URL or SPDX id."""

import re
from functools import lru_cache
from itertools import takewhile

LONGEST_STATEMENT = 2000  # only so much of a rights statement is searched

_CC = "https://creativecommons.org/"
_CC0 = _CC + "publicdomain/zero/1.0/"
_CC_URL = re.compile(
    r"creativecommons\.org/(?:licen[sc]es?/(by(?:-(?:nc|nd|sa)){0,2})\b(?:/(\d\.\d)(/(?:[a-z]{2}|igo)(?![\w.-]))?)?"
    r"|publicdomain/(zero|mark))"
)
_HYPHENS = str.maketrans("‐‑‒–—−", "------")
_JOINED_TERMS = re.compile(r"(?<=\bby)(?=(?:nc|nd|sa){1,2}\b)|(?:(?<=\bnc)|(?<=bync))(?=(?:nd|sa)(?![a-z]))")
_CC_ZERO = re.compile(
    r"\bcc[ _-]?(?:0|zero)(?![a-z\d])|creative commons (?:zero|public domain dedication)|^cc_public_domain$"
)
_CC_NAME = re.compile(
    r"\bcc[ _-]?by(?![a-z])|creative ?commons\W{1,4}(?:licen[cs]e\W{1,4})?(?:by\b|at+ribu|namensn|reconoc)"
    r"|^(?:attribution|attribuzione|atribuci[oó]n|atribuição|reconocimiento|namensnennung)\b(?=.{0,90}\d\.\d|-no|-share)"
)
_CC_TERMS = {
    "nc": re.compile(
        r"\bnc(?![a-z])|n(?:on?|ão|icht|iet)[ -]?[ck]omm?er[csz]|pas d.utilisation commerciale"
        r"|niekomercyjn|некоммерческ"
    ),
    "nd": re.compile(
        r"\bnd(?![a-z])|no[n -]{0,2}(?:opere )?deriv|s(?:in|em|ense) ?(?:obras? ?)?deriva|keine ?bearbeitung"
        r"|pas de modification|tanpa ?turunan|bez utworów|без ?производных"
    ),
    "sa": re.compile(
        r"(?:(?<![a-z]{4} )|(?<=ution |rcial ))\bsa(?![a-z])"  # but not that of a company
        r"|share[ -]?alike|comparti\w{1,4} ?igual|gleichen bedingungen|mêmes conditions|stesso modo"
        r"|berbagi ?serupa|tych samych|тех же условиях"
    ),
}
# A licence's full name is "Attribution", then each further term after a hyphen, and then its version.
_CC_TERM_LIST = re.compile(r"(?:at+ribu|namensn|reconoc)\w+ ?- ?(?!cc\b|by\b|licen|inter)([^\d(),.;]+)")
_BETWEEN_TERMS = re.compile(r"(?<!\bno)(?<!\bnon)(?<!\bnão)(?<!\bnicht)(?<!\bniet)(?<!share)-")
_CC_VERSION = re.compile(r"(?<![\d.])(?:[1-4]\.0|2\.[15]|[1-4](?= (?:international|unported|licen)))(?!\.?\d)")
# As codes write it: EPrints' cc_by_nc_4, and cc-by-40 or CC_BY_4_0 elsewhere.
_CC_CODE = re.compile(r"cc[ _-]?by(?:[ _-](?:nc|nd|sa|igo))*[ _-]?v?([1-4])(?:[_-]?(0|(?<=2)5|(?<=2[_-])5))?(?:_\w+)?")
_CC_NAME_LENGTH = 110  # the terms and the version follow the name closely

_ONLY_A_LICENCE = re.compile(
    r"(?:licen[cs]e: ?)?(?:cc[ _-]?(?:by|0|zero)(?:[ _.-]*+(?:nc|nd|sa|\d|international))*+"
    r"|https?://creativecommons\.org/\S+|creative commons attribution\b.*\d\.\d.*)",
    re.IGNORECASE,
)

_SPDX_IDS = (
    "MIT", "ISC", "Unlicense", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "MPL-2.0", "EUPL-1.2", "GPL-2.0",
    "GPL-3.0", "LGPL-2.1", "LGPL-3.0", "AGPL-3.0", "ODbL-1.0", "ODC-By-1.0", "PDDL-1.0", "OGL-UK-3.0", "etalab-2.0",
)  # fmt: skip
_SPDX = {spdx.lower(): spdx for spdx in _SPDX_IDS}
_SPDX_FILLER = re.compile(r"\b(?:the|licen[sc]e|version|only|or.later)\b")

_URL = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)
_LICENCE_URL = re.compile(r"licen[sc]|opendatacommons\.org")
_NO_LICENCE = re.compile(r"all-rights-reserved|under-embargo")
_OPEN_URL = re.compile(
    r"https?://(?:www\.)?(?:creativecommons\.org/(?:licenses|publicdomain)|opensource\.org/licenses?|gnu\.org/licenses"
    r"|apache\.org/licenses|opendatacommons\.org/licenses|nationalarchives\.gov\.uk/doc/open-government-licence)\b"
)


@lru_cache(maxsize=2048)
def licence(text: str | None) -> str | None:
    """None for a copyright line or a statement of access. A version that the text does not give is not added."""
    statement = " ".join((text or "")[:LONGEST_STATEMENT].split())
    lowered = statement.lower()
    return _creative_commons(lowered) or _spdx(lowered) or _other_url(statement)


def is_only_a_licence(text: str) -> bool:
    """Whether it is a Creative Commons licence's name or address, rather than a phrase about licences."""
    return len(text) <= _CC_NAME_LENGTH and _ONLY_A_LICENCE.fullmatch(text) is not None and licence(text) is not None


def is_open(licence: str | None) -> bool:
    """Whether anyone may pass the work on, as under every Creative Commons licence."""
    return licence is not None and (
        licence in _SPDX_IDS or bool(_OPEN_URL.match(_creative_commons(licence.lower()) or licence))
    )


def _creative_commons(text: str) -> str | None:
    text = _JOINED_TERMS.sub("-", text.translate(_HYPHENS))
    if url := _CC_URL.search(text):
        terms, version, port, dedication = url.groups()
        return f"{_CC}publicdomain/{dedication}/1.0/" if dedication else _cc_url(terms, version, port or "")
    if name := _CC_NAME.search(text):
        wording = text[name.start() : name.start() + _CC_NAME_LENGTH].replace("_", " ")
        if _has_unknown_term(wording):  # without it, we would state a freer licence than was granted
            return None
        terms = "-".join(["by", *(term for term, pattern in _CC_TERMS.items() if pattern.search(wording))])
        if code := _CC_CODE.fullmatch(text):
            return _cc_url(terms, f"{code[1]}.{code[2] or 0}")
        number = _CC_VERSION.search(wording)
        return _cc_url(terms, f"{float(number[0])}" if number else None)
    return _CC0 if _CC_ZERO.search(text) else None


def _has_unknown_term(name: str) -> bool:
    listed = _CC_TERM_LIST.search(name)
    terms = [term.strip() for term in _BETWEEN_TERMS.split(listed[1])] if listed else []
    named = takewhile(lambda term: term and not term.startswith("cc"), terms)
    return not all(any(known.search(term) for known in _CC_TERMS.values()) for term in named)


def _cc_url(terms: str, version: str | None, port: str = "") -> str:
    return f"{_CC}licenses/{terms}/{version}{port}/" if version else f"{_CC}licenses/{terms}/"


def _spdx(text: str) -> str | None:
    return _SPDX.get("-".join(re.findall(r"[\w.]+", _SPDX_FILLER.sub(" ", text))))


def _other_url(text: str) -> str | None:
    urls = (url.rstrip(".,;)") for url in _URL.findall(text))
    return next((url for url in urls if _names_a_licence(url.lower())), None)


def _names_a_licence(url: str) -> bool:
    return bool(_LICENCE_URL.search(url)) and not _NO_LICENCE.search(url)
