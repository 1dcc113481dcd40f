"""The Batch tab's preview."""

import math
from collections.abc import Iterable, Mapping, Sequence

from emphasis_app.web.markup import escape, heading, hint, notice
from emphasis_app.web.widgets.heatmap import marked_words
from emphasis_core import Document, Word
from emphasis_core.formats.batch import Batch
from emphasis_core.formats.text import Text
from emphasis_core.text.plurals import counted

EMPTY = (
    '<p class="empty">Upload a deck, a document, a spreadsheet, subtitles or a transcript to see '
    "it here.</p>"
)

TEXTS_A_PAGE = 12


def texts_on(page: int, count: int) -> slice:
    """Pages count from 1. One beyond either end is that end's."""
    first = (min(max(page, 1), _pages(count)) - 1) * TEXTS_A_PAGE
    return slice(first, min(first + TEXTS_A_PAGE, count))


def preview(
    batch: Batch,
    shown: slice,
    documents: Iterable[Document],
    pinned: Mapping[int, Mapping[int, bool]],
) -> str:
    """There is a document for each of the texts that are shown."""
    texts = batch.file.texts
    about = "Click a word to pin it on or off. Small print, code and the like cannot be pinned."
    title = f"Read {counted(len(texts), 'text')}"
    parts = [heading(title, about), *map(notice, batch.file.notices)]
    parts.append(_pager(shown, len(texts), "Pages of the file"))
    for number, document in enumerate(documents, start=shown.start):
        words = _pinnable(number, texts[number], document, pinned.get(number, {}))
        remark = " ".join([texts[number].place, *(f"· {each}" for each in document.notices)])
        parts.append(
            f'<div class="previewed"><small>{escape(remark)}</small>'
            f'<p class="heatmap small" dir="auto">{words}</p></div>'
        )
    parts.append(_pager(shown, len(texts), "Pages of the file, again"))
    return "".join(parts)


def outcome(count: int, notices: Sequence[str], next_step: Sequence[str]) -> str:
    said = heading(f"Emphasised {counted(count, 'text')}") + "".join(map(notice, notices))
    if not next_step:
        return said
    sentence, command = next_step
    return f'{said}{hint(sentence)}<pre class="command">{escape(command)}</pre>'


def _pages(count: int) -> int:
    return math.ceil(count / TEXTS_A_PAGE)


def _pager(shown: slice, count: int, name: str) -> str:
    page, pages = shown.start // TEXTS_A_PAGE + 1, _pages(count)
    if pages == 1:
        return ""

    def button(label: str, to: int) -> str:
        """At an end it is not disabled outright, which would take the keyboard's focus away."""
        is_off = str(not 1 <= to <= pages).lower()
        return f'<button type="button" data-page="{to}" aria-disabled="{is_off}">{label}</button>'

    number = f'<input type="number" min="1" max="{pages}" value="{page}">'
    return (
        f'<nav class="pager" aria-label="{name}">{button("Previous", page - 1)}'
        f"<label>Page {number} of {pages:,}</label>{button('Next', page + 1)}"
        f"<small>Texts {shown.start + 1:,} to {shown.stop:,}</small></nav>"
    )


def _pinnable(number: int, text: Text, document: Document, pinned: Mapping[int, bool]) -> str:
    """The words of a link share one pin."""
    places = {index: unit[0] for unit in text.units(document) for index in unit}

    def controls(index: int, word: Word) -> str:
        if index not in places:
            return " data-selected" if word.selected else ""
        return (
            f' role="button" tabindex="0" data-place="{number}:{places[index]}"'
            f' aria-pressed="{str(word.selected).lower()}"'
            + (" data-pinned" if places[index] in pinned else "")
        )

    return marked_words(document, controls)
