"""One sheet's XML, as cells by row and column."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import deepcopy

from openpyxl.utils import coordinate_to_tuple, get_column_letter

from emphasis_core.formats.office.xml import Element, find, find_all, is_true
from emphasis_core.formats.office.xml_editing import new, remove
from emphasis_core.formats.tables.workbook.area import Area
from emphasis_core.formats.tables.workbook.book import Book
from emphasis_core.formats.tables.workbook.strings import plain_string, shown, string_text


class Worksheet:
    def __init__(self, book: Book, part: str) -> None:
        self.book, self.part, self.root = book, part, book.package.xml(part)
        self.cells: dict[int, dict[int, Element]] = {}
        """By row, then by column."""
        self.formulas: list[Area] = []
        """The cell of each, or all the cells that an array formula fills."""
        number = 0
        for row in find_all(self.root, "sheetData/row"):
            number, column = int(row.get("r", number + 1)), 0
            for cell in find_all(row, "c"):
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                self.cells.setdefault(number, {})[column] = cell
                if (formula := cell.find("{*}f")) is not None:
                    own = Area(column, number, column, number)
                    fills = formula.get("t") != "shared" and formula.get("ref")
                    self.formulas.append(Area.parse(fills) if fills else own)

    def cell(self, row: int, column: int) -> Element | None:
        return self.cells.get(row, {}).get(column)

    def string(self, cell: Element | None) -> Element | None:
        """None for a number, a formula or an empty cell."""
        if cell is None or find(cell, "f") is not None:
            return None
        if cell.get("t") == "s" and (index := cell.findtext("{*}v")):
            return self.book.strings[int(index)]
        return find(cell, "is")

    def text(self, cell: Element | None) -> str:
        """For a formula, its last stored value."""
        if cell is None or not len(cell):
            return ""
        if (string := self.string(cell)) is not None:
            return string_text(string)
        stored, kind = cell.findtext("{*}v", ""), cell.get("t", "n")
        if not stored or kind in ("str", "e", "d"):
            return shown(stored)
        if kind == "s":
            return string_text(self.book.strings[int(stored)])
        return str(is_true(stored)).upper() if kind == "b" else self.book.number_text(cell, stored)

    def filled_rows(self) -> dict[int, dict[int, str]]:
        """Every text that is not empty, by row from the top and then by column."""
        rows = {
            row: {column: text for column, cell in own.items() if (text := self.text(cell))}
            for row, own in sorted(self.cells.items())
        }
        return {row: texts for row, texts in rows.items() if texts}

    def areas(self, path: str, name: str = "ref") -> Iterator[Area]:
        """Those that the elements at a path refer to."""
        for element in find_all(self.root, path):
            yield from map(Area.parse, element.get(name, "").split())

    def conditionally_formatted(self) -> Iterator[Area]:
        yield from self.areas("conditionalFormatting", "sqref")
        for newer in self.root.iterfind(".//{*}conditionalFormatting/{*}sqref"):
            yield from map(Area.parse, (newer.text or "").split())

    def hidden_columns(self) -> Iterator[range]:
        ranges = find_all(self.root, "cols/col")
        return (_columns_of(each) for each in ranges if is_true(each.get("hidden")))

    def set_string(self, cell: Element, string: Element) -> None:
        """It stands in the cell itself, so the table of shared strings needs no change."""
        remove(cell, ["v", "is"])
        cell.set("t", "inlineStr")
        cell.insert(0, string)
        self.mark_edited()

    def set_text(self, row: int, column: int, text: str, like: Element | None) -> None:
        """The row must have a cell already. A new cell gets the style of `like`."""
        cell = self.cell(row, column)
        if self.text(cell) == text:
            return
        if cell is None:
            cell = self._new_cell(row, column)
        if not len(cell) and like is not None and like.get("s"):
            cell.set("s", like.get("s"))
        self.set_string(cell, plain_string(cell, text))

    def add_columns(self, columns: Sequence[int], width: float) -> None:
        """Give each a range of its own, cut out of any that holds it: ranges may not overlap."""
        if (ranges := find(self.root, "cols")) is None:
            self.root.find("{*}sheetData").addprevious(ranges := new(self.root, "cols"))
        for column in columns:
            own = new(ranges, "col")
            for old in [each for each in find_all(ranges, "col") if column in _columns_of(each)]:
                own, span = deepcopy(old), _columns_of(old)
                for first, last in ((span[0], column - 1), (column + 1, span[-1])):
                    if first <= last:
                        ranges.append(rest := deepcopy(old))
                        rest.attrib.update({"min": str(first), "max": str(last)})
                ranges.remove(old)
            own.attrib.pop("hidden", None)
            own.attrib.update({"min": str(column), "max": str(column)})
            own.attrib.update({"width": str(width), "customWidth": "1"})
            ranges.append(own)
        ranges[:] = sorted(find_all(ranges, "col"), key=lambda each: int(each.get("min")))
        for dimension in find_all(self.root, "dimension"):
            area = Area.parse(dimension.get("ref"))
            dimension.set("ref", area._replace(right=max(area.right, *columns)).reference())
        self.mark_edited()

    def mark_edited(self) -> None:
        self.book.package.mark_edited(self.part)

    def _new_cell(self, number: int, column: int) -> Element:
        cells = self.cells[number]
        columns = sorted(cells)
        row = cells[columns[0]].getparent()
        cells[column] = new(row, "c", r=f"{get_column_letter(column)}{number}")
        row.insert(bisect_left(columns, column), cells[column])
        row.attrib.pop("spans", None)  # An optional hint at its first and last column.
        return cells[column]


def _columns_of(column_range: Element) -> range:
    return range(int(column_range.get("min")), int(column_range.get("max")) + 1)
