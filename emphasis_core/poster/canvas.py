"""A poster's shape, and the part of it that text may use. Lengths are in pixels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from emphasis_core.errors import EmphasisError

SHAPES = {
    "square": (1080, 1080),
    "portrait": (1080, 1350),
    "story": (1080, 1920),
    "slide": (1920, 1080),
}
DEFAULT_SHAPE = "square"
MIN_SIDE, MAX_SIDE = 64, 4096

_SIZE = re.compile(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*")
_MARGIN = 0.1
# The shares of a story's height that apps cover with a name above, and with a reply box below.
_STORY_STRIPS = (0.14, 0.2)


class Rectangle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def path(self) -> str:
        return "M{0:.2f} {1:.2f}H{2:.2f}V{3:.2f}H{0:.2f}z".format(*self)

    @classmethod
    def around(cls, others: Sequence["Rectangle"]) -> "Rectangle":
        lefts, tops, rights, bottoms = zip(*others, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    def grown(self, margin: float) -> "Rectangle":
        left, top, right, bottom = self
        return Rectangle(left - margin, top - margin, right + margin, bottom + margin)


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int

    @classmethod
    def of(cls, shape: str) -> "Canvas":
        """`shape` is a name, or a size such as "1200x630"."""
        if shape in SHAPES:
            return cls(*SHAPES[shape])
        if not (size := _SIZE.fullmatch(shape)):
            raise EmphasisError(
                f"There is no shape {shape[:40]!r}. Use one of {', '.join(SHAPES)}, or a size in "
                "pixels such as 1200x630."
            )
        width, height = map(int, size.groups())
        if not MIN_SIDE <= min(width, height) <= max(width, height) <= MAX_SIDE:
            raise EmphasisError(
                f"A poster cannot be {width}x{height}. Give sides from {MIN_SIDE} to {MAX_SIDE}."
            )
        return cls(width, height)

    @property
    def whole(self) -> Rectangle:
        return Rectangle(0, 0, self.width, self.height)

    @property
    def is_story(self) -> bool:
        return 1.7 <= self.height / self.width <= 2.3

    @property
    def is_wide(self) -> bool:
        return self.width / self.height >= 1.5

    @property
    def short_side(self) -> int:
        return min(self.width, self.height)

    @property
    def unit(self) -> float:
        """What one pixel of the square becomes. A wide picture is seen smaller, so it gets more."""
        widening: float = min(max(self.width / self.height, 1), 6) ** 0.4
        return self.short_side / 1080 * widening

    @property
    def safe_area(self) -> Rectangle:
        margin = _MARGIN * self.short_side
        top, bottom = (s * self.height for s in _STORY_STRIPS) if self.is_story else (margin,) * 2
        side = margin * (1.25 if self.is_wide else 1)
        return Rectangle(side, top, self.width - side, self.height - bottom)
