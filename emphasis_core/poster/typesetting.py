"""Shape text with the real fonts, through HarfBuzz. Lengths are in ems of the plain text."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

import regex
import uharfbuzz
from fontTools.unicodedata import script
from icu4py.breakers import WordBreaker

from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.capitals import in_capitals
from emphasis_core.poster.fonts import HEAVY_STAND_IN, STAND_IN, UNITS_PER_EM, Font, shipped_font
from emphasis_core.poster.installed import colour_emoji_font
from emphasis_core.poster.looks import Style

_LONGEST_REMEMBERED = 24
_EMOJI = "NotoEmoji_500Medium"
_GRAPHEME = regex.compile(r"\X")
_NEEDS_NO_GLYPH = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_SPACE = regex.compile(r"\s")
_STYLED = regex.compile(r"\p{Decomposition_Type=Font}")
_LETTER_IN_A_NAME = regex.compile(r"(?:LATIN (?:CAPITAL|SMALL) LETTER|LETTER SMALL CAPITAL) (\w)$")
_SHOWN_AS_EMOJI = regex.compile(r"\p{Emoji_Presentation}(?!\ufe0e)|\p{Emoji}[\ufe0f\u20e3\p{EMod}]")
_PICTOGRAPH = regex.compile(r"\p{Extended_Pictographic}")
_SCRIPTS_ALIKE = {"Zyyy": None, "Zinh": None, "Hira": "Hani", "Kana": "Hani"}


@dataclass(frozen=True)
class Glyph:
    """It is placed from the start of its run's baseline, with y downwards, and so is its ink."""

    number: int
    x: float
    y: float
    ink: Rectangle


@dataclass(frozen=True)
class Cluster:
    """The fewest characters and glyphs that belong together, such as a ligature or a syllable."""

    text: str
    x: float
    width: float
    glyphs: tuple[Glyph, ...]
    """Only those with ink."""


@dataclass(frozen=True)
class Run:
    """Text in one font, script and direction. Its clusters stand from left to right."""

    text: str
    style: Style
    font: Font
    level: int
    tracking: float
    clusters: tuple[Cluster, ...]
    width: float

    @property
    def is_right_to_left(self) -> bool:
        return self.level % 2 == 1

    @property
    def glyphs(self) -> list[Glyph]:
        return [glyph for cluster in self.clusters for glyph in cluster.glyphs]

    @property
    def is_pictured(self) -> bool:
        return self.font.is_coloured and self.font is colour_emoji_font()


@dataclass(frozen=True)
class SetText:
    runs: tuple[Run, ...]
    """From left to right."""
    width: float


def typeset(text: str, style: Style, level: int = 0) -> SetText:
    """`level` is from the bidirectional algorithm."""
    # Between two keystrokes, nearly every word is the same. Long ones would make the cache large,
    # and so would a kit's fonts.
    is_light = len(text) <= _LONGEST_REMEMBERED and not (style.own_font or style.later_fonts)
    return (_remembered if is_light else _typeset)(text, style, level)


def lacking(text: str, style: Style) -> tuple[str, ...]:
    """The graphemes that none of a style's fonts has, without their invisible characters."""
    graphemes = () if text.isascii() else dict.fromkeys(_GRAPHEME.findall(_spelt(text, style)))
    return tuple(_NEEDS_NO_GLYPH.sub("", g) for g in graphemes if not _font_for(g, style))


def script_of(grapheme: str) -> str | None:
    """Digits, spaces and most punctuation have none. Japanese counts as one."""
    code = script(grapheme[0])
    return _SCRIPTS_ALIKE.get(code, code)


def _typeset(text: str, style: Style, level: int) -> SetText:
    items = groupby(_itemised(text, style), key=lambda item: item[1:])
    runs = [_shape("".join(i[0] for i in run), style, font, level) for (font, _), run in items]
    return SetText(tuple(runs[:: -1 if level % 2 else 1]), sum(run.width for run in runs))


