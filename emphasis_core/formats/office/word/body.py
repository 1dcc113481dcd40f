"""Walk a Word file's body, through its tables, content controls, fields and revisions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lxml import etree

from emphasis_core.formats.office.inheritance import first_value
from emphasis_core.formats.office.page import LeftAlone, PagedParagraph
from emphasis_core.formats.office.word.styles import RunLook, Styles
from emphasis_core.formats.office.word.tables import Cell, cells_of
from emphasis_core.formats.office.xml import Element, attribute, find, find_all, name_of, switch
from emphasis_core.formats.paragraph import Paragraph, Run

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WRAPPERS = ("sdtContent", "customXml", "smartTag", "ins", "moveTo", "dir", "bdo")
# Such a content control holds a single run, or Word writes its content anew.
_FIXED_CONTROLS = (
    *("text", "dataBinding", "showingPlcHdr", "comboBox", "dropDownList", "date", "checkbox"),
    *("picture", "equation", "citation", "bibliography", "docPartObj"),
)


class Item(NamedTuple):
    """A child of a run: a text, a tab, a picture or a field's mark."""

    element: Element
    run: Run
    look: RunLook


@dataclass(frozen=True)
class WordParagraph:
    element: Element
    number: int
    pages: range
    items: Sequence[Item]
    cells: Sequence[Cell]
    """The table cells around it, innermost first."""
    in_list: object

    def printed(self) -> PagedParagraph | None:
        """None if it shows no text."""
        if not (shown := [item for item in self.items if item.run.text.strip()]):
            return None
        paragraph, reason = Paragraph.of_runs(item.run for item in self.items), None
        if all(item.run.bold and not item.look.has_own_bold for item in shown):
            paragraph, reason = Paragraph(paragraph.text), LeftAlone.INHERITS_BOLD
        is_prompt = all(item.look.is_prompt for item in shown)
        paragraph = replace(paragraph, in_list=self.in_list, is_prompt=is_prompt)
        if self.cells and self.cells[0].is_header:
            reason = LeftAlone.TABLE_HEADER
        return PagedParagraph(
            paragraph, self.pages[-1], max(item.look.points for item in shown), reason
        )


@dataclass(frozen=True)
class _Context:
    cells: tuple[Cell, ...] = ()
    locked: bool = False
    link: object = None


@dataclass(eq=False)
class _Field:
    """Word writes a field's result anew, unless it is the label of a link."""

    instruction: str = ""

    @property
    def is_link(self) -> bool:
        return self.instruction.lstrip().upper().startswith("HYPERLINK")


