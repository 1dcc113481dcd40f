"""Draw a composition as SVG. Letters are outlines, so it looks the same wherever it is opened."""

from collections.abc import Iterator, Mapping

from emphasis_core.exports.markup import escape
from emphasis_core.poster.blocks import Block, Placed
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.composition import Composition
from emphasis_core.poster.design import Design
from emphasis_core.poster.fonts import UNITS_PER_EM, Font
from emphasis_core.poster.kit import data_address
from emphasis_core.poster.looks import Look

_GlyphIds = Mapping[tuple[Font, int], int]


def draw(composition: Composition, design: Design, title: str) -> str:
    width, height, look = design.canvas.width, design.canvas.height, design.look
    blocks = composition.blocks
    used = ((g.font, g.number) for b in blocks.values() for p in b.parts for g in p.text.glyphs)
    ids = {glyph: number for number, glyph in enumerate(dict.fromkeys(used))}
    svg = [
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">',
        f"<title>{escape(title)}</title><defs>",
        *(f'<path id="g{n}" d="{font.outline(glyph)}"/>' for (font, glyph), n in ids.items()),
        "</defs>",
        *_background(design),
        _ornament(design),
        *(_block(block, look, ids, leads=name == "lead") for name, block in blocks.items()),
    ]
    if composition.rule:
        svg.append(f'<rect {_place(composition.rule)} fill="{look.strong.colour}"/>')
    if composition.logo and design.logo:
        svg.append(f'<image {_place(composition.logo)} xlink:href="{data_address(design.logo)}"/>')
    return "".join(svg) + "</svg>"


def _place(area: Rectangle) -> str:
    return (
        f'x="{area.left:.1f}" y="{area.top:.1f}" '
        f'width="{area.width:.1f}" height="{area.height:.1f}"'
    )


def _background(design: Design) -> Iterator[str]:
    whole = _place(Rectangle(0, 0, design.canvas.width, design.canvas.height))
    if design.photo:
        yield f'<image {whole} xlink:href="{data_address(design.photo)}"/>'
    if design.scrim:
        yield f'<rect {whole} fill="{design.scrim.colour}" fill-opacity="{design.scrim.opacity}"/>'
    elif not design.is_transparent:
        top, bottom = design.look.background
        yield (
            f'<linearGradient id="ground" x2="1" y2="1"><stop stop-color="{top}"/><stop offset="1" '
            f'stop-color="{bottom}"/></linearGradient><rect {whole} fill="url(#ground)"/>'
        )


def _ornament(design: Design) -> str:
    canvas, look = design.canvas, design.look
    inset = 0.038 * canvas.short_side
    if design.is_transparent or look.ornament == "none":
        return ""
    if look.ornament == "bar":
        bar = Rectangle(0, 0, 0.85 * inset, canvas.height)
        return f'<rect {_place(bar)} fill="{look.strong.colour}"/>'
    frame = Rectangle(inset, inset, canvas.width - inset, canvas.height - inset)
    stroke = f'stroke="{look.plain.colour}" stroke-width="{inset / 20:.1f}"'
    return f'<rect {_place(frame)} fill="none" {stroke}/>'


def _block(block: Block, look: Look, ids: _GlyphIds, leads: bool) -> str:
    x, y = block.left - block.ink.left * block.size, block.top - block.ink.top * block.size
    strong = (p for p in block.parts if leads and p.text.glyphs and p.text.style == look.strong)
    return (
        f'<g transform="translate({x:.2f} {y:.2f}) scale({block.size:.5g})">'
        + "".join(_highlight(part, look) for part in strong if look.highlighter)
        + "".join(_letters(part, ids) for part in block.parts if part.text.glyphs)
        + "</g>"
    )


def _letters(part: Placed, ids: _GlyphIds) -> str:
    scale = part.scale * part.text.style.size / UNITS_PER_EM
    uses = "".join(
        f'<use xlink:href="#g{ids[glyph.font, glyph.number]}" transform="matrix({scale:.5g} 0 0 '
        f"{-scale:.5g} {part.x + glyph.x * part.scale:.3f} "
        f'{part.baseline + glyph.y * part.scale:.3f})"/>'
        for glyph in part.text.glyphs
    )
    return f'<g fill="{part.text.style.colour}">{uses}</g>'


def _highlight(part: Placed, look: Look) -> str:
    """A stroke behind the letters, or under them if it is in their own colour."""
    size, is_underline = part.scale * look.strong.size, look.highlighter == look.strong.colour
    thickness, drop = (0.045, 0.14) if is_underline else (0.5, -0.14)
    start = (0.06 + thickness / 2) * size
    length = max(part.text.width * part.scale - 0.9 * thickness * size, 0)
    return (
        f'<path d="M{part.x + start:.3f} {part.baseline + drop * size:.3f}'
        f'l{length:.3f} {-0.04 * size:.3f}" stroke="{look.highlighter}" '
        f'stroke-width="{thickness * size:.3f}" stroke-linecap="round"/>'
    )
