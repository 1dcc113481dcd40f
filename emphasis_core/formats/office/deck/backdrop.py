"""What lies behind a text on a slide."""

from collections.abc import Iterator
from dataclasses import replace

from emphasis_core.formats.office.colouring import CLEAR, UNKNOWN, Fill
from emphasis_core.formats.office.deck.geometry import Box, is_upright
from emphasis_core.formats.office.deck.slide import Shape, Slide
from emphasis_core.formats.office.deck.tables import Cell
from emphasis_core.formats.office.xml import Element, find, find_all, is_true, name_of

# Text keeps this far from the edges of its box, so a neighbour may overlap that much.
_TEXT_INSET = 45_720


def backdrop(slide: Slide, shape: Shape, cell: Cell | None, run: Element) -> Iterator[Fill]:
    """The layers, nearest first. A word may land anywhere in its box, so all of that counts."""
    if (highlight := find(run, "rPr/highlight")) is not None:
        yield slide.theme.painted_in(highlight)
    yield from cell.fills(slide.theme) if cell else [_fill_of(shape, slide)]
    if not shape.box:
        yield UNKNOWN
        return
    area = shape.box.inset(_TEXT_INSET)
    for other in reversed(slide.layers[: slide.layers.index(shape)]):
        if other.box and other.box.overlaps(area):
            fill = _fill_of(other, slide)
            yield replace(fill, covers=fill.covers and _spans(other, area))
    yield _background(slide)


def _fill_of(shape: Shape, slide: Slide) -> Fill:
    if name_of(shape.element) == "cxnSp":
        return CLEAR
    if name_of(shape.element) != "sp":  # A picture, a chart, a table or ink.
        return UNKNOWN
    if is_true(shape.element.get("useBgFill")):
        return _background(slide)
    sources = [
        properties
        for owner in (shape.element, *shape.ancestors)
        for properties in (find(owner, "spPr"), find(owner, "style"))
    ]
    if find(shape.element, "spPr/grpFill") is not None:
        groups = (find(group, "grpSpPr") for group in shape.groups)
        sources = [each for each in groups if find(each, "grpFill") is None]
    return next(filter(None, map(slide.theme.fill_in, sources)), CLEAR)


def _spans(shape: Shape, area: Box) -> bool:
    """Only a rectangle is sure to fill its box."""
    outlines = (*shape.inherited("spPr/custGeom"), *shape.inherited("spPr/prstGeom"))
    is_rectangle = not outlines or outlines[0].get("prst") in ("rect", "roundRect")
    is_around = shape.box is not None and shape.box.contains(area)
    return is_rectangle and is_around and all(map(is_upright, shape.transforms))


def _background(slide: Slide) -> Fill:
    for root in (slide.root, slide.layout, slide.master):
        for background in find_all(root, "cSld/bg"):
            fill = slide.theme.fill_in(find(background, "bgPr")) or slide.theme.fill_in(background)
            return fill or UNKNOWN
    return slide.theme.named_fill("bg1")
