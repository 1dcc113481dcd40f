"""Cut a text into emphasised phrases and the plain segments between them."""

from typing import NamedTuple

import regex

from emphasis_core.document import Document
from emphasis_core.text.words import Span

_CONTROLS = regex.compile(r"[^\P{Cc}\t\n\r]|\p{Cs}|\p{Noncharacter_Code_Point}")


class Segment(NamedTuple):
    text: str
    emphasised: bool


def without_controls(text: str) -> str:
    """Replace what markup cannot hold and a terminal must not get. Offsets do not move."""
    if text.isprintable():
        return text
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def phrases(document: Document) -> list[Span]:
    """Where the document's phrases lie."""
    return [Span(phrase.start, phrase.end) for phrase in document.phrases]


def segments(document: Document) -> list[Segment]:
    """End to end, the segments are the whole text. None is empty."""
    text, cursor, parts = without_controls(document.text), 0, []
    for start, end in phrases(document):
        parts += [Segment(text[cursor:start], False), Segment(text[start:end], True)]
        cursor = end
    return [segment for segment in (*parts, Segment(text[cursor:], False)) if segment.text]
