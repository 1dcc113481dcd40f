"""One styled caption as an SVG picture, as it stands once all its words have been spoken."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from emphasis_core.exports.markup import escape
from emphasis_core.exports.segments import Segment
from emphasis_core.formats.captions.caption import Caption, CaptionWord
from emphasis_core.formats.captions.style import CaptionStyle
from emphasis_core.poster.fonts import UNITS_PER_EM, Font
from emphasis_core.poster.typesetting import Run, typeset

_FOOTAGE = (
    '<linearGradient id="footage" x2="0" y2="1"><stop stop-color="#8d99a6"/>'
    '<stop offset="1" stop-color="#3c444d"/></linearGradient>'
    '<rect width="100%" height="100%" fill="url(#footage)"/>'
)
_TEXT = "white-space:pre;unicode-bidi:plaintext;paint-order:stroke;stroke-linejoin:round"


def frame_svg(caption: Caption, style: CaptionStyle) -> str:
    """Grey stands in for the footage. The browser orders and draws the text, as libass would."""
    lines, scale = style.lines(caption)
    canvas, em, outline = style.canvas, style.em * scale, style.outline * scale
    letters: dict[Font, str] = defaultdict(str)

    def span(run: Run) -> str:
        letters[run.font] += run.text
        return (
            f'<tspan font-family="font{list(letters).index(run.font)}" '
            f'font-weight="{run.font.weight_class}" font-size="{run.style.size * em:.1f}" '
            f'fill="{run.style.colour}" stroke="{style.outline_colour(run.style)}">'
            f"{escape(run.text)}</tspan>"
        )

    texts, foot = list[str](), canvas.safe_area.bottom - 2 * style.outline
    for runs in reversed([_runs(line, style) for line in lines]):
        extents = [(run.font.shaper.get_font_extents("ltr"), run.style.size * em) for run in runs]
        baseline = foot + min(each.descender * size for each, size in extents) / UNITS_PER_EM
        foot = baseline - max(each.ascender * size for each, size in extents) / UNITS_PER_EM
        texts.insert(0, f'<text x="50%" y="{baseline:.1f}">{"".join(map(span, runs))}</text>')
    faces = "".join(_font_face(number, *pair) for number, pair in enumerate(letters.items()))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{canvas.width}" height="{canvas.height}" '
        f'viewBox="0 0 {canvas.width} {canvas.height}"><style>{faces}text{{{_TEXT}}}</style>'
        f'{_FOOTAGE}<g text-anchor="middle" stroke-width="{2 * outline:.1f}">{"".join(texts)}</g>'
        "</svg>"
    )


def _runs(line: Sequence[CaptionWord], style: CaptionStyle) -> list[Run]:
    segments = [s for w in line for s in (Segment(w.timed.space, w.in_phrase), *w.segments)][1:]
    runs: list[Run] = []
    for emphasised, own in groupby(segments, key=lambda segment: segment.emphasised):
        text = "".join(segment.text for segment in own)
        runs += typeset(text, style.look.strong if emphasised else style.look.plain).runs
    return runs


def _font_face(number: int, font: Font, text: str) -> str:
    source = f'local("{font.postscript_name}")'
    if font.may_be_embedded and not font.is_coloured:
        source = f"url(data:font/sfnt;base64,{base64.b64encode(font.subset(text)).decode()})"
    return f"@font-face{{font-family:font{number};font-weight:1 1000;src:{escape(source)}}}"
