"""Set some lines as one block of type, as large as its room allows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from emphasis_core.poster.boxes import make_boxes
from emphasis_core.poster.breaking import Line, Room, break_lines
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.hierarchy import Mark, MarkedLine
from emphasis_core.poster.looks import Style
from emphasis_core.poster.typesetting import Glyph, Run

Align = Literal["left", "centre"]


@dataclass(frozen=True)
class Placed:
    """A run, whose own lengths are multiplied by `scale`."""

    run: Run
    x: float
    baseline: float
    scale: float

    @property
    def type_size(self) -> float:
        return self.scale * self.run.style.size

    def origin(self, glyph: Glyph) -> tuple[float, float]:
        return self.x + glyph.x * self.scale, self.baseline + glyph.y * self.scale

    def ink(self, glyph: Glyph) -> Rectangle:
        left, top, right, bottom = (edge * self.scale for edge in glyph.ink)
        return Rectangle(self.x + left, self.baseline + top, self.x + right, self.baseline + bottom)


@dataclass(frozen=True)
class Block:
    """`rows` and `ink` are in ems. An em is `size` pixels, and the ink starts at `left`, `top`."""

    lines: Sequence[Line]
    rows: Sequence[Sequence[Placed]]
    ink: Rectangle
    size: float
    left: float = 0.0
    top: float = 0.0

    @property
    def bounds(self) -> Rectangle:
        width, height = self.ink.width * self.size, self.ink.height * self.size
        return Rectangle(self.left, self.top, self.left + width, self.top + height)

    @property
    def hang(self) -> float:
        """How many pixels its ink reaches past the text's left edge."""
        return max(-self.ink.left * self.size, 0) if self.lines[0].indent < 0 else 0

    @property
    def type_sizes(self) -> list[float]:
        """In pixels, for each run of letters."""
        return [self.size * p.type_size for row in self.rows for p in row if p.run.glyphs]

    def in_pixels(self) -> list[list[Placed]]:
        """Each line's runs, from left to right, where they stand on the canvas."""
        size = self.size
        x, y = self.left - self.ink.left * size, self.top - self.ink.top * size
        return [
            [Placed(p.run, x + p.x * size, y + p.baseline * size, p.scale * size) for p in row]
            for row in self.rows
        ]

    def at(self, area: Rectangle, top: float, align: Align, indent: float = 0.0) -> "Block":
        slack = area.width - self.bounds.width
        share = 0.5 if align == "centre" else self.lines[0].is_right_to_left
        return replace(self, left=area.left + (slack * share or min(indent, slack)), top=top)


def set_block(
    marked: Sequence[MarkedLine], styles: Mapping[Mark, Style], align: Align, room: Room
) -> Block | None:
    """It is fitted by its ink, which can reach past the letters' boxes. With no ink it is None."""
    typed = [make_boxes(line, styles) for line in marked]
    filled = [number for number, line in enumerate(typed) if line.boxes]
    lines = break_lines(typed[filled[0] : filled[-1] + 1], room) if filled else []
    rows = list(_place(lines, "left" if any(line.is_bullet for line in marked) else align))
    inks = [part.ink(glyph) for row in rows for part in row for glyph in part.run.glyphs]
    if not inks:
        return None
    ink = Rectangle.around(inks)
    size = min(room.largest, room.width / max(ink.width, 1e-6), room.height / max(ink.height, 1e-6))
    return Block(lines, rows, ink, size)


def _place(lines: Sequence[Line], align: Align) -> Iterator[list[Placed]]:
    """Each line is shaped anew as a whole, so that letters are kerned across its boxes."""
    y, widest = 0.0, max((line.width for line in lines), default=0)
    for line in lines:
        y += line.above
        if line.boxes:
            runs = line.source.runs(line.boxes[0].start, line.boxes[-1].end)
            slack = widest - line.scale * (line.indent + sum(run.width for run in runs))
            x = slack * (0.5 if align == "centre" else line.is_right_to_left)
            x += 0 if line.is_right_to_left else line.indent * line.scale
            row = []
            for run in runs:
                row.append(Placed(run, x, y, line.scale))
                x += run.width * line.scale
            yield row
        y += line.below
