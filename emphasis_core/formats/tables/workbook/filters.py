"""A sheet's tables and its filter. Excel sorts just their columns, so ours must join them."""

from collections.abc import Sequence
from dataclasses import dataclass

from emphasis_core.formats.office.xml import Element, attribute, find, find_all
from emphasis_core.formats.office.xml_editing import new
from emphasis_core.formats.tables.workbook.area import Area
from emphasis_core.formats.tables.workbook.worksheet import Worksheet

_FILTER_NAME = "_xlnm._FilterDatabase"


@dataclass(frozen=True)
class Sortable:
    """What Format as Table makes, or else the sheet's own filter."""

    sheet: Worksheet
    element: Element
    table_part: str | None

    @property
    def area(self) -> Area:
        return Area.parse(self.element.get("ref"))

    @property
    def header_row(self) -> int | None:
        return None if self.element.get("headerRowCount") == "0" else self.area.top

    @property
    def totals_row(self) -> int | None:
        return self.area.bottom if self.element.get("totalsRowCount", "0") != "0" else None

    @property
    def is_painted(self) -> bool:
        return bool(attribute(self.element, "tableStyleInfo", "name"))

    def extend(
        self, columns: Sequence[int], headings: Sequence[str], header_row: int | None
    ) -> bool:
        """Whether it could be. They must adjoin it, and a table's header cells must name them."""
        if self.area.right >= columns[-1]:
            return True
        if columns[0] > self.area.right + 1:
            return False
        if not self.table_part:
            _widen([self.element, *find_all(self.sheet.root, "sortState")], columns[-1])
            self._rename_filter()
            return True
        if self.header_row not in (None, header_row):
            return False
        _widen([self.element], columns[-1])
        for heading in headings:
            self._add_table_column(self.table_part, heading)
        self.sheet.book.package.mark_edited(self.table_part)
        return True

    def _add_table_column(self, part: str, heading: str) -> None:
        listing, package = self.element.find("{*}tableColumns"), self.sheet.book.package
        number = str(max(int(each.get("id")) for each in find_all(listing, "tableColumn")) + 1)
        _append(listing, column := new(listing, "tableColumn", id=number, name=heading))
        if self.element.get("tableType", "worksheet") != "worksheet":
            column.set("uniqueName", heading)
        for query in package.related(part, "queryTable"):
            if (refresh := find(package.xml(query), "queryTableRefresh")) is not None:
                column.set("queryTableFieldId", _add_unbound_field(refresh, number))
                package.mark_edited(query)

    def _rename_filter(self) -> None:
        """The workbook repeats a filter's area under a hidden name, which LibreOffice goes by."""
        book = self.sheet.book
        parts = book.package.targets(book.package.main, "worksheet")
        sheets = [
            parts.get(attribute(e, "", "id") or "") for e in find_all(book.root, "sheets/sheet")
        ]
        wanted = (_FILTER_NAME, str(sheets.index(self.sheet.part)))
        for name in find_all(book.root, "definedNames/definedName"):
            title, _, cells = (name.text or "").rpartition("!")
            if (name.get("name"), name.get("localSheetId")) == wanted and cells.startswith("$"):
                name.text = f"{title}!{self.area.reference('$')}"
                book.package.mark_edited(book.package.main)


def sortables(sheet: Worksheet) -> list[Sortable]:
    package = sheet.book.package
    tables = [Sortable(sheet, package.xml(p), p) for p in package.related(sheet.part, "table")]
    filters = (each for each in find_all(sheet.root, "autoFilter") if each.get("ref"))
    return tables + [Sortable(sheet, each, None) for each in filters]


def _widen(owners: Sequence[Element], right: int) -> None:
    """With the filter and the last sort that lie inside them."""
    for owner in owners:
        for each in owner.iter("{*}table", "{*}autoFilter", "{*}sortState"):
            if each.get("ref"):
                area = Area.parse(each.get("ref"))
                each.set("ref", area._replace(right=max(area.right, right)).reference())


def _add_unbound_field(refresh: Element, table_column: str) -> str:
    """Tell a query of a column that it must keep when it is refreshed. Gives the field's id."""
    fields, number = refresh.find("{*}queryTableFields"), refresh.get("nextId", "1")
    _append(
        fields, new(fields, "queryTableField", id=number, dataBound="0", tableColumnId=table_column)
    )
    refresh.set("nextId", str(int(number) + 1))
    refresh.set("unboundColumnsRight", str(int(refresh.get("unboundColumnsRight", 0)) + 1))
    return str(number)


def _append(listing: Element, entry: Element) -> None:
    listing.append(entry)
    listing.set("count", str(len(listing)))
