"""Shape text with the real fonts, through HarfBuzz. Lengths are in ems of the plain text."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import regex
import uharfbuzz

from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.fonts import UNITS_PER_EM, Font, shipped_font
from emphasis_core.poster.looks import Style

_LONGEST_REMEMBERED = 24
_FALLBACKS = ("Inter_500Medium", "NotoEmoji_500Medium")
_GRAPHEME = regex.compile(r"\X")
_NEEDS_NO_GLYPH = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_SPACE = regex.compile(r"\s")
_STYLED = regex.compile(r"\p{Decomposition_Type=Font}")
_LETTER_IN_A_NAME = regex.compile(r"(?:LATIN (?:CAPITAL|SMALL) LETTER|LETTER SMALL CAPITAL) (\w)$")


@dataclass(frozen=True)
class Glyph:
    """`ink` is measured from the start of its text's baseline, with y downwards."""

    font: Font
    number: int
    x: float
    y: float
    ink: Rectangle


@dataclass(frozen=True)
class SetText:
    style: Style
    glyphs: tuple[Glyph, ...]
    width: float
    missing: tuple[str, ...] = ()
    level: int = 0
    """Its level in the bidirectional algorithm."""


def typeset(text: str, style: Style, level: int = 0) -> SetText:
    """Characters that the style's font lacks come from a fallback, or are drawn as boxes."""
    # Between two keystrokes, nearly every word is the same. Long ones would make the cache large,
    # and so would a kit's fonts.
    is_light = len(text) <= _LONGEST_REMEMBERED and not (style.own_font or style.later_fonts)
    return (_remembered if is_light else _typeset)(text, style, level)


def _typeset(text: str, style: Style, level: int) -> SetText:
    ours = map(shipped_font, (style.font, *_FALLBACKS))
    fonts = [*filter(None, [style.own_font]), *ours, *style.later_fonts]
    text = "".join(_plain(character, fonts) for character in _SPACE.sub(" ", text))
    graphemes = _GRAPHEME.findall(text.upper() if style.capitals else text)
    boxes = shipped_font(_FALLBACKS[0])
    runs = [(f, "".join(r)) for f, r in groupby(graphemes, lambda g: _font_for(g, fonts) or boxes)]
    glyphs, x, scale = [], 0.0, style.size / UNITS_PER_EM
    for font, run in reversed(runs) if level % 2 else runs:
        buffer = uharfbuzz.Buffer()
        buffer.add_str(run)
        buffer.direction = "rtl" if level % 2 else "ltr"
        buffer.guess_segment_properties()
        uharfbuzz.shape(font.shaper, buffer, {"lnum": True})
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            box = font.shaper.get_glyph_extents(info.codepoint)
            if box and box.width:
                at, down = x + place.x_offset * scale, -place.y_offset * scale
                left, top = at + box.x_bearing * scale, down - box.y_bearing * scale
                ink = Rectangle(left, top, left + box.width * scale, top - box.height * scale)
                glyphs.append(Glyph(font, info.codepoint, at, down, ink))
            x += place.x_advance * scale + style.tracking * style.size * bool(place.x_advance)
    missing = tuple(g for g in graphemes if _font_for(g, fonts) is None)
    return SetText(style, tuple(glyphs), x, missing, level)


_remembered = lru_cache(maxsize=4096)(_typeset)


def _plain(character: str, fonts: list[Font]) -> str:
    """The "bold" and circled letters of social media become plain ones."""
    if character.isascii() or (_font_for(character, fonts) and not _STYLED.match(character)):
        return character
    plain = unicodedata.normalize("NFKC", character)
    named = _LETTER_IN_A_NAME.search(unicodedata.name(character, ""))
    return str(named[1]) if named and plain == character else plain


def _font_for(grapheme: str, fonts: list[Font]) -> Font | None:
    needed = _NEEDS_NO_GLYPH.sub("", grapheme)
    return next((font for font in fonts if font.has(needed)), None)
