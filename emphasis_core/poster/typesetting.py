"""Shape text with the real fonts, through HarfBuzz. Lengths are in ems of the plain text."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

import regex
import uharfbuzz
from fontTools.pens.svgPathPen import SVGPathPen

from emphasis_core.locations import ASSETS
from emphasis_core.poster.looks import Style

UNITS_PER_EM = 1000

_LONGEST_REMEMBERED = 24
_FALLBACKS = ("Inter_500Medium", "NotoEmoji_500Medium")
_GRAPHEME = regex.compile(r"\X")
_NEEDS_NO_GLYPH = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_SPACE = regex.compile(r"\s")


@dataclass(frozen=True)
class Glyph:
    """`ink` is left, top, right, bottom, measured from the glyph's own origin with y downwards."""

    font: str
    number: int
    x: float
    y: float
    ink: tuple[float, float, float, float]


@dataclass(frozen=True)
class SetText:
    style: Style
    glyphs: tuple[Glyph, ...]
    width: float
    missing: tuple[str, ...]


def typeset(text: str, style: Style) -> SetText:
    """Characters that the style's font lacks come from a fallback, or are drawn as boxes."""
    # Between two keystrokes, nearly every word is the same. A cache of long ones would be large.
    return (_remembered if len(text) <= _LONGEST_REMEMBERED else _typeset)(text, style)


def _typeset(text: str, style: Style) -> SetText:
    text = _SPACE.sub(" ", text.upper() if style.capitals else text)
    graphemes = _GRAPHEME.findall(text)
    glyphs, x, scale = [], 0.0, style.size / UNITS_PER_EM
    for name, run in groupby(graphemes, key=lambda g: _font_for(g, style.font) or _FALLBACKS[0]):
        font, buffer = _font(name), uharfbuzz.Buffer()
        buffer.add_str("".join(run))
        buffer.guess_segment_properties()
        uharfbuzz.shape(font, buffer)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            box = font.get_glyph_extents(info.codepoint)
            if box and box.width:
                left, top = box.x_bearing * scale, -box.y_bearing * scale
                ink = (left, top, left + box.width * scale, top - box.height * scale)
                glyphs.append(
                    Glyph(
                        name,
                        info.codepoint,
                        x + place.x_offset * scale,
                        -place.y_offset * scale,
                        ink,
                    )
                )
            x += place.x_advance * scale + style.tracking * style.size * bool(place.x_advance)
    missing = tuple(g for g in graphemes if _font_for(g, style.font) is None)
    return SetText(style, tuple(glyphs), x, missing)


_remembered = lru_cache(maxsize=4096)(_typeset)


@cache
def outline(font: str, number: int) -> str:
    """A glyph as SVG path data, in font units with y upwards."""
    pen = SVGPathPen(None, ntos=lambda value: f"{round(value, 1):g}")
    _font(font).draw_glyph_with_pen(number, pen)
    return str(pen.getCommands())


def _font_for(grapheme: str, preferred: str) -> str | None:
    needed = [ord(character) for character in _NEEDS_NO_GLYPH.sub("", grapheme)]
    for name in (preferred, *_FALLBACKS):
        if all(_font(name).get_nominal_glyph(code) for code in needed):
            return name
    return None


@cache
def _font(name: str) -> uharfbuzz.Font:
    font = uharfbuzz.Font(uharfbuzz.Face((ASSETS / "fonts" / f"{name}.ttf").read_bytes()))
    font.scale = (UNITS_PER_EM, UNITS_PER_EM)
    return font