class Body:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles, self._page, self._number = styles, 1, 0
        self._last_unnumbered = 0
        self._fields: list[_Field] = []
        self._looks: dict[tuple[object, ...], RunLook] = {}
        self.counts = Counter[LeftAlone]()
        self.paragraphs = list(self._blocks(find(root, "body"), _Context()))

    def _blocks(self, parent: Element | None, context: _Context) -> Iterator[WordParagraph]:
        for child, inner in _unwrapped(parent, context):
            if name_of(child) == "p":
                yield self._paragraph(child, inner)
            elif name_of(child) == "tbl":
                for element, cell in cells_of(child, self._styles):
                    row = next(element.iterancestors("{*}tr"))
                    if find(row, "trPr/del") is None:
                        locked = inner.locked or _is_in_fixed_control(element, child)
                        yield from self._blocks(element, _Context((cell, *inner.cells), locked))

    def _paragraph(self, element: Element, context: _Context) -> WordParagraph:
        self._number += 1
        self._page += bool(switch(element, "pPr/pageBreakBefore"))
        first_page, items = self._page, list[Item]()
        styles = self._styles.of_paragraph(element)
        table = context.cells[0].styles if context.cells else ()
        for run, inner in _unwrapped(element, context):
            if name_of(run) == "r":
                properties = find(run, "rPr")
                key = (*styles, *table, properties is not None and etree.tostring(properties))
                if key not in self._looks:
                    self._looks[key] = RunLook(run, styles, table, self._styles)
                items += self._items(run, self._looks[key], inner)
        self.counts[LeftAlone.HIDDEN] += any(i.look.is_hidden and _text(i.element) for i in items)
        self.counts[LeftAlone.TEXT_BOX] += _paragraphs_in_text_boxes(element)
        pages = range(first_page, self._page + 1)
        self._page += find(element, "pPr/sectPr") is not None
        in_list = self._list([element, *styles])
        return WordParagraph(element, self._number, pages, items, context.cells, in_list)

    def _list(self, sources: Sequence[Element]) -> object:
        """Lists share their numbering, so any other paragraph starts a new one."""
        numbering = first_value(sources, "pPr/numPr/numId") or "0"
        if numbering == "0":
            self._last_unnumbered = self._number
            return None
        return self._last_unnumbered, numbering, first_value(sources, "pPr/numPr/ilvl") or "0"

    def _items(self, run: Element, look: RunLook, context: _Context) -> Iterator[Item]:
        for element in run:
            if name_of(element) != "rPr":
                self._follow(element)
                field = self._fields[-1] if self._fields else None
                locked = context.locked or look.is_code or any(not f.is_link for f in self._fields)
                text = "" if look.is_hidden else _text(element)
                link = field if context.link is None and field and field.is_link else context.link
                yield Item(element, Run(text, look.is_bold(text), locked, link), look)

    def _follow(self, element: Element) -> None:
        """Keep track of pages and of fields, which may span paragraphs."""
        match name_of(element):
            case "lastRenderedPageBreak":
                self._page += 1
            case "br":
                self._page += attribute(element, "", "type") == "page"
            case "instrText" if self._fields:
                self._fields[-1].instruction += element.text or ""
            case "fldChar" if attribute(element, "", "fldCharType") == "begin":
                self._fields.append(_Field())
            case "fldChar" if attribute(element, "", "fldCharType") == "end":
                del self._fields[-1:]


def _unwrapped(parent: Element | None, context: _Context) -> Iterator[tuple[Element, _Context]]:
    """Children, and those of children that only wrap. Deleted and moved-away text is left shut."""
    for child in find_all(parent, "*"):
        name = name_of(child)
        is_field = name == "fldSimple"
        if name == "hyperlink" or (
            is_field and _Field(attribute(child, "", "instr") or "").is_link
        ):
            yield from _unwrapped(child, replace(context, link=child))
        elif is_field or (name == "sdt" and _is_fixed(child)):
            yield from _unwrapped(child, replace(context, locked=True))
        elif name == "sdt" or name in _WRAPPERS:
            yield from _unwrapped(child, context)
        else:
            yield child, context


def _is_fixed(control: Element) -> bool:
    is_locked = attribute(control, "sdtPr/lock", "val") in ("contentLocked", "sdtContentLocked")
    return is_locked or any(name_of(e) in _FIXED_CONTROLS for e in find_all(control, "sdtPr/*"))


def _is_in_fixed_control(cell: Element, table: Element) -> bool:
    """Whether one wraps the cell or its row."""
    for ancestor in cell.iterancestors():
        if ancestor is table:
            break
        if name_of(ancestor) == "sdt" and _is_fixed(ancestor):
            return True
    return False


def _text(element: Element) -> str:
    name = name_of(element)
    return (element.text or "") if name == "t" else _CHARACTERS.get(name, "")


def _paragraphs_in_text_boxes(paragraph: Element) -> int:
    """Word stores a text box twice, the second time as a fallback."""
    boxes = paragraph.iter("{*}txbxContent")
    first_copies = (box for box in boxes if next(box.iterancestors("{*}Fallback"), None) is None)
    return sum(p.find(".//{*}t") is not None for box in first_copies for p in box.iter("{*}p"))
