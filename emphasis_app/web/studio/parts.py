"""Under the poster: its lines, each with buttons that make it another part. See parts.js."""

from collections.abc import Sequence

from emphasis_app.web.markup import escape, hint
from emphasis_core import Document
from emphasis_core.poster.hierarchy import MarkedLine, find_hierarchy
from emphasis_core.poster.placements import Part, Placement

PARTS_FORM = (
    '<details class="panel parts"><summary>Choose the headline, small print and author</summary>'
    + hint("For only the end of a line, first click the word at which it starts.")
    + '<div class="rows"></div>'
    '<button class="action" data-reset hidden>Let the model choose again</button></details>'
)

_LABELS: dict[Part, str] = {
    "headline": "Headline",
    "small_print": "Small print",
    "author": "Author",
}


def part_rows(document: Document, placements: Sequence[Placement]) -> str:
    hierarchy = find_hierarchy(document, placements)
    blocks: dict[Part | None, list[MarkedLine]] = {
        "headline": hierarchy.lead,
        "small_print": hierarchy.footer,
        "author": hierarchy.attribution,
        None: hierarchy.above + hierarchy.below,
    }
    lines = [(line, part) for part, block in blocks.items() for line in block]
    lines.sort(key=lambda pair: pair[0].start)
    return "".join(_row(document, line, part) for line, part in lines)


def _row(document: Document, line: MarkedLine, part: Part | None) -> str:
    text, cursor, end = document.text, line.start, line.start + len(line.text)
    words = ""
    for word in document.words:
        if line.start <= word.start < end and not word.is_punctuation:
            button = f'<button data-start="{_in_utf16(text, word.start)}">{escape(word.text)}'
            words += f"<span>{escape(text[cursor : word.start])}</span>{button}</button>"
            cursor = word.end
    if not words:
        return ""
    buttons = "".join(
        f'<button class="action" data-part="{name}" aria-pressed="{str(name == part).lower()}">'
        f"{label}</button>"
        for name, label in _LABELS.items()
    )
    return (
        f'<div role="toolbar" aria-label="{escape(text[line.start : end].strip()[:80])}" '
        f'data-from="{_in_utf16(text, line.start)}" data-to="{_in_utf16(text, end)}">'
        f'<p dir="auto">{words}<span>{escape(text[cursor:end])}</span></p>{buttons}</div>'
    )


def _in_utf16(text: str, index: int) -> int:
    """JavaScript counts an emoji as two."""
    return index + sum(character > "\uffff" for character in text[:index])
