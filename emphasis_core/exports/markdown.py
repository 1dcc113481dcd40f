"""CommonMark that reads back as the text itself, with exactly the selection in bold."""

import re
import string

from emphasis_core.document import Document
from emphasis_core.exports.segments import phrases, without_controls

# Marks that mean something anywhere, at a line's start, and after a number at a line's start.
_MARKS = re.compile(r"[\\*_`\[\]<~|]|&(?=#?\w+;)|^[-+=#>]|^\d+([.)])", re.MULTILINE)
# White space that a parser would trim, or would take for a line end.
_LOST_SPACE = re.compile(r"^[^\S\n]|[^\S\n]$|\r|\A\n+|(?<!\n)\n+\Z", re.MULTILINE)
_LINE_BREAKS = re.compile(r"\n+")


def to_markdown(document: Document) -> str:
    text = without_controls(document.text)
    written = list(text)  # What is written for each character.
    for mark in _MARKS.finditer(text):
        written[mark.end() - 1] = "\\" + text[mark.end() - 1]
    for breaks in _LINE_BREAKS.finditer(text):
        if len(breaks[0]) != 2:  # Two make a new paragraph; any other number needs hard breaks.
            written[breaks.start() : breaks.end()] = ["\\\n"] * len(breaks[0])
    for space in _LOST_SPACE.finditer(text):
        written[space.start() : space.end()] = map(_entity, space[0])
    spans = phrases(document)
    for start, end in spans:
        for inside, outside in ((start, start - 1), (end - 1, end)):
            if 0 <= outside < len(text) and _blocks_bold(written[inside], text[outside]):
                written[outside] = _entity(text[outside])
    for start, end in spans:
        written[start] = "**" + written[start]
        written[end - 1] += "**"
    return "".join(written)


def _blocks_bold(inside: str, outside: str) -> bool:
    """`**50%**today` is not bold: a mark inside the stars needs a mark or a space outside them.

    An entity starts and ends with a mark, so writing the outer character as one mends it.
    """
    return not inside.isalnum() and outside not in string.punctuation + string.whitespace


def _entity(character: str) -> str:
    return f"&#{ord(character)};"
