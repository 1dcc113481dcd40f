"""A slide's paragraphs: how each looks after inheritance, and changing its bold."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from emphasis_core.formats.office.deck.slide import Shape, Slide
from emphasis_core.formats.office.deck.tables import Cell, cells_of
from emphasis_core.formats.office.inheritance import first_value
from emphasis_core.formats.office.page import MONOSPACED, LeftAlone, PagedParagraph
from emphasis_core.formats.office.runs import cut_runs, is_changed
from emphasis_core.formats.office.theme import FILLS, fraction
from emphasis_core.formats.office.xml import Element, attribute, find, find_all, is_true, name_of
from emphasis_core.formats.office.xml_editing import new, put, remove
from emphasis_core.formats.paragraph import Change, Paragraph, Run

# Titles, and the date, footer and number, which repeat on every slide.
_TITLES = ("title", "ctrTitle")
_NOT_READ = (*_TITLES, "dt", "ftr", "sldNum")
_DEFAULT_SIZE = "1800"  # In hundredths of a point.


class SlideParagraph:
    def __init__(self, element: Element, slide: Slide, shape: Shape, cell: Cell | None) -> None:
        self.slide, self.shape, self.cell = slide, shape, cell
        self._element = element
        self._runs = list(element.iterchildren("{*}r", "{*}br", "{*}fld"))
        self._texts = list(map(_text, self._runs))

    @property
    def is_blank(self) -> bool:
        return not "".join(self._texts).strip()

    def printed(self, page: int) -> PagedParagraph:
        defaults, runs, sizes, inherits_bold = self._defaults(), [], [], True
        is_bold_by_default = is_true(first_value(defaults, "", "b")) or bool(
            self.cell and self.cell.is_bold
        )
        for element, text in zip(self._runs, self._texts, strict=True):
            styles = [find(element, "rPr"), *defaults]
            own_bold = attribute(element, "rPr", "b")
            is_code = MONOSPACED.search(first_value(styles, "latin", "typeface") or "")
            is_invisible = find(element, "rPr/noFill") is not None
            locked = bool(is_code or is_invisible) or name_of(element) == "fld"
            bold = is_true(own_bold) if own_bold else is_bold_by_default
            runs.append(Run(text, bold, locked and bool(text.strip()), _link(element)))
            if text.strip():
                sizes.append(int(first_value(styles, "", "sz") or _DEFAULT_SIZE) / 100)
                inherits_bold &= bold and not own_bold
        reason = LeftAlone.INHERITS_BOLD if inherits_bold else None
        if self.cell and self.cell.is_header:
            reason = LeftAlone.TABLE_HEADER
        elif self.shape.has_fallback:
            reason = LeftAlone.EQUATION
        shrunk = attribute(self._element.getparent(), "bodyPr/normAutofit", "fontScale")
        paragraph = Paragraph("".join(self._texts)) if inherits_bold else Paragraph.of_runs(runs)
        paragraph = replace(paragraph, in_list=self._list(), is_prompt=self._is_prompt())
        return PagedParagraph(paragraph, page, max(sizes) * fraction(shrunk or "100%"), reason)

    def apply(self, changes: Sequence[Change], colour_of: Callable[[Element], str | None]) -> None:
        """A run is split into copies of itself, which keep its font, italics, colour and link."""
        for run, pieces in zip(self._runs, cut_runs(self._texts, changes), strict=True):
            if name_of(run) != "r" or not is_changed(pieces):
                continue
            for text, bold in pieces:
                piece = deepcopy(run)
                piece.find("{*}t").text = text
                if bold is not None:
                    _restyle(piece, bold, colour_of(run) if bold and not _link(run) else None)
                run.addprevious(piece)
            self._element.remove(run)

    def _list(self) -> object:
        """The bulleted paragraphs of one level in one shape are a list."""
        for properties in (*find_all(self._element, "pPr"), *self._levels()):
            for name in map(name_of, find_all(properties, "*")):
                if name in ("buNone", "buChar", "buAutoNum", "buBlip"):
                    level = attribute(self._element, "pPr", "lvl") or "0"
                    return None if name == "buNone" else (self.shape, id(self.cell), level)
        return None

    def _is_prompt(self) -> bool:
        """Whether it only repeats what its layout or its master shows in an empty placeholder."""
        prompts = (each for shape in self.shape.ancestors for each in find_all(shape, "txBody/p"))
        own = "".join(self._texts).strip()
        return any("".join(each.itertext("{*}t")).strip() == own for each in prompts)

    def _defaults(self) -> list[Element]:
        return [each for level in self._levels() for each in find_all(level, "defRPr")]

    def _levels(self) -> list[Element]:
        """The properties of its list level, from the shape's own up to the deck's."""
        lists = [
            find(self._element.getparent(), "lstStyle"),
            *(find(each, "txBody/lstStyle") for each in self.shape.ancestors),
            find(self.slide.master, "txStyles/bodyStyle")
            if self.shape.placeholder and not self.cell
            else None,
            find(self.slide.presentation, "defaultTextStyle"),
        ]
        level = int(attribute(self._element, "pPr", "lvl") or 0) + 1
        return [each for styles in lists for each in find_all(styles, f"lvl{level}pPr")]


def paragraphs_of(slide: Slide) -> Iterator[SlideParagraph]:
    """Those with any text, in text boxes, placeholders, groups and tables alike."""
    for shape in slide.shapes:
        if shape.placeholder in _NOT_READ:
            continue
        for cell in (None, *cells_of(shape, slide)):
            for element in find_all(cell.element if cell else shape.element, "txBody/p"):
                if not (paragraph := SlideParagraph(element, slide, shape, cell)).is_blank:
                    yield paragraph


def title_of(slide: Slide) -> str:
    shapes = (shape.element for shape in slide.shapes if shape.placeholder in _TITLES)
    paragraphs = (each for shape in shapes for each in find_all(shape, "txBody/p"))
    return " ".join("".join(map(_text, find_all(each, "*"))) for each in paragraphs)


def _text(run: Element) -> str:
    return "\n" if name_of(run) == "br" else str(run.findtext("{*}t", ""))


def _link(run: Element) -> tuple[str | None, str | None] | None:
    link = find(run, "rPr/hlinkClick")
    return None if link is None else (attribute(link, "", "id"), link.get("action"))


def _restyle(run: Element, bold: bool, colour: str | None) -> None:
    if (properties := find(run, "rPr")) is None:
        run.insert(0, properties := new(run, "rPr"))
    properties.set("b", str(int(bold)))
    if colour:
        fill = new(run, "solidFill")
        fill.append(new(run, "srgbClr", val=colour))
        remove(properties, FILLS)
        put(properties, fill, after=["ln"])
