"""A poster as SVG: with outlines, which look the same anywhere, or with text that can be edited."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from emphasis_core.exports.markup import escape
from emphasis_core.poster.artwork import Fill, Image, artwork
from emphasis_core.poster.blocks import Placed
from emphasis_core.poster.composition import Composition
from emphasis_core.poster.design import Design
from emphasis_core.poster.fonts import UNITS_PER_EM, Font
from emphasis_core.poster.kit import data_address

# A browser would drop the ligatures of tracked text, and choose an optical size.
_AS_WE_SHAPE = (
    "font-feature-settings:'lnum','liga','calt';font-optical-sizing:none;white-space:pre;"
    "text-rendering:geometricPrecision"
)


def outlined_svg(composition: Composition, design: Design, title: str) -> str:
    parts = composition.letters
    used = dict.fromkeys((part.run.font, g.number) for part in parts for g in part.run.glyphs)
    ids = {glyph: number for number, glyph in enumerate(used)}

    def letters(part: Placed) -> str:
        scale = part.type_size / UNITS_PER_EM
        uses = "".join(
            f'<use xlink:href="#g{ids[part.run.font, glyph.number]}" transform="matrix({scale:.5g} '
            + '0 0 {:.5g} {:.2f} {:.2f})"/>'.format(-scale, *part.origin(glyph))
            for glyph in part.run.glyphs
        )
        return f'<g fill="{part.run.style.colour}">{uses}</g>'

    paths = (f'<path id="g{n}" d="{font.outline(glyph)}"/>' for (font, glyph), n in ids.items())
    return _file(composition, design, title, "".join(paths), "".join(map(letters, parts)))


def editable_svg(composition: Composition, design: Design, title: str) -> str:
    """A design tool finds the fonts by their names. For a browser, they are inside the file."""
    characters: dict[Font, str] = defaultdict(str)
    for part in composition.letters:
        characters[part.run.font] += part.run.text
    faces = (_font_face(font, text) for font, text in characters.items() if font.may_be_embedded)
    blocks = (
        f'<g id="{name}">{"".join(text for row in block.in_pixels() for text in _texts(row))}</g>'
        for name, block in composition.blocks.items()
    )
    return _file(composition, design, title, f"<style>{''.join(faces)}</style>", "".join(blocks))


def _file(composition: Composition, design: Design, title: str, defs: str, letters: str) -> str:
    width, height = design.canvas.width, design.canvas.height
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" '
        f'xml:lang="{escape(design.look.plain.language)}"><title>{escape(title)}</title>'
        f"<defs>{defs}</defs>{''.join(map(_draw, artwork(composition, design)))}{letters}</svg>"
    )


def _draw(shape: Fill | Image) -> str:
    if isinstance(shape, Image):
        area, address = shape.area, data_address(shape.picture)
        return (
            f'<image x="{area.left:.1f}" y="{area.top:.1f}" width="{area.width:.1f}" '
            f'height="{area.height:.1f}" xlink:href="{address}"/>'
        )
    if shape.fades_to:
        return (
            f'<linearGradient id="ground" x2="1" y2="1"><stop stop-color="{shape.colour}"/>'
            f'<stop offset="1" stop-color="{shape.fades_to}"/></linearGradient>'
            f'<path d="{shape.path}" fill="url(#ground)"/>'
        )
    return f'<path d="{shape.path}" fill="{shape.colour}" fill-opacity="{shape.opacity}"/>'


def _texts(row: Sequence[Placed]) -> Iterator[str]:
    """A line is one <text>, so that it flows when edited. An emoji's picture interrupts it."""
    level = min(part.run.level for part in row)
    stretches = [list(parts) for _, parts in groupby(row, key=lambda part: part.run.is_pictured)]
    for parts in stretches[:: -1 if level % 2 else 1]:
        if any(part.run.glyphs and not part.run.is_pictured for part in parts):
            x = parts[-1].x + parts[-1].run.width * parts[-1].scale if level % 2 else parts[0].x
            yield (
                f'<text x="{x:.2f}" y="{parts[0].baseline:.2f}" {_direction(level)} '
                f'xml:space="preserve" style="{_AS_WE_SHAPE}">{_spans(parts, level, level)}</text>'
            )


def _spans(parts: Sequence[Placed], level: int, base: int) -> str:
    """In reading order. What runs the other way is isolated, as the whole typed line decided."""
    spans = []
    for is_deeper, group in groupby(parts, key=lambda part: part.run.level > level):
        if is_deeper:
            inner = _spans(list(group), level + 1, base)
            spans.append(f'<tspan {_direction(level + 1)} unicode-bidi="isolate">{inner}</tspan>')
        else:
            spans += (_span(part, base) for part in group)
    return "".join(spans[:: -1 if level % 2 else 1])


def _direction(level: int) -> str:
    return 'direction="rtl"' if level % 2 else 'direction="ltr"'


def _span(part: Placed, base: int) -> str:
    """It repeats its line's direction, since the first span's decides which end `x` is."""
    run, font, tracking = part.run, part.run.font, part.run.tracking * part.type_size
    return (
        f'<tspan font-family="\'{font.family}\'" font-weight="{font.weight_class}" '
        f'font-style="{_slope(font)}" font-size="{part.type_size:.2f}" '
        f'letter-spacing="{tracking:.2f}" word-spacing="{-tracking:.2f}" '
        f'fill="{run.style.colour}" {_direction(base)}>{escape(run.text)}</tspan>'
    )


def _font_face(font: Font, text: str) -> str:
    data = base64.b64encode(font.subset(text)).decode()
    return (
        f"@font-face{{font-family:'{font.family}';font-weight:{font.weight_class};"
        f"font-style:{_slope(font)};src:url(data:font/sfnt;base64,{data})}}"
    )


def _slope(font: Font) -> str:
    return "italic" if font.is_italic else "normal"
