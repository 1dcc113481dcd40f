"""Other selections under the heatmap, each a button that shows its bold words."""

import json
from collections.abc import Mapping

from emphasis_app.web.markup import escape
from emphasis_core import Document
from emphasis_core.selection.pins import with_pins
from emphasis_core.selection.spans import Links

_PHRASES_SHOWN = 4
_TOOLBAR = 'role="toolbar" aria-label="Other selections"'


def other_choices(suggested: Document, shown: Document, clicked: Mapping[int, bool]) -> str:
    """Once an alternative is chosen, the suggestion takes its place, as the way back.

    The pins that the visitor has `clicked` hold in every one of them.
    """
    links = Links.of(suggested) if clicked else None
    pinned = (with_pins(each, clicked, links) for each in (suggested, *suggested.alternatives()))
    first, *others = {_selected(each): each for each in pinned}.values()
    offered = (first if _selected(each) == _selected(shown) else each for each in others)
    buttons = "".join(_button(first, each) for each in offered)
    return f'<div class="choices" {_TOOLBAR}><span>Or:</span>{buttons}</div>' if buttons else ""


def pins_in_force(
    suggested: Document, pins: Mapping[int, bool], clicked: Mapping[int, bool]
) -> Mapping[int, bool]:
    """An alternative turns a negation off only while no word that it governs is on."""
    if len(pins) == len(clicked):
        return pins
    links, words = Links.of(suggested), suggested.words
    needed = {own for i, own in links.negations.items() if pins.get(i, words[i].selected)}
    needed |= {index for negation in needed for index in links.negated(negation)}
    return {
        index: on for index, on in pins.items() if on or index in clicked or index not in needed
    }


def _selected(document: Document) -> frozenset[int]:
    """Signs are left out, since they follow the words beside them."""
    words = enumerate(document.words)
    return frozenset(index for index, word in words if word.selected and not word.is_punctuation)


def _button(suggestion: Document, choice: Document) -> str:
    changed = sorted(_selected(suggestion) ^ _selected(choice))
    pins = json.dumps([[index, choice.words[index].selected] for index in changed])
    parts = [phrase.text for phrase in choice.phrases]
    if more := len(parts[_PHRASES_SHOWN:]):
        parts[_PHRASES_SHOWN:] = [f"and {more:,} more"]
    label = escape(" · ".join(parts) or "Nothing")
    return f'<button class="choice" dir="auto" data-pins="{pins}">{label}</button>'
