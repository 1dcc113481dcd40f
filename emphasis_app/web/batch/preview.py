"""The Batch tab's markup: a page of the file as it will be, and what a run has done."""

import math
from collections.abc import Iterable, Sequence

from emphasis_app.web.batch.pinning import pinnable_text
from emphasis_app.web.markup import escape, heading, hint, notice
from emphasis_core import Document
from emphasis_core.formats.batch import Batch
from emphasis_core.formats.text import Text
from emphasis_core.text.plurals import counted

TEXTS_A_PAGE = 12


def texts_on(page: int, count: int) -> slice:
    """Pages count from 1. One beyond either end is that end's."""
    first = (min(max(page, 1), _pages(count)) - 1) * TEXTS_A_PAGE
    return slice(first, min(first + TEXTS_A_PAGE, count))


def page_of(batch: Batch, shown: slice, content: str) -> str:
    count = len(batch.file.texts)
    about = "Click a word to pin it on or off. Small print, code and the like cannot be pinned."
    return (
        heading(f"Read {counted(count, 'text')}", about)
        + "".join(map(notice, batch.file.notices))
        + _pager(shown, count, "Pages of the file")
        + content
        + _pager(shown, count, "Pages of the file, again")
    )


def text_list(texts: Sequence[Text], documents: Iterable[Document]) -> str:
    parts = []
    for text, document in zip(texts, documents, strict=True):
        remark = " · ".join([text.place, *document.notices])
        title = f'<h3 dir="auto">{escape(text.title)}</h3>' if text.title.strip() else ""
        parts.append(
            f'<div class="previewed"><small>{escape(remark)}</small>{title}'
            f"{pinnable_text(document)}</div>"
        )
    return "".join(parts)


def outcome(summary: str, notices: Sequence[str], next_step: Sequence[str]) -> str:
    said = f'<p role="status"><b>{escape(summary)}</b></p>' + "".join(map(notice, notices))
    if not next_step:
        return said
    sentence, command = next_step
    return f'{said}{hint(sentence)}<pre class="command">{escape(command)}</pre>'


def _pages(count: int) -> int:
    return max(math.ceil(count / TEXTS_A_PAGE), 1)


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
