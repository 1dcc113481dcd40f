"""A poster as SVG: with outlines, which look the same anywhere, or with text that can be edited."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence

from emphasis_core.exports.markup import escape
from emphasis_core.poster.artwork import artwork
from emphasis_core.poster.blocks import Placed
from emphasis_core.poster.canvas import Canvas
from emphasis_core.poster.composition import Composition
from emphasis_core.poster.design import Design
from emphasis_core.poster.fonts import UNITS_PER_EM, Font

# A browser would drop the ligatures of tracked text, and choose an optical size.
_AS_WE_SHAPE = (
    "font-feature-settings:'lnum','liga','calt';font-optical-sizing:none;white-space:pre;"
    "text-rendering:geometricPrecision"
)


def svg_file(canvas: Canvas, *content: str) -> str:
    width, height = canvas.width, canvas.height
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">'
        f"{''.join(content)}</svg>"
    )


def outlined_svg(composition: Composition, design: Design, title: str) -> str:
    parts = composition.letters
    used = dict.fromkeys((part.run.font, g.number) for part in parts for g in part.run.glyphs)
    ids = {glyph: number for number, glyph in enumerate(used)}

    def letters(part: Placed) -> str:
        scale = part.type_size / UNITS_PER_EM
        uses = "".join(
            f'<use xlink:href="#g{ids[part.run.font, glyph.number]}" transform="matrix({scale:.5g} '
            f"0 0 {-scale:.5g} {part.x + glyph.x * part.scale:.2f} "
            f'{part.baseline + glyph.y * part.scale:.2f})"/>'
            for glyph in part.run.glyphs
        )
        return f'<g fill="{part.run.style.colour}">{uses}</g>'

    return svg_file(
        design.canvas,
        f"<title>{escape(title)}</title><defs>",
        *(f'<path id="g{n}" d="{font.outline(glyph)}"/>' for (font, glyph), n in ids.items()),
        "</defs>",
        *artwork(composition, design),
        *map(letters, parts),
    )


def editable_svg(composition: Composition, design: Design, title: str) -> str:
    """A design tool finds the fonts by their names. For a browser, they are inside the file."""
    characters: dict[Font, str] = defaultdict(str)
    for part in composition.letters:
        characters[part.run.font] += part.run.text
    return svg_file(
        design.canvas,
        f"<title>{escape(title)}</title><defs><style>",
        *(_font_face(font, text) for font, text in characters.items()),
        "</style></defs>",
        *artwork(composition, design),
        *(
            f'<g id="{name}">{"".join(t for row in block.in_pixels() for t in _texts(row))}</g>'
            for name, block in composition.blocks.items()
        ),
    )


def _texts(row: Sequence[Placed]) -> Iterator[str]:
    """A line is one <text>, so that it flows when it is edited.

    An emoji's picture interrupts it, and so does a change of direction, where tools disagree.
    """
    flowing: list[list[Placed]] = [[]]
    for part in row:
        if part.run.is_pictured or part.run.is_right_to_left:
            flowing += [[] if part.run.is_pictured else [part], []]
        else:
            flowing[-1].append(part)
    for parts in flowing:
        if any(part.run.glyphs for part in parts):
            yield (
                f'<text x="{parts[0].x:.2f}" y="{parts[0].baseline:.2f}" xml:space="preserve" '
                f'style="{_AS_WE_SHAPE}">{"".join(map(_span, parts))}</text>'
            )


def _span(part: Placed) -> str:
    run, font, tracking = part.run, part.run.font, part.run.tracking * part.type_size
    # Right-to-left marks keep the punctuation at a run's ends on its own side.
    text = f"\u200f{run.text}\u200f" if run.is_right_to_left else run.text
    return (
        f'<tspan font-family="\'{font.family}\'" font-weight="{font.weight_class}" '
        f'font-style="{_slope(font)}" font-size="{part.type_size:.2f}" '
        f'letter-spacing="{tracking:.2f}" word-spacing="{-tracking:.2f}" '
        f'fill="{run.style.colour}">{escape(text)}</tspan>'
    )


def _font_face(font: Font, text: str) -> str:
    data = base64.b64encode(font.subset(text)).decode()
    return (
        f"@font-face{{font-family:'{font.family}';font-weight:{font.weight_class};"
        f"font-style:{_slope(font)};src:url(data:font/sfnt;base64,{data})}}"
    )


def _slope(font: Font) -> str:
    return "italic" if font.is_italic else "normal"
