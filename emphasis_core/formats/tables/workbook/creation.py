"""A new workbook of any file's texts, with real bold in their cells."""

import errno
import io
import os
from collections.abc import Iterable, Sequence

import openpyxl
from lxml.etree import SerialisationError
from openpyxl.styles import Alignment, Font

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.formats.marks import is_copy_of
from emphasis_core.formats.office.colouring import Colouring
from emphasis_core.formats.office.package import Package
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import SaveOptions, SourceFile
from emphasis_core.formats.tables.results import as_read_from_a_cell, with_results
from emphasis_core.formats.tables.workbook.area import LAST_ROW
from emphasis_core.formats.tables.workbook.book import Book
from emphasis_core.formats.tables.workbook.strings import (
    check_fits_a_cell,
    escaped,
    plain_string,
    restyled,
)
from emphasis_core.formats.tables.workbook.worksheet import Worksheet


def as_workbook(source: SourceFile, documents: Iterable[Document], options: SaveOptions) -> bytes:
    header_row, scored = len(source.titles) + 1, list(source.rows(documents))
    rows = [*source.titles, *with_results(source, scored)]
    package = Package(_plain_workbook(rows, header_row), "The workbook", "workbook")
    book, colouring = Book(package), Colouring(options)
    sheet = Worksheet(book, package.related(package.main, "worksheet")[0])
    for row, (_, document) in enumerate(scored, start=header_row + 1):
        cell, shown = sheet.cell(row, source.text_column + 1), as_read_from_a_cell(document)
        text, changes = shown.text, Paragraph(shown.text).changes(shown)
        if changes and is_copy_of(sheet.text(cell), text):
            colour = colouring.on([], f"row {row}")
            sheet.set_string(
                cell, restyled(plain_string(cell, text), changes, book.font(cell), colour)
            )
    colouring.report()
    return package.save(options.notices)


def _plain_workbook(rows: Sequence[Sequence[str]], header_row: int) -> bytes:
    if len(rows) > LAST_ROW:
        raise EmphasisError("There are more rows than a workbook holds. Write .csv instead.")
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title, sheet.sheet_format.defaultColWidth = "Emphasis", 30
    bold, wrapped = Font(bold=True), Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(rows, start=1):
        for column, text in ((column, text) for column, text in enumerate(row, start=1) if text):
            check_fits_a_cell(text, number)
            cell = sheet.cell(number, column, escaped(text))
            cell.data_type = "s"  # Or openpyxl would store "=1+1" as a formula.
            cell.quotePrefix = text[0] in "=+-@"
            if number >= header_row:
                cell.alignment = wrapped
            if number == header_row:
                cell.font = bold
    file = io.BytesIO()
    try:
        book.save(file)
    except SerialisationError as error:  # It writes a scratch file first, and that disk is full.
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
    return file.getvalue()
