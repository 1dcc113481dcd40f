"""The cells of a Word table: which are its header, and what its table style gives each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from emphasis_core.formats.office.inheritance import first_element, first_value
from emphasis_core.formats.office.word.styles import Styles
from emphasis_core.formats.office.xml import Element, attribute, find_all, is_true, name_of, switch

# The boxes under Table Design. Older files give them as the bits of one number.
_LOOK_BITS = {
    "firstRow": 0x20,
    "lastRow": 0x40,
    "firstColumn": 0x80,
    "lastColumn": 0x100,
    "noHBand": 0x200,
    "noVBand": 0x400,
}
_DEFAULT_LOOK = "04A0"
_LONGEST_HEADING = 4


@dataclass(frozen=True)
class Cell:
    is_header: bool
    styles: Sequence[Element]
    """The parts of the table style that apply to it, the one that counts first."""
    shadings: Sequence[Element | None]
    """Its own, then the table's."""


def cells_of(table: Element, styles: Styles) -> Iterator[tuple[Element, Cell]]:
    lineage = styles.lineage("table", attribute(table, "tblPr/tblStyle", "val"))
    parts = [(attribute(p, "", "type"), p) for s in lineage for p in find_all(s, "tblStylePr")]
    look, rows = _look(table), list(_inside(table, "tr"))
    band_sizes = [
        int(first_value([table, *lineage], f"tblPr/tblStyle{side}BandSize") or 1) or 1
        for side in ("Row", "Col")
    ]
    # Word ticks "Header Row" for every new table, so that alone does not tell.
    is_set_off = any(region == "firstRow" for region, _ in parts)
    has_header = "firstRow" in look and len(rows) > 1 and (is_set_off or _holds_labels(rows[0]))
    for row_index, row in enumerate(rows):
        cells = list(_inside(row, "tc"))
        is_header = bool(switch(row, "trPr/tblHeader")) or (has_header and row_index == 0)
        for index, cell in enumerate(cells):
            regions = _regions(look, (row_index, len(rows)), (index, len(cells)), band_sizes)
            own = [part for region in regions for name, part in parts if name == region] + lineage
            shadings = (
                first_element([cell, *own], "tcPr/shd"),
                first_element([row], "tblPrEx/shd"),
                first_element([table, *own], "tblPr/shd"),
            )
            yield cell, Cell(is_header, own, shadings)


def _inside(parent: Element, name: str) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls."""
    for child in find_all(parent, "*"):
        if name_of(child) == name:
            yield child
        elif name_of(child) in ("sdt", "sdtContent", "customXml"):
            yield from _inside(child, name)


def _look(table: Element) -> set[str]:
    bits = int(attribute(table, "tblPr/tblLook", "val") or _DEFAULT_LOOK, 16)
    named = {name: attribute(table, "tblPr/tblLook", name) for name in _LOOK_BITS}
    return {n for n, value in named.items() if (is_true(value) if value else bits & _LOOK_BITS[n])}


def _holds_labels(row: Element) -> bool:
    texts = ["".join(t.text or "" for t in cell.iter("{*}t")) for cell in _inside(row, "tc")]
    return all(len(t.split()) <= _LONGEST_HEADING and not t.endswith((".", "!")) for t in texts)


def _regions(
    look: set[str], row: tuple[int, int], column: tuple[int, int], band_sizes: Sequence[int]
) -> list[str]:
    """`row` and `column` are each an index and a count."""
    edges = (
        ("firstRow", "firstRow", row[0] == 0),
        ("lastRow", "lastRow", row[0] == row[1] - 1),
        ("firstCol", "firstColumn", column[0] == 0),
        ("lastCol", "lastColumn", column[0] == column[1] - 1),
    )
    regions = [region for region, box, is_there in edges if is_there and box in look]
    if "noHBand" not in look:
        regions.append(f"band{(row[0] - ('firstRow' in look)) // band_sizes[0] % 2 + 1}Horz")
    if "noVBand" not in look:
        regions.append(f"band{(column[0] - ('firstColumn' in look)) // band_sizes[1] % 2 + 1}Vert")
    return regions
