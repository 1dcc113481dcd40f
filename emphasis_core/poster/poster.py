"""A poster, and the way to make one. The libraries that draw it are loaded only when it is."""

from dataclasses import dataclass, replace
from itertools import islice, takewhile

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError, explaining_missing_packages
from emphasis_core.poster.looks import DEFAULT_LOOK, DEFAULT_SHAPE, LOOKS, SHAPES
from emphasis_core.text.sentences import LINE_BREAK

MAX_CHARACTERS = 1500
MAX_LINES = 40

_TOO_LONG = (
    f"A poster holds {MAX_CHARACTERS:,} characters and {MAX_LINES} lines at most, so this one "
    "shows only the start. Shorten the text."
)


@dataclass(frozen=True)
class Poster:
    svg: str
    notices: tuple[str, ...]
    """Warnings for the user, such as characters that the fonts lack."""

    def png(self) -> bytes:
        with explaining_missing_packages("A PNG"):
            import resvg_py

        return bytes(resvg_py.svg_to_bytes(svg_string=self.svg, skip_system_fonts=True))


def make_poster(
    document: Document, *, look: str = DEFAULT_LOOK, shape: str = DEFAULT_SHAPE
) -> Poster:
    """Set a document as a card. Of a text that is too long for one, the start is set."""
    for kind, name, known in (("look", look, LOOKS), ("shape", shape, SHAPES)):
        if name not in known:
            raise EmphasisError(f"There is no {kind} {name!r}. Use one of {', '.join(known)}.")
    with explaining_missing_packages("A poster"):
        from emphasis_core.poster.drawing import draw

    start = _within_limits(document)
    svg, notices = draw(start, document.text, LOOKS[look], *SHAPES[shape])
    return Poster(svg, notices if start is document else (_TOO_LONG, *notices))


def _within_limits(document: Document) -> Document:
    text = document.text
    breaks = LINE_BREAK.finditer(text, document.words[0].start if document.words else 0)
    beyond = next(islice(breaks, MAX_LINES - 1, None), None)
    end = min(MAX_CHARACTERS, beyond.start() if beyond else MAX_CHARACTERS)
    if len(text.rstrip()) <= end:
        return document
    words = tuple(takewhile(lambda word: word.end <= end, document.words))
    return replace(document, text=text[: words[-1].end if words else end] + "…", words=words)
