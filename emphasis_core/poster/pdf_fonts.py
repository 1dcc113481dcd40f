"""A font as a PDF embeds it.

A reader recovers the text one glyph at a time, but shaping reorders, splits and shares glyphs. So
each cluster becomes one glyph of a new font, which stands for exactly the characters that were
typed. Drawing that font from outlines also makes variable fonts and collections plain ones.
"""

import io
import zlib
from typing import NamedTuple

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pydyf import PDF, Array, Dictionary, Object, Stream, String, name

from emphasis_core.poster.fonts import STAND_IN, UNITS_PER_EM, Font, shipped_font
from emphasis_core.poster.typesetting import Run

_ASCENT, _DESCENT = 880, -220
_SYMBOLIC, _ITALIC = 4, 64
_MAPPINGS_AT_ONCE = 100
# A TrueType glyph's coordinates have 16 bits, and a PDF lets it stand for only so many characters.
_LARGEST_GLYPH_EMS, _LONGEST_CLUSTER = 15, 32


class ClusterGlyph(NamedTuple):
    """A cluster as one glyph, in font units. `glyphs` are the original's, with their offsets."""

    text: str
    width: int
    glyphs: tuple[tuple[int, int, int], ...] = ()


def added(pdf: PDF, item: Object) -> bytes:
    """Store an object, and give the reference to it."""
    pdf.add_object(item)
    return bytes(item.reference)


def can_embed(run: Run) -> bool:
    reach = (
        max(abs(edge) for edge in (ink.left - c.x, ink.right - c.x, ink.top, ink.bottom, c.width))
        for c in run.clusters
        for ink in (glyph.ink for glyph in c.glyphs)
    )
    fits = max(reach, default=0) < _LARGEST_GLYPH_EMS * run.style.size
    is_short = all(len(cluster.text) <= _LONGEST_CLUSTER for cluster in run.clusters)
    return run.font.may_be_embedded and fits and is_short and not run.is_pictured


class ClusterFont:
    """With no `font`, its glyphs are blank."""

    def __init__(self, font: Font | None, name: str) -> None:
        self.name, self._font, self._is_blank = name, font or shipped_font(STAND_IN), not font
        self._codes = {ClusterGlyph("", 0): 0}

    def encode(self, run: Run, *, ends_line: bool) -> tuple[str, str]:
        """The operand of TJ, which is each glyph's code and kerning, and the text it spells."""
        units, shown, said = UNITS_PER_EM / run.style.size, [], ""
        for cluster in run.clusters:
            glyphs = tuple(
                (glyph.number, round((glyph.x - cluster.x) * units), round(-glyph.y * units))
                for glyph in (() if self._is_blank else cluster.glyphs)
            )
            own = sum(self._font.shaper.get_glyph_h_advance(number) for number, _, _ in glyphs)
            texts = list(cluster.text) if self._is_blank else [cluster.text]
            if run.is_right_to_left:  # Readers turn such a line round character by character.
                texts = list(cluster.text[::-1])
            elif ends_line and cluster is run.clusters[-1]:  # Readers drop a hyphen-minus here.
                texts = [text.replace("-", "\u2010") for text in texts]
            width = round((own or cluster.width * units) / len(texts))
            width = min(max(width, 0), _LARGEST_GLYPH_EMS * UNITS_PER_EM)
            for index, text in enumerate(texts):
                glyph = ClusterGlyph(text, width, () if index else glyphs)
                shown.append(f"<{self._codes.setdefault(glyph, len(self._codes)):04x}>")
                said += text
            if kerning := round(width * len(texts) - cluster.width * units, 1):
                shown.append(f"{kerning:g}")
        return "".join(shown), said

    def embed(self, pdf: PDF) -> bytes:
        font, program = self._font, self._program()
        tag = "".join(chr(ord("A") + int(digit, 16)) for digit in f"{zlib.crc32(program):08x}"[:6])
        subset = name(f"{tag}+{font.postscript_name}")
        descriptor = {
            "Type": "/FontDescriptor",
            "FontName": subset,
            "FontFamily": String(font.family),
            "FontWeight": font.weight_class,
            "Flags": _SYMBOLIC + _ITALIC if font.is_italic else _SYMBOLIC,
            "FontBBox": Array([ems * UNITS_PER_EM for ems in (-1, -1, 3, 2)]),
            "ItalicAngle": -12 if font.is_italic else 0,
            "Ascent": _ASCENT,
            "Descent": _DESCENT,
            "CapHeight": 700,
            "StemV": font.weight_class // 5,
            "FontFile2": added(pdf, Stream([program], {"Length1": len(program)}, compress=True)),
        }
        glyphs = {
            "Subtype": "/CIDFontType2",
            "CIDSystemInfo": "<</Registry (Adobe) /Ordering (Identity) /Supplement 0>>",
            "CIDToGIDMap": "/Identity",
            "FontDescriptor": added(pdf, Dictionary(descriptor)),
            "W": Array([0, Array(glyph.width for glyph in self._codes)]),
        }
        named = {"Type": "/Font", "BaseFont": subset}
        whole = {
            "Subtype": "/Type0",
            "Encoding": "/Identity-H",
            "DescendantFonts": Array([added(pdf, Dictionary(named | glyphs))]),
            "ToUnicode": added(pdf, Stream([self._to_unicode()], compress=True)),
        }
        return added(pdf, Dictionary(named | whole))

    def _program(self) -> bytes:
        named = {f"g{code}" if code else ".notdef": glyph for glyph, code in self._codes.items()}
        drawn = {}
        for key, glyph in named.items():
            pen = TTGlyphPen(None)
            for number, x, y in glyph.glyphs:
                moved = TransformPen(Cu2QuPen(pen, max_err=0.5), (1, 0, 0, 1, x, y))
                self._font.shaper.draw_glyph_with_pen(number, moved)
            drawn[key] = pen.glyph(dropImpliedOnCurves=True)
        builder, file = FontBuilder(UNITS_PER_EM), io.BytesIO()
        builder.updateHead(created=0, modified=0)
        builder.setupGlyphOrder(list(named))
        builder.setupCharacterMap({ord(g.text): n for n, g in named.items() if len(g.text) == 1})
        builder.setupGlyf(drawn)
        builder.setupHorizontalMetrics({n: (g.width, drawn[n].xMin) for n, g in named.items()})
        builder.setupHorizontalHeader(ascent=_ASCENT, descent=_DESCENT)
        builder.setupNameTable({"psName": self._font.postscript_name}, mac=False)
        builder.setupPost(keepGlyphNames=False)
        builder.save(file)
        return file.getvalue()

    def _to_unicode(self) -> str:
        spelt = [
            f"<{n:04x}> <{g.text.encode('utf-16-be').hex()}>\n" for g, n in self._codes.items()
        ]
        starts = range(1, len(spelt), _MAPPINGS_AT_ONCE)
        parts = (spelt[start : start + _MAPPINGS_AT_ONCE] for start in starts)
        blocks = (f"{len(part)} beginbfchar\n{''.join(part)}endbfchar\n" for part in parts)
        return (
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
            f"1 begincodespacerange\n<0000> <ffff>\nendcodespacerange\n{''.join(blocks)}"
            "endcmap CMapName currentdict /CMap defineresource pop end end"
        )
