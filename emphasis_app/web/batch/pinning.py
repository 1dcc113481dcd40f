"""Words that know their place in the file, wherever cutting it into cues has moved them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

from emphasis_app.web.widgets.heatmap import marked_words
from emphasis_core import Document, Word
from emphasis_core.formats.text import Text


@dataclass(frozen=True, slots=True)
class PlacedWord(Word):
    text_index: int = 0
    place: str = ""
    """What the browser pins it by. Empty if it cannot change."""
    has_pin: bool = False


def placed(text_index: int, text: Text, document: Document, pins: Mapping[int, bool]) -> Document:
    """The words of a link share one pin."""
    firsts = {index: unit[0] for unit in text.units(document) for index in unit}
    words = (
        PlacedWord(
            **{field.name: getattr(word, field.name) for field in fields(Word)},
            text_index=text_index,
            place=f"{text_index}:{firsts[index]}" if index in firsts else "",
            has_pin=firsts.get(index) in pins,
        )
        for index, word in enumerate(document.words)
    )
    return replace(document, words=tuple(words))


def pinnable_text(document: Document) -> str:
    return f'<p class="heatmap small" dir="auto">{marked_words(document, _controls)}</p>'


def _controls(_: int, word: Word) -> str:
    if not (isinstance(word, PlacedWord) and word.place):
        return " data-selected" if word.selected else ""
    return (
        f' role="button" tabindex="0" data-place="{word.place}"'
        f' aria-pressed="{str(word.selected).lower()}"{" data-pinned" if word.has_pin else ""}'
    )
