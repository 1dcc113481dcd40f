"""What lies behind a text in a Word file."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from emphasis_core.formats.office.colouring import CLEAR, UNKNOWN, Fill
from emphasis_core.formats.office.inheritance import first_element, first_value
from emphasis_core.formats.office.package import Package
from emphasis_core.formats.office.word.body import WordParagraph
from emphasis_core.formats.office.word.styles import RunLook
from emphasis_core.formats.office.xml import Element, attribute, find, is_true

_HIGHLIGHTS = {"yellow": "FFFF00", "green": "00FF00", "cyan": "00FFFF", "white": "FFFFFF"}
# A picture in a header that is taller than this reaches the body. It is an inch and a half.
_TALLEST_LOGO = 1_371_600


class Backdrops:
    def __init__(self, package: Package, paragraphs: Sequence[WordParagraph]) -> None:
        self._package, self._paragraphs = package, paragraphs

    def of(self, paragraph: WordParagraph, look: RunLook) -> Iterator[Fill]:
        """The layers, nearest first."""
        if (highlight := first_value(look.sources, "rPr/highlight") or "none") != "none":
            yield _solid(_HIGHLIGHTS.get(highlight))
        yield _shading(first_element(look.sources, "rPr/shd"))
        yield _shading(first_element([paragraph.element, *look.sources], "pPr/shd"))
        yield from (_shading(shading) for cell in paragraph.cells for shading in cell.shadings)
        if self._has_art_in_header_or_footer or not self._pages_with_drawings.isdisjoint(
            paragraph.pages
        ):
            yield UNKNOWN
        if (page := find(self._package.xml(self._package.main), "background")) is not None:
            yield UNKNOWN if len(page) else _solid(attribute(page, "", "color"))

    @cached_property
    def _pages_with_drawings(self) -> set[int]:
        behind = (each for each in self._paragraphs if _has_drawing_behind(each.element))
        return {page for each in behind for page in each.pages}

    @cached_property
    def _has_art_in_header_or_footer(self) -> bool:
        package = self._package
        parts = (p for kind in ("header", "footer") for p in package.related(package.main, kind))
        return any(_has_drawing_behind(package.xml(part), _TALLEST_LOGO) for part in parts)


def _has_drawing_behind(parent: Element, taller_than: int = 0) -> bool:
    """A watermark of words is pale, and does not count."""
    anchors = (each for each in parent.iter("{*}anchor") if is_true(each.get("behindDoc")))
    if any(int(attribute(each, "extent", "cy") or 0) > taller_than for each in anchors):
        return True
    return any(
        "z-index:-" in shape.get("style", "") and find(shape, "textpath") is None
        for picture in parent.iter("{*}pict")
        if next(picture.iterancestors("{*}Fallback"), None) is None
        for shape in picture.iterchildren("*")
    )


def _shading(shading: Element | None) -> Fill:
    """Word writes the digits of a theme's colour beside its name."""
    pattern, fill, ink = (attribute(shading, "", name) for name in ("val", "fill", "color"))
    if shading is None or pattern == "nil":
        return CLEAR
    if pattern not in (None, "clear"):
        return _solid(ink) if pattern == "solid" else UNKNOWN
    if fill in (None, "auto"):
        return UNKNOWN if attribute(shading, "", "themeFill") else CLEAR
    return _solid(fill)


def _solid(digits: str | None) -> Fill:
    is_colour = re.fullmatch("[0-9a-fA-F]{6}", digits or "")
    return Fill((f"#{digits}",), covers=True) if is_colour else UNKNOWN
