"""A poster, and the way to make one. The libraries that draw it are loaded only when it is."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError, explaining_missing_packages
from emphasis_core.poster.canvas import DEFAULT_SHAPE
from emphasis_core.poster.hierarchy import find_hierarchy
from emphasis_core.poster.looks import DEFAULT_LOOK
from emphasis_core.poster.placements import Placement
from emphasis_core.text.sentences import LINE_BREAK

if TYPE_CHECKING:
    from emphasis_core.poster.composition import Composition
    from emphasis_core.poster.design import Design

POSTER_FORMATS = ("svg", "png", "jpg", "pdf")
EDITABLE_SVG = "editable.svg"
MAX_CHARACTERS = 1500
MAX_LINES = 40

_TOO_LONG = (
    f"A poster holds {MAX_CHARACTERS:,} characters and {MAX_LINES} lines at most, so this one "
    "shows only the start. Shorten the text."
)


@dataclass(frozen=True)
class Poster:
    """`svg`, `notices`, `png`, `jpeg` and `pdf` are public, and the rest is internal."""

    svg: str
    notices: tuple[str, ...]
    """Warnings for the user, such as characters that the fonts lack."""
    text: str = field(repr=False)
    composition: "Composition" = field(repr=False, compare=False)
    design: "Design" = field(repr=False, compare=False)
    flaw: str | None = field(repr=False)
    """The notice that makes it unfit to hand out."""

    def png(self) -> bytes:
        return self._rendered()

    def jpeg(self) -> bytes:
        from PIL import Image

        file, image = io.BytesIO(), Image.open(io.BytesIO(self._rendered(self.design.matte)))
        image.convert("RGB").save(file, "JPEG", quality=93, subsampling="4:4:4")
        return file.getvalue()

    def pdf(self) -> bytes:
        return pdf_of([self])

    def file(self, format: str) -> bytes:
        """A finished poster, in one of POSTER_FORMATS or as EDITABLE_SVG."""
        from emphasis_core.poster.svg import editable_svg

        if self.flaw:
            raise EmphasisError(self.flaw)
        if format == EDITABLE_SVG:
            return f"{editable_svg(self.composition, self.design, self.text)}\n".encode()
        writers = {"png": self.png, "jpg": self.jpeg, "pdf": self.pdf}
        return writers[format]() if format in writers else f"{self.svg}\n".encode()

    def notices_for(self, format: str) -> tuple[str, ...]:
        """Its notices, and after them what a user should know about the format."""
        if format in ("jpg", "pdf") and (matte := self.design.matte):
            lost = f"A .{format} poster cannot be transparent, so its background is {matte}."
            return (*self.notices, lost)
        return (*self.notices, self.about_editing) if format == EDITABLE_SVG else self.notices

    @property
    def about_editing(self) -> str:
        families = ", ".join(dict.fromkeys(p.run.font.family for p in self.composition.letters))
        return f"To edit it in a design tool, first install its fonts: {families or 'none'}."

    def _rendered(self, matte: str | None = None) -> bytes:
        with explaining_missing_packages("A poster"):
            from resvg_py import svg_to_bytes

        return bytes(svg_to_bytes(self.svg, background=matte, skip_system_fonts=True))


def pdf_of(posters: Iterable[Poster]) -> bytes:
    with explaining_missing_packages("A PDF"):
        from emphasis_core.poster.pdf import write_pdf

    return write_pdf((poster.composition, poster.design) for poster in posters)


def make_poster(
    document: Document,
    *,
    look: str = DEFAULT_LOOK,
    shape: str = DEFAULT_SHAPE,
    kit: str | Path | None = None,
    placements: Sequence[Placement] = (),
) -> Poster:
    """Set a document as a poster. Of a text that is too long for one, the start is set."""
    return set_poster(document, load_design(look, shape, kit), placements)


def load_design(look: str, shape: str, kit: str | Path | None) -> "Design":
    with explaining_missing_packages("A poster"):
        from emphasis_core.poster.design import make_design
        from emphasis_core.poster.kit import load_kit

    return make_design(look, shape, load_kit(Path(kit)) if kit else None)


def set_poster(
    document: Document, design: "Design", placements: Sequence[Placement] = ()
) -> Poster:
    with explaining_missing_packages("A poster"):
        from emphasis_core.poster.composition import compose
        from emphasis_core.poster.fallback import (
            about_missing,
            about_stand_ins,
            with_installed_fonts,
        )
        from emphasis_core.poster.svg import outlined_svg

    trimmed = replace(document, text=document.text.rstrip())
    start = _within_limits(trimmed)
    design = replace(design, look=with_installed_fonts(design.look, start.text))
    composition = compose(find_hierarchy(start, placements), design)
    runs = [part.run for part in composition.parts]
    cut, flaw = None if start is trimmed else _TOO_LONG, about_missing(runs)
    notices = tuple(filter(None, (cut, flaw, about_stand_ins(runs), *design.notices)))
    svg = outlined_svg(composition, design, document.text)
    return Poster(svg, notices, document.text, composition, design, flaw)


def _within_limits(document: Document) -> Document:
    text = document.text
    breaks = LINE_BREAK.finditer(text, document.words[0].start if document.words else 0)
    beyond = next(islice(breaks, MAX_LINES - 1, None), None)
    end = min(MAX_CHARACTERS, beyond.start() if beyond else MAX_CHARACTERS)
    if len(text) <= end:
        return document
    words = tuple(takewhile(lambda word: word.end <= end, document.words))
    return replace(document, text=text[: words[-1].end if words else end] + "…", words=words)
