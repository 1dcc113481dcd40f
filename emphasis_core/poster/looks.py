"""The looks that a poster can take."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from emphasis_core.poster.fonts import Font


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
    weight: int = 400
    """For the fonts that stand in for `font`."""
    own_font: "Font | None" = None
    """A kit's font, which goes before `font`."""
    later_fonts: tuple["Font", ...] = ()
    """A kit's fonts for what all the others lack."""
    installed_fonts: tuple["Font", ...] = ()
    """The machine's fonts for what one text still needs."""
    language: str = "en"
    """That text's, which decides its capitals and some letters' forms."""


@dataclass(frozen=True)
class Look:
    plain: Style
    strong: Style
    small: Style
    """For supporting lines, attributions and the footer."""
    other_accent: str
    """For a kit's background on which the strong colour cannot be read."""
    background: tuple[str, str]
    """The colours of the top left and bottom right corners."""
    align: Literal["left", "centre"]
    ornament: Literal["frame", "bar", "none"] = "none"
    highlighter: str | None = None
    has_serifs: bool = False

    def inked(self, text: str, accent: str) -> "Look":
        """A highlighter's own colour may not suit other inks, so it becomes an underline."""
        return replace(
            self,
            plain=replace(self.plain, colour=text),
            small=replace(self.small, colour=text),
            strong=replace(self.strong, colour=accent),
            highlighter=self.highlighter and accent,
        )


LOOKS = {
    "editorial": Look(
        plain=Style("PlayfairDisplay_400Regular", "#211d19"),
        strong=Style("PlayfairDisplay_900Black_Italic", "#b3301c", 1.5, 0.86, 0.26, weight=800),
        small=Style("PlayfairDisplay_400Regular", "#211d19", 1.05, 1.05, 0.35),
        other_accent="#ffd9a0",
        background=("#f7f1e5", "#f1e8d6"),
        align="centre",
        ornament="frame",
        has_serifs=True,
    ),
    "headline": Look(
        plain=Style("Inter_500Medium", "#f4f4f0", tracking=-0.02),
        strong=Style("Anton_400Regular", "#ffd400", 2.2, 1.0, 0.1, capitals=True, weight=800),
        small=Style("Inter_500Medium", "#f4f4f0", 1, 1.05, 0.35, tracking=-0.01),
        other_accent="#9a2a00",
        background=("#131316", "#131316"),
        align="left",
    ),
    "swiss": Look(
        plain=Style("Inter_300Light", "#16161a", tracking=-0.03),
        strong=Style("Inter_900Black", "#1238e0", 1.55, 0.86, 0.22, tracking=-0.04, weight=800),
        small=Style("Inter_500Medium", "#16161a", 1, 1.05, 0.35, tracking=-0.01),
        other_accent="#b8dcff",
        background=("#f3f3f0", "#f3f3f0"),
        align="left",
        ornament="bar",
    ),
    "dusk": Look(
        plain=Style("Fraunces_300Light", "#fdf3ee"),
        strong=Style("Fraunces_900Black", "#ffc58a", 1.5, 0.86, 0.24, tracking=-0.015, weight=800),
        small=Style("Fraunces_300Light", "#fdf3ee", 1.05, 1.05, 0.35),
        other_accent="#7a1f4b",
        background=("#1b1a4e", "#93305c"),
        align="centre",
        has_serifs=True,
    ),
    "marker": Look(
        plain=Style("Caveat_400Regular", "#3d4450", above=0.8, below=0.26),
        strong=Style("Caveat_700Bold", "#10233f", 1.45, 0.76, 0.24, weight=800),
        small=Style("Caveat_700Bold", "#3d4450", 1.35, 0.85, 0.28),
        other_accent="#ffe46b",
        background=("#fffdf6", "#f8f5ea"),
        align="centre",
        highlighter="#ffe46b",
    ),
}
DEFAULT_LOOK = "editorial"
