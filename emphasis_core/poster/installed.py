"""The fonts that the machine has, and the choice among them for a script that ours lack."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import regex
import uharfbuzz
from find_system_fonts_filename import FindSystemFontsFilenameException, get_system_fonts_filename
from fontTools import unicodedata

from emphasis_core.poster.fonts import HEAVY, Font

_WITH_SERIFS = ("Noto Serif", "Noto Naskh", "Noto Sans")
_WITHOUT_SERIFS = ("Noto Sans",)
_SPECIAL_PURPOSE = regex.compile(r"\b(?:Mono|UI|Math|Display)\b|Condensed")
# Apple's LastResort lists every character, and draws a box for each.
_DRAWS_BOXES = regex.compile(r"\.?Last ?Resort")


@cache
def installed_fonts(weight: int) -> list[Font]:
    """Their files are mapped, not read. `weight` is for the variable ones."""
    fonts = []
    with suppress(FindSystemFontsFilenameException):  # A bare container has no fontconfig.
        for path in sorted(map(Path, get_system_fonts_filename())):
            with suppress(uharfbuzz.HarfBuzzError):
                count = Font.of(path).shaper.face.count
                fonts += [Font.of(path, weight, index) for index in range(count)]
    return [font for font in fonts if not _DRAWS_BOXES.match(font.family)]


@cache
def colour_emoji_font() -> Font | None:
    return next((f for f in installed_fonts(HEAVY) if f.is_coloured and f.has("😀")), None)


def best_font(needed: Sequence[str], weight: int, has_serifs: bool, region: str) -> Font | None:
    """One that has the first of some graphemes of one script, and as many others as can be.

    Among equals it is from a family that was drawn for the script and suits the look.
    """
    script = unicodedata.script_name(unicodedata.script(needed[0][0]), "")
    families = _WITH_SERIFS if has_serifs else _WITHOUT_SERIFS

    def font_penalty(font: Font) -> tuple[float, ...]:
        return (
            -sum(map(font.has, needed)),
            not font.may_be_embedded,
            bool(_SPECIAL_PURPOSE.search(font.family)),
            font.is_italic,
            script not in font.family and region not in font.family.split(),
            [*map(font.family.startswith, families), True].index(True),
            abs(font.weight_class - weight),
            abs(font.shaper.get_style_value(uharfbuzz.StyleTag.WIDTH) - 100),
            len(font.family),
        )

    able = (f for f in installed_fonts(weight) if f.has(needed[0]) and not f.is_coloured)
    return min(able, key=font_penalty, default=None)


def han_region(text: str) -> str:
    """One Han character is drawn differently in Japan, Korea, Taiwan and mainland China."""
    if regex.search(r"[\p{Hiragana}\p{Katakana}]", text):
        return "JP"
    if regex.search(r"\p{Hangul}", text):
        return "KR"
    han = "".join(regex.findall(r"\p{Han}", text))
    encodings = {"SC": "gb2312", "TC": "big5", "JP": "shift_jis"}
    return max(encodings, key=lambda region: len(han.encode(encodings[region], "ignore")))
