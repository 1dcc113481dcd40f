"""Find the table in a grid of cells: its header, its rows, and the column that holds the texts.

A choice is made only when it is plain, and is then reported. Otherwise the user is asked.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from emphasis_core.errors import EmphasisError
from emphasis_core.formats.marks import with_marks
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import ReadOptions
from emphasis_core.formats.tables.results import (
    ADDED_COLUMNS,
    headed_like_results,
    results_in,
    unheaded_results_in,
)
from emphasis_core.formats.text import Text
from emphasis_core.text.plurals import counted

HEADER_SEARCH_ROWS = 40
MAX_COLUMNS = 1000

_TEXT_NAMES = frozenset(
    "text quote quotation caption line sentence headline slogan tagline copy".split()  # noqa: SIM905
)
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/%-]*")
_NOT_PROSE = re.compile(r"[#@]|\w+://|www\.")
_MOST_WIDE_TITLES = 5
_SAMPLED_ROWS = 1000


class TableRow(NamedTuple):
    """`number` is the row's line or row in its file, for messages."""

    number: int
    cells: Sequence[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class AmbiguousError(EmphasisError):
    """The user must choose. This carries what a picker needs."""

    def __init__(
        self,
        question: str,
        flags: str | None,
        header: Sequence[str],
        rows: Sequence[TableRow],
        is_named: bool = False,
    ) -> None:
        """`flags` are those that answer it on the command line. The page has pickers instead."""
        super().__init__(f"{question}, with {flags}." if flags else f"{question}.")
        self.question = f"{question}."
        self.header, self.rows, self.is_named = header, rows, is_named
        self.sheets: Sequence[str] = ()


@dataclass(frozen=True)
class Table:
    """A row may lack its last cells: padded, one wide row would make all the others wide."""

    header: list[str]
    rows: list[TableRow]
    column: int
    notices: list[str]
    is_named: bool
    """Whether the column was chosen by its heading, and not only by what it holds."""
    header_number: int | None = None
    margin: int = 0
    """How many empty columns of the grid lie left of the table."""
    titles: Sequence[TableRow] = ()
    """The rows above it, whole."""

    @property
    def is_headed_prose(self) -> bool:
        return self.header_number is not None and _mean_words(self.rows, self.column) >= 3

    @cached_property
    def earlier_results(self) -> int | None:
        """Where the columns stand that an earlier run added, which this one writes again."""
        return results_in(self.header, [row.cells for row in self.rows])

    def padded(self, row: TableRow) -> list[str]:
        return [*row.cells, *[""] * (len(self.header) - len(row.cells))]

    def text(self, row: TableRow, place: str, paragraph: Paragraph | None = None) -> Text:
        """Marks are read from an earlier run's results if there are any, as those get corrected."""
        paragraph = paragraph or Paragraph.of_text(row.cell(self.column))
        earlier = "" if self.earlier_results is None else row.cell(self.earlier_results)
        own = with_marks(paragraph) if paragraph.bold else paragraph.text
        return Text(place, [paragraph], marked=earlier or own, earlier_result=earlier)


def find_table(
    grid: Iterable[TableRow], name: str, options: ReadOptions, declared_header: int | None = None
) -> Table:
    """Skip empty rows and any titles above the header. A table may also have no header.

    `declared_header` is the number of the header's row, if the file itself says so.
    """
    rows = [row for row in grid if extent(row.cells)]
    if not rows:
        raise EmphasisError(f"{name} holds no texts. Choose a file with at least one.")
    numbers, has_header = [row.number for row in rows], options.header
    unheaded = unheaded_results_in([row.cells for row in rows[:HEADER_SEARCH_ROWS]])
    if unheaded is not None:
        start, has_header = next(i for i, row in enumerate(rows) if row.cell(unheaded)), False
    elif declared_header in numbers and has_header is not False:
        start, has_header = numbers.index(declared_header), True
    else:
        start = header_position(rows, options.column)
        has_header = True if headed_like_results(rows[start].cells) else has_header
    titles = rows[:start]
    width = max(extent(row.cells) for row in rows[start:])
    left = min(_margin(row.cells) for row in rows[start:])
    if width - left > MAX_COLUMNS:
        raise EmphasisError(
            f"{name} has {width - left:,} columns and the limit is {MAX_COLUMNS:,}. Remove some."
        )
    notices = [f"No emphasis for {counted(start, 'title row')} above the table."] if start else []
    rows = [TableRow(row.number, row.cells[left:width]) for row in rows[start:]]
    header, number = [f"column {index + 1}" for index in range(width - left)], None
    if unheaded is not None:
        header[unheaded - left : unheaded - left + 2] = ADDED_COLUMNS
    has_header = _has_header(rows, options.column) if has_header is None else has_header
    if has_header is None:
        shown = ", ".join(repr(cell[:40]) for cell in rows[0].cells[:6])
        question = f"The first row of {name} ({shown}) could be headings or a text."
        raise AmbiguousError(f"{question} Say which", "--header or --no-header", header, rows)
    if has_header:
        header = [rows[0].cell(index).strip() for index in range(width - left)]
        number, rows = rows[0].number, rows[1:]
    else:
        notices.append("There is no header, so the first row was read as a text.")
    table = choose_column(header, rows, name, options.column, notices)
    if table.earlier_results is None and (alike := headed_like_results(header)):
        table.notices.append(
            f"The columns “{header[alike[0]]}” and “{header[alike[0] + 1]}” hold something other "
            "than an earlier result, so they are not written over."
        )
    return replace(table, header_number=number, margin=left, titles=titles)


def choose_column(
    header: list[str], rows: list[TableRow], name: str, column: str | None, notices: list[str]
) -> Table:
    """The column asked for; else the only one named like a text; else the only one with prose."""
    ours = {index for at in headed_like_results(header) for index in (at, at + 1)}
    ours |= {index for index, heading in enumerate(header) if heading in ADDED_COLUMNS}
    indices = [index for index in range(len(header)) if column or index not in ours]
    lengths = {index: _mean_words(rows, index) for index in indices}
    named = [
        i for i in indices if names_text([header[i]], column) and (column or lengths[i] or not rows)
    ]
    if column is None:
        named = named or [i for i in indices if _mentions_text(header[i]) and lengths[i] >= 3]
    else:
        named = named or [i for i in indices if fold(column) == f"column {i + 1}"]
    prose = [i for i in indices if lengths[i] >= 2] or [i for i in indices if lengths[i]]
    only = indices if len(header) == 1 else []
    found = named if named or column else prose or only
    if len(found) == 1:
        chosen = [f"The texts are in the column “{header[found[0]]}”."] if header[1:] else []
        return Table(header, rows, found[0], notices + chosen, bool(named))
    listed = ", ".join(repr(header[index][:40]) for index in (found or indices)[:20])
    if column is None:
        message = f"The texts in {name} could be in {listed}. Name the one to use"
    elif found:
        message = f"{name} has several columns named {column!r}. Rename all but one"
    else:
        message = f"{name} has no column {column!r}. Name one of {listed}"
    raise AmbiguousError(message, "--column" if column is None else None, header, rows, bool(named))


def header_position(rows: Sequence[TableRow], column: str | None) -> int:
    """The first row as wide as the table, unless a later one plainly names the text column."""
    sample = [row.cells for row in rows[:HEADER_SEARCH_ROWS]]
    for index, cells in enumerate(sample):
        if headed_like_results(cells):
            return index
    widths = Counter(extent(cells) for cells in sample)
    usual = max(widths, key=lambda width: (widths[width] > 1 and width > 1, widths[width], width))
    wide = [i for i, cells in enumerate(sample) if _filled(cells) >= min(usual, 2)]
    first = next((index for index in wide if extent(sample[index]) >= usual), 0)
    for index in wide:
        if not names_text(sample[index], column):
            continue
        if index <= first or column is not None:
            return index
        # Further down, a cell that says "quote" may be data, unless only titles lie above it.
        after_gap = rows[index].number > rows[index - 1].number + 1
        after_titles = not any(_filled(c) > 1 and _could_be_header(c) for c in sample[first:index])
        is_near = index <= _MOST_WIDE_TITLES
        if is_near and (after_gap or after_titles) and _could_be_header(sample[index]):
            return index
    return first


def names_text(cells: Sequence[str], column: str | None) -> bool:
    """Whether any of these headings is the one asked for, or by default a usual name for texts."""
    if column is not None:
        return fold(column) in map(fold, cells)
    return any(fold(cell).removesuffix("s") in _TEXT_NAMES for cell in cells)


def fold(heading: str) -> str:
    return " ".join(heading.casefold().split())


def extent(cells: Sequence[str]) -> int:
    """The width of a row without its trailing empty cells."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _has_header(rows: Sequence[TableRow], column: str | None) -> bool | None:
    """None if it is not plain. A word above a column of numbers or dates is a heading."""
    first, sample = rows[0], rows[1:HEADER_SEARCH_ROWS]
    if names_text(first.cells, column) or names_text(first.cells, None):
        return True
    for index, cell in enumerate(first.cells):
        below = [row.cell(index).strip() for row in sample if row.cell(index).strip()]
        if cell.strip() and below and all(map(_NUMBER_OR_DATE.fullmatch, below)):
            return not _NUMBER_OR_DATE.fullmatch(cell.strip())
    if not _could_be_header(first.cells):
        return False
    is_terse = all(len(cell.split()) <= 1 for cell in first.cells)
    return True if is_terse or any(map(_mentions_text, first.cells)) else None


def _could_be_header(cells: Sequence[str]) -> bool:
    """Headings are short labels, and mostly not numbers."""
    labels = [cell.strip() for cell in cells if cell.strip()]
    longest = 1 if len(labels) == 1 else 3
    numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(label)) for label in labels)
    if _NUMBER_OR_DATE.fullmatch(labels[0]) or 2 * numbers >= len(labels):
        return False
    return all(
        label[-1] not in "!:"
        and (len(label.split()) <= longest or (longest > 1 and label[-1] in "?)"))
        for label in labels
    )


def _mentions_text(heading: str) -> bool:
    return not _TEXT_NAMES.isdisjoint(
        w.removesuffix("s") for w in re.findall("[a-z]+", fold(heading))
    )


def _margin(cells: Sequence[str]) -> int:
    return next(index for index, cell in enumerate(cells) if cell.strip())


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _mean_words(rows: Sequence[TableRow], index: int) -> float:
    """Numbers, hashtags and addresses are not prose. Chinese has about two letters a word."""
    cells = [row.cell(index)[:500] for row in rows[:_SAMPLED_ROWS] if row.cell(index).strip()]
    words = (word for cell in cells for word in cell.split() if not _NOT_PROSE.match(word))
    counts = (len(w) / 2 if max(w) >= "\u3040" else 1 for w in words if any(map(str.isalpha, w)))
    return sum(counts) / max(len(cells), 1)
