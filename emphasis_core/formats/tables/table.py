"""Find the table in a grid of cells: its header, its rows, and the column that holds the texts.

A choice is made only when it is plain, and is then reported. Otherwise the user is asked.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from emphasis_core.errors import EmphasisError
from emphasis_core.formats.marks import with_marks
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import ReadOptions
from emphasis_core.formats.tables import headings
from emphasis_core.formats.tables.headings import HEADER_SEARCH_ROWS, TableRow, extent, fold
from emphasis_core.formats.tables.results import (
    ADDED_COLUMNS,
    headed_like_results,
    results_in,
    unheaded_results_in,
)
from emphasis_core.formats.text import Text
from emphasis_core.text.plurals import counted

MAX_COLUMNS = 1000

_NOT_PROSE = re.compile(r"[#@]|\w+://|www\.")
_SAMPLED_ROWS = 1000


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
    earlier_results: int | None = None
    """Where the columns stand that an earlier run added, which this one writes again."""

    @property
    def is_headed_prose(self) -> bool:
        return self.header_number is not None and _mean_words(self.rows, self.column) >= 3

    def padded(self, row: TableRow) -> list[str]:
        return [*row.cells, *[""] * (len(self.header) - len(row.cells))]

    def text(self, row: TableRow, place: str, paragraph: Paragraph | None = None) -> Text:
        """Marks are read from an earlier run's results if there are any, as those get corrected."""
        paragraph = paragraph or Paragraph.of_text(row.cell(self.column))
        earlier = "" if self.earlier_results is None else row.cell(self.earlier_results)
        own = with_marks(paragraph) if paragraph.bold else paragraph.text
        return Text(place, [paragraph], marked=earlier or own, earlier_result=earlier)


def find_table(
    grid: Iterable[TableRow],
    name: str,
    options: ReadOptions,
    declared_header: int | None = None,
    formulas: Sequence[int] = (),
) -> Table:
    """Skip empty rows and any titles above the header. A table may also have no header.

    `declared_header` is the number of the header's row, if the file itself says so. `formulas` has
    the number of each column's last row with a formula. Such a column is no earlier result.
    """
    rows = [row for row in grid if extent(row.cells)]
    if not rows:
        raise EmphasisError(f"{name} holds no texts. Choose a file with at least one.")
    numbers, has_header = [row.number for row in rows], options.header
    computed = {index for index, last in enumerate(formulas) if last}
    unheaded = unheaded_results_in([row.cells for row in rows[:HEADER_SEARCH_ROWS]], computed)
    if unheaded is not None:
        start, has_header = next(i for i, row in enumerate(rows) if row.cell(unheaded)), False
    elif declared_header in numbers and has_header is not False:
        start, has_header = numbers.index(declared_header), True
    else:
        start = headings.header_position(rows, options.column)
        while has_header is not False and headings.groups_headings(rows, start, options.column):
            start += 1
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
    has_header = (
        headings.starts_with_header(rows, options.column) if has_header is None else has_header
    )
    if has_header is None:
        shown = ", ".join(repr(cell[:40]) for cell in rows[0].cells[:6])
        question = f"The first row of {name} ({shown}) could be headings or a text."
        raise AmbiguousError(f"{question} Say which", "--header or --no-header", header, rows)
    if has_header:
        header = [rows[0].cell(index).strip() for index in range(width - left)]
        number, rows = rows[0].number, rows[1:]
    else:
        notices.append("There is no header, so the first row was read as a text.")
    computed = {index - left for index in computed if formulas[index] >= numbers[start]}
    table = choose_column(header, rows, name, options.column, notices, computed)
    if table.earlier_results is None and (alike := headed_like_results(header)):
        table.notices.append(
            f"The columns “{header[alike[0]]}” and “{header[alike[0] + 1]}” hold something other "
            "than an earlier result, so they are not written over."
        )
    return replace(table, header_number=number, margin=left, titles=titles)


def choose_column(
    header: list[str],
    rows: list[TableRow],
    name: str,
    column: str | None,
    notices: list[str],
    computed: Collection[int] = (),
) -> Table:
    """The column asked for; else the only one named like a text; else the only one with prose."""
    ours = {index for at in headed_like_results(header) for index in (at, at + 1)}
    ours |= {index for index, heading in enumerate(header) if heading in ADDED_COLUMNS}
    indices = [index for index in range(len(header)) if column or index not in ours]
    lengths = {index: _mean_words(rows, index) for index in indices}
    named = [
        i
        for i in indices
        if headings.names_text([header[i]], column) and (column or lengths[i] or not rows)
    ]
    if column is None:
        named = named or [
            i for i in indices if headings.mentions_text(header[i]) and lengths[i] >= 3
        ]
    else:
        named = named or [i for i in indices if fold(column) == f"column {i + 1}"]
    prose = [i for i in indices if lengths[i] >= 2] or [i for i in indices if lengths[i]]
    only = indices if len(header) == 1 else []
    found = named if named or column else prose or only
    if len(found) == 1:
        chosen = [f"The texts are in the column “{header[found[0]]}”."] if header[1:] else []
        earlier = results_in(header, [row.cells for row in rows], computed)
        return Table(header, rows, found[0], notices + chosen, bool(named), earlier_results=earlier)
    listed = ", ".join(repr(header[index][:40]) for index in (found or indices)[:20])
    if column is None:
        message = f"The texts in {name} could be in {listed}. Name the one to use"
    elif found:
        message = f"{name} has several columns named {column!r}. Rename all but one"
    else:
        message = f"{name} has no column {column!r}. Name one of {listed}"
    raise AmbiguousError(message, "--column" if column is None else None, header, rows, bool(named))


def _margin(cells: Sequence[str]) -> int:
    return next(index for index, cell in enumerate(cells) if cell.strip())


def _mean_words(rows: Sequence[TableRow], index: int) -> float:
    """Numbers, hashtags and addresses are not prose. Chinese has about two letters a word."""
    cells = [row.cell(index)[:500] for row in rows[:_SAMPLED_ROWS] if row.cell(index).strip()]
    words = (word for cell in cells for word in cell.split() if not _NOT_PROSE.match(word))
    counts = (len(w) / 2 if max(w) >= "\u3040" else 1 for w in words if any(map(str.isalpha, w)))
    return sum(counts) / max(len(cells), 1)
