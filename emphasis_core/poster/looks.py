"""The looks and shapes that a poster can take."""

from dataclasses import dataclass
from typing import Literal

SHAPES = {"square": (1080, 1080), "story": (1080, 1920), "slide": (1920, 1080)}


@dataclass(frozen=True)
class Style:
    """`size` is relative to the plain text's. A line's room `above` and `below` is in own ems."""

    font: str
    colour: str
    size: float = 1.0
    above: float = 0.95
    below: float = 0.3
    tracking: float = 0.0
    capitals: bool = False


@dataclass(frozen=True)
class Look:
    plain: Style
    strong: Style
    background: tuple[str, str]
    """The colours of the top left and bottom right corners."""
    align: Literal["left", "centre"]
    ornament: Literal["frame", "bar", "none"] = "none"
    highlighter: str | None = None


LOOKS = {
    "editorial": Look(
        plain=Style("PlayfairDisplay_400Regular", "#211d19"),
        strong=Style("PlayfairDisplay_900Black_Italic", "#b3301c", 1.5, 0.86, 0.26),
        background=("#f7f1e5", "#f1e8d6"),
        align="centre",
        ornament="frame",
    ),
    "headline": Look(
        plain=Style("Inter_500Medium", "#f4f4f0", tracking=-0.02),
        strong=Style("Anton_400Regular", "#ffd400", 2.2, 1.0, 0.1, capitals=True),
        background=("#131316", "#131316"),
        align="left",
    ),
    "swiss": Look(
        plain=Style("Inter_300Light", "#16161a", tracking=-0.03),
        strong=Style("Inter_900Black", "#1238e0", 1.55, 0.86, 0.22, tracking=-0.04),
        background=("#f3f3f0", "#f3f3f0"),
        align="left",
        ornament="bar",
    ),
    "dusk": Look(
        plain=Style("Fraunces_300Light", "#fdf3ee"),
        strong=Style("Fraunces_900Black", "#ffc58a", 1.5, 0.86, 0.24, tracking=-0.015),
        background=("#1b1a4e", "#93305c"),
        align="centre",
    ),
    "marker": Look(
        plain=Style("Caveat_400Regular", "#3d4450", above=0.8, below=0.26),
        strong=Style("Caveat_700Bold", "#10233f", 1.45, 0.76, 0.24),
        background=("#fffdf6", "#f8f5ea"),
        align="centre",
        highlighter="#ffe46b",
    ),
}
DEFAULT_LOOK = "editorial"
DEFAULT_SHAPE = "square"
