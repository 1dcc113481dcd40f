"""Keep a design's text and logo readable, with the least change to its photo and its colours."""

from dataclasses import replace
from functools import lru_cache

from emphasis_core.poster.colours import (
    BLACK,
    READABLE,
    READABLE_WHEN_LARGE,
    WHITE,
    Ground,
    contrast,
    shifted,
)
from emphasis_core.poster.looks import Look
from emphasis_core.poster.pictures import Picture, solid_colours

COLOUR_NAMES = {BLACK: "black", WHITE: "white"}

# A disc fills 79% of its square.
_BADGE = 0.7
_WORTH_A_PLATE = 0.15


def needs_of(look: Look) -> dict[str, float]:
    """The contrast that each ink needs. Only large or heavy words take the accent."""
    return {look.strong.colour: READABLE_WHEN_LARGE, look.plain.colour: READABLE}


def about_contrast(look: Look) -> list[str]:
    notices = []
    for key, ink in _inks(look).items():
        least, needed = Ground(*look.background).contrast(ink), needs_of(look)[ink]
        if least < needed:
            notices.append(
                f"The {key} colour {ink} has a contrast of {int(least * 10) / 10}:1 with the "
                f"background, and needs {needed:g}:1. Make one of them lighter or darker."
            )
    return notices


def on_a_panel(look: Look) -> tuple[Look, list[str]]:
    """The panel is black or white, whichever needs the smaller change to the inks."""
    needs, inks = needs_of(look), _inks(look)

    def change(panel: str) -> float:
        return sum(contrast(ink, shifted(ink, panel, needed)) for ink, needed in needs.items())

    panel = min((WHITE, BLACK), key=change)
    if panel == BLACK:  # WCAG's ratio flatters a dark colour on black: at 3:1, a blue is still dim.
        needs = dict.fromkeys(needs, READABLE)
    used = {key: shifted(ink, panel, needs[ink]) for key, ink in inks.items()}
    notices = [
        "These colours cannot be read straight on the photo, so the text stands on a "
        f"{COLOUR_NAMES[panel]} panel. With both very light or both very dark, it needs none."
    ]
    notices += [
        f"The {key} colour {ink} is drawn {'lighter' if panel == BLACK else 'darker'}, as "
        f"{used[key]}, so that it can be read there."
        for key, ink in inks.items()
        if used[key] != ink
    ]
    return replace(look.inked(used["text"], used["accent"]), background=(panel, panel)), notices


@lru_cache(maxsize=4)
def plate_for(logo: Picture, ground: Ground) -> str | None:
    """Black or white, if clearly more of the logo can be read on that than on the ground."""
    colours, coverage = solid_colours(logo)
    if not colours:
        return None
    commonest = max(colours, key=colours.__getitem__)

    def readable(behind: Ground) -> float:
        return sum(n for c, n in colours.items() if behind.contrast(c) >= READABLE_WHEN_LARGE)

    if coverage > _BADGE and readable(Ground(commonest, commonest)) > 0.02:
        return None  # It brings a ground of its own.
    plate = max((WHITE, BLACK), key=lambda colour: readable(Ground(colour, colour)))
    return plate if readable(Ground(plate, plate)) > readable(ground) + _WORTH_A_PLATE else None


def _inks(look: Look) -> dict[str, str]:
    return {"text": look.plain.colour, "accent": look.strong.colour}
