"""All of a poster but its letters, as SVG. Every format is drawn over the same artwork."""

from collections.abc import Iterator
from itertools import groupby

from emphasis_core.poster.blocks import Placed
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.composition import PLATE_MARGIN, Composition
from emphasis_core.poster.design import Design
from emphasis_core.poster.emoji import emoji_picture
from emphasis_core.poster.kit import data_address
from emphasis_core.poster.looks import Look
from emphasis_core.poster.pictures import Picture


def artwork(composition: Composition, design: Design) -> tuple[str, str, str]:
    """Three layers, from the back. The posters of a set share the first, and the logo."""
    return (
        "".join(_background(design)) + _ornament(design),
        "".join(_around_the_text(composition, design.look)),
        "".join(_logo(composition.logo, design)),
    )


def _background(design: Design) -> Iterator[str]:
    whole = Rectangle(0, 0, design.canvas.width, design.canvas.height)
    if design.photo:
        yield _image(whole, design.photo)
    if design.veil:
        yield _rectangle(whole, design.veil.colour, f' fill-opacity="{design.veil.opacity}"')
    elif not (design.is_transparent or design.has_panel):
        top, bottom = design.look.background
        if top != bottom:
            yield (
                f'<linearGradient id="ground" x2="1" y2="1"><stop stop-color="{top}"/>'
                f'<stop offset="1" stop-color="{bottom}"/></linearGradient>'
            )
        yield _rectangle(whole, top if top == bottom else "url(#ground)")


def _ornament(design: Design) -> str:
    canvas, look = design.canvas, design.look
    inset = 0.038 * canvas.short_side
    if design.is_transparent or design.has_panel or look.ornament == "none":
        return ""
    if look.ornament == "bar":
        return _rectangle(Rectangle(0, 0, 0.85 * inset, canvas.height), look.strong.colour)
    frame = Rectangle(0, 0, canvas.width, canvas.height).grown(-inset)
    stroke = f' stroke="{look.plain.colour}" stroke-width="{inset / 20:.1f}"'
    return _rectangle(frame, "none", stroke)


def _logo(place: Rectangle | None, design: Design) -> Iterator[str]:
    if place and design.logo:
        if design.plate:
            margin = PLATE_MARGIN * design.canvas.unit
            yield _rectangle(place.grown(margin), design.plate, f' rx="{margin / 2:.1f}"')
        yield _image(place, design.logo)


def _around_the_text(composition: Composition, look: Look) -> Iterator[str]:
    if composition.panel:
        yield _rectangle(composition.panel, look.background[0])
    if composition.rule:
        yield _rectangle(composition.rule, look.strong.colour)
    lead = composition.blocks.get("lead")
    for row in lead.in_pixels() if lead and look.highlighter else ():
        for is_strong, parts in groupby(row, key=lambda part: part.run.style == look.strong):
            if is_strong and (inked := [part for part in parts if part.run.glyphs]):
                yield _highlight(inked, look)
    for part in composition.parts:
        for glyph in part.run.glyphs if part.run.is_pictured else ():
            yield _image(part.ink(glyph), emoji_picture(part.run.font, glyph.number))


def _highlight(phrase: list[Placed], look: Look) -> str:
    """A stroke behind the letters, or under them if it is in their own colour."""
    size, is_underline = phrase[0].type_size, look.highlighter == look.strong.colour
    thickness, drop = (0.045, 0.14) if is_underline else (0.5, -0.14)
    ink = Rectangle.around([part.ink(glyph) for part in phrase for glyph in part.run.glyphs])
    cap = 0.4 * thickness * size
    return (
        f'<path d="M{ink.left + cap:.1f} {phrase[0].baseline + drop * size:.1f}'
        f'l{max(ink.width - 2 * cap, 0):.1f} {-0.04 * size:.1f}" stroke="{look.highlighter}" '
        f'stroke-width="{thickness * size:.1f}" stroke-linecap="round" fill="none"/>'
    )


def _rectangle(area: Rectangle, fill: str, more: str = "") -> str:
    return f'<rect {_place(area)} fill="{fill}"{more}/>'


def _image(area: Rectangle, picture: Picture) -> str:
    return f'<image {_place(area)} xlink:href="{data_address(picture)}"/>'


def _place(area: Rectangle) -> str:
    return (
        f'x="{area.left:.1f}" y="{area.top:.1f}" '
        f'width="{area.width:.1f}" height="{area.height:.1f}"'
    )
