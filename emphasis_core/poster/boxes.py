"""Turn a document into boxes: runs of set text that a line break must not divide."""

from dataclasses import dataclass
from itertools import groupby

import regex

from emphasis_core.document import Document
from emphasis_core.exports.runs import runs
from emphasis_core.poster.looks import Look
from emphasis_core.poster.typesetting import SetText, typeset
from emphasis_core.text.splitting import LINE_BREAK

# A line may also break after a dash, or inside anything longer than a long word.
_BOX = regex.compile(r"(\s*)((?:(?![^\S\xa0])\X(?<![—–])){1,28}[—–]?|[—–])")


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
    pieces = runs(document)
    text = "".join(run.text for run in pieces)
    styles = [look.strong if run.emphasised else look.plain for run in pieces for _ in run.text]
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
        [
            box(*found.span(2), found[1])
            for found in _BOX.finditer(text, start, start + len(text[start:end].rstrip()))
        ]
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    filled = [number for number, line in enumerate(lines) if line]
    return lines[filled[0] : filled[-1] + 1] if filled else []
