"""The two ways to share an area among a text's blocks: in a stack, or in two columns.

Sizes are ems in pixels of the 1080 × 1080 square. `Canvas.unit` scales them for other shapes.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from emphasis_core.poster.blocks import Align, Block, set_block
from emphasis_core.poster.breaking import Room
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.design import Design
from emphasis_core.poster.direction import levels_of
from emphasis_core.poster.hierarchy import Hierarchy, Mark, MarkedLine
from emphasis_core.poster.looks import Look, Style

LEGIBLE = 30
GAP = 48

_LEAD, _SUPPORT, _ATTRIBUTION, _FOOTER = 300, 64, 46, 36
_RULE = (96, 5)
# The lead's largest letters are at least this many times the size of the others.
_DOMINANCE = 1.9
# A list's items are its message. They get more room, and would rather wrap than shrink.
_LISTS_SHARE, _LEAST_ITEM, _LARGEST_HEADING = 0.6, 0.8, 2.6
_SUPPORTS_COLUMN = 0.44
_LONG_WORD = re.compile(r"[!-~]{30}")


class Arrangement(NamedTuple):
    blocks: dict[str, Block]
    rule: Rectangle | None


def stack(hierarchy: Hierarchy, design: Design, area: Rectangle) -> Arrangement:
    """One block under another. A taller canvas gets larger supporting lines, and more air."""
    look, unit, placed, rule = design.look, design.canvas.unit, {}, None
    footer, area = _footer(hierarchy, design, area, look.align)
    tallness = min(max(area.height / area.width, 1), 1.5) ** 0.5
    sizes = {"above": _SUPPORT, "below": _SUPPORT, "attribution": _ATTRIBUTION}
    parts = {name: getattr(hierarchy, name) for name in sizes}
    gap = min(GAP * unit, (0.05 if all(parts.values()) else 0.075) * area.height)
    length = sum(len(line.text) for lines in parts.values() for line in lines)
    is_list = _is_list(hierarchy.below)
    lesser_height = area.height * (_LISTS_SHARE if is_list else min(0.6, 0.28 + length / 600))

    def fitted(ceiling: float) -> dict[str, Block]:
        blocks = {}
        for name, lines in parts.items():
            share = sum(len(line.text) for line in lines) / (length or 1)
            largest = min(sizes[name] * unit * tallness, max(ceiling, LEGIBLE * unit))
            smallest = max(LEGIBLE * unit, _LEAST_ITEM * largest if is_list else 0)
            room = Room(area.width, lesser_height * share, largest, smallest)
            blocks[name] = set_block(lines, _small(look), look.align, room)
        taken = sum(block.bounds.height + 2.4 * gap for block in blocks.values() if block)
        items = blocks["below"] if is_list else None
        largest = _LARGEST_HEADING * items.size if items else _LEAD * unit
        room = Room(area.width, area.height - taken, largest, wants_filling=True)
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
    # An author lines up with a quotation's words, not with its hanging mark.
    indent = blocks["lead"].hang if "lead" in blocks else 0
    for name, block in blocks.items():
        y += spacings.get(name, 0)
        if name == "below" and name in spacings:
            width, thickness = (unit * length for length in _RULE)
            side = "right" if block.lines[0].is_right_to_left else "left"
            middle = y - (spacing + thickness) / 2
            rule = aligned(area, middle, width, thickness, look.align.replace("left", side))
        placed[name] = block.at(area, y, look.align, indent if name == "attribution" else 0)
        y += block.bounds.height
    return Arrangement(placed | footer, rule)


def columns(hierarchy: Hierarchy, design: Design, area: Rectangle) -> Arrangement:
    """The lead on the left, and beyond a rule the lines that support it and the footer."""
    look, unit, placed, rule = design.look, design.canvas.unit, {}, None
    roomy = Room(_SUPPORTS_COLUMN * area.width, area.height, _SUPPORT * unit, 0.7 * _SUPPORT * unit)
    support = [*hierarchy.below, *hierarchy.footer]
    trial, gutter = set_block(support, _small(look), "left", roomy), 2.4 * GAP * unit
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
            placed[name] = replace(block, left=own.left, top=top)
    placed |= footer
    if lead and below:
        inks = Rectangle.around([block.bounds for block in placed.values()])
        x = column.left - gutter / 2
        rule = inks._replace(left=x, right=x + 0.5 * _RULE[1] * unit)
    return Arrangement(placed, rule)


def _footer(
    hierarchy: Hierarchy, design: Design, area: Rectangle, align: Align
) -> tuple[dict[str, Block], Rectangle]:
    """The block at an area's foot, if there is one, and what it leaves of the area."""
    unit = design.canvas.unit
    room = Room(area.width, 0.3 * area.height, _FOOTER * unit, LEGIBLE * unit)
    if not (block := set_block(_in_one_line(hierarchy.footer), _small(design.look), align, room)):
        return {}, area
    block = block.at(area, area.bottom - block.bounds.height, align)
    gap = min(1.25 * GAP * unit, 0.1 * area.height)
    return {"footer": block}, area._replace(bottom=block.top - gap)


def suits_columns(hierarchy: Hierarchy) -> bool:
    """A long address needs the whole width, and columns are read from the left."""
    lesser = (*hierarchy.below, *hierarchy.footer)
    has_address = any(_LONG_WORD.search(line.text) for line in lesser)
    is_right_to_left = any(levels_of(line.text)[0] for line in hierarchy.lead)
    is_led = _has_text(hierarchy.below) and not _has_text(hierarchy.above + hierarchy.attribution)
    return is_led and not has_address and not is_right_to_left


def _large(look: Look) -> Mapping[Mark, Style]:
    quiet = replace(look.small, size=0.7 * look.small.size)
    return {"plain": look.plain, "strong": look.strong, "quiet": quiet}


def _small(look: Look) -> Mapping[Mark, Style]:
    """Here emphasis keeps its weight and its colour, but does not compete with the lead in size."""
    strong = replace(look.strong, size=look.small.size * (1.15 if look.strong.capitals else 1))
    return {"plain": look.small, "strong": strong, "quiet": look.small}


def _is_list(lines: Sequence[MarkedLine]) -> bool:
    return sum(line.is_bullet for line in lines) > 1


def _has_text(lines: Sequence[MarkedLine]) -> bool:
    return any(line.text.strip() for line in lines)


def _in_one_line(lines: Sequence[MarkedLine]) -> list[MarkedLine]:
    text, marks, joins = "", list[Mark](), dict[int, float]()
    for line in lines:
        joins |= {len(text) + start: join for start, join in line.joins.items()}
        text, marks = f"{text}{line.text}   ", [*marks, *line.marks, "plain", "plain", "plain"]
    return [MarkedLine(text, marks, joins)]


def aligned(area: Rectangle, top: float, width: float, height: float, align: str) -> Rectangle:
    left = area.left + (area.width - width) * {"left": 0, "centre": 0.5, "right": 1}[align]
    return Rectangle(left, top, left + width, top + height)
