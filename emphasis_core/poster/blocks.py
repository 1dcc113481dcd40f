"""Set some lines as one block of type, as large as its room allows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from emphasis_core.poster.boxes import make_boxes
from emphasis_core.poster.breaking import Line, Room, break_lines
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.direction import left_to_right
from emphasis_core.poster.hierarchy import Mark, MarkedLine
from emphasis_core.poster.looks import Style
from emphasis_core.poster.typesetting import SetText

Align = Literal["left", "centre"]


@dataclass(frozen=True)
class Placed:
    text: SetText
    x: float
    baseline: float
    scale: float


@dataclass(frozen=True)
class Block:
    """`parts` and `ink` are in ems. An em is `size` pixels, and the ink starts at `left`, `top`."""

    lines: Sequence[Line]
    parts: Sequence[Placed]
    ink: Rectangle
    size: float
    left: float = 0.0
    top: float = 0.0

    @property
    def bounds(self) -> Rectangle:
        width, height = self.ink.width * self.size, self.ink.height * self.size
        return Rectangle(self.left, self.top, self.left + width, self.top + height)

    @property
    def type_sizes(self) -> list[float]:
        """In pixels, for each run of letters."""
        return [self.size * p.scale * p.text.style.size for p in self.parts if p.text.glyphs]

    def at(self, area: Rectangle, top: float, align: Align) -> "Block":
        slack = area.width - self.bounds.width
        share = 0.5 if align == "centre" else self.lines[0].is_right_to_left
        return replace(self, left=area.left + slack * share, top=top)


def set_block(
    marked: Sequence[MarkedLine], styles: Mapping[Mark, Style], align: Align, room: Room
) -> Block | None:
    """It is fitted by its ink, which can reach past the letters' boxes. With no ink it is None."""
    typed = [make_boxes(line, styles) for line in marked]
    filled = [number for number, line in enumerate(typed) if line.boxes]
    lines = break_lines(typed[filled[0] : filled[-1] + 1], room) if filled else []
    parts = list(_place(lines, "left" if any(line.is_bullet for line in marked) else align))
    inks = [(part, glyph.ink) for part in parts for glyph in part.text.glyphs]
    if not inks:
        return None
    ink = Rectangle(
        min(part.x + ink.left * part.scale for part, ink in inks),
        min(part.baseline + ink.top * part.scale for part, ink in inks),
        max(part.x + ink.right * part.scale for part, ink in inks),
        max(part.baseline + ink.bottom * part.scale for part, ink in inks),
    )
    size = min(room.largest, room.width / max(ink.width, 1e-6), room.height / max(ink.height, 1e-6))
    return Block(lines, parts, ink, size)


def _place(lines: Sequence[Line], align: Align) -> Iterator[Placed]:
    y, widest = 0.0, max((line.width for line in lines), default=0)
    for line in lines:
        y += line.above
        x = (widest - line.width) * (0.5 if align == "centre" else line.is_right_to_left)
        x += 0 if line.is_right_to_left else line.indent * line.scale
        texts = [text for box in line.boxes for text in (box.space, *box.parts)][1:]
        for text in left_to_right([(text.level, text) for text in texts]):
            yield Placed(text, x, y, line.scale)
            x += text.width * line.scale
        y += line.below
