"""Share out a canvas: the logo at its head, the footer at its foot, and the body between them.

Sizes are ems in pixels of the 1080 × 1080 square. `Canvas.unit` scales them for other shapes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from emphasis_core.poster.blocks import Align, Block, set_block
from emphasis_core.poster.breaking import Room
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.design import Design
from emphasis_core.poster.hierarchy import Hierarchy, Mark, MarkedLine
from emphasis_core.poster.looks import Look, Style

LEGIBLE = 30

_LEAD, _SUPPORT, _ATTRIBUTION, _FOOTER = 300, 64, 46, 36
_GAP = 48
_LOGO = (340, 96)
_RULE = (96, 5)
# The lead's largest letters are at least this many times the size of the others.
_DOMINANCE = 1.9
_SUPPORTS_COLUMN = 0.44


@dataclass
class Composition:
    blocks: dict[str, Block] = field(default_factory=dict)
    """By the names of Hierarchy's fields."""
    logo: Rectangle | None = None
    rule: Rectangle | None = None


def compose(hierarchy: Hierarchy, design: Design) -> Composition:
    composition, unit, area = Composition(), design.canvas.unit, design.canvas.safe_area
    in_columns = design.canvas.is_wide and _has_text(hierarchy.below)
    in_columns = in_columns and not _has_text(hierarchy.above)
    align: Align = "left" if in_columns else design.look.align
    if logo := design.logo:
        scale = unit * min(_LOGO[0] / logo.width, _LOGO[1] / logo.height)
        composition.logo = _aligned(area, area.top, logo.width * scale, logo.height * scale, align)
        area = area._replace(top=composition.logo.bottom + _GAP * unit)
    room = Room(area.width, 0.25 * area.height, _FOOTER * unit, LEGIBLE * unit)
    if footer := set_block(_in_one_line(hierarchy.footer), _small(design.look), align, room):
        footer = footer.at(area, area.bottom - footer.bounds.height, align)
        composition.blocks["footer"] = footer
        area = area._replace(bottom=footer.top - 1.25 * _GAP * unit)
    (_columns if in_columns else _stack)(composition, hierarchy, design, area)
    return composition


def _stack(into: Composition, hierarchy: Hierarchy, design: Design, area: Rectangle) -> None:
    """One block under another. A taller canvas gets larger supporting lines, and more air."""
    look, unit = design.look, design.canvas.unit
    tallness = min(max(area.height / area.width, 1), 1.5) ** 0.5
    gap = min(_GAP * unit, 0.06 * area.height)
    sizes = {"above": _SUPPORT, "below": _SUPPORT, "attribution": _ATTRIBUTION}
    parts = {name: getattr(hierarchy, name) for name in sizes}
    length = sum(len(line.text) for lines in parts.values() for line in lines)
    lesser_height = area.height * min(0.6, 0.28 + length / 600)

    def fitted(ceiling: float) -> dict[str, Block]:
        blocks = {}
        for name, lines in parts.items():
            share = sum(len(line.text) for line in lines) / (length or 1)
            largest = min(sizes[name] * unit * tallness, max(ceiling, LEGIBLE * unit))
            room = Room(area.width, lesser_height * share, largest, LEGIBLE * unit)
            blocks[name] = set_block(lines, _small(look), look.align, room)
        taken = sum(block.bounds.height + 2.4 * gap for block in blocks.values() if block)
        room = Room(area.width, area.height - taken, _LEAD * unit, wants_filling=True)
        blocks["lead"] = set_block(hierarchy.lead, _large(look), look.align, room)
        in_order = ("above", "lead", "below", "attribution")
        return {name: block for name in in_order if (block := blocks[name])}

    blocks = fitted(_LEAD * unit)
    ceiling = max(blocks["lead"].type_sizes) / _DOMINANCE if "lead" in blocks else _LEAD * unit
    if any(block.size > ceiling for name, block in blocks.items() if name != "lead"):
        blocks = fitted(ceiling)
    spare = area.height - sum(block.bounds.height for block in blocks.values())
    spacing = min(spare / max(len(blocks) - 1, 1), 2.4 * gap * tallness**2)
    spacings = {name: spacing * (1 if name == "below" else 0.6) for name in list(blocks)[1:]}
    y = area.top + (spare - sum(spacings.values())) / 2
    for name, block in blocks.items():
        y += spacings.get(name, 0)
        if name == "below" and name in spacings:
            width, thickness = (unit * length for length in _RULE)
            side = "right" if block.lines[0].is_right_to_left else "left"
            middle = y - (spacing + thickness) / 2
            into.rule = _aligned(area, middle, width, thickness, look.align.replace("left", side))
        into.blocks[name] = block.at(area, y, look.align)
        y += block.bounds.height


def _columns(into: Composition, hierarchy: Hierarchy, design: Design, area: Rectangle) -> None:
    """The lead on the left, and beyond a rule the lines that support it."""
    look, unit = design.look, design.canvas.unit
    roomy = Room(_SUPPORTS_COLUMN * area.width, area.height, _SUPPORT * unit, 0.7 * _SUPPORT * unit)
    below, gutter = set_block(hierarchy.below, _small(look), "left", roomy), 2.4 * _GAP * unit
    room = Room(
        area.width - gutter - (below.bounds.width if below else 0),
        area.height,
        _LEAD * unit,
        wants_filling=True,
    )
    lead = set_block(hierarchy.lead, _large(look), "left", room)
    start = area.left + (lead.bounds.width if lead else 0) + gutter
    ceiling = max(lead.type_sizes) / _DOMINANCE if lead else _LEAD * unit
    largest = min(_SUPPORT * unit, max(ceiling, LEGIBLE * unit))
    room = Room(area.right - start, area.height, largest, 0.7 * largest)
    below = set_block(hierarchy.below, _small(look), "left", room)
    for name, block, left in (("lead", lead, area.left), ("below", below, start)):
        if block:
            top = area.top + (area.height - block.bounds.height) / 2
            into.blocks[name] = replace(block, left=left, top=top)
    if lead and below:
        x, tallest = start - gutter / 2, max(lead.bounds.height, below.bounds.height)
        top = area.top + (area.height - tallest) / 2
        into.rule = Rectangle(x, top, x + 0.5 * _RULE[1] * unit, top + tallest)


def _large(look: Look) -> Mapping[Mark, Style]:
    quiet = replace(look.small, size=0.7 * look.small.size)
    return {"plain": look.plain, "strong": look.strong, "quiet": quiet}


def _small(look: Look) -> Mapping[Mark, Style]:
    """Here emphasis keeps its weight and its colour, but does not compete with the lead in size."""
    strong = replace(look.strong, size=look.small.size * (1.15 if look.strong.capitals else 1))
    return {"plain": look.small, "strong": strong, "quiet": look.small}


def _has_text(lines: Sequence[MarkedLine]) -> bool:
    return any(line.text.strip() for line in lines)


def _in_one_line(lines: Sequence[MarkedLine]) -> list[MarkedLine]:
    gap: list[Mark] = ["plain"] * 3
    marks = [mark for line in lines for mark in (*line.marks, *gap)]
    return [MarkedLine((" " * len(gap)).join(line.text for line in lines), marks)]


def _aligned(area: Rectangle, top: float, width: float, height: float, align: str) -> Rectangle:
    left = area.left + (area.width - width) * {"left": 0, "centre": 0.5, "right": 1}[align]
    return Rectangle(left, top, left + width, top + height)
