"""Fonts as HarfBuzz reads them: ours, a kit's and the machine's."""

import io
import unicodedata
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

import uharfbuzz
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.ttLib import TTFont

from emphasis_core.errors import EmphasisError
from emphasis_core.locations import ASSETS

UNITS_PER_EM = 1000
REGULAR, HEAVY = 400, 800
STAND_IN, HEAVY_STAND_IN = "Inter_500Medium", "Inter_900Black"
MAX_FONT_BYTES = 20_000_000

_OUTLINE_TABLES = ("glyf", "CFF ", "CFF2")
# Nothing but its checksum shows damage in one of these.
_CHECKED_TABLES = (*_OUTLINE_TABLES, "loca", "hmtx")
_LETTERS_TRIED = _REMEMBERED_OUTLINES = 2000
# The bits of OS/2.fsType, by which a font's licence allows embedding.
_USAGE, _RESTRICTED, _NO_SUBSETS_OR_OUTLINES = 0x000E, 0x0002, 0x0300
_Name, _Style = uharfbuzz.OTNameIdPredefined, uharfbuzz.StyleTag


@dataclass(frozen=True, eq=False)
class Font:
    source: bytes | Path = field(repr=False)
    weight: int
    shaper: uharfbuzz.Font
    _outlines: dict[int, str] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, source: bytes | Path, weight: int = REGULAR, index: int = 0) -> "Font":
        """`weight` takes effect in a variable font only, and `index` in a collection."""
        blob = uharfbuzz.Blob.from_file_path(source) if isinstance(source, Path) else source
        shaper = uharfbuzz.Font(uharfbuzz.Face(blob, index))
        shaper.scale = (UNITS_PER_EM, UNITS_PER_EM)
        shaper.set_variations({"wght": weight})
        return cls(source, weight, shaper)

    def __reduce__(self) -> tuple[object, ...]:
        return Font.of, (self.source, self.weight, self.shaper.face.index)

    @property
    def data(self) -> bytes:
        return self.source.read_bytes() if isinstance(self.source, Path) else self.source

    @cached_property
    def family(self) -> str:
        return self._name(_Name.TYPOGRAPHIC_FAMILY, _Name.FONT_FAMILY)

    @cached_property
    def full_name(self) -> str:
        return self._name(_Name.FULL_NAME, _Name.FONT_FAMILY)

    @cached_property
    def postscript_name(self) -> str:
        return self._name(_Name.POSTSCRIPT_NAME).replace(" ", "")

    @cached_property
    def weight_class(self) -> int:
        """The weight that it really has, from 100 to 900 as in CSS."""
        return round(float(self.shaper.get_style_value(_Style.WEIGHT)))

    @cached_property
    def is_italic(self) -> bool:
        return bool(self.shaper.get_style_value(_Style.ITALIC))

    @cached_property
    def is_coloured(self) -> bool:
        face = self.shaper.face
        return bool(face.has_color_png or face.has_color_layers or face.has_color_paint)

    @cached_property
    def may_be_embedded(self) -> bool:
        rights = int.from_bytes(self.shaper.face.reference_table("OS/2").data[8:10])
        return rights & _USAGE != _RESTRICTED and not rights & _NO_SUBSETS_OR_OUTLINES

    def has(self, characters: str) -> bool:
        """A kit's font may list a letter, and yet leave it blank or give it no width."""
        is_listed = all(self.shaper.get_nominal_glyph(ord(c)) for c in characters)
        return is_listed and (isinstance(self.source, Path) or all(map(self._draws, characters)))

    def outline(self, glyph: int) -> str:
        """SVG path data, in font units with y upwards."""
        if (path := self._outlines.get(glyph)) is None:
            pen = SVGPathPen(None, ntos=lambda value: f"{round(value, 1):g}")
            self.shaper.draw_glyph_with_pen(glyph, pen)
            if len(self._outlines) > _REMEMBERED_OUTLINES:
                self._outlines.clear()
            path = self._outlines[glyph] = pen.getCommands()
        return str(path)

    def subset(self, characters: str) -> bytes:
        """A font file with only what these need."""
        wanted = uharfbuzz.SubsetInput()
        wanted.unicode_set.update(set(map(ord, characters)))
        wanted.layout_feature_tag_set.add(int.from_bytes(b"lnum"))
        return bytes(uharfbuzz.subset(self.shaper.face, wanted).blob.data)

    def _draws(self, character: str) -> bool:
        glyph, kind = self.shaper.get_nominal_glyph(ord(character)), unicodedata.category(character)
        if kind[0] not in "LNPZ" or kind == "Lm":
            return True
        is_drawn = kind[0] == "Z" or self.outline(glyph)
        return bool(is_drawn and self.shaper.get_glyph_h_advance(glyph) > 0)

    def _name(self, *ids: int) -> str:
        """Only its plain characters, since a kit's font can be named anything."""
        name = next(filter(None, map(self.shaper.face.get_name, ids)), "")[:60]
        return "".join(c for c in name if c.isalnum() or c in " .-").strip() or "Unnamed"


@cache
def shipped_font(name: str) -> Font:
    return Font.of(ASSETS / "fonts" / f"{name}.ttf")


def read_font(data: bytes, name: str) -> Font:
    """HarfBuzz draws nothing for a damaged font, and says nothing, so the font is tried first."""
    remedy = "Choose a .ttf or .otf file."
    if len(data) > MAX_FONT_BYTES:
        raise EmphasisError(
            f"{name} is over the limit of {MAX_FONT_BYTES / 1e6:g} MB. Choose a smaller font."
        )
    if data.startswith(b"wOF"):
        raise EmphasisError(f"{name} is a web font (WOFF). {remedy}")
    font = Font.of(data)
    letters = "".join(
        islice(filter(str.isalnum, map(chr, font.shaper.face.unicodes)), _LETTERS_TRIED)
    )
    try:
        tables = TTFont(io.BytesIO(data), fontNumber=0, lazy=True, checkChecksums=2).reader
        checked = {tag: tables[tag] for tag in _CHECKED_TABLES if tag in tables}
        font.subset(letters)
    except Exception as error:  # fontTools raises whatever its parsing runs into.
        raise EmphasisError(f"{name} is not a font, or is damaged. {remedy}") from error
    has_outlines = not checked.keys().isdisjoint(_OUTLINE_TABLES)
    if has_outlines and 2 * sum(map(font.has, letters)) > len(letters):
        return font
    if font.is_coloured:
        raise EmphasisError(
            f"{name} is a colour font, whose letters cannot take the kit's colours. Choose the "
            "plain version of it."
        )
    raise EmphasisError(f"{name} is damaged: its letters are blank or have no width. {remedy}")
