"""Words that the user has pinned on or off, and how they follow edits to the text."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from os.path import commonprefix

from emphasis_core.document import Document


@dataclass(frozen=True)
class Pins:
    """`states` maps indices into `words` to on or off."""

    words: tuple[str, ...] = ()
    states: dict[int, bool] = field(default_factory=dict)

    def follow(self, document: Document) -> "Pins":
        """Move the pins to a newer text. A pin is lost only when its own word changes."""
        words = tuple(word.text for word in document.words)
        if not self.states or words == self.words:
            return Pins(words, self.states)
        moved = _align(self.words, words)
        return Pins(words, {moved[old]: on for old, on in self.states.items() if old in moved})

    def toggle(self, index: int, document: Document) -> "Pins":
        """Pin a word against what `document` suggests, or let a pinned word go."""
        states = dict(self.states)
        if states.pop(index, None) is None and not document.words[index].is_punctuation:
            states[index] = not document.words[index].selected
        return Pins(self.words, states)

    def apply(self, document: Document) -> Document:
        return document.with_selection(
            word
            for index, word in enumerate(document.words)
            if self.states.get(index, word.selected)
        )


def _align(old: tuple[str, ...], new: tuple[str, ...]) -> dict[int, int]:
    """Old indices to new. Matching the ends first is exact for one edit, and quick."""
    head = len(commonprefix([old, new]))  # noqa: RUF071
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))  # noqa: RUF071
    moved = {index: index for index in range(head)}
    moved |= {len(old) - back: len(new) - back for back in range(1, tail + 1)}
    middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for start, new_start, size in middle.get_matching_blocks():
        moved |= {head + start + step: head + new_start + step for step in range(size)}
    return moved
