"""Contrast as WCAG 2 defines it, and the scrim that gives it over a photo. Colours are #rrggbb."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

BLACK, WHITE = "#000000", "#ffffff"
READABLE = 4.5
READABLE_WHEN_LARGE = 3.0

# Renderers round each channel, which can cost a little contrast.
_SAFETY = 0.1


class Scrim(NamedTuple):
    """A veil between a photo and its text. `contrast` is the least that any ink then has."""

    colour: str
    opacity: float
    contrast: float


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(_luminance(_channels(colour)) + 0.05 for colour in (one, other))
    return lighter / darker


def is_dark(colour: str) -> bool:
    return contrast(colour, WHITE) > contrast(colour, BLACK)


def scrim_for(inks: Collection[str], darkest: Sequence[int], lightest: Sequence[int]) -> Scrim:
    """The thinnest scrim that makes every ink readable over the photo's worst pixel.

    If none does, it is the one that comes nearest.
    """
    levels = [_luminance(_channels(ink)) + 0.05 for ink in inks]
    options = []
    for opacity in (percent / 100 for percent in range(101)):
        darkened = _luminance([channel * (1 - opacity) for channel in lightest]) + 0.05
        lightened = _luminance([channel + (255 - channel) * opacity for channel in darkest]) + 0.05
        options += [
            Scrim(BLACK, opacity, min(levels) / darkened),
            Scrim(WHITE, opacity, lightened / max(levels)),
        ]
    enough = (scrim for scrim in options if scrim.contrast >= READABLE + _SAFETY)
    return next(enough, None) or max(options, key=lambda scrim: scrim.contrast)


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _luminance(channels: Sequence[float]) -> float:
    encoded = (channel / 255 for channel in channels)
    red, green, blue = (
        v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in encoded
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
