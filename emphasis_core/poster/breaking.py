"""Choose where lines break: large type, even lines, and breaks that follow the sense."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from emphasis_core.poster.boxes import Box

BLANK_LINE = 0.7

_LEADS_ON = frozenset(
    {"a", "an", "the", "of", "to", "in", "on", "at", "for", "and", "or", "my", "your", "our", "i"}
)
_MEASURES = tuple(0.55 * 1.09**step for step in range(18))
_MANY_BOXES = 150


@dataclass(frozen=True)
class Line:
    boxes: Sequence[Box]
    indent: float = 0.0

    @property
    def width(self) -> float:
        return (
            self.indent
            + sum(box.width for box in self.boxes)
            + sum(box.space for box in self.boxes[1:])
        )

    @property
    def above(self) -> float:
        return max((box.above for box in self.boxes), default=BLANK_LINE)

    @property
    def below(self) -> float:
        return max((box.below for box in self.boxes), default=0.0)


def break_lines(
    typed: Sequence[Sequence[Box]], width: float, height: float, largest: float
) -> list[Line]:
    """Try several measures, and keep the best trade of type size against awkward breaks."""
    boxes = [box for line in typed for box in line]
    if not boxes:
        return []
    area = sum((box.width + box.space) * (box.above + box.below) for box in boxes)
    natural = max(math.sqrt(area * width / height), 1.0)
    factors = _MEASURES if len(boxes) < _MANY_BOXES else (1.0,)
    widest_box = max(box.width for box in boxes)
    measures = sorted({max(natural * factor, widest_box) for factor in factors})

    def merit(layout: tuple[list[Line], float]) -> float:
        lines, cost = layout
        widest = max(1e-6, *(line.width for line in lines))
        size = min(largest, width / widest, height / sum(line.above + line.below for line in lines))
        # Someone who broke the lines by hand would rather not have them broken again.
        rebroken = len(typed) > 1 and len(lines) > len(typed)
        return size * math.exp(-cost / (1 + len(boxes) / 6)) * (0.6 if rebroken else 1.0)

    unbroken = [Line(line, line[0].space if line else 0.0) for line in typed]
    return max(
        [(unbroken, 0.0), *(_wrap_all(unbroken, measure) for measure in measures)], key=merit
    )[0]


def _wrap_all(typed: Sequence[Line], measure: float) -> tuple[list[Line], float]:
    wrapped = [_wrap(line, measure) for line in typed]
    return [line for lines, _ in wrapped for line in lines], sum(cost for _, cost in wrapped)


def _wrap(typed: Line, measure: float) -> tuple[list[Line], float]:
    """The cheapest breaks, by dynamic programming. A line costs its slack, squared."""
    boxes = typed.boxes
    if typed.width <= measure or not boxes:
        return [typed], 0.0
    best = [
        (0.0, 0)
    ]  # For each count of boxes: the cost of setting them, and the last line's start.
    for end in range(1, len(boxes) + 1):
        options: list[tuple[float, int]] = []
        width = -boxes[end - 1].space
        for start in range(end - 1, -1, -1):
            width += boxes[start].width + boxes[min(start + 1, end - 1)].space
            if width > measure and options:
                break
            slack = 1 - min(width / measure, 1)
            strands = start < end - 1 and _strands_a_word(boxes[end - 2], boxes[end - 1])
            options.append((best[start][0] + 0.6 * slack**2 + 0.8 * strands, start))
        cost, start = min(options)
        best.append(
            (cost + (_awkwardness(boxes[end - 1], boxes[end]) if end < len(boxes) else 0), start)
        )
    lines, end = [], len(boxes)
    while end:
        start = best[end][1]
        lines.append(Line(boxes[start:end], 0.0 if start else typed.indent))
        end = start
    return lines[::-1], best[-1][0]


def _strands_a_word(second_last: Box, last: Box) -> bool:
    """Whether a line would end on the first word of a new sentence."""
    return second_last.text[-1] in ".!?" and last.text[-1] not in ".!?"


def _awkwardness(before: Box, after: Box) -> float:
    if not any(character.isalnum() for character in after.text):
        return 0.4
    if before.text[-1] in ".,;:!?—–…":
        return 0.0
    if not after.space and before.text[-1] in "-/":
        return 0.8
    inside_phrase = before.parts[-1].style.size > 1 and after.parts[0].style.size > 1
    return 0.1 + 0.6 * inside_phrase + 0.3 * (before.text.lower() in _LEADS_ON)
