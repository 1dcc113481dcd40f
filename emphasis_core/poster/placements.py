"""A user's own choice of a poster's headline, small print and author, laid over the model's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from emphasis_core.document import Word
from emphasis_core.errors import EmphasisError

Part = Literal["headline", "small_print", "author"]

_SEPARATORS = " \t|·•–—-"
_OPENING_MARKS = {*"“‘«「(¿¡\"'"}
_DASHES = {*"–—-~"}


@dataclass(frozen=True)
class Placement:
    """Sets the words from the character `start` to the end of their line as one part of a poster.

    It stops at a later placement, and at an author or an address that the model has found.
    """

    start: int
    part: Part

    def __post_init__(self) -> None:
        if self.part not in get_args(Part):
            parts = ", ".join(get_args(Part))
            raise EmphasisError(f"A poster has no part {self.part!r}. Use one of {parts}.")


@dataclass(frozen=True)
class Piece:
    """A line as it was typed, or some of one. `part` is None for the body."""

    start: int
    text: str
    words: Sequence[Word]
    part: Part | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def cut(self, index: int) -> tuple["Piece", "Piece"]:
        """Before a word, and from it on."""
        if index == len(self.words):
            return self, replace(self, text="", words=())
        at = self.words[index].start - self.start
        return (
            replace(self, text=self.text[:at].rstrip(_SEPARATORS), words=self.words[:index]),
            replace(self, start=self.start + at, text=self.text[at:], words=self.words[index:]),
        )


def placed(line: Piece, found: Sequence[Piece], placements: Sequence[Placement]) -> list[Piece]:
    """The pieces `found` in a line, cut at the placements. Neighbours of one part are joined."""
    pieces, start = list[Piece](), line.start
    for whole in found:
        within = [each for each in placements if start <= each.start < whole.end]
        start = whole.end
        for piece in _cut_at(whole, within):
            if pieces and pieces[-1].part == piece.part:
                first = pieces.pop()
                text = line.text[first.start - line.start : piece.end - line.start]
                pieces.append(replace(first, text=text, words=[*first.words, *piece.words]))
            else:
                pieces.append(piece)
    return pieces


def _cut_at(piece: Piece, placements: Sequence[Placement]) -> Iterator[Piece]:
    for placement in sorted(placements, key=lambda each: each.start):
        index = _first_word(piece.words, placement)
        if index == len(piece.words):
            continue
        if index:
            before, piece = piece.cut(index)
            yield before
        piece = replace(piece, part=placement.part)
    yield piece


def _first_word(words: Sequence[Word], placement: Placement) -> int:
    """A bullet or an opening quote comes along, and so does the dash before an author."""
    index = sum(word.end <= placement.start for word in words)
    if all(word.is_punctuation for word in words[:index]):
        return 0
    while index < len(words):
        before = words[index - 1]
        opens = before.text in _OPENING_MARKS and before.end == words[index].start
        if not (opens or (placement.part == "author" and before.text in _DASHES)):
            break
        index -= 1
    return index
