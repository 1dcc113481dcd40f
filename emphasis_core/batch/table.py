"""Find the table in a grid of cells: its header, its rows, and the column that holds the texts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from emphasis_core.errors import EmphasisError

_TEXT_NAMES = frozenset(
    {
        "text",
        "quote",
        "quotation",
        "caption",
        "line",
        "sentence",
        "headline",
        "slogan",
        "tagline",
        "copy",
    }
)
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/%-]*")
_MOST_WIDE_TITLES = 5
HEADER_SEARCH_ROWS = 40
MAX_COLUMNS = 1000


class TableRow(NamedTuple):
    """`number` is the row's line or row in its file, for error messages."""

    number: int
    cells: Sequence[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """A row may lack its last cells: padded, one wide row would make all the others wide."""

    header: list[str]
    rows: list[TableRow]
    column: int
    notices: list[str] = field(default_factory=list)

    @property
    def texts(self) -> Iterable[str]:
        return (row.cell(self.column) for row in self.rows)

    def padded(self, row: TableRow) -> list[str]:
        return [*row.cells, *[""] * (len(self.header) - len(row.cells))]


def find_table(grid: Iterable[TableRow], name: str, column: str | None) -> Table:
    """Skip empty rows and any titles above the header. A table may also have no header."""
    rows = [row for row in grid if extent(row.cells)]
    if not rows:
        raise EmphasisError(f"{name} holds no texts. Choose a file with at least one.")
    start = header_position(rows, column)
    notices = [f"Skipped {start} title row(s) above the table."] if start else []
    width = max(extent(row.cells) for row in rows[start:])
    left = min(_margin(row.cells) for row in rows[start:])
    if width - left > MAX_COLUMNS:
        raise EmphasisError(
            f"{name} has {width - left:,} columns and the limit is {MAX_COLUMNS:,}. Remove some."
        )
    rows = [TableRow(row.number, row.cells[left:width]) for row in rows[start:]]
    if names_text(rows[0].cells, column) or _looks_like_header(rows[0].cells):
        header, rows = [rows[0].cell(index).strip() for index in range(width - left)], rows[1:]
    else:
        header = [f"column {number}" for number in range(1, width - left + 1)]
        notices.append("Found no header, so the first row was read as a text.")
    return choose_column(header, rows, name, column, notices)


def choose_column(
    header: list[str], rows: list[TableRow], name: str, column: str | None, notices: list[str]
) -> Table:
    """The column asked for; else the only one named like a text; else the only one with prose."""
    indices = range(len(header))
    found = [index for index in indices if names_text([header[index]], column)]
    if not found and column is None:
        lengths = [_mean_words(rows, index) for index in indices]
        found = [i for i in indices if lengths[i] >= 2] or [i for i in indices if lengths[i]]
    if len(found) == 1:
        return Table(header, rows, found[0], notices)
    listed = ", ".join(repr(header[index][:40]) for index in (found or indices)[:20])
    if column is None:
        raise EmphasisError(f"The texts in {name} could be in {listed}. Name the column to use.")
    if found:
        raise EmphasisError(f"{name} has several columns named {column!r}. Rename all but one.")
    raise EmphasisError(f"{name} has no column {column!r}. Name one of {listed}.")


def header_position(rows: Sequence[TableRow], column: str | None) -> int:
    """The first row as wide as the table, unless a later one plainly names the text column."""
    sample = [row.cells for row in rows[:HEADER_SEARCH_ROWS]]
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
        after_titles = not any(map(_looks_like_header, sample[first:index]))
        if (
            index <= _MOST_WIDE_TITLES
            and (after_gap or after_titles)
            and _looks_like_header(sample[index])
        ):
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


def _margin(cells: Sequence[str]) -> int:
    return next(index for index, cell in enumerate(cells) if cell.strip())


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _looks_like_header(cells: Sequence[str]) -> bool:
    """Headings are short labels, and mostly not numbers."""
    labels = [cell.strip() for cell in cells if cell.strip()]
    longest = 1 if len(labels) == 1 else 3
    numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(label)) for label in labels)
    if _NUMBER_OR_DATE.fullmatch(labels[0]) or 2 * numbers >= len(labels):
        return False
    return all(len(label.split()) <= longest and label[-1] not in "!:" for label in labels)


def _mean_words(rows: Sequence[TableRow], index: int) -> float:
    cells = [row.cell(index) for row in rows[:1000] if row.cell(index).strip()]
    words = sum(any(map(str.isalpha, word)) for cell in cells for word in cell.split())
    return words / max(len(cells), 1)
