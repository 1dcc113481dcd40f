"""Find the words of a short text that deserve emphasis.

The names here are the public API. Everything in the modules below may change between releases.
"""

from emphasis_core.document import Document, Phrase, Word
from emphasis_core.emphasizer import Emphasizer
from emphasis_core.errors import EmphasisError
from emphasis_core.exports.formats import export
from emphasis_core.formats.batch import emphasize_file
from emphasis_core.poster.placements import Placement
from emphasis_core.poster.poster import Poster, make_poster

__version__ = "0.4.0"

__all__ = [
    "Document",
    "EmphasisError",
    "Emphasizer",
    "Phrase",
    "Placement",
    "Poster",
    "Word",
    "emphasize_file",
    "export",
    "make_poster",
]
