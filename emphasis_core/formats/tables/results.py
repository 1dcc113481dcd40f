"""The two columns that we add to a table, and finding them again in a later run."""

import html
import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

from emphasis_core.document import Document, Word
from emphasis_core.errors import EmphasisError
from emphasis_core.exports.markdown import to_markdown
from emphasis_core.exports.segments import without_controls
from emphasis_core.files import LINE_END
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import SourceFile
from emphasis_core.text.bold import read_bold

ADDED_COLUMNS = ("emphasised", "top_words")
EMPHASIS_REPLACED = "The earlier result in the added columns was replaced by a different emphasis."

_ADDED_HEADINGS = re.compile("\n".join(rf"{name}(?:_\d+)?" for name in ADDED_COLUMNS))
_TEXT_REPLACED = "The earlier result in the added columns was of another text, and was replaced."
_ENTITY = re.compile(r"&#\d{1,7};")
_NOT_LETTERS = re.compile(r"[\W_]")


def results(document: Document) -> list[str]:
    """The cells of the added columns."""
    words = (word for word in document.selection if not word.is_punctuation)
    best_first = sorted(words, key=lambda word: (-word.strength, -word.score))
    return [to_markdown(as_read_from_a_cell(document)), ", ".join(w.text for w in best_first)]


def as_read_from_a_cell(document: Document) -> Document:
    """With `\\n` for each line end. A text from JSON Lines may have carriage returns."""
    if "\r" not in document.text:
        return document
    ends = LINE_END.finditer(document.text)
    dropped = [at for end in ends for at in range(end.start(), end.end() - 1)]

    def moved(word: Word) -> Word:
        shift = bisect_left(dropped, word.start)
        return replace(word, start=word.start - shift, end=word.end - shift)

    words = tuple(map(moved, document.words))
    return replace(document, text=LINE_END.sub("\n", document.text), words=words)


def added_headings(header: Sequence[str]) -> list[str]:
    taken = {heading.strip().casefold() for heading in header}
    options = ((f"{name}_{n}" if n > 1 else name for n in count(1)) for name in ADDED_COLUMNS)
    return [next(name for name in names if name not in taken) for names in options]


def with_results(
    source: SourceFile, rows: Iterable[tuple[Sequence[str], Document]]
) -> Iterator[list[str]]:
    """The header and the rows. An earlier run's columns are written anew, in their place."""
    header, earlier = source.header, source.earlier_results
    at = len(header) if earlier is None else earlier
    yield [*header, *(added_headings(header) if earlier is None else ())]
    for cells, document in rows:
        yield [*cells[:at], *results(document), *cells[at + len(ADDED_COLUMNS) :]]


def headed_like_results(header: Sequence[str]) -> list[int]:
    """Where each pair of columns starts that has our headings. It may still be the user's own."""
    pairs = enumerate(pairwise(header))
    return [index for index, pair in pairs if _ADDED_HEADINGS.fullmatch("\n".join(pair))]


def results_in(
    header: Sequence[str], rows: Sequence[Sequence[str]], computed: Collection[int]
) -> int | None:
    """Where an earlier run's columns start. They have our headings, and hold only results."""
    typed = (at for at in headed_like_results(header) if {at, at + 1}.isdisjoint(computed))
    return next((at for at in typed if _holds_results(rows, at)), None)


def replacement_notice(earlier: str, document: Document) -> str | None:
    """What to say if a document differs from the marked copy that it is written over."""
    document = as_read_from_a_cell(document)
    if earlier == to_markdown(document):
        return None
    try:
        before = Paragraph.of_text(*read_bold(earlier))
    except EmphasisError:
        return _TEXT_REPLACED
    if without_controls(before.text) != without_controls(document.text):
        return _TEXT_REPLACED
    words = (word for word in document.words if not word.is_punctuation)
    return None if all(before.is_bold(w) == w.selected for w in words) else EMPHASIS_REPLACED


def unheaded_results_in(rows: Sequence[Sequence[str]], computed: Collection[int]) -> int | None:
    """The same for a sheet with no header, where they are told by what they hold."""
    starred = sorted({i for cells in rows for i, cell in enumerate(cells) if "**" in cell})
    for at in (at for at in starred if {at, at + 1}.isdisjoint(computed)):
        filled = [cells for cells in rows if any(cells[at : at + 1])]
        are_copies = all(_letters(cells[at]) in map(_letters, cells[:at]) for cells in filled)
        are_listed = all(any(cells[at + 1 : at + 2]) for cells in filled if "**" in cells[at])
        if are_copies and are_listed and _holds_results(filled, at):
            return at
    return None


def _holds_results(rows: Sequence[Sequence[str]], column: int) -> bool:
    """Each row has a copy of its text or none, and then lists only words of that.

    Among such copies, a marked text with its list is the result of a text that was edited since.
    """
    has_copies = has_outdated = False
    for cells in rows:
        marked, listed = (*cells[column : column + 2], "", "")[:2]
        others = [_letters(cell) for cell in (*cells[:column], *cells[column + 2 :]) if cell]
        letters = _letters(marked) if marked.strip() else " ".join(others)
        if not all(_letters(word) in letters for word in listed.split(",")):
            return False
        if not marked.strip():
            continue
        if letters in others:
            has_copies = True
        elif "**" in marked and listed:
            has_outdated = True
        else:
            return False
    return has_copies or not has_outdated


def _letters(cell: str) -> str:
    return _NOT_LETTERS.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell))
