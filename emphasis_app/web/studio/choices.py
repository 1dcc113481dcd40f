"""Other selections under the heatmap, each a button that shows its bold words."""

import json
from collections.abc import Mapping, Sequence

from emphasis_app.web.markup import escape
from emphasis_core import Document
from emphasis_core.exports.segments import phrases

_PHRASES_SHOWN = 4
_TOOLBAR = 'role="toolbar" aria-label="Other selections"'


def other_choices(
    suggested: Document,
    shown: Document,
    alternatives: Sequence[frozenset[int]],
    clicked: Mapping[int, bool],
) -> str:
    """Once an alternative is chosen, the suggestion takes its place, as the way back.

    The pins that the visitor has `clicked` hold in every one of them.
    """

    def with_clicked(selection: frozenset[int]) -> frozenset[int]:
        return frozenset(index for index in {*selection, *clicked} if clicked.get(index, True))

    first, current = with_clicked(_selected(suggested)), _selected(shown)
    others = (each for each in dict.fromkeys(map(with_clicked, alternatives)) if each != first)
    offered = (first if each == current else each for each in others)
    buttons = "".join(_button(suggested, first, each) for each in offered)
    return f'<div class="choices" {_TOOLBAR}><span>Or:</span>{buttons}</div>' if buttons else ""


def _selected(document: Document) -> frozenset[int]:
    return frozenset(index for index, word in enumerate(document.words) if word.selected)


def _button(document: Document, suggestion: frozenset[int], choice: frozenset[int]) -> str:
    pins = json.dumps([[index, index in choice] for index in sorted(suggestion ^ choice)])
    bold = phrases(document.with_selection(document.words[index] for index in choice))
    parts = [document.text[start:end] for start, end in bold[:_PHRASES_SHOWN]]
    if more := len(bold) - len(parts):
        parts.append(f"and {more:,} more")
    label = escape(" · ".join(parts) or "Nothing")
    return f'<button class="choice" dir="auto" data-pins="{pins}">{label}</button>'
