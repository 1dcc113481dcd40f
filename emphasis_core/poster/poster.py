"""A poster, and the way to make one. The libraries that draw it are loaded only when it is."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from emphasis_core.document import Document, typographic_language
from emphasis_core.errors import EmphasisError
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


@dataclass(frozen=True)
class Poster:
    """`svg`, `notices`, `png`, `jpeg` and `pdf` are public, and the rest is internal."""

    svg: str
    notices: tuple[str, ...]
    """Warnings for the user, such as colours that are hard to read."""
    text: str = field(repr=False)
    composition: "Composition" = field(repr=False, compare=False)
    design: "Design" = field(repr=False, compare=False)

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
        """In one of POSTER_FORMATS or as EDITABLE_SVG."""
        from emphasis_core.poster.svg import editable_svg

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
        fonts = dict.fromkeys(part.run.font for part in self.composition.letters)
        families = ", ".join(dict.fromkeys(font.family for font in fonts)) or "none"
        advice = f"To edit it in a design tool, first install its fonts: {families}."
        if barred := ", ".join(dict.fromkeys(f.family for f in fonts if not f.may_be_embedded)):
            advice += f" A browser needs {barred} too, since its licence forbids embedding."
        return advice

    def _rendered(self, matte: str | None = None) -> bytes:
        from resvg_py import svg_to_bytes

        return bytes(svg_to_bytes(self.svg, background=matte, skip_system_fonts=True))


def pdf_of(posters: Iterable[Poster]) -> bytes:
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
    """Set a document as a poster. A text that cannot be set whole raises EmphasisError."""
    return set_poster(document, load_design(look, shape, kit), placements)


def load_design(look: str, shape: str, kit: str | Path | None) -> "Design":
    from emphasis_core.poster.design import make_design
    from emphasis_core.poster.kit import load_kit

    return make_design(look, shape, load_kit(Path(kit)) if kit else None)


def set_poster(
    document: Document, design: "Design", placements: Sequence[Placement] = ()
) -> Poster:
    from emphasis_core.poster.composition import compose
    from emphasis_core.poster.fallback import about_stand_ins, with_installed_fonts
    from emphasis_core.poster.svg import outlined_svg

    text = document.text.rstrip()
    lines = 1 + len(LINE_BREAK.findall(text.lstrip()))
    if len(text) > MAX_CHARACTERS or lines > MAX_LINES:
        has = f"{lines:,} lines" if lines > MAX_LINES else f"{len(text):,} characters"
        raise EmphasisError(
            f"The text has {has}, and a poster holds {MAX_CHARACTERS:,} characters and "
            f"{MAX_LINES} lines at most. Shorten it, or split it over several posters."
        )
    look = with_installed_fonts(design.look, text, typographic_language(document))
    design = replace(design, look=look)
    composition = compose(find_hierarchy(replace(document, text=text), placements), design)
    stand_ins = about_stand_ins([part.run for part in composition.parts])
    notices = tuple(filter(None, (stand_ins, *design.notices)))
    svg = outlined_svg(composition, design, document.text)
    return Poster(svg, notices, document.text, composition, design)
