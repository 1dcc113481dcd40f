"""Colours, which are #rrggbb once parsed; their contrast by WCAG 2, and the ways to reach it."""

import colorsys
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from emphasis_core.errors import EmphasisError

BLACK, WHITE = "#000000", "#ffffff"
READABLE = 4.5
READABLE_WHEN_LARGE = 3.0

# Renderers round each channel, which can cost a little contrast.
_SAFETY = 0.1
_THICKEST_VEIL = 65


class Ground(NamedTuple):
    """What lies behind something: any colour from one to the other."""

    darkest: str
    lightest: str

    def contrast(self, ink: str) -> float:
        """Against the worst of its colours."""
        levels = [_luminance(colour) for colour in self]
        if min(levels) <= _luminance(ink) <= max(levels):
            return 1.0
        return min(contrast(ink, colour) for colour in self)


class Veil(NamedTuple):
    """A translucent colour over the whole of a photo."""

    colour: str
    opacity: float

    def over(self, photo: Ground) -> Ground:
        def mixed(colour: str) -> str:
            pairs = zip(_channels(colour), _channels(self.colour), strict=True)
            return hex_colour(below + (above - below) * self.opacity for below, above in pairs)

        return Ground(*map(mixed, photo))


def parse_colour(typed: str, name: str = "The colour") -> str:
    """An opaque sRGB colour, as in CSS. Six hex digits need no #, which a shell would swallow."""
    from tinycss2.color4 import Color, parse_color

    with suppress(ValueError, OverflowError, NotImplementedError):  # Out of range, or not sRGB.
        colour = parse_color(re.sub(r"(?i)^(?=[\da-f]{6}$)", "#", typed.strip()))
        if isinstance(colour, Color) and colour.alpha == 1:
            return hex_colour(255 * channel for channel in colour.to("srgb").coordinates)
    raise EmphasisError(
        f"{name} is {typed[:40]!r}, which is no solid colour in sRGB. Write one such as #c2410c, "
        "#abc, navy or rgb(0 0 128)."
    )


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(_luminance(colour) + 0.05 for colour in (one, other))
    return lighter / darker


def is_dark(colour: str) -> bool:
    return contrast(colour, WHITE) > contrast(colour, BLACK)


def thinnest_veil(needs: Mapping[str, float], photo: Ground) -> Veil | None:
    """One that gives each ink the contrast that it needs. None does, if it would hide the photo."""
    for percent in range(_THICKEST_VEIL + 1):
        for veil in (Veil(BLACK, percent / 100), Veil(WHITE, percent / 100)):
            ground = veil.over(photo)
            if all(ground.contrast(ink) >= needed + _SAFETY for ink, needed in needs.items()):
                return veil
    return None


def shifted(ink: str, ground: str, needed: float) -> str:
    """The nearest colour of the same hue and saturation that can be read on black, or on white."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(c / 255 for c in _channels(ink)))
    while contrast(ink, ground) < needed:
        lightness = min(max(lightness + (0.005 if is_dark(ground) else -0.005), 0), 1)
        ink = hex_colour(255 * c for c in colorsys.hls_to_rgb(hue, lightness, saturation))
    return ink


def hex_colour(channels: Iterable[float]) -> str:
    return "#" + bytes(map(round, channels)).hex()


def _channels(colour: str) -> Sequence[int]:
    return bytes.fromhex(colour[1:])


def _luminance(colour: str) -> float:
    encoded = (channel / 255 for channel in _channels(colour))
    red, green, blue = (
        v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in encoded
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
