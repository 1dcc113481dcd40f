"""Choose where lines break: large type, even lines, and breaks that follow the sense."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from emphasis_core.poster.boxes import Box, StyledText, TypedLine
from emphasis_core.poster.penalties import break_penalties, ending_penalty

BLANK_LINE = 0.7

_MEASURES = tuple(0.5 * 1.07**step for step in range(24))
_MANY_BOXES = 100
_AIR = 0.35
_COSTLY_BREAK = 2.0


@dataclass(frozen=True)
class Line:
    """`scale` is below 1 for a word that is too wide for the measure. Lengths include it."""

    source: StyledText
    boxes: Sequence[Box]
    indent: float
    """From the text's edge. It is negative where something hangs."""
    is_right_to_left: bool
    scale: float = 1.0
    air: float = 0.0
    """Extra room above it."""

    @property
    def width(self) -> float:
        gaps = sum(box.gap for box in self.boxes[1:])
        return self.scale * (self.indent + sum(box.width for box in self.boxes) + gaps)

    @property
    def above(self) -> float:
        return self.air + self.scale * max((box.above for box in self.boxes), default=BLANK_LINE)

    @property
    def below(self) -> float:
        return self.scale * max((box.below for box in self.boxes), default=0.0)


@dataclass(frozen=True)
class Room:
    """What a block may take, and the sizes of em that it should keep between, in pixels."""

    width: float
    height: float
    largest: float
    smallest: float = 1.0
    wants_filling: bool = False


def break_lines(typed: Sequence[TypedLine], room: Room) -> list[Line]:
    """Try several measures, and keep the best trade of type size against awkward breaks."""
    boxes = [box for line in typed for box in line.boxes]
    if not boxes:
        return []
    area = sum((box.width + box.gap) * (box.above + box.below) for box in boxes)
    natural = max(math.sqrt(area * room.width / room.height), 1.0)
    factors = _MEASURES if len(boxes) < _MANY_BOXES else (1.0, 1.1)
    narrowest = max(room.width / room.largest, *(box.least_width for box in boxes))
    widest_box = max(box.width for box in boxes)
    penalties = [break_penalties(line.boxes) for line in typed]
    widest_held = max(map(_widest_held, typed, penalties))
    wanted = (0, widest_box, widest_held, *(natural * factor for factor in factors))
    measures = sorted({max(measure, narrowest) for measure in wanted})
    hang = max(line.hang for line in typed)

    def merit(layout: tuple[list[Line], float]) -> float:
        lines, cost = layout
        widest = max(1e-6, *(hang + line.width for line in lines))
        tall = sum(line.above + line.below for line in lines)
        size = min(room.largest, room.width / widest, room.height / tall)
        least = size * min(line.scale for line in lines)
        typical = size * math.prod(line.scale for line in lines) ** (1 / len(boxes))
        # Someone who broke the lines by hand would rather not have them broken again.
        rebroken = len(typed) > 1 and len(lines) > len(typed)
        penalties = min(1, least / room.smallest) ** 6 * (0.7 if rebroken else 1.0)
        filled = size**2 * widest * tall / (room.width * room.height) if room.wants_filling else 1
        return float(filled**0.2 * typical * math.exp(-cost / (2 + len(boxes) / 4)) * penalties)

    unbroken = [
        Line(t.source, t.boxes, t.boxes[0].gap - t.hang if t.boxes else 0.0, t.is_right_to_left)
        for t in typed
    ]
    wrapped = (_wrap_all(unbroken, penalties, measure) for measure in measures)
    return max([(unbroken, 0.0), *wrapped], key=merit)[0]


def _widest_held(line: TypedLine, penalties: Sequence[float]) -> float:
    """The least measure that needs no costly break."""
    widest = width = 0.0
    for box, penalty in zip(line.boxes, penalties, strict=False):
        width = box.width + (width + box.gap if penalty > _COSTLY_BREAK else 0)
        widest = max(widest, width)
    return widest + 1e-6


def _wrap_all(
    typed: Sequence[Line], penalties: Sequence[Sequence[float]], measure: float
) -> tuple[list[Line], float]:
    """Once a typed line is broken, air between the typed lines shows where each begins."""
    wrapped = [_wrap(*line, measure) for line in zip(typed, penalties, strict=True)]
    if any(len(lines) > 1 for lines, _ in wrapped):
        for lines, _ in wrapped[1:]:
            lines[0] = replace(lines[0], air=_AIR)
    return [line for lines, _ in wrapped for line in lines], sum(cost for _, cost in wrapped)


def _wrap(typed: Line, penalties: Sequence[float], measure: float) -> tuple[list[Line], float]:
    """The cheapest breaks, by dynamic programming. A line costs its slack, squared."""
    boxes = typed.boxes
    if typed.width <= measure or not boxes:
        return [typed], 0.0
    # For each count of boxes: the cost of setting them, and the last line's start.
    best = [(0.0, 0)]
    for end in range(1, len(boxes) + 1):
        options: list[tuple[float, int]] = []
        width = 0.0
        for start in range(end - 1, -1, -1):
            width += boxes[start].width + (boxes[start + 1].gap if start + 1 < end else 0)
            width += 0 if start else min(typed.indent, 0)
            if width > measure and options:
                break
            slack = 1 - min(width / measure, 1)
            ending = ending_penalty(boxes[end - 2] if start < end - 1 else None, boxes[end - 1])
            options.append((best[start][0] + 0.6 * slack**2 + ending, start))
        cost, start = min(options)
        best.append((cost + penalties[end], start))
    lines, end = [], len(boxes)
    while end:
        start = best[end][1]
        line = replace(typed, boxes=boxes[start:end], indent=0.0 if start else typed.indent)
        lines.append(replace(line, scale=measure / max(line.width, measure)))
        end = start
    return lines[::-1], best[-1][0]
