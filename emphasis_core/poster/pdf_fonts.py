"""A font as a PDF embeds it.

A reader recovers the text one glyph at a time, but shaping reorders, splits and shares glyphs. So
each cluster becomes one glyph of a new font, which stands for exactly the characters that were
typed. Drawing that font from outlines also makes variable fonts and collections plain ones.
"""

import io
import zlib
from itertools import islice
from typing import NamedTuple

import pikepdf
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pikepdf import Dictionary, Name

from emphasis_core.poster.fonts import UNITS_PER_EM, Font
from emphasis_core.poster.typesetting import Run

_ASCENT, _DESCENT = 880, -220
_SYMBOLIC, _ITALIC = 4, 64
_MAPPINGS_AT_ONCE = 100


class _Sort(NamedTuple):
    """A piece of type, in font units: what it says, and its glyphs, each with its offsets."""

    text: str
    width: int
    glyphs: tuple[tuple[int, int, int], ...] = ()


class ClusterFont:
    def __init__(self, font: Font, name: Name) -> None:
        self.name, self._font = name, font
        self._codes = {_Sort("", 0): 0}

    def encode(self, run: Run) -> str:
        """For the operator TJ: each sort's code, and then its kerning."""
        units, shown = UNITS_PER_EM / run.style.size, []
        for cluster in run.clusters:
            glyphs = tuple(
                (glyph.number, round((glyph.x - cluster.x) * units), round(-glyph.y * units))
                for glyph in (() if run.is_pictured else cluster.glyphs)
            )
            own = sum(self._font.shaper.get_glyph_h_advance(number) for number, _, _ in glyphs)
            # Readers turn a right-to-left line round character by character, ligatures and all.
            texts = cluster.text[::-1] if run.is_right_to_left else [cluster.text]
            width = max(round((own or cluster.width * units) / len(texts)), 0)
            for index, text in enumerate(texts):
                sort = _Sort(text, width, () if index else glyphs)
                shown.append(f"<{self._codes.setdefault(sort, len(self._codes)):04x}>")
            if kerning := round(width * len(texts) - cluster.width * units, 1):
                shown.append(f"{kerning:g}")
        return "".join(shown)

    def embed(self, pdf: pikepdf.Pdf) -> pikepdf.Object:
        font, program = self._font, self._program()
        tag = "".join(chr(ord("A") + int(digit, 16)) for digit in f"{zlib.crc32(program):08x}"[:6])
        name = Name(f"/{tag}+{font.postscript_name}")
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            FontName=name,
            FontFamily=font.family,
            FontWeight=font.weight_class,
            Flags=_SYMBOLIC + _ITALIC if font.is_italic else _SYMBOLIC,
            FontBBox=[-UNITS_PER_EM, -UNITS_PER_EM, 3 * UNITS_PER_EM, 2 * UNITS_PER_EM],
            ItalicAngle=-12 if font.is_italic else 0,
            Ascent=_ASCENT,
            Descent=_DESCENT,
            CapHeight=700,
            StemV=font.weight_class // 5,
            FontFile2=pdf.make_stream(program, Length1=len(program)),
        )
        glyphs = Dictionary(
            Type=Name.Font,
            Subtype=Name.CIDFontType2,
            BaseFont=name,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
            CIDToGIDMap=Name.Identity,
            FontDescriptor=pdf.make_indirect(descriptor),
            W=[0, [sort.width for sort in self._codes]],
        )
        return pdf.make_indirect(
            Dictionary(
                Type=Name.Font,
                Subtype=Name.Type0,
                BaseFont=name,
                Encoding=Name("/Identity-H"),
                DescendantFonts=[pdf.make_indirect(glyphs)],
                ToUnicode=pdf.make_stream(self._to_unicode().encode()),
            )
        )

    def _program(self) -> bytes:
        sorts = {f"sort{code}" if code else ".notdef": sort for sort, code in self._codes.items()}
        drawn = {}
        for name, sort in sorts.items():
            pen = TTGlyphPen(None)
            for number, x, y in sort.glyphs:
                moved = TransformPen(Cu2QuPen(pen, max_err=0.5), (1, 0, 0, 1, x, y))
                self._font.shaper.draw_glyph_with_pen(number, moved)
            drawn[name] = pen.glyph(dropImpliedOnCurves=True)
        builder, file = FontBuilder(UNITS_PER_EM), io.BytesIO()
        builder.updateHead(created=0, modified=0)
        builder.setupGlyphOrder(list(sorts))
        builder.setupCharacterMap({ord(s.text): n for n, s in sorts.items() if len(s.text) == 1})
        builder.setupGlyf(drawn)
        builder.setupHorizontalMetrics({n: (s.width, drawn[n].xMin) for n, s in sorts.items()})
        builder.setupHorizontalHeader(ascent=_ASCENT, descent=_DESCENT)
        builder.setupNameTable({"psName": self._font.postscript_name}, mac=False)
        builder.setupPost(keepGlyphNames=False)
        builder.save(file)
        return file.getvalue()

    def _to_unicode(self) -> str:
        spelt = (
            (code, sort.text.encode("utf-16-be")) for sort, code in self._codes.items() if code
        )
        mappings, blocks = (f"<{code:04x}> <{text.hex()}>\n" for code, text in spelt), []
        while block := list(islice(mappings, _MAPPINGS_AT_ONCE)):
            blocks.append(f"{len(block)} beginbfchar\n{''.join(block)}endbfchar\n")
        return (
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
            f"1 begincodespacerange\n<0000> <ffff>\nendcodespacerange\n{''.join(blocks)}"
            "endcmap CMapName currentdict /CMap defineresource pop end end"
        )
