"""Tell which row of a grid holds the headings, and which of those names the texts."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from emphasis_core.formats.tables.results import headed_like_results

HEADER_SEARCH_ROWS = 40

_TEXT_NAMES = frozenset(
    "text quote quotation caption line sentence headline slogan tagline copy".split()  # noqa: SIM905
)
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/%-]*")
_MOST_WIDE_TITLES = 5


class TableRow(NamedTuple):
    """`number` is the row's line or row in its file, for messages."""

    number: int
    cells: Sequence[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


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


def starts_with_header(rows: Sequence[TableRow], column: str | None) -> bool | None:
    """None if it is not plain."""
    first = rows[0].cells
    if names_text(first, column) or names_text(first, None):
        return True
    if (heads_numbers := _heads_numbers(rows)) is not None:
        return heads_numbers
    if not _could_be_header(first):
        return False
    is_terse = all(len(cell.split()) <= 1 for cell in first)
    return True if is_terse or any(map(mentions_text, first)) else None


def _heads_numbers(rows: Sequence[TableRow]) -> bool | None:
    """Whether the first row has a word above a column of numbers or dates, if there is one."""
    for index, cell in enumerate(rows[0].cells):
        below = [own for row in rows[1:HEADER_SEARCH_ROWS] if (own := row.cell(index).strip())]
        if cell.strip() and below and all(map(_NUMBER_OR_DATE.fullmatch, below)):
            return not _NUMBER_OR_DATE.fullmatch(cell.strip())
    return None


def groups_headings(rows: Sequence[TableRow], index: int, column: str | None) -> bool:
    """Whether a row is the upper one of a header in two rows, with a label for several columns."""
    upper, lower = rows[index].cells, rows[index + 1 : index + HEADER_SEARCH_ROWS]
    if not lower[1:] or headed_like_results(upper):
        return False
    # The heading over a column of row labels is often left empty.
    has_groups = len({upper[0], *filter(None, upper)}) < len(set(filter(None, lower[0].cells)))
    are_labels, heads_numbers = _could_be_header(lower[0].cells), bool(_heads_numbers(lower))
    if names_text(lower[0].cells, column):
        signs = (are_labels, heads_numbers, has_groups and not names_text(upper, column))
        return signs.count(True) >= 2
    if names_text(upper, column):
        return has_groups and are_labels and heads_numbers and column is None
    return has_groups and are_labels and starts_with_header(lower, column) is not False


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


def mentions_text(heading: str) -> bool:
    return not _TEXT_NAMES.isdisjoint(
        w.removesuffix("s") for w in re.findall("[a-z]+", fold(heading))
    )


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
