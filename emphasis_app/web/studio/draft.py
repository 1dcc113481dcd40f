"""What a visitor is working on in Studio. The browser keeps it, and sends it with each request."""

from typing import Annotated

from pydantic import Field

from emphasis_app.web.services.kit_files import PosterChoice
from emphasis_app.web.widgets.amount import Amount
from emphasis_core import Document
from emphasis_core.models.catalog import DEFAULT_MODEL
from emphasis_core.poster.placements import Part, Placement
from emphasis_core.strict_model import StrictModel


class Pin(StrictModel):
    """It takes effect while this word, in any letter case, stands at `start`. Else it waits."""

    start: int
    word: str
    on: bool
    taken: bool = False
    """Whether it came with an alternative, and so goes when another is taken."""


class PlacedWords(StrictModel):
    """The words from `start` to the end of their line, as a part of the poster."""

    start: Annotated[int, Field(ge=0)]
    part: Part
    line: bool = False
    """Whether they were a whole line, so that what is typed in front of them joins them."""


class Draft(PosterChoice, Amount):
    """Its fields and their defaults are defined here alone, and reach the browser by name."""

    text: str
    model: str = DEFAULT_MODEL
    pins: Annotated[list[Pin], Field(max_length=10_000)] = []
    placements: Annotated[list[PlacedWords], Field(max_length=1_000)] = []

    def poster_placements(self) -> list[Placement]:
        return [
            Placement(
                self.text.rfind("\n", 0, each.start) + 1 if each.line else each.start, each.part
            )
            for each in self.placements
        ]

    def pinned(self, document: Document, *, only_clicked: bool = False) -> dict[int, bool]:
        """By a word's index, whether it is pinned on or off."""
        pins = (pin for pin in self.pins if not (only_clicked and pin.taken))
        states = {(pin.start, pin.word.upper()): pin.on for pin in pins}
        places = ((word.start, word.text.upper()) for word in document.words if states)
        return {index: states[place] for index, place in enumerate(places) if place in states}
