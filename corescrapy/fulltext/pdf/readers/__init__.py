"""The readers of PDFs. Each `Engine` has a module of its name, which is imported only when it is needed."""

from corescrapy.fulltext.pdf.claim import Refusal
from corescrapy.model import FulltextStatus


def encrypted() -> Refusal:
    return Refusal(FulltextStatus.ENCRYPTED, "The PDF cannot be opened without a password.")


def damaged() -> Refusal:
    return Refusal(FulltextStatus.DAMAGED, "The PDF is damaged: its pages cannot be read.")
