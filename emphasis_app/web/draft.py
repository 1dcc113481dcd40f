"""What one visitor is working on in the Studio tab."""

from dataclasses import dataclass, field

from emphasis_core import Document
from emphasis_core.selection.pins import Pins


@dataclass
class Draft:
    """Handlers change it in place, so a slow one cannot undo a click."""

    suggested: Document = field(default_factory=lambda: Document("", (), ""))
    pins: Pins = field(default_factory=Pins)

    @property
    def document(self) -> Document:
        return self.pins.apply(self.suggested)
