"""How styled captions look on a canvas. The ASS file and a frame of it are both set from this."""

from collections.abc import Sequence
from dataclasses import dataclass

from emphasis_core.formats.captions.caption import Caption, CaptionWord, type_size
from emphasis_core.formats.captions.cutting import cut
from emphasis_core.formats.captions.layout import caption_look, set_lines
from emphasis_core.poster.canvas import Canvas
from emphasis_core.poster.colours import BLACK, READABLE_WHEN_LARGE, WHITE, contrast, is_dark
from emphasis_core.poster.design import Design
from emphasis_core.poster.fallback import with_installed_fonts
from emphasis_core.poster.looks import Look, Style
from emphasis_core.text.language import detect_language

_OUTLINE_EMS = 0.14


@dataclass(frozen=True)
class CaptionStyle:
    """Lengths are in pixels."""

    look: Look
    canvas: Canvas

    @classmethod
    def of(cls, design: Design, colour: str | None, captions: Sequence[Caption]) -> "CaptionStyle":
        said = " ".join(word.timed.text for caption in captions for word in caption.words)
        look = caption_look(design.look_without_panel or design.look, colour)
        language = detect_language(said, favour_english=False)
        return cls(with_installed_fonts(look, said, language), design.canvas)

    @property
    def em(self) -> float:
        return type_size(self.canvas)

    @property
    def outline(self) -> float:
        return _OUTLINE_EMS * self.em

    def lines(self, caption: Caption) -> tuple[list[Sequence[CaptionWord]], float]:
        """With the scale at which they fit."""
        measure = self.canvas.safe_area.width / self.em - 3 * _OUTLINE_EMS
        return set_lines(caption.words, self.look, measure)

    def split(self, captions: Sequence[Caption]) -> list[Caption]:
        """A subtitle that would have to shrink is cut into several, within its own time."""
        parts = (
            [each] if self.lines(each)[1] == 1 else cut(each.words, self.canvas, until=each.end)
            for each in captions
        )
        return [part for own in parts for part in own]

    def outline_colour(self, style: Style) -> str:
        """The poster's background, so that the letters read as well over any footage as on it.

        A highlighter becomes the outline of the emphasis.
        """
        highlighter = self.look.highlighter if style == self.look.strong else None
        grounds = filter(None, (highlighter, self.look.background[0]))
        readable = (each for each in grounds if contrast(style.colour, each) >= READABLE_WHEN_LARGE)
        return next(readable, WHITE if is_dark(style.colour) else BLACK)
