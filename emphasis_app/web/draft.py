"""What a visitor is working on in Studio. The browser keeps it, and sends it with each request."""

from typing import Annotated, Literal

from pydantic import Field

from emphasis_core import Document
from emphasis_core.models.catalog import DEFAULT_MODEL
from emphasis_core.models.settings import Settings
from emphasis_core.poster.canvas import DEFAULT_SHAPE
from emphasis_core.poster.looks import DEFAULT_LOOK
from emphasis_core.selection.choices import Choices

AmountMode = Literal["auto", "count", "share"]


class Pin(Settings):
    """It takes effect while this very word stands at `start`, and waits while it does not."""

    start: int
    word: str
    on: bool


class KitChoice(Settings):
    colours: dict[Literal["background", "text", "accent"], str] = {}
    files: dict[Literal["background", "logo", "font", "strong_font"], str] = {}
    """Digests, which KitFiles knows."""


class PosterChoice(Settings):
    look: str = DEFAULT_LOOK
    shape: str = DEFAULT_SHAPE
    kit: KitChoice = KitChoice()


class Draft(PosterChoice):
    text: str
    model: str = DEFAULT_MODEL
    mode: AmountMode = "auto"
    count: int = 3
    percent: float = 15
    pins: Annotated[list[Pin], Field(max_length=10_000)] = []

    def pinned(self, document: Document) -> dict[int, bool]:
        """By a word's index, whether it is pinned on or off."""
        states = {(pin.start, pin.word): pin.on for pin in self.pins}
        places = ((word.start, word.text) for word in document.words if states)
        return {index: states[place] for index, place in enumerate(places) if place in states}


def amount_choices(mode: str, count: float, percent: float) -> Choices:
    return Choices.of(
        top=int(count) if mode == "count" else None,
        density=percent / 100 if mode == "share" else None,
    )


def with_pins(document: Document, pinned: dict[int, bool]) -> Document:
    if not pinned:
        return document
    return document.with_selection(
        word for index, word in enumerate(document.words) if pinned.get(index, word.selected)
    )
