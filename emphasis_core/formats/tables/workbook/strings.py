"""A cell's string: plain, or in runs that each have a font."""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import islice

from emphasis_core.errors import EmphasisError
from emphasis_core.files import LINE_END
from emphasis_core.formats.office.runs import cut_runs
from emphasis_core.formats.office.xml import Element, find, find_all, name_of, switch
from emphasis_core.formats.office.xml_editing import new, put, remove, text_element
from emphasis_core.formats.paragraph import Change, Paragraph, Run

_LONGEST_CELL = 32_767
# Excel writes what XML cannot hold as `_x000D_`, and so must escape text that looks like that.
_ESCAPE = re.compile(r"_x([0-9a-fA-F]{4})_")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_CHARACTER = re.compile(f"{LINE_END.pattern}|.", re.DOTALL)
_BEFORE_COLOUR = (
    "b",
    "i",
    "strike",
    "condense",
    "extend",
    "outline",
    "shadow",
    "u",
    "vertAlign",
    "sz",
)


def check_fits_a_cell(text: str, row: int) -> None:
    if len(text) > _LONGEST_CELL:
        raise EmphasisError(f"Row {row} is more than a workbook holds. Write .csv instead.")


def shown(stored: str) -> str:
    return LINE_END.sub("\n", _unescaped(stored))


def string_text(string: Element) -> str:
    return "".join(shown(stored) for stored, _ in _runs(string))


def string_paragraph(string: Element, is_bold_cell: bool) -> Paragraph:
    """A cell that is bold all over by its style has no author's bold."""
    runs = [
        Run(shown(stored), is_bold_cell if font is None else bool(switch(font, "b")))
        for stored, font in _runs(string)
    ]
    inherits = is_bold_cell and all(run.bold for run in runs)
    return Paragraph.of_runs(Run(run.text) if inherits else run for run in runs)


def plain_string(like: Element, text: str) -> Element:
    string = new(like, "is")
    string.append(text_element(like, escaped(text)))
    return string


def restyled(
    string: Element, changes: Sequence[Change], cell_font: Element | None, colour: str | None
) -> Element:
    """A copy to stand in one cell, since other cells may share the string itself."""
    copy, runs = new(string, "is"), _runs(string)
    cut = cut_runs((shown(stored) for stored, _ in runs), changes)
    for (stored, font), pieces in zip(runs, cut, strict=True):
        characters = iter(_CHARACTER.findall(_unescaped(stored)))
        for text, bold in pieces:
            properties = _run_font(string, cell_font) if font is None else deepcopy(font)
            if bold is not None:
                remove(properties, ["b"])
            if bold:
                put(properties, new(string, "b"), after=())
            if bold and colour:
                put(properties, new(string, "color", rgb=f"FF{colour}"), after=_BEFORE_COLOUR)
            copy.append(run := new(string, "r"))
            own = "".join(islice(characters, len(text)))
            run.extend([properties, text_element(string, escaped(own))])
    copy.extend(deepcopy(each) for each in find_all(string, "*") if name_of(each) not in ("r", "t"))
    return copy


def _runs(string: Element) -> list[tuple[str, Element | None]]:
    """Each stored text, with its font unless it has the cell's. Phonetic guides are no runs."""
    return [
        (each.text or "", None)
        if name_of(each) == "t"
        else (each.findtext("{*}t", ""), find(each, "rPr"))
        for each in string.iterchildren("{*}t", "{*}r")
    ]


def _run_font(like: Element, cell_font: Element | None) -> Element:
    """A run inherits nothing from its cell, so it spells the cell's font out."""
    properties = new(like, "rPr")
    for setting in find_all(cell_font, "*"):
        name = "rFont" if name_of(setting) == "name" else name_of(setting)
        properties.append(new(like, name, **setting.attrib))
    return properties


def _unescaped(stored: str) -> str:
    if "_x" not in stored:
        return stored
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), stored)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
