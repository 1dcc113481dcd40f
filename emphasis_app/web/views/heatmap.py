"""The text as typed, each word lit by its score. Badges and tooltips are CSS, not text."""

from collections.abc import Callable, Mapping

from emphasis_app.web.views.markup import escape, hint, notice
from emphasis_core import Document, Word
from emphasis_core.document import heats

LEVELS = 5
EMPTY = (
    '<p class="empty">Type a quote, a poster line or a caption, and its words will light up.</p>'
)

LEGEND = (
    '<div class="legend"><span>Less'
    + "".join(f'<i class="swatch heat-{level}"></i>' for level in range(LEVELS))
    + 'More emphasis</span><span><i class="badge">1</i>Top three</span>'
    '<span><b class="sample-selected">Aa</b>Selected</span>'
    '<span><i class="pin"></i>Pinned: click a word, or press Enter on it</span></div>'
)


def heatmap(document: Document, pins: Mapping[int, bool]) -> str:
    """Words are buttons that pin them."""
    if not document.words:
        return EMPTY
    ranks = top_ranks(document)

    def controls(index: int, word: Word) -> str:
        if word.is_punctuation:
            return ""
        rank = f", number {ranks[word.start]}" if word.start in ranks else ""
        pinned = ", pinned" if index in pins else ""
        return (
            f' role="button" tabindex="0" data-index="{index}" '
            f'aria-pressed="{str(word.selected).lower()}"'
            f' aria-label="{escape(word.text)}, {word.score:.0%}{rank}{pinned}"'
            + (" data-pinned" if pinned else "")
        )

    size = "long" if len(document.text) > 280 else "short"
    notes = "".join(map(notice, document.notices))
    if not ranks:
        notes += hint("There is no word to emphasise here.")
    return f'<p class="heatmap {size}" dir="auto">{marked_words(document, controls)}</p>{notes}'


def still_heatmap(document: Document) -> str:
    return f'<p class="heatmap small">{marked_words(document, lambda *_: "")}</p>'


def level(strength: float) -> int:
    return min(int(strength * LEVELS), LEVELS - 1)


def top_ranks(document: Document) -> dict[int, int]:
    best = enumerate(document.top(3), start=1)
    return {word.start: rank for rank, word in best if word.score > 1e-9}  # Gold has true zeros.


def marked_words(document: Document, controls: Callable[[int, Word], str]) -> str:
    """`controls` gives further attributes for the word at an index."""
    ranks, parts, cursor = top_ranks(document), [], 0
    for index, (word, strength) in enumerate(zip(document.words, heats(document), strict=True)):
        kind = "mark" if word.is_punctuation else f"heat-{level(strength)}"
        rank = f' data-rank="{ranks[word.start]}"' if word.start in ranks else ""
        parts += [
            escape(document.text[cursor : word.start]),
            f'<span class="word {kind}" style="--strength:{strength:.0%}" '
            f'data-score="{word.score:.1%}"'
            f"{rank}{controls(index, word)}>{escape(word.text)}</span>",
        ]
        cursor = word.end
    return "".join(parts) + escape(document.text[cursor:])
