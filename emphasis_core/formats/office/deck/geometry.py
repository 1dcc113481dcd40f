"""Where a shape lies on its slide, in EMU (914,400 to the inch)."""

import math
from typing import NamedTuple

from emphasis_core.formats.office.xml import Element, attribute, is_true

_UNITS_PER_DEGREE = 60_000


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom

    def contains(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def inset(self, margin: float) -> "Box":
        across = min(margin, (self.right - self.left) / 2)
        down = min(margin, (self.bottom - self.top) / 2)
        return Box(self.left + across, self.top + down, self.right - across, self.bottom - down)


def bounds(transform: Element, groups: list[Element]) -> Box:
    """The upright box around a shape. `groups` holds its groups' transforms, innermost first."""
    frame = _frame(transform, "off", "ext")
    box = _flipped_and_rotated(frame, frame, transform)
    for group in groups:
        outer, inner = _frame(group, "off", "ext"), _frame(group, "chOff", "chExt")
        across = (outer.right - outer.left) / (inner.right - inner.left or 1)
        down = (outer.bottom - outer.top) / (inner.bottom - inner.top or 1)
        left, right = (outer.left + (x - inner.left) * across for x in (box.left, box.right))
        top, bottom = (outer.top + (y - inner.top) * down for y in (box.top, box.bottom))
        box = _flipped_and_rotated(Box(left, top, right, bottom), outer, group)
    return box


def is_upright(transform: Element) -> bool:
    return int(transform.get("rot", 0)) % (90 * _UNITS_PER_DEGREE) == 0


def _frame(transform: Element, offset: str, extent: str) -> Box:
    names = ((offset, "x"), (offset, "y"), (extent, "cx"), (extent, "cy"))
    x, y, width, height = (float(attribute(transform, *name) or 0) for name in names)
    return Box(x, y, x + width, y + height)


def _flipped_and_rotated(box: Box, frame: Box, transform: Element) -> Box:
    """Flipped and rotated about the middle of a frame."""
    middle = complex(frame.left + frame.right, frame.top + frame.bottom) / 2
    across, down = (-1 if is_true(transform.get(flip)) else 1 for flip in ("flipH", "flipV"))
    angle = math.radians(int(transform.get("rot", 0)) / _UNITS_PER_DEGREE)
    turn = complex(math.cos(angle), math.sin(angle))
    corners = [
        middle + turn * complex((x - middle.real) * across, (y - middle.imag) * down)
        for x in (box.left, box.right)
        for y in (box.top, box.bottom)
    ]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    return Box(min(xs), min(ys), max(xs), max(ys))
