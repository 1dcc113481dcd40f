"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import datetime, time
from functools import partial
from itertools import accumulate, pairwise
from operator import is_not
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.styles import Alignment, Font
from openpyxl.utils.escape import unescape

from emphasis_core.batch.table import MAX_COLUMNS, Table, TableRow, find_table, fold
from emphasis_core.errors import EmphasisError, brief
from emphasis_core.exports.segments import without_controls

MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 10_000_000
_WIDEST_GAP = 3
_LONGEST_CELL = 32_767
_MOST_ROWS = 1_048_576


class TypedCell(str):
    """A number or a date as text. Written to a workbook, it is that number or date again."""

    value: Any
    number_format: str


def read_workbook(data: bytes, name: str, column: str | None, sheet: str | None) -> Table:
    """Read the sheet asked for, or else the visible one with the most texts."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise EmphasisError(
                f"{name} unpacks to {unpacked / 1e6:.0f} MB, and the limit is "
                f"{MAX_UNPACKED_BYTES / 1e6:.0f} MB. Split it, or save the sheet as CSV."
            )
        with (
            warnings.catch_warnings(action="ignore"),  # About styles, which are not read.
            closing(
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            ) as book,
        ):
            return _best_table(book, name, column, sheet)
    except EmphasisError:
        raise
    except Exception as error:  # A broken workbook fails in zipfile, in XML parsers or in openpyxl.
        raise EmphasisError(
            f"{name} is not a readable workbook: {brief(error)}. "
            "Save it as .xlsx, without a password."
        ) from error


def write_workbook(path: Path, rows: Iterable[Sequence[str]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Emphasis")
    sheet.sheet_format.defaultColWidth = 30
    bold, wrapped = Font(bold=True), Alignment(wrap_text=True, vertical="top")
    try:
        for number, row in enumerate(rows, start=1):
            if number > _MOST_ROWS or max(map(len, row)) > _LONGEST_CELL:
                raise EmphasisError(
                    f"Row {number} is more than a workbook holds. Write .csv or .jsonl instead."
                )
            cells = [_cell(sheet, text) for text in row]
            for cell in cells:
                cell.alignment = wrapped
                if number == 1:
                    cell.font = bold
            sheet.append(cells)
    finally:
        book.save(path)  # Also after a failure: saving is what removes openpyxl's own scratch file.


def _best_table(book: Any, name: str, column: str | None, wanted: str | None) -> Table:
    sheets = [
        sheet
        for sheet in book.worksheets
        if (fold(sheet.title) == fold(wanted) if wanted else sheet.sheet_state == "visible")
    ]
    if not sheets:
        raise EmphasisError(
            f"{name} has no sheet {wanted!r}. Name one of {', '.join(map(repr, book.sheetnames))}."
        )
    tables, errors = [], []
    for sheet in sheets:
        try:
            tables.append((sheet.title, find_table(_rows(sheet, name), name, column)))
        except EmphasisError as error:
            errors.append(error)
    if not tables:
        raise errors[0]
    title, table = max(tables, key=lambda found: len(found[1].rows))
    if len(book.worksheets) > 1:
        table.notices.append(f"Read the sheet {title!r}; the other sheets are not in the output.")
    return table


def _rows(sheet: Any, name: str) -> Iterator[TableRow]:
    """Cells far out to the right, such as a stray one in the last column, close up to the table."""
    sheet.reset_dimensions()  # Some programs record a wrong size.
    rows, count = {}, 0
    for number, padded in enumerate(sheet.iter_rows(), start=1):
        cells = list(filter(partial(is_not, EMPTY_CELL), padded))
        count += len(cells) + 1
        if count > MAX_CELLS:
            raise EmphasisError(f"{name} has over {MAX_CELLS:,} cells in one sheet. Split it.")
        if filled := {cell.column - 1: text for cell in cells if (text := _text(cell))}:
            rows[number] = filled
    used = sorted({column for row in rows.values() for column in row})
    if len(used) > MAX_COLUMNS:
        raise EmphasisError(f"{name} has over {MAX_COLUMNS:,} columns in one sheet. Remove some.")
    gaps = (min(right - left, _WIDEST_GAP + 1) for left, right in pairwise([0, *used]))
    places = dict(zip(used, accumulate(gaps), strict=True))
    for number, row in rows.items():
        placed = {places[column]: text for column, text in row.items()}
        yield TableRow(number, [placed.get(place, "") for place in range(max(placed) + 1)])


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return re.sub(r"\r\n?", "\n", unescape(value or ""))
    if isinstance(value, bool):
        shown = str(value).upper()
    elif isinstance(value, datetime) and value.time() == time():
        shown = value.date().isoformat()
    elif isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        shown = str(value).zfill(len(cell.number_format))
    else:
        shown = f"{value:.15g}" if isinstance(value, float) else str(value)
    typed = TypedCell(shown)
    typed.value, typed.number_format = value, cell.number_format
    return typed


def _cell(sheet: Any, text: str) -> Any:
    if isinstance(text, TypedCell):
        cell = WriteOnlyCell(sheet, text.value)
        cell.number_format = text.number_format
        return cell
    cell = WriteOnlyCell(sheet, without_controls(text) or None)
    if text:
        cell.data_type = "s"  # Or openpyxl would store "=1+1" as a formula.
        cell.quotePrefix = text[0] in "=+-@"
    return cell
