"""Past these limits a document is refused."""

from corescrapy.errors import Unreadable

LARGEST_DOCUMENT = 64 * 2**20  # bytes, after unpacking
MOST_TAGS = 3_000_000  # an element takes 130 bytes of memory, however short it is
DEEPEST_NESTING = 256  # libxml2's own limit
LONGEST_TEXT = 10_000_000  # bytes; libxml2's too
MOST_ATTRIBUTES = 100  # that are read of one element: lxml seeks each among them all
LONGEST_NAMESPACES = 8192  # characters that are declared around the records, each of which gets a copy
MOST_MARKUP_TO_REPAIR = 1_000_000  # tags, references and stray characters, each of which takes a step in Python


class PastLimit(Unreadable):
    """No other way of reading the document may be tried."""
