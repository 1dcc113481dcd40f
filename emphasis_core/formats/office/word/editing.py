"""Change the bold in a Word paragraph, plainly or as revisions that Word can accept or reject."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, groupby

from emphasis_core.formats.office.package import Package
from emphasis_core.formats.office.runs import Piece, cut_runs, is_changed
from emphasis_core.formats.office.word.body import Item
from emphasis_core.formats.office.xml import Element, find, find_all, name_of
from emphasis_core.formats.office.xml_editing import new, put, qualified, text_element
from emphasis_core.formats.paragraph import Change

AUTHOR = "Emphasis Studio"

# A run's properties in the schema's order, as far as the colour.
_ORDER = (
    *("rStyle", "rFonts", "b", "bCs", "i", "iCs", "caps", "smallCaps", "strike", "dstrike"),
    *("outline", "shadow", "emboss", "imprint", "noProof", "snapToGrid", "vanish", "webHidden"),
    "color",
)
_PARTS_WITH_REVISIONS = (
    "header",
    "footer",
    "footnotes",
    "endnotes",
    "comments",
    "styles",
    "numbering",
)
_ID = re.compile(rb""":id=["'](\d{1,10})["']""")


class Editor:
    def __init__(self, package: Package, tracks_changes: bool) -> None:
        self._tracks_changes, self._ids = tracks_changes, _free_ids(package)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self.joined_revisions = 0
        """How many changes fell into somebody else's. A run can hold only one."""

    def apply(
        self,
        items: Sequence[Item],
        changes: Sequence[Change],
        colour_of: Callable[[Item], str | None],
    ) -> None:
        """A run is split only where its bold changes, and each piece keeps its properties."""
        cut = zip(items, cut_runs((item.run.text for item in items), changes), strict=True)
        by_run = [
            (run, list(own)) for run, own in groupby(cut, lambda pair: pair[0].element.getparent())
        ]
        for run, own in by_run:
            if not any(is_changed(pieces) and not item.run.locked for item, pieces in own):
                continue
            parts = [(item, piece) for item, pieces in own for piece in pieces or [Piece("", None)]]
            for number, (bold, same) in enumerate(groupby(parts, lambda part: part[1].bold)):
                contents = list(same)
                copy = self._empty_copy(run, is_first=number == 0)
                for item, piece in contents:
                    is_text = name_of(item.element) == "t" and piece.text
                    copy.append(text_element(run, piece.text) if is_text else item.element)
                if bold is not None:
                    item = contents[0][0]
                    has_colour = bold and item.run.link is None
                    self._restyle(copy, bold, colour_of(item) if has_colour else None)
                run.addprevious(copy)
            run.getparent().remove(run)

    def _empty_copy(self, run: Element, is_first: bool) -> Element:
        copy = run.makeelement(run.tag, run.attrib)
        copy.extend(map(deepcopy, find_all(run, "rPr")))
        for revision in () if is_first else find_all(copy, "rPr/*"):
            if qualified(run, "id") in revision.attrib:
                revision.set(qualified(run, "id"), str(next(self._ids)))
        return copy

    def _restyle(self, run: Element, bold: bool, colour: str | None) -> None:
        if (properties := find(run, "rPr")) is None:
            run.insert(0, properties := new(run, "rPr"))
        if find(properties, "rPrChange") is not None:
            self.joined_revisions += 1
        elif self._tracks_changes:
            revision = _element(
                run, "rPrChange", id=str(next(self._ids)), author=AUTHOR, date=self._date
            )
            revision.append(deepcopy(properties))
            properties.append(revision)
        state = {} if bold else {"val": "0"}
        settings = [_element(run, "b", **state), _element(run, "bCs", **state)]
        if colour:
            settings.append(_element(run, "color", val=colour))
        for setting in settings:
            put(properties, setting, after=_ORDER[: _ORDER.index(name_of(setting))])


def _element(like: Element, name: str, **attributes: str) -> Element:
    return new(like, name, **{qualified(like, key): value for key, value in attributes.items()})


def _free_ids(package: Package) -> Iterator[int]:
    """Revisions, bookmarks and comments share one series of ids, through all the parts."""
    others = (p for kind in _PARTS_WITH_REVISIONS for p in package.related(package.main, kind))
    taken = {int(n) for part in (package.main, *others) for n in _ID.findall(package.read(part))}
    yield from (number for number in count(1) if number not in taken)
