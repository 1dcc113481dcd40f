"""The Batch tab's preview."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from emphasis_app.web.views.heatmap import marked_words
from emphasis_app.web.views.markup import escape, heading, notice, table
from emphasis_core import Document, Word
from emphasis_core.documents.batch import Batch
from emphasis_core.documents.table import AmbiguousError

EMPTY = '<p class="empty">Upload a deck, a document, a spreadsheet or subtitles to see it here.</p>'

_TEXTS_SHOWN = 12
_COLUMNS_SHOWN = 12


def preview(
    batch: Batch, documents: Iterable[Document], pinned: Mapping[int, Mapping[int, bool]]
) -> str:
    texts = batch.file.texts
    about = f"The first {_TEXTS_SHOWN} are shown. " * (len(texts) > _TEXTS_SHOWN)
    parts = [
        heading(f"Read {len(texts):,} text(s)", f"{about}Click a word to pin it on or off."),
        *map(notice, batch.file.notices),
    ]
    for number, document in enumerate(islice(documents, _TEXTS_SHOWN)):
        words = _pinnable(number, document, pinned.get(number, {}))
        parts.append(
            f'<div class="previewed"><small>{escape(texts[number].place)}</small>'
            f'<p class="heatmap small" dir="auto">{words}</p></div>'
        )
    return "".join(parts)


def question(error: AmbiguousError) -> str:
    """The message names the command's options, for which the page has pickers."""
    asked = str(error).partition(", with --")[0].rstrip(".")
    header = list(error.header[:_COLUMNS_SHOWN])
    rows = ([row.cell(i)[:200] for i in range(len(header))] for row in error.rows[:_TEXTS_SHOWN])
    return notice(f"{asked}. The pickers are under the file's name.") + table(header, rows)


def outcome(count: int, notices: Sequence[str]) -> str:
    return heading(f"Emphasised {count:,} text(s)") + "".join(map(notice, notices))


def _pinnable(number: int, document: Document, pinned: Mapping[int, bool]) -> str:
    def controls(index: int, word: Word) -> str:
        if word.is_punctuation:
            return ""
        return (
            f' role="button" tabindex="0" data-place="{number}:{index}"'
            f' aria-pressed="{str(word.selected).lower()}"' + " data-pinned" * (index in pinned)
        )

    return marked_words(document, controls)
