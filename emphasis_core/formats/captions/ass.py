"""Write captions as ASS, in a poster's look. Only colours change while one shows, so none moves."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from pysubs2 import Color, SSAEvent, SSAFile, SSAStyle

from emphasis_core.document import Document
from emphasis_core.formats.captions.ass_fonts import Attachments
from emphasis_core.formats.captions.caption import Caption, CaptionWord, TimedFile
from emphasis_core.formats.captions.style import CaptionStyle
from emphasis_core.formats.captions.subtitles import Subtitles
from emphasis_core.formats.captions.timing import clock
from emphasis_core.formats.protocol import SaveOptions
from emphasis_core.poster.fonts import shipped_font
from emphasis_core.poster.looks import Style
from emphasis_core.poster.typesetting import typeset
from emphasis_core.text.plurals import counted

_SMALL = 0.7
_PLAIN_EMOJI = "NotoEmoji_500Medium"  # libass draws no pictures.
_SHADOW = Color(0, 0, 0, 140)
# libass then finds each line's direction, and orders its words across changes of style.
_ANY_DIRECTION = -1
# ASS cannot escape a backslash, but a word joiner after it keeps it from starting a tag.
_ESCAPES = str.maketrans({"\\": "\\\u2060", "{": r"\{", "}": r"\}"})


def as_ass(source: TimedFile, documents: Iterable[Document], options: SaveOptions) -> bytes:
    assert options.design
    design, captions = options.design, source.captions(documents, options)
    if design.logo or design.photo:
        options.notices.append("Captions take a kit's colours and fonts, but not its pictures.")
    style = CaptionStyle.of(design, options.colour, captions)
    script = _Script(style)
    written = script.written(style.split(captions) if isinstance(source, Subtitles) else captions)
    if barred := ", ".join(script.fonts.left_out):
        options.notices.append(
            f"The licence of {barred} forbids embedding, so install it where the captions are "
            "played or burnt in."
        )
    if script.crowded:
        options.notices.append(
            f"The type is small in {counted(len(script.crowded), 'caption')}, first at "
            f"{clock(script.crowded[0].start)}, where much text shows at once. Shorten that, or "
            "use a transcript with word times."
        )
    return written.encode()


class _Script:
    def __init__(self, style: CaptionStyle) -> None:
        self._design, self._look, self._canvas = style, style.look, style.canvas
        self.crowded: list[Caption] = []
        self.fonts = Attachments()
        self._style = self._plain_style()

    def written(self, captions: Sequence[Caption]) -> str:
        file = SSAFile()
        file.info |= {
            "PlayResX": str(self._canvas.width),
            "PlayResY": str(self._canvas.height),
            "Kerning": "yes",
            "YCbCr Matrix": "None",
        }
        file.styles["Default"] = self._style
        file.events = [SSAEvent(each.start, each.end, self._text(each)) for each in captions]
        # pysubs2 would put the fonts before the captions, where an editor must scroll past them.
        return file.to_string("ass") + self.fonts.section()

    def _plain_style(self) -> SSAStyle:
        plain, area, outline = self._look.plain, self._canvas.safe_area, self._design.outline
        font = self.fonts.use(typeset("a", plain).runs[0].font)
        return SSAStyle(
            fontname=font.name,
            fontsize=round(plain.size * self._design.em * font.height, 1),
            primarycolor=Color(*bytes.fromhex(plain.colour[1:])),
            outlinecolor=Color(*bytes.fromhex(self._design.outline_colour(plain)[1:])),
            backcolor=_SHADOW,
            outline=round(outline, 1),
            shadow=round(outline / 4, 1),
            marginl=round(area.left),
            marginr=round(area.left),
            marginv=round(self._canvas.height - area.bottom + 2 * outline),
            encoding=_ANY_DIRECTION,
        )

    def _text(self, caption: Caption) -> str:
        lines, scale = self._design.lines(caption)
        if scale < _SMALL:
            self.crowded.append(caption)
        text, in_force = "", ""
        for lit_at, own in groupby(_parts(lines), key=lambda part: part[0]):
            style = self._look.plain if lit_at is None else self._look.strong
            lighting = "" if lit_at is None else self._lighting(lit_at - caption.start)
            for number, line in enumerate("".join(part for _, part in own).split("\n")):
                text += r"\N" if number else ""
                for font_tags, run in self._runs(line, style, scale):
                    if (tags := font_tags + lighting) != in_force:
                        text += "{" + (r"\r" if in_force else "") + tags + "}"
                        in_force = tags
                    text += run.translate(_ESCAPES)
        return text

    def _runs(self, text: str, style: Style, scale: float) -> Iterator[tuple[str, str]]:
        """Each stretch of one font, with the tags that set it apart from the plain style."""
        for run in typeset(text, style).runs:
            drawn = shipped_font(_PLAIN_EMOJI) if run.is_pictured else run.font
            font = self.fonts.use(drawn, run.text)
            size = max(
                round(style.size * self._design.em * font.height * scale, 1), 0.1
            )  # 0 resets it.
            tags = rf"\fn{font.name}" if font.name != self._style.fontname else ""
            tags += rf"\fs{size:g}" if size != self._style.fontsize else ""
            tags += rf"\bord{self._style.outline * scale:.1f}" if scale < 1 else ""
            yield tags, run.text

    def _lighting(self, delay: int) -> str:
        """`\\t(0,0,…)` would take the whole caption's time."""
        strong = self._look.strong
        lit = rf"\c{_colour(strong.colour)}\3c{_colour(self._design.outline_colour(strong))}"
        return rf"\t({delay},{delay + 1},{lit})" if delay > 0 else lit


def _parts(lines: Sequence[Sequence[CaptionWord]]) -> Iterator[tuple[int | None, str]]:
    """The text, each part with the time when its phrase is spoken, or None if it is plain."""
    lit_at = None
    for number, line in enumerate(lines):
        for place, word in enumerate(line):
            lit_at = lit_at if word.in_phrase else None
            yield lit_at, word.timed.space if place else "\n" if number else ""
            for text, emphasised in word.segments:
                lit_at = (word.timed.start if lit_at is None else lit_at) if emphasised else None
                yield lit_at, text


def _colour(colour: str) -> str:
    return f"&H{bytes.fromhex(colour[1:])[::-1].hex().upper()}&"
