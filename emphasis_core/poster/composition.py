"""Share out a canvas among the logo, the text and, on a panel's poster, the photo."""

from dataclasses import dataclass

from emphasis_core.poster.arrangements import GAP, LEGIBLE, aligned, columns, stack, suits_columns
from emphasis_core.poster.blocks import Block, Placed
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.design import Design
from emphasis_core.poster.hierarchy import Hierarchy

PLATE_MARGIN = 20

_LOGO = (340, 96)
# A panel takes the least of these shares of the text's area in which the text is still legible.
_PANEL_SHARES = (0.5, 0.65, 0.8)
_PANEL_MARGIN = 0.05


@dataclass(frozen=True)
class Composition:
    blocks: dict[str, Block]
    """By the names of Hierarchy's fields, in reading order."""
    rule: Rectangle | None
    logo: Rectangle | None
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
    in_columns = design.canvas.is_wide and suits_columns(hierarchy) and not design.has_panel
    logo, area = _logo(design, "left" if in_columns else design.look.align)
    if design.has_panel:
        return _on_a_panel(hierarchy, design, area, logo)
    blocks, rule = (columns if in_columns else stack)(hierarchy, design, area)
    return Composition(blocks, rule, logo)


def _logo(design: Design, align: str) -> tuple[Rectangle | None, Rectangle]:
    """Its place at the head of the canvas, and the area that it leaves."""
    logo, unit, area = design.logo, design.canvas.unit, design.canvas.safe_area
    if not logo:
        return None, area
    is_beside = design.has_panel and design.canvas.is_wide
    widest = min(_LOGO[0] * unit, area.width * (0.22 if is_beside else 1))
    scale = min(widest / logo.width, _LOGO[1] * unit / logo.height)
    width, height = logo.width * scale, logo.height * scale
    if is_beside:
        return aligned(area, area.top, width, height, "right"), area
    gap = (GAP + PLATE_MARGIN if design.plate else GAP) * unit
    return aligned(area, area.top, width, height, align), area._replace(top=area.top + height + gap)


def _on_a_panel(
    hierarchy: Hierarchy, design: Design, whole: Rectangle, logo: Rectangle | None
) -> Composition:
    """It lies at the foot, or on a wide canvas at the left, and leaves the rest to the photo."""
    canvas = design.canvas
    for share in _PANEL_SHARES:
        area = whole._replace(top=whole.bottom - share * whole.height)
        if canvas.is_wide:
            area = whole._replace(right=whole.left + 0.85 * share * whole.width)
        blocks, rule = stack(hierarchy, design, area)
        sizes = (size for block in blocks.values() for size in block.type_sizes)
        if all(size >= 0.95 * LEGIBLE * canvas.unit for size in sizes):
            break
    return Composition(blocks, rule, logo, area.grown(_PANEL_MARGIN * canvas.short_side))
