"""How a Word file's text looks, once its styles are applied."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

import regex

from emphasis_core.formats.office.inheritance import first_value
from emphasis_core.formats.office.page import MONOSPACED
from emphasis_core.formats.office.xml import Element, attribute, find, find_all, is_true, switch

_HEADINGS = ("heading", "title", "subtitle", "toc")
_BODY_OUTLINE_LEVEL = "9"
_CODE_STYLE = re.compile(
    r"^(?:source |inline |html )?code(?: ?(?:block|char|listing|sample|snippet|text))?\d*$"
    r"|verbatim|preformatted|^macro",
    re.IGNORECASE,
)
_COMPLEX_SCRIPT = regex.compile(r"[\u0590-\u0eff\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")
_DEEPEST_STYLE = 20
_DEFAULT_POINTS = 10


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = list(find_all(root, "style"))
        self._by_id = {attribute(style, "", "styleId"): style for style in styles}
        self._default_ids = {
            attribute(style, "", "type"): attribute(style, "", "styleId")
            for style in styles
            if is_true(attribute(style, "", "default"))
        }
        self.defaults = list(find_all(root, "docDefaults/rPrDefault"))
        self.lineage = cache(self._style_chain)
        body_font = first_value(
            [*self.lineage("paragraph", None), *self.defaults], "rPr/rFonts", "ascii"
        )
        self.is_typewritten = bool(MONOSPACED.search(body_font or ""))
        """Whether the body itself is monospaced, as a screenplay is."""

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        return self.lineage("paragraph", attribute(paragraph, "pPr/pStyle", "val"))

    def is_heading(self, paragraph: Element) -> bool:
        styles = self.of_paragraph(paragraph)
        level = first_value([paragraph, *styles], "pPr/outlineLvl") or _BODY_OUTLINE_LEVEL
        is_named = any(_name(style).lower().startswith(_HEADINGS) for style in styles)
        return is_named or level != _BODY_OUTLINE_LEVEL

    def _style_chain(self, kind: str, style_id: str | None) -> list[Element]:
        """A style, then those that it is based on."""
        styles: list[Element] = []
        style_id = style_id if style_id in self._by_id else self._default_ids.get(kind)
        while style_id and style_id in self._by_id and len(styles) < _DEEPEST_STYLE:
            styles.append(self._by_id[style_id])
            style_id = attribute(styles[-1], "basedOn", "val")
        return styles


class RunLook:
    """All the runs of a paragraph that have the same properties share one."""

    def __init__(
        self, run: Element, paragraph: Sequence[Element], table: Sequence[Element], styles: Styles
    ) -> None:
        """`paragraph` and `table` are the styles that reach the run from there."""
        character = styles.lineage("character", attribute(run, "rPr/rStyle", "val"))
        self._run, self._levels, self._defaults = (
            run,
            (character, paragraph, table),
            styles.defaults,
        )
        self.sources = [run, *character, *paragraph, *table, *styles.defaults]
        self.is_hidden = self._toggle("vanish")
        self.is_prompt = any(_name(style).lower() == "placeholder text" for style in character)
        self.points = _points(first_value(self.sources, "rPr/sz"))
        font = first_value(self.sources, "rPr/rFonts", "ascii") or ""
        self.is_code = (bool(MONOSPACED.search(font)) and not styles.is_typewritten) or any(
            _CODE_STYLE.search(_name(style)) for style in (*character, *paragraph)
        )
        self.has_own_bold = _first_switch([run, *character], "b") is not None
        self._bold, self._complex_bold = self._toggle("b"), self._toggle("bCs")
        self._is_complex = any(_first_switch(self.sources, name) for name in ("rtl", "cs"))

    def is_bold(self, text: str) -> bool:
        """Arabic, Hebrew, Thai and the scripts of India have a bold setting of their own."""
        if self._bold or not self._complex_bold:
            return self._bold
        return self._is_complex or bool(_COMPLEX_SCRIPT.search(text))

    def _toggle(self, name: str) -> bool:
        """A run's own setting is final. Among styles, each level that sets it flips it."""
        if (own := switch(self._run, f"rPr/{name}")) is not None:
            return own
        flips = sum(bool(_first_switch(level, name)) for level in self._levels)
        return flips % 2 == 1 or bool(_first_switch(self._defaults, name))


def _first_switch(owners: Iterable[Element], name: str) -> bool | None:
    settings = (switch(find(owner, "rPr"), name) for owner in owners)
    return next((setting for setting in settings if setting is not None), None)


def _name(style: Element) -> str:
    return attribute(style, "name", "val") or ""


def _points(size: str | None) -> float:
    """It is in half points, unless it names its unit."""
    found = re.fullmatch(r"(\d+(?:\.\d+)?)(pt)?", size or "")
    return float(found[1]) / (1 if found[2] else 2) if found else _DEFAULT_POINTS
