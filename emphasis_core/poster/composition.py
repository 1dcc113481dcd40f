"""Share out a canvas: the logo at its head, the footer at its foot, and the body between them.

Sizes are ems in pixels of the 1080 × 1080 square. `Canvas.unit` scales them for other shapes.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from emphasis_core.poster.blocks import Align, Block, Placed, set_block
from emphasis_core.poster.breaking import Room
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.design import Design
from emphasis_core.poster.hierarchy import Hierarchy, Mark, MarkedLine
from emphasis_core.poster.looks import Look, Style

LEGIBLE = 30
PLATE_MARGIN = 20

_LEAD, _SUPPORT, _ATTRIBUTION, _FOOTER = 300, 64, 46, 36
_GAP = 48
_LOGO = (340, 96)
_RULE = (96, 5)
# The lead's largest letters are at least this many times the size of the others.
_DOMINANCE = 1.9
_SUPPORTS_COLUMN = 0.44
_LONG_WORD = re.compile(r"[!-~]{30}")
# A panel takes the least of these shares of the text's area in which the text is still legible.
_PANEL_SHARES = (0.5, 0.65, 0.8)
_PANEL_MARGIN = 0.05


@dataclass
class Composition:
    blocks: dict[str, Block] = field(default_factory=dict)
    """By the names of Hierarchy's fields, in reading order."""
    logo: Rectangle | None = None
    rule: Rectangle | None = None
    panel: Rectangle | None = None

    @property
    def rows(self) -> list[list[Placed]]:
        return [row for block in self.blocks.values() for row in block.in_pixels()]

    @property
    def parts(self) -> list[Placed]:
        return [part for row in self.rows for part in row]

    @property
    def letters(self) -> list[Placed]:
        """The parts that are not pictures of emoji."""
        return [part for part in self.parts if not part.run.is_pictured]


def compose(hierarchy: Hierarchy, design: Design) -> Composition:
    canvas = design.canvas
    arrange = _on_a_panel if design.has_panel else _stack
    if canvas.is_wide and not design.has_panel and _suits_columns(hierarchy):
        arrange = _columns
    area, place = canvas.safe_area, None
    if logo := design.logo:
        is_beside = design.has_panel and canvas.is_wide
        widest = min(_LOGO[0] * canvas.unit, area.width * (0.22 if is_beside else 1))
        scale = min(widest / logo.width, _LOGO[1] * canvas.unit / logo.height)
        side = "right" if is_beside else "left" if arrange is _columns else design.look.align
        place = _aligned(area, area.top, logo.width * scale, logo.height * scale, side)
        gap = (_GAP + PLATE_MARGIN * bool(design.plate)) * canvas.unit
        area = area if is_beside else area._replace(top=place.bottom + gap)
    return replace(arrange(hierarchy, design, area), logo=place)


def _on_a_panel(hierarchy: Hierarchy, design: Design, whole: Rectangle) -> Composition:
    """It lies at the foot, or on a wide canvas at the left, and leaves the rest to the photo."""
    canvas = design.canvas
    for share in _PANEL_SHARES:
        area = whole._replace(top=whole.bottom - share * whole.height)
        if canvas.is_wide:
            area = whole._replace(right=whole.left + 0.85 * share * whole.width)
        composition = _stack(hierarchy, design, area)
        sizes = (size for block in composition.blocks.values() for size in block.type_sizes)
        if all(size >= 0.95 * LEGIBLE * canvas.unit for size in sizes):
            break
    return replace(composition, panel=area.grown(_PANEL_MARGIN * canvas.short_side))


def _stack(hierarchy: Hierarchy, design: Design, area: Rectangle) -> Composition:
    """One block under another. A taller canvas gets larger supporting lines, and more air."""
    look, unit, into = design.look, design.canvas.unit, Composition()
    footer, area = _footer(hierarchy, design, area, look.align)
    tallness = min(max(area.height / area.width, 1), 1.5) ** 0.5
    gap = min(_GAP * unit, 0.075 * area.height)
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
    # What stands with a quotation lines up with its words, not with its hanging mark.
    indent = blocks["lead"].hang if "lead" in blocks else 0
    for name, block in blocks.items():
        y += spacings.get(name, 0)
        if name == "below" and name in spacings:
            width, thickness = (unit * length for length in _RULE)
            side = "right" if block.lines[0].is_right_to_left else "left"
            middle = y - (spacing + thickness) / 2
            into.rule = _aligned(area, middle, width, thickness, look.align.replace("left", side))
        into.blocks[name] = block.at(area, y, look.align, indent * (name == "attribution"))
        y += block.bounds.height
    return replace(into, blocks=into.blocks | footer)


def _columns(hierarchy: Hierarchy, design: Design, area: Rectangle) -> Composition:
    """The lead on the left, and beyond a rule the lines that support it and the footer."""
    look, unit, into = design.look, design.canvas.unit, Composition()
    roomy = Room(_SUPPORTS_COLUMN * area.width, area.height, _SUPPORT * unit, 0.7 * _SUPPORT * unit)
    support = [*hierarchy.below, *hierarchy.footer]
    trial, gutter = set_block(support, _small(look), "left", roomy), 2.4 * _GAP * unit
    width = area.width - gutter - (trial.bounds.width if trial else 0)
    room = Room(width, area.height, _LEAD * unit, wants_filling=True)
    lead = set_block(hierarchy.lead, _large(look), "left", room)
    column = area._replace(left=area.left + (lead.bounds.width if lead else 0) + gutter)
    footer, column = _footer(hierarchy, design, column, "left")
    ceiling = max(lead.type_sizes) / _DOMINANCE if lead else _LEAD * unit
    largest = min(_SUPPORT * unit, max(ceiling, LEGIBLE * unit))
    room = Room(column.width, column.height, largest, 0.7 * largest)
    below = set_block(hierarchy.below, _small(look), "left", room)
    for name, block, own in (("lead", lead, area), ("below", below, column)):
        if block:
            top = own.top + (own.height - block.bounds.height) / 2
            into.blocks[name] = replace(block, left=own.left, top=top)
    into.blocks |= footer
    if lead and below:
        inks = Rectangle.around([block.bounds for block in into.blocks.values()])
        x = column.left - gutter / 2
        into.rule = inks._replace(left=x, right=x + 0.5 * _RULE[1] * unit)
    return into


def _footer(
    hierarchy: Hierarchy, design: Design, area: Rectangle, align: Align
) -> tuple[dict[str, Block], Rectangle]:
    """The block at an area's foot, if there is one, and what it leaves of the area."""
    unit = design.canvas.unit
    room = Room(area.width, 0.3 * area.height, _FOOTER * unit, LEGIBLE * unit)
    if not (block := set_block(_in_one_line(hierarchy.footer), _small(design.look), align, room)):
        return {}, area
    block = block.at(area, area.bottom - block.bounds.height, align)
    return {"footer": block}, area._replace(
        bottom=block.top - min(1.25 * _GAP * unit, 0.1 * area.height)
    )


def _suits_columns(hierarchy: Hierarchy) -> bool:
    """A long address needs the whole width."""
    lesser = (*hierarchy.below, *hierarchy.footer)
    has_address = any(_LONG_WORD.search(line.text) for line in lesser)
    return _has_text(hierarchy.below) and not _has_text(hierarchy.above) and not has_address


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
