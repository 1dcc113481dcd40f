"""All of a poster but its letters, as filled paths and pictures that SVG and PDF both draw."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from emphasis_core.poster.blocks import Placed
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.composition import PLATE_MARGIN, Composition
from emphasis_core.poster.design import Design
from emphasis_core.poster.emoji import emoji_picture
from emphasis_core.poster.looks import Look
from emphasis_core.poster.pictures import Picture


class Fill(NamedTuple):
    """`path` is as in SVG. `fades_to` is for a gradient over the whole canvas."""

    path: str
    colour: str
    fades_to: str | None = None
    opacity: float = 1


class Image(NamedTuple):
    area: Rectangle
    picture: Picture


def artwork(composition: Composition, design: Design) -> Iterator[Fill | Image]:
    """From the back to the front."""
    yield from _background(design)
    yield from _around_the_text(composition, design.look)
    if composition.logo and design.logo:
        if design.plate:
            margin = PLATE_MARGIN * design.canvas.unit
            yield Fill(_rounded(composition.logo.grown(margin), margin / 2), design.plate)
        yield Image(composition.logo, design.logo)


def _background(design: Design) -> Iterator[Fill | Image]:
    look, whole, inset = design.look, design.canvas.whole, 0.038 * design.canvas.short_side
    if design.photo:
        yield Image(whole, design.photo)
    if design.is_transparent or design.has_panel:
        return
    if design.veil:
        yield Fill(whole.path, design.veil.colour, opacity=design.veil.opacity)
    else:
        first, last = look.background
        yield Fill(whole.path, first, None if first == last else last)
    if look.ornament == "bar":
        yield Fill(whole._replace(right=0.85 * inset).path, look.strong.colour)
    elif look.ornament == "frame":  # A path that runs the other way round makes a hole.
        outer, inner = whole.grown(-0.975 * inset), whole.grown(-1.025 * inset)
        hole = inner._replace(left=inner.right, right=inner.left)
        yield Fill(outer.path + hole.path, look.plain.colour)


def _around_the_text(composition: Composition, look: Look) -> Iterator[Fill | Image]:
    if composition.panel:
        yield Fill(composition.panel.path, look.background[0])
    if composition.rule:
        yield Fill(composition.rule.path, look.strong.colour)
    if look.highlighter and (lead := composition.blocks.get("lead")):
        for row in lead.in_pixels():
            for is_strong, parts in groupby(row, key=lambda part: part.run.style == look.strong):
                if is_strong and (inked := [part for part in parts if part.run.glyphs]):
                    yield _highlight(inked, look.highlighter)
    for part in composition.parts:
        for glyph in part.run.glyphs if part.run.is_pictured else ():
            yield Image(part.ink(glyph), emoji_picture(part.run.font, glyph.number))


def _highlight(phrase: list[Placed], colour: str) -> Fill:
    """A stroke behind the letters, or under them if it is in their own colour."""
    size, is_underline = phrase[0].type_size, colour == phrase[0].run.style.colour
    thickness, drop = (0.045, 0.14) if is_underline else (0.5, -0.14)
    ink = Rectangle.around([part.ink(glyph) for part in phrase for glyph in part.run.glyphs])
    radius, y = thickness * size / 2, phrase[0].baseline + drop * size
    middle = Rectangle(
        ink.left + 0.8 * radius, y, max(ink.right - 0.8 * radius, ink.left + radius), y
    )
    return Fill(_rounded(middle.grown(radius), radius, rise=0.04 * size), colour)


def _rounded(area: Rectangle, radius: float, rise: float = 0) -> str:
    """A rectangle with round corners, whose right end stands higher by `rise`."""
    inner, r = area.grown(-radius), round(radius, 1)
    arc, across, down = f"a{r} {r} 0 0 1", round(inner.width, 1), round(inner.height, 1)
    return (
        f"M{inner.left:.1f} {area.top:.1f}l{across} {-rise:.1f}{arc} {r} {r}v{down}{arc} {-r} {r}"
        f"l{-across} {rise:.1f}{arc} {-r} {-r}v{-down}{arc} {r} {-r}z"
    )
