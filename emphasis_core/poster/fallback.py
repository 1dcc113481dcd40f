"""Give a look the installed fonts that a text needs, or refuse a text that would show boxes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import regex

from emphasis_core.errors import EmphasisError
from emphasis_core.exports.segments import without_controls
from emphasis_core.poster.fonts import Font
from emphasis_core.poster.installed import best_font, han_region
from emphasis_core.poster.looks import Look, Style
from emphasis_core.poster.typesetting import Run, lacking, script_of

_EAST_ASIAN = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Bopomofo}]"
_PACKAGES = {
    _EAST_ASIAN: "fonts-noto-cjk",
    r"\p{Emoji}": "fonts-noto-color-emoji",
    r"\P{C}": "fonts-noto-core",
}
_NAMED = 8
_SEARCHES = 12


def with_installed_fonts(look: Look, text: str, language: str) -> Look:
    """They are chosen for the whole text at once, so that a script keeps to one font."""
    for typed, shown in zip(text, without_controls(text), strict=True):
        if typed != shown and not typed.isspace():
            raise EmphasisError(
                f"The text has the control character U+{ord(typed):04X}, which cannot be drawn. "
                "Remove it."
            )

    def completed(style: Style) -> Style:
        style = replace(style, language=language)
        if needed := lacking(text, style):
            fonts = _covering(needed, style.weight, look.has_serifs, han_region(text))
            style = replace(style, installed_fonts=fonts)
            if missing := lacking(text, style):
                raise EmphasisError(_about_missing(missing))
        return style

    styles = map(completed, (look.plain, look.strong, look.small))
    return replace(look, plain=next(styles), strong=next(styles), small=next(styles))


@lru_cache(maxsize=16)
def _covering(
    needed: tuple[str, ...], weight: int, has_serifs: bool, region: str
) -> tuple[Font, ...]:
    """Marks that several scripts share come last, since the letters' font mostly has them."""
    scripts: dict[str | None, list[str]] = defaultdict(list)
    for grapheme in sorted(needed, key=lambda grapheme: not script_of(grapheme)):
        scripts[script_of(grapheme)].append(grapheme)
    fonts: list[Font] = []
    for graphemes in scripts.values():
        wanting = (g for g in graphemes if not any(font.has(g) for font in fonts))
        for first in islice(wanting, _SEARCHES):
            fonts += filter(None, [best_font([first, *graphemes], weight, has_serifs, region)])
    return tuple(fonts)


def about_stand_ins(runs: Sequence[Run]) -> str | None:
    used = (run.font.family for run in runs if run.font in run.style.installed_fonts)
    if not (families := ", ".join(dict.fromkeys(used))):
        return None
    return f"Characters that the poster's fonts lack are set in {families}."


def _about_missing(missing: Sequence[str]) -> str:
    shown = " ".join(g[:4] if g.isprintable() else f"U+{ord(g[0]):04X}" for g in missing[:_NAMED])
    packages = {next((p for k, p in _PACKAGES.items() if regex.match(k, g)), "") for g in missing}
    install = " and ".join(sorted(packages - {""}))
    return (
        f"No font here has {shown}{' and more' if missing[_NAMED:] else ''}, so boxes would "
        "be drawn. "
        + (f"Install {install} (on Debian or Ubuntu) and start again" if install else "Remove them")
        + (". If you have that already," if install else ", or")
        + " use a kit with a font that has them."
    )
