"""What the files that hold a table have in common."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from emphasis_core.document import Document
from emphasis_core.formats.protocol import SourceFile
from emphasis_core.formats.tables.headings import TableRow, fold
from emphasis_core.formats.tables.table import Table


class TableFile(SourceFile):
    def __init__(self, table: Table) -> None:
        self.table, self.notices, self.column_names = table, table.notices, table.header
        self.titles, self.header = [row.cells for row in table.titles], table.header
        self.text_column, self.earlier_results = table.column, table.earlier_results

    def rows(self, documents: Iterable[Document]) -> Iterator[tuple[Sequence[str], Document]]:
        return zip(map(self.table.padded, self.table.rows), documents, strict=True)


def stacked(tables: Mapping[str, Table]) -> Table:
    """Several sheets as one table, which starts with a column of their titles.

    Their texts share a column, and so do columns with the same heading.
    """
    first, *others = tables.values()
    if not others:
        return first
    header, places, rows = ["sheet"], dict[object, int](), []
    for title, table in tables.items():
        own = {}
        for index, key in _keyed_columns(table):
            if key not in places:
                places[key] = len(header)
                header.append(table.header[index])
            own[places[key]] = index
        for row in table.rows:
            cells = (row.cell(own[at]) if at in own else "" for at in range(1, len(header)))
            rows.append(TableRow(row.number, [title, *cells]))
    titles = [row for table in tables.values() for row in table.titles]
    return Table(header, rows, places[None], [], first.is_named, titles=titles)


def _keyed_columns(table: Table) -> Iterator[tuple[int, object]]:
    """The texts' key is None. An earlier run's columns are left out, to be written anew."""
    seen, earlier = Counter[str](), table.earlier_results
    for index, heading in enumerate(map(fold, table.header)):
        if index == table.column:
            yield index, None
        elif earlier is None or index not in (earlier, earlier + 1):
            seen[heading] += 1
            yield index, (heading, seen[heading])
