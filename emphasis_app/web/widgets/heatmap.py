"""The text as typed, each word lit by its strength. Badges and tooltips are CSS, not text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from emphasis_app.web.markup import escape, hint
from emphasis_core import Document, Word
from emphasis_core.comparison.rows import TOP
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

Controls = Callable[[int, Word], str]
"""Gives further attributes for the word at an index."""

_REASONS_SHOWN = 4
_ROLES = {"attribution": "an attribution", "detail": "an address or a tag", "label": "a label"}


def heatmap_passages(document: Document, pinned: Mapping[int, bool]) -> list[str]:
    """Markup for each passage. Words are buttons that pin them."""

    def controls(index: int, word: Word) -> str:
        if word.is_punctuation:
            return " data-selected" if word.selected else ""
        button = f' role="button" tabindex="-1" aria-pressed="{str(word.selected).lower()}"'
        if index in pinned:
            return f'{button} data-pinned aria-description="pinned"'
        return f"{button} data-along" if word.selected and word.reason else button

    marked = zip(document.words, _marked(document, controls), strict=True)
    passages = groupby(marked, key=lambda pair: pair[0].passage)
    return ["".join(markup for _, markup in pairs) for _, pairs in passages]


def heatmap_notes(document: Document, pinned: Mapping[int, bool]) -> str:
    """Why words came along or were set aside."""
    if not document.words:
        return EMPTY
    reasons = [
        f"“{word.text}” {word.reason}."
        for index, word in enumerate(document.words)
        if word.selected and word.reason and index not in pinned
    ]
    notes = reasons[:_REASONS_SHOWN]
    if more := len(reasons) - len(notes):
        notes.append(f"{more:,} more came along in that way.")
    roles = {word.role for word in document.words}
    if "body" in roles and (quiet := [name for role, name in _ROLES.items() if role in roles]):
        notes.append(f"Not suggested, and so grey: {', '.join(quiet)}.")
    if all(word.is_punctuation for word in document.words):
        notes.append("There is no word to emphasise here.")
    return hint(" ".join(notes)) if notes else ""


def still_heatmap(document: Document) -> str:
    def controls(_: int, word: Word) -> str:
        return " data-selected" if word.selected else ""

    return f'<p class="heatmap small" dir="auto">{marked_words(document, controls)}</p>'


def marked_words(document: Document, controls: Controls) -> str:
    return "".join(_marked(document, controls)) or escape(document.text)


def top_ranks(document: Document, ranking: Sequence[int]) -> dict[int, int]:
    """By word, its place among the top three. Words that tie, as annotators' do, share one."""
    ranks: dict[int, int] = {}
    words = document.words
    for (_, score), tied in groupby(ranking, lambda i: (words[i].strength, words[i].score)):
        if len(ranks) >= TOP or score < 1e-9 or not document.is_understood:
            break
        ranks |= dict.fromkeys(tied, len(ranks) + 1)
    return ranks


def level(heat: float) -> int:
    return min(int(heat * LEVELS), LEVELS - 1)


def _marked(document: Document, controls: Controls) -> Iterator[str]:
    """Each word with the text before it, and the last word with the text after it too."""
    text, words, cursor = document.text, document.words, 0
    ranking = document.ranking()
    ranks = top_ranks(document, ranking)
    for index, (word, heat) in enumerate(zip(words, heats(document, ranking), strict=True)):
        kind = "mark" if word.is_punctuation else f"heat-{level(heat)}"
        rank = f' data-rank="{ranks[index]}"' if index in ranks else ""
        yield (
            f'{escape(text[cursor : word.start])}<span class="word {kind} {word.role}" '
            f'style="--heat-bar:{heat:.0%}" data-score="{word.score:.1%}" '
            f'data-strength="{word.strength:.0%}"{rank}{controls(index, word)}>'
            f"{escape(word.text)}</span>{escape(text[word.end :]) if word is words[-1] else ''}"
        )
        cursor = word.end