_remembered = lru_cache(maxsize=4096)(_typeset)


def _itemised(text: str, style: Style) -> Iterator[tuple[str, Font, str | None]]:
    """Each grapheme with its font and script. Spaces and stops go with the script before them.

    A word's letters share the first font that has them all, if any has.
    """
    spelt, font = _spelt(text, style), None
    current = next(filter(None, map(script_of, spelt)), None)
    for word in WordBreaker(spelt, "en"):
        graphemes = _GRAPHEME.findall(word)
        words_font = _font_for("".join(filter(script_of, graphemes)), style)
        for grapheme in graphemes:
            is_neutral = grapheme.isascii() and not grapheme.isalnum()
            if script_of(grapheme) and words_font:
                font = words_font
            elif not (is_neutral and font in style.installed_fonts and font and font.has(grapheme)):
                font = _font_for(grapheme, style) or shipped_font(STAND_IN)
            current = script_of(grapheme) or current
            yield grapheme, font, current


def _shape(text: str, style: Style, font: Font, level: int) -> Run:
    buffer = uharfbuzz.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.direction, buffer.language = "rtl" if level % 2 else "ltr", style.language
    buffer.guess_segment_properties()
    uharfbuzz.shape(font.shaper, buffer, {"lnum": True})
    # A look's tracking suits its own letters, and would pull joined scripts apart.
    tracking = 0.0 if font in style.installed_fonts or font.is_coloured else style.tracking
    shaped = list(zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True))
    ends = dict(pairwise([*sorted({info.cluster for info, _ in shaped}), len(text)]))
    clusters, x, scale = [], 0.0, style.size / UNITS_PER_EM
    for start, members in groupby(shaped, key=lambda pair: pair[0].cluster):
        glyphs, origin = [], x
        for info, place in members:
            box = font.shaper.get_glyph_extents(info.codepoint)
            if box and box.width:
                at, down = x + place.x_offset * scale, -place.y_offset * scale
                left, top = at + box.x_bearing * scale, down - box.y_bearing * scale
                ink = Rectangle(left, top, left + box.width * scale, top - box.height * scale)
                glyphs.append(Glyph(info.codepoint, at, down, ink))
            x += place.x_advance * scale
        spelt = text[start : ends[start]]
        if x > origin and spelt != " ":
            x += tracking * style.size
        clusters.append(Cluster(spelt, origin, x - origin, tuple(glyphs)))
    return Run(text, style, font, level, tracking, tuple(clusters), x)


def _spelt(text: str, style: Style) -> str:
    spaced = _SPACE.sub(" ", text.replace("\t", "    "))
    plain = "".join(_plain(character, style) for character in spaced)
    return in_capitals(plain, style.language) if style.capitals else plain


def _plain(character: str, style: Style) -> str:
    """The "bold" and circled letters of social media become plain ones."""
    if character.isascii() or (_font_for(character, style) and not _STYLED.match(character)):
        return character
    plain = unicodedata.normalize("NFKC", character)
    named = _LETTER_IN_A_NAME.search(unicodedata.name(character, ""))
    return str(named[1]) if named and plain == character else plain


def _font_for(text: str, style: Style) -> Font | None:
    """HarfBuzz joins a letter and its accent, so a font may have them either way."""
    stand_in = HEAVY_STAND_IN if style.weight > 500 else STAND_IN
    fonts = [style.own_font, shipped_font(style.font), shipped_font(stand_in)]
    if _SHOWN_AS_EMOJI.match(text):
        fonts = [colour_emoji_font(), shipped_font(_EMOJI), *fonts]
    elif _PICTOGRAPH.match(text):
        fonts += [colour_emoji_font(), shipped_font(_EMOJI)]
    fonts += [*style.later_fonts, *style.installed_fonts]
    needed = _NEEDS_NO_GLYPH.sub("", text)
    spellings = {needed, unicodedata.normalize("NFC", needed)}
    return next((font for font in fonts if font and any(map(font.has, spellings))), None)
