"""Write CSV and TSV that no spreadsheet runs as formulas."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

from emphasis_core.document import Document
from emphasis_core.exports.segments import without_controls
from emphasis_core.formats.protocol import SaveOptions, SourceFile
from emphasis_core.formats.tables.results import with_results
from emphasis_core.text.plurals import counted

_FORMULA = re.compile(r"[\0- \s]*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*%?")
# An equals sign at the start, a function's call, or a reference to another file or program.
_RUNS_CODE = re.compile(
    r"""\A[\0- \s]*[=＝] | [^\W\d][\d.]{0,9}[(（] | [A-Z]{2}\s+\( | \(\s*" | ![\w$'] | '\s*!""",
    re.VERBOSE,
)


class OwnCell(str):
    """The user's cell in a file that keeps its format. It is guarded only if it could run code."""


class QuotedCell(OwnCell):
    """One that the user's file had in quotes."""


def _converted(
    source: SourceFile, documents: Iterable[Document], options: SaveOptions, separator: str
) -> bytes:
    options.notices += source.converting_notices
    table = with_results(source, source.rows(documents))
    return delimited(chain(source.titles, table), separator, options)


as_csv, as_tsv = partial(_converted, separator=","), partial(_converted, separator="\t")


def delimited(
    rows: Iterable[Sequence[str]], separator: str, options: SaveOptions, declaration: str = ""
) -> bytes:
    """`declaration` is a `sep=` line. The byte order mark tells Excel that the file is UTF-8."""
    lines, risky = [declaration] if declaration else [], 0
    for row in rows:
        cells = [cell if isinstance(cell, OwnCell) else without_controls(cell) for cell in row]
        lines.append(separator.join(_field(cell, separator) for cell in cells))
        risky += sum(map(_is_risky, cells))
    if risky:
        options.notices.append(
            f"{counted(risky, 'cell starts', 'cells start')} with =, +, - or @, and got a "
            "leading apostrophe so that no spreadsheet runs a formula. An .xlsx output needs none."
        )
    return "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig")


def _field(cell: str, separator: str) -> str:
    """The csv module would also quote the user's own `12" pan`, which reads back well without."""
    special = f"{separator}\r\n" if isinstance(cell, OwnCell) else f'{separator}\r\n"'
    if isinstance(cell, QuotedCell) or any(sign in cell for sign in special):
        return '"' + guarded(cell).replace('"', '""') + '"'
    return guarded(cell)


def guarded(cell: str) -> str:
    """With an apostrophe, if a spreadsheet would take the cell for a formula."""
    return f"'{cell}" if _is_risky(cell) else cell


def unguarded(cell: str) -> str:
    """A cell of our own output, as it was before it got its apostrophe."""
    return cell[1:] if cell.startswith("'") and _is_risky(cell[1:]) else cell


def _is_risky(cell: str) -> bool:
    if not _FORMULA.match(cell) or _NUMBER.fullmatch(cell):
        return False
    return not isinstance(cell, OwnCell) or bool(_RUNS_CODE.search(cell))
