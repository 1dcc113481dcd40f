"""A slide's shapes, with what they inherit from its layout and its master."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from emphasis_core.formats.office.deck.geometry import Box, bounds
from emphasis_core.formats.office.package import Package
from emphasis_core.formats.office.theme import Theme
from emphasis_core.formats.office.xml import Element, attribute, find, find_all, is_true, name_of

_SHAPES = ("sp", "pic", "graphicFrame", "cxnSp", "contentPart")
# A master has one placeholder of each of these, and one "body" for all the other kinds.
_ON_MASTER = {"title": "title", "ctrTitle": "title", "dt": "dt", "ftr": "ftr", "sldNum": "sldNum"}


@dataclass(frozen=True, eq=False)
class Shape:
    element: Element
    ancestors: Sequence[Element]
    """The placeholders that it inherits from: the layout's, then the master's."""
    groups: Sequence[Element]
    """Innermost first."""
    has_fallback: bool
    """Whether it is stored twice, the second time for older programs."""

    @property
    def placeholder(self) -> str | None:
        return _placeholder_type(self.element)

    @property
    def is_hidden(self) -> bool:
        owners = (self.element, *self.groups)
        return any(is_true(attribute(owner, "*/cNvPr", "hidden")) for owner in owners)

    @cached_property
    def transforms(self) -> list[Element]:
        """Its own, then those of its groups. Empty if it has no place."""
        own = [*find_all(self.element, "xfrm"), *self.inherited("spPr/xfrm")][:1]
        return own and own + [each for g in self.groups for each in find_all(g, "grpSpPr/xfrm")]

    @cached_property
    def box(self) -> Box | None:
        return bounds(self.transforms[0], self.transforms[1:]) if self.transforms else None

    def inherited(self, path: str) -> Iterator[Element]:
        """The elements at a path in it and in its ancestors, the one that counts first."""
        return (each for owner in (self.element, *self.ancestors) for each in find_all(owner, path))


class Slide:
    def __init__(self, package: Package, part: str) -> None:
        self.part, self.root = part, package.xml(part)
        self.presentation = package.xml(package.main)
        self.table_styles = package.related_xml(package.main, "tableStyles")
        layout = next(iter(package.related(part, "slideLayout")), "")
        master = next(iter(package.related(layout, "slideMaster")), "")
        self.layout, self.master = (package.xml(p) if p else None for p in (layout, master))
        maps = (
            *find_all(self.root, "clrMapOvr/overrideClrMapping"),
            *find_all(self.layout, "clrMapOvr/overrideClrMapping"),
            *find_all(self.master, "clrMap"),
        )
        overrides = (package.related_xml(each, "themeOverride") for each in (part, layout))
        is_overridden = any(each is not None for each in overrides)
        theme = None if is_overridden else package.related_xml(master, "theme")
        self.theme = Theme(theme, dict(maps[0].attrib) if maps else None)
        self.shapes = list(self._shapes(find(self.root, "cSld/spTree")))

    @cached_property
    def layers(self) -> list[Shape]:
        """All that is drawn, from the back to the front. A layout's placeholders are not."""
        drawn = list(self.shapes)
        for child, parent in ((self.root, self.layout), (self.layout, self.master)):
            if not is_true(attribute(child, "", "showMasterSp") or "1"):
                break
            shapes = self._shapes(find(parent, "cSld/spTree"))
            drawn[:0] = [shape for shape in shapes if not shape.placeholder]
        return [shape for shape in drawn if not shape.is_hidden]

    def shows(self, shape: Shape) -> bool:
        """Not if it or the slide is hidden, nor if it is parked beside the slide."""
        size = (attribute(self.presentation, "sldSz", side) or "inf" for side in ("cx", "cy"))
        is_parked = shape.box and not shape.box.overlaps(Box(0, 0, *map(float, size)))
        return is_true(self.root.get("show", "1")) and not shape.is_hidden and not is_parked

    def _shapes(
        self, parent: Element | None, groups: Sequence[Element] = (), has_fallback: bool = False
    ) -> Iterator[Shape]:
        for child in find_all(parent, "*"):
            if name_of(child) == "grpSp":
                yield from self._shapes(child, (child, *groups), has_fallback)
            elif name_of(child) == "AlternateContent":
                yield from self._shapes(find(child, "Choice"), groups, True)
            elif name_of(child) in _SHAPES:
                yield Shape(child, self._ancestors(child), groups, has_fallback)

    def _ancestors(self, shape: Element) -> list[Element]:
        if not (kind := _placeholder_type(shape)):
            return []
        on_layout, on_master = (
            [each for each in find_all(root, "cSld/spTree/*") if _placeholder_type(each)]
            for root in (self.layout, self.master)
        )
        index = _placeholder_index(shape)
        parents = [each for each in on_layout if _placeholder_index(each) == index]
        parents = parents or [each for each in on_layout if _placeholder_type(each) == kind]
        wanted = _ON_MASTER.get(kind, "body")
        return parents[:1] + [each for each in on_master if _placeholder_type(each) == wanted][:1]


def _placeholder_type(shape: Element) -> str | None:
    placeholder = find(shape, "*/nvPr/ph")
    return None if placeholder is None else str(placeholder.get("type", "obj"))


def _placeholder_index(shape: Element) -> str:
    return attribute(shape, "*/nvPr/ph", "idx") or "0"
