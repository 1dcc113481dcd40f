"""Write CSV and TSV that no spreadsheet runs as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from emphasis_core.document import Document
from emphasis_core.exports.segments import without_controls
from emphasis_core.formats.protocol import SaveOptions, SourceFile
from emphasis_core.formats.tables.results import with_results
from emphasis_core.text.plurals import counted

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*%?")


def as_csv(source: SourceFile, documents: Iterable[Document], options: SaveOptions) -> bytes:
    return delimited(_converted(source, documents, options), ",", options)


def as_tsv(source: SourceFile, documents: Iterable[Document], options: SaveOptions) -> bytes:
    return delimited(_converted(source, documents, options), "\t", options)


def delimited(
    rows: Iterable[Sequence[str]], separator: str, options: SaveOptions, declaration: str = ""
) -> bytes:
    """`declaration` is a `sep=` line. The byte order mark tells Excel that the file is UTF-8."""
    file, risky = io.StringIO(), 0
    if declaration:
        file.write(f"{declaration}\r\n")
    writer = csv.writer(file, delimiter=separator)
    for row in rows:
        cells = list(map(without_controls, row))
        writer.writerow(map(guarded, cells))
        risky += sum(map(_is_risky, cells))
    if risky:
        options.notices.append(
            f"{counted(risky, 'cell starts', 'cells start')} with =, +, - or @, and got a "
            "leading apostrophe so that no spreadsheet runs a formula. An .xlsx output needs none."
        )
    return file.getvalue().encode("utf-8-sig")


def guarded(cell: str) -> str:
    """With an apostrophe, if a spreadsheet would take the cell for a formula."""
    return f"'{cell}" if _is_risky(cell) else cell


def unguarded(cell: str) -> str:
    """A cell of our own output, as it was before it got its apostrophe."""
    return cell[1:] if cell.startswith("'") and _is_risky(cell[1:]) else cell


def _is_risky(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def _converted(
    source: SourceFile, documents: Iterable[Document], options: SaveOptions
) -> Iterator[Sequence[str]]:
    options.notices += source.converting_notices
    yield from source.titles
    yield from with_results(source.header, source.rows(documents), source.earlier_results)
