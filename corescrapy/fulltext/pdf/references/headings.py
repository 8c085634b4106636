"""The headings that begin and end a reference list."""

import re

from corescrapy.values.folding import fold

LONGEST_HEADING = 60

# Matched against a folded line with its spaces taken out, as headings are often letter-spaced.
_BEGINS = re.compile(
    r"(?:chapter)?(?:\d{1,3}|[ivx]{1,4}|[a-h])?(?:"
    r"(?:listof|cited|selected|notesand|main)?(?:references?|bibliography)(?:list|cited|andnotes|andfurtherreading)?"
    r"|(?:literature|works|sources)cited|citedliterature|literature"
    r"|literatur(?:verzeichnis|liste|a|y)?|quellen(?:undliteratur)?(?:verzeichnis)?|referenzen|literatuur(?:lijst)?"
    r"|bibliogra(?:ph|f)i[ea]|referenc[ei]a?s(?:bibliogra(?:phiques|ficas))?|literaturacitada|riferimentibibliografici"
    r"|referenties|referenser|referanser|litteratur|lahteet|kaynak(?:ca|lar)|daftar(?:pustaka|rujukan)|referensi"
    r"|pismiennictwo|irodalom(?:jegyzek)?|(?:seznam)?pouzit[ea]literatur[ay]|tailieuthamkhao|βιβλιογραφια"
    r"|(?:список)?(?:использованн[а-я]{2}|використан[а-яі]{2})?(?:л[иі]тератур[аыи]|источников|джерел)"
    r"|библиографи(?:я|ческиисписок)|[参參]考文[献獻]|引用文献|文献|참고문헌|المراجع|منابع"
    r")"
)
_ENDS = re.compile(
    r"(?:(?:\d{1,2}|[ivx]{1,4}|[a-h]) )?(?:"
    r"(?:appendix|appendices|annexe?s?|anhang|anexos?|apendices?|lampiran|приложение)\b.*|附 ?录.*|致 ?谢|謝 ?辞"
    r"|acknowledge?ments?|(?:authors? )?biograph(?:y|ies|ical notes?)|about the authors?|notes? on contributors?"
    r"|(?:figure|table) (?:legends|captions)|figures|tables|index|glossary|(?:end|foot)?notes|curriculum vitae|vita"
    r"|supplementary (?:materials?|information)|supporting information|author contributions|competing interests"
    r"|funding|conflicts? of interests?|data availability(?: statement)?|danksagung|agradecimi?entos|remerciements"
    r"|(?:authors? (?:s )?)?(?:affiliations?|address(?:es)?)|corresponding author|(?:address for )?correspondence"
    r"|publisher s note|(?:how to )?cite this article\b.*|(?:manuscript )?received (?:\w+ ){1,3}\d{4}\b.*"
    r")"
)
_CAPTION = re.compile(r"(?:Table|TABLE|Figure|FIGURE|Fig\.|FIG\.) [A-Z]?[\dIVX]{1,4}\b|_{5}")


def is_references_heading(text: str) -> bool:
    if len(text) > LONGEST_HEADING or text[0].islower() or text[-1] in ",;":
        return False
    return bool(_BEGINS.fullmatch(fold(text).replace(" ", "")))


def is_closing_heading(text: str) -> bool:
    if len(text) > 2 * LONGEST_HEADING or text[0].islower() or (text[-1] == "." and " " not in text):
        return False  # an entry may end in "Notes."
    return bool(_ENDS.fullmatch(fold(text)))


def is_caption(text: str) -> bool:
    """Or the rule above footnotes. Unlike a closing heading, it may stand in the middle of a list."""
    return bool(_CAPTION.match(text))
