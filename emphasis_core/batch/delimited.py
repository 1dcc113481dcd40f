"""CSV and TSV files, as spreadsheets in any locale save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import clevercsv

from emphasis_core.batch.table import (
    HEADER_SEARCH_ROWS,
    Table,
    TableRow,
    extent,
    find_table,
    header_position,
    names_text,
)
from emphasis_core.errors import EmphasisError
from emphasis_core.exports.segments import without_controls
from emphasis_core.files import MAX_FILE_BYTES

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}

_SAMPLED = 200_000
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*%?")
_NO_SEPARATOR = "\0"


def read_delimited(text: str, name: str, column: str | None, separator: str | None) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    if declared := _SEPARATOR_LINE.match(text):
        text, separator = text[declared.end() :], separator or declared[1]
    separator = separator or _find_separator(text, name, column)
    if separator == _NO_SEPARATOR:
        return find_table(_single_column(text, name), name, column)
    grid = [row for row in _parse_leniently(text, separator, name) if extent(row.cells)]
    body = grid[header_position(grid, column) :] if grid else []
    for row in body:
        if extent(row.cells) > len(body[0].cells):
            raise EmphasisError(
                f"{name}, line {row.number}: {extent(row.cells)} cells under {len(body[0].cells)} "
                f"headings. Put double quotes around any text that contains {separator!r}."
            )
    return find_table(grid, name, column)


def write_delimited(path: Path, rows: Iterable[Sequence[str]], separator: str) -> None:
    """The byte order mark tells Excel that the file is UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(map(_defuse, row) for row in rows)


def _defuse(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a cell as a formula."""
    cell = without_controls(cell)
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _find_separator(text: str, name: str, column: str | None) -> str:
    """CleverCSV names the likeliest separator, but cannot tell it from the commas in one column.

    So it must also give a header that names the texts, or else rows of one width.
    """
    head = "\n".join(islice(filter(str.strip, text[:_SAMPLED].split("\n")), 2 * HEADER_SEARCH_ROWS))
    dialect = clevercsv.Detector().detect(head, delimiters=SEPARATORS.values())
    separator = (dialect and dialect.delimiter) or _NO_SEPARATOR
    rows = (row for row in _parse(head, separator, name, strict=False) if extent(row.cells))
    sample = list(islice(rows, HEADER_SEARCH_ROWS))
    body = sample[header_position(sample, column) :] if sample else []
    if not body or len(body[0].cells) < 2:
        return _NO_SEPARATOR
    even = sum(len(row.cells) == len(body[0].cells) for row in body) > 0.6 * len(sample)
    lone_heading = names_text([head.partition("\n")[0].strip('"')], column)
    is_table = names_text(body[0].cells, column) or (even and not lone_heading)
    return separator if is_table else _NO_SEPARATOR


def parse_separator(given: str) -> str:
    """A character, or its name."""
    separator = {**SEPARATORS, "\\t": "\t", "none": _NO_SEPARATOR}.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n':
        raise EmphasisError(
            f"{given!r} cannot separate cells. Give one character, {', '.join(SEPARATORS)} or none."
        )
    return separator


def _single_column(text: str, name: str) -> list[TableRow]:
    with suppress(EmphasisError):
        return list(_parse(text, _NO_SEPARATOR, name))
    return [TableRow(number, [line]) for number, line in enumerate(text.split("\n"), start=1)]


def _parse_leniently(text: str, separator: str, name: str) -> list[TableRow]:
    try:
        return list(_parse(text, separator, name))
    except EmphasisError:
        if separator != "\t":
            raise
    # Many programs write tab-separated files with no quoting at all.
    return [
        TableRow(number, line.split("\t")) for number, line in enumerate(text.split("\n"), start=1)
    ]


def _parse(text: str, separator: str, name: str, *, strict: bool = True) -> Iterator[TableRow]:
    # Hand-typed files put a space after every separator, also before an opening quote.
    first_line = next((line for line in text[:10_000].split("\n") if separator in line), "")
    spaced = first_line.count(separator) == first_line.count(f"{separator} ") > 0
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, strict=strict, skipinitialspace=spaced
    )
    line = 1
    try:
        for cells in reader:
            yield TableRow(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise EmphasisError(
            f"{name}, line {line}: a quoted cell does not end properly. "
            'Close its quote, and write a quote inside it as "".'
        ) from error
