"""A heatmap for the terminal. The selection is also bold and underlined, so colour is optional."""

import os

from emphasis_core.document import Document, heats
from emphasis_core.exports.segments import without_controls

# Black on four ambers of the 256-colour palette, which reads on light and dark terminals alike.
_HEAT = ("", "38;5;16;48;5;230", "38;5;16;48;5;229", "38;5;16;48;5;221", "38;5;16;48;5;214")


def to_ansi(document: Document) -> str:
    text, cursor, parts = without_controls(document.text), 0, []
    for word, strength in zip(document.words, heats(document), strict=True):
        heat = "" if os.environ.get("NO_COLOR") else _HEAT[min(int(strength * 5), 4)]
        style = ";".join(filter(None, (heat, "1;4" if word.selected else "")))
        shown = text[word.start : word.end]
        parts += [text[cursor : word.start], f"\x1b[{style}m{shown}\x1b[0m" if style else shown]
        cursor = word.end
    return "".join(parts) + text[cursor:]
