"""CSV and TSV files, as spreadsheets in any locale save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

import clevercsv

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.files import LINE_END, MAX_FILE_BYTES, decode, read_bytes
from emphasis_core.formats.protocol import ReadOptions, SaveOptions
from emphasis_core.formats.tables.csv_writing import OwnCell, QuotedCell, delimited, unguarded
from emphasis_core.formats.tables.headings import (
    HEADER_SEARCH_ROWS,
    TableRow,
    extent,
    header_position,
    names_text,
)
from emphasis_core.formats.tables.results import added_headings, headed_like_results, results
from emphasis_core.formats.tables.source import TableFile
from emphasis_core.formats.tables.table import find_table

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}

_SAMPLED = 200_000
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)
_BETWEEN_OUR_HEADINGS = re.compile(r"([^\w\n ])emphasised(?:_\d+)?\1top_words")
_NO_SEPARATOR = "\0"


class Delimited(TableFile):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        name, notices = path.name, list[str]()
        saved = decode(read_bytes(path), name, options.encoding, notices).removesuffix("\x1a")
        text, self._line_ends = LINE_END.sub("\n", saved), re.findall(r"\r{0,2}\n|\r", saved)
        csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
        separator = None if options.separator is None else _named_separator(options.separator)
        self._declaration = ""
        if declared := _SEPARATOR_LINE.match(text):
            text, separator = text[declared.end() :], separator or declared[1]
            self._declaration = declared[0]
        if not separator:
            separator = _find_separator(text, name, options.column)
            if separator == _NO_SEPARATOR and "," in text:
                notices.append("It was read as one column. If that is wrong, name its separator.")
        self._separator = separator.replace(_NO_SEPARATOR, "\t" if _is_tsv(name) else ",")
        self._lines, self._parsed_separator = text.split("\n"), separator
        self._grid = _grid(text, name, separator, options, notices)
        grid = self._grid
        if any(headed_like_results(row.cells) for row in grid[: 2 * HEADER_SEARCH_ROWS]):
            grid = [TableRow(row.number, list(map(unguarded, row.cells))) for row in grid]
        super().__init__(find_table(grid, name, options))
        self.notices[:0] = notices
        self.texts = [self.table.text(row, f"line {row.number}") for row in self.table.rows]

    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        return delimited(self._all_rows(documents), self._separator, options, self._declaration)

    def _all_rows(self, documents: Iterable[Document]) -> Iterator[Sequence[str]]:
        """Titles, empty rows and empty columns on the left stay where they were."""
        table, earlier = self.table, self.table.earlier_results
        at = table.margin + (len(table.header) if earlier is None else earlier)
        added = {row.number: results(own) for row, own in zip(table.rows, documents, strict=True)}
        headings = added_headings(table.header) if earlier is None else []
        if table.header_number and headings:
            added[table.header_number] = headings
        for row in self._grid[1:] if self._declaration else self._grid:
            if not table.header_number and row.number == table.rows[0].number:
                yield [*[""] * table.margin, *table.header, *headings]
            cells: list[str] = list(self._as_saved(row))
            if ours := added.get(row.number):
                cells = [*cells[:at], *[""] * (at - len(cells)), *ours, *cells[at + len(ours) :]]
            yield cells

    def _as_saved(self, row: TableRow) -> Iterator[OwnCell]:
        """Its cells, with their own line ends and quotes."""
        first, separator = row.number - 1, self._parsed_separator
        lines = self._lines[first : row.number + "".join(row.cells).count("\n")]
        pieces, at, numbers = separator.join(lines).split(separator), 0, count(first)
        for cell in row.cells:
            kind = QuotedCell if pieces[at].lstrip(" ").startswith('"') else OwnCell
            yield kind(re.sub("\n", lambda _: self._line_ends[next(numbers)], cell))
            at += 1 + cell.count(separator) + cell.count("\n")


def _grid(
    text: str, name: str, separator: str, options: ReadOptions, notices: list[str]
) -> list[TableRow]:
    grid = _parse_leniently(text, separator, name)
    filled = [row for row in grid if extent(row.cells)]
    body = filled[header_position(filled, options.column) :] if filled else []
    for row in body:
        if extent(row.cells) > len(body[0].cells):
            raise EmphasisError(
                f"{name}, line {row.number}: {extent(row.cells)} cells under {len(body[0].cells)} "
                f"headings. Put double quotes around any text that contains {separator!r}."
            )
    if swallowing := next((row for row in body if _holds_rows(row, separator)), None):
        notices.append(
            f"The quote on line {swallowing.number} makes one cell of several lines that look like "
            'rows. If they are, write that quote as "".'
        )
    return grid


def _holds_rows(row: TableRow, separator: str) -> bool:
    """Whether a cell has a line break, and as many separators on a later line as a row has."""
    later = (line for cell in row.cells if "\n" in cell for line in cell.split("\n")[1:-1])
    return any(line.count(separator) == len(row.cells) - 1 > 0 for line in later)


def _is_tsv(name: str) -> bool:
    return name.lower().endswith(".tsv")


def _find_separator(text: str, name: str, column: str | None) -> str:
    """CleverCSV's answer, or else the extension's, if it makes a table of the first lines."""
    head = "\n".join(islice(filter(str.strip, text[:_SAMPLED].split("\n")), 2 * HEADER_SEARCH_ROWS))
    dialect = clevercsv.Detector().detect(head, delimiters=SEPARATORS.values())
    detected = (dialect and dialect.delimiter) or _NO_SEPARATOR
    if ours := _BETWEEN_OUR_HEADINGS.search(head):
        return ours[1]
    likeliest_first = ("\t", detected) if _is_tsv(name) else (detected, ",")
    fitting = (s for s in likeliest_first if _makes_a_table(head, s, name, column))
    return next(fitting, _NO_SEPARATOR)


def _makes_a_table(head: str, separator: str, name: str, column: str | None) -> bool:
    """No library can tell two columns from one with commas in it.

    So the separator must also give a header that names the texts, or else rows of one width.
    """
    rows = (row for row in _parse(head, separator, name, strict=False) if extent(row.cells))
    sample = list(islice(rows, HEADER_SEARCH_ROWS))
    body = sample[header_position(sample, column) :] if sample else []
    if not body or len(body[0].cells) < 2:
        return False
    even = sum(len(row.cells) == len(body[0].cells) for row in body) > 0.6 * len(sample)
    lone_heading = names_text([head.partition("\n")[0].strip('"')], column)
    # People put a space after the commas of a sentence, and programs put none after a separator.
    is_prose = separator != "\t" and all(
        line.count(separator) == line.count(f"{separator} ") and line[:1].isalpha()
        for line in head.split("\n")
    )
    is_terse = all(len(cell.split()) <= 1 for cell in body[0].cells)
    is_regular = even and not lone_heading and (is_terse or not is_prose)
    return names_text(body[0].cells, column) or is_regular


def _named_separator(given: str) -> str:
    """A character, or its name."""
    separator = {**SEPARATORS, "\\t": "\t", "none": _NO_SEPARATOR}.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n':
        raise EmphasisError(
            f"{given!r} cannot separate cells. Give one character, {', '.join(SEPARATORS)} or none."
        )
    return separator


def _parse_leniently(text: str, separator: str, name: str) -> list[TableRow]:
    """Many programs write tabs or a single column with no quoting, so a quote there may be text."""
    if separator not in ("\t", _NO_SEPARATOR):
        return list(_parse(text, separator, name))
    with suppress(EmphasisError):
        rows = list(_parse(text, separator, name))
        if not any("\n" in cell and separator in cell for row in rows for cell in row.cells):
            return rows
    lines = enumerate(text.removesuffix("\n").split("\n"), start=1)
    return [TableRow(number, line.split(separator)) for number, line in lines]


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
