"""A rectangle of cells, such as `B2:D9`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from openpyxl.utils import get_column_letter, range_boundaries

from emphasis_core.formats.paragraph import merged, overlaps
from emphasis_core.text.words import Span

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384


class Area(NamedTuple):
    """Rows and columns count from 1, and the edges belong to it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def parse(cls, reference: str) -> "Area":
        left, top, right, bottom = range_boundaries(reference)
        return cls(left or 1, top or 1, right or LAST_COLUMN, bottom or LAST_ROW)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    def reference(self, anchor: str = "") -> str:
        """`anchor` is "$" for an absolute one."""
        corners = ((self.left, self.top), (self.right, self.bottom))
        return ":".join(f"{anchor}{get_column_letter(c)}{anchor}{row}" for c, row in corners)


def rows_of(areas: Iterable[Area], column: int) -> Callable[[int], bool]:
    """A quick test of whether any of the areas holds a row's cell in this column."""
    spans = merged(Span(area.top, area.bottom + 1) for area in areas if column in area.columns)
    return lambda row: overlaps(spans, row, row + 1)
