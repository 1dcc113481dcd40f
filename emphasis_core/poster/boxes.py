"""Turn a document into boxes: segments of set text that a line break must not divide."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import regex
from icu4py.breakers import LineBreaker

from emphasis_core.document import Document
from emphasis_core.exports.segments import segments
from emphasis_core.poster.looks import Look
from emphasis_core.poster.typesetting import SetText, typeset
from emphasis_core.text.sentences import LINE_BREAK
from emphasis_core.text.words import break_positions

# Anything longer than a long word is cut, or it would shrink all the type.
_BOX = regex.compile(r"\X{1,28}")
_IN_A_NUMBER = regex.compile(r"(?<=\d[-–/])\d")


@dataclass(frozen=True)
class Box:
    text: str
    space: float
    """The width of the white space before it, as typed."""
    parts: tuple[SetText, ...]
    width: float
    above: float
    below: float


def make_boxes(document: Document, look: Look) -> list[list[Box]]:
    """The boxes of each line that the user typed. A blank line has none."""
    pieces = segments(document)
    text = "".join(segment.text for segment in pieces)
    styles = [
        look.strong if segment.emphasised else look.plain
        for segment in pieces
        for _ in segment.text
    ]
    for index in range(1, len(text)):  # A stop or a comma is set like the word that it follows.
        if text[index] in ".,;:!?" and styles[index - 1] is look.strong:
            styles[index] = look.strong
    plain_space = typeset(" ", look.plain).width

    def box(start: int, end: int, spaces: str) -> Box:
        parts = tuple(
            typeset("".join(text[index] for index in indices), style)
            for style, indices in groupby(range(start, end), key=styles.__getitem__)
        )
        beside_strong = look.strong in (styles[start], styles[max(start - len(spaces) - 1, 0)])
        return Box(
            text=text[start:end],
            space=len(spaces.expandtabs(4))
            * plain_space
            * (look.strong.size if beside_strong else 1),
            parts=parts,
            width=sum(part.width for part in parts),
            above=max(part.style.above * part.style.size for part in parts),
            below=max(part.style.below * part.style.size for part in parts),
        )

    edges = [0, *(edge for found in LINE_BREAK.finditer(text) for edge in found.span()), len(text)]
    lines = [
        [box(*found) for found in _unbreakable(text, start, end)]
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    filled = [number for number, line in enumerate(lines) if line]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _unbreakable(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """The spans between the places where ICU lets a line break, each with the spaces before it."""
    breaks = [start + place for place in break_positions(LineBreaker(text[start:end], "en"))]
    last = cursor = start
    for place in breaks:
        if not _IN_A_NUMBER.match(text, place):
            chunk = text[cursor:place]
            first = place - len(chunk.lstrip())
            for found in _BOX.finditer(text, first, first + len(chunk.strip())):
                yield found.start(), found.end(), text[last : found.start()]
                last = found.end()
            cursor = place
