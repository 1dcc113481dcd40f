"""The table on one sheet: its texts, real bold in their cells, and the two added columns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.formats.marks import is_copy_of
from emphasis_core.formats.office.colouring import UNKNOWN, Colouring, Fill
from emphasis_core.formats.office.xml import Element, find, switch
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import ReadOptions, SaveOptions
from emphasis_core.formats.tables.headings import TableRow
from emphasis_core.formats.tables.results import added_headings, results
from emphasis_core.formats.tables.table import MAX_COLUMNS, find_table
from emphasis_core.formats.tables.workbook.area import LAST_COLUMN, rows_of
from emphasis_core.formats.tables.workbook.filters import sortables
from emphasis_core.formats.tables.workbook.strings import (
    check_fits_a_cell,
    plain_string,
    restyled,
    string_paragraph,
)
from emphasis_core.formats.tables.workbook.worksheet import Worksheet
from emphasis_core.formats.text import Text
from emphasis_core.text.plurals import counted

_ADDED_WIDTH = 40
# More columns than this are hidden or merged to tidy the sheet's edge, and are not in use.
_WIDEST_BLOCK = 100


class Sheet:
    def __init__(self, worksheet: Worksheet, title: str, name: str, options: ReadOptions) -> None:
        self._worksheet, self.title = worksheet, title
        self._sortables = sortables(worksheet)
        filled = worksheet.filled_rows()
        # Empty columns are left out, so one stray cell far to the right widens nothing.
        self._columns = sorted({column for texts in filled.values() for column in texts})
        if len(self._columns) > MAX_COLUMNS:
            raise EmphasisError(f"{name} has over {MAX_COLUMNS:,} columns in a sheet. Remove some.")
        places = {column: index for index, column in enumerate(self._columns)}
        grid = (
            TableRow(row, [texts.get(c, "") for c in self._columns[: places[max(texts)] + 1]])
            for row, texts in filled.items()
        )
        blocks = {area.columns: area.bottom for area in worksheet.formulas}
        formulas = [max((blocks[b] for b in blocks if c in b), default=0) for c in self._columns]
        self.table = find_table(grid, name, options, self._declared_header(len(filled)), formulas)
        self._column = self._columns[self.table.margin + self.table.column]
        self._around = [each for each in self._sortables if self._column in each.area.columns]
        self._fixed_rows = {row for e in self._around for row in (e.header_row, e.totals_row)}
        """The rows of a table's own headings and totals, which Excel wants as it left them."""
        self._is_computed = rows_of(worksheet.formulas, self._column)
        self._is_linked = rows_of(worksheet.areas("hyperlinks/hyperlink"), self._column)
        self._is_ruled = rows_of(worksheet.conditionally_formatted(), self._column)
        self._is_painted = rows_of((e.area for e in self._around if e.is_painted), self._column)
        self._has_picture = find(worksheet.root, "picture") is not None

    @property
    def formulas_without_values(self) -> int:
        cells = (self._worksheet.cell(area.top, area.left) for area in self._worksheet.formulas)
        empty = (cell for cell in cells if cell is not None and not self._worksheet.text(cell))
        return sum(cell.get("t") != "str" for cell in empty)

    def texts(self) -> Iterator[Text]:
        for row in self.table.rows:
            cell = self._worksheet.cell(row.number, self._column)
            paragraph = Paragraph.of_text(row.cell(self.table.column))
            if (string := self._worksheet.string(cell)) is not None:
                paragraph = string_paragraph(string, self._is_bold(cell))
            if row.number in self._fixed_rows and paragraph.text:
                paragraph = paragraph.all_locked()
            yield self.table.text(row, f"sheet “{self.title}”, row {row.number}", paragraph)

    def write(
        self, scored: Iterable[tuple[Text, Document]], options: SaveOptions, colouring: Colouring
    ) -> None:
        added, untouched = self._added_columns(options.notices), Counter[str]()
        for row, (text, document) in zip(self.table.rows, scored, strict=True):
            if row.number in self._fixed_rows:
                continue
            cell = self._worksheet.cell(row.number, self._column)
            if obstacle := self._embolden(row.number, text, document, colouring):
                untouched[obstacle] += 1
            for column, result in zip(added, results(document), strict=True):
                check_fits_a_cell(result, row.number)
                self._worksheet.set_text(row.number, column, result, like=cell)
        options.notices += [
            f"The emphasis of {counted(number, 'text')} in “{self.title}” is in the added columns "
            f"alone, because {obstacle}."
            for obstacle, number in untouched.items()
        ]

    def _embolden(
        self, row: int, text: Text, document: Document, colouring: Colouring
    ) -> str | None:
        """Gives the reason if the cell cannot show its selection."""
        cell, paragraph = self._worksheet.cell(row, self._column), text.whole
        string = None if self._is_computed(row) else self._worksheet.string(cell)
        if document.text != paragraph.text:  # It was read from marks.
            if string is None or not is_copy_of(paragraph.text, document.text):
                return "the text differs from its marked copy"
            string, paragraph = plain_string(cell, document.text), Paragraph(document.text)
        if not (changes := paragraph.changes(document)):
            return None
        if string is None:
            return "a formula or a number cannot be partly bold"
        if self._is_bold(cell) and find(string, "r") is None:
            return "the cell is bold already"
        if self._is_linked(row):
            return "a link is bold whole or not at all"
        colour = colouring.on(self._backdrop(row, cell), text.place)
        self._worksheet.set_string(
            cell, restyled(string, changes, self._worksheet.book.font(cell), colour)
        )
        return None

    def _is_bold(self, cell: Element) -> bool:
        return bool(switch(self._worksheet.book.font(cell), "b"))

    def _backdrop(self, row: int, cell: Element) -> Iterator[Fill]:
        if self._is_ruled(row):
            yield UNKNOWN
        yield self._worksheet.book.fill(cell)
        if self._is_painted(row) or self._has_picture:
            yield UNKNOWN

    def _declared_header(self, rows: int) -> int | None:
        """That of a table or a filter that holds most of the sheet."""
        main = (
            each for each in self._sortables if 2 * (each.area.bottom - each.area.top + 1) > rows
        )
        return min((each.header_row for each in main if each.header_row), default=None)

    def _added_columns(self, notices: list[str]) -> Sequence[int]:
        """An earlier run's, or else the first two free ones that follow the table."""
        table = self.table
        if table.earlier_results is not None:
            return self._columns[table.margin + table.earlier_results :][:2]
        first = self._first_free_pair()
        if first >= LAST_COLUMN:
            raise EmphasisError(f"The sheet “{self.title}” has no two free columns. Remove some.")
        columns, headings = [first, first + 1], added_headings(table.header)
        self._worksheet.add_columns(columns, _ADDED_WIDTH)
        if table.header_number:
            like = self._worksheet.cell(table.header_number, self._column)
            for column, heading in zip(columns, headings, strict=True):
                self._worksheet.set_text(table.header_number, column, heading, like)
        for each in self._around:
            if each.extend(columns, headings, table.header_number):
                continue
            cause = (
                "Other cells are in the way. Insert two empty columns right after the table"
                if first != each.area.right + 1
                else "Its headings are in another row than theirs. Give it a sheet of its own"
            )
            notices.append(
                f"The added columns could not join a table or filter in “{self.title}”, so sorting "
                f"it will not move them. {cause} in your original file, and emphasise it again."
            )
        return columns

    def _first_free_pair(self) -> int:
        table, worksheet = self.table, self._worksheet
        top = table.header_number or table.rows[0].number
        merges = (area for area in worksheet.areas("mergeCells/mergeCell") if area.bottom >= top)
        tidied = (*(area.columns for area in merges), *worksheet.hidden_columns())
        others = (e.area for e in self._sortables if e.table_part or e not in self._around)
        blocks = {area.columns for area in (*worksheet.formulas, *others) if area.bottom >= top}
        taken = set[int]().union(*blocks, *(own for own in tidied if len(own) < _WIDEST_BLOCK))
        for own in (own for row, own in worksheet.cells.items() if row >= top):
            taken.update(column for column, cell in own.items() if len(cell))
        headed = max(index for index, heading in enumerate(table.header) if heading)
        start = self._columns[table.margin + headed] if table.header_number else self._column
        start = min([start, *(each.area.right for each in self._around)])
        return next(column for column in count(start) if taken.isdisjoint((column, column + 1)))
