"""Draw a poster as SVG. Letters are outlines, so it looks the same wherever it is opened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from emphasis_core.document import Document
from emphasis_core.exports.markup import escape
from emphasis_core.poster.boxes import make_boxes
from emphasis_core.poster.breaking import Line, break_lines
from emphasis_core.poster.looks import Look
from emphasis_core.poster.typesetting import UNITS_PER_EM, SetText, outline

MARGIN = 120
_LARGEST_EM = 190


@dataclass(frozen=True)
class _Placed:
    text: SetText
    x: float
    baseline: float


def draw(
    document: Document, title: str, look: Look, width: int, height: int
) -> tuple[str, tuple[str, ...]]:
    """The SVG, and warnings for the user."""
    # Stories keep clear of the controls that apps lay over their top and bottom.
    room = (width - 2 * MARGIN, height - (5 if height > width else 2.4) * MARGIN)
    placed = list(_place(break_lines(make_boxes(document, look), *room, _LARGEST_EM), look))
    glyphs = dict.fromkeys((g.font, g.number) for part in placed for g in part.text.glyphs)
    top, bottom = look.background
    svg = [
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">',
        f"<title>{escape(title)}</title>",
        f'<defs><linearGradient id="ground" x2="1" y2="1"><stop stop-color="{top}"/>'
        f'<stop offset="1" stop-color="{bottom}"/></linearGradient>',
        *(f'<path id="{font}-{number}" d="{outline(font, number)}"/>' for font, number in glyphs),
        f'</defs><rect width="{width}" height="{height}" fill="url(#ground)"/>',
        _ornament(look, width, height),
        f'<g transform="{_fit(placed, look, room, width, height)}">' if glyphs else "<g>",
        *_highlights(placed, look),
        *map(_letters, placed),
        "</g></svg>",
    ]
    return "".join(svg), _notices(placed)


def _place(lines: Sequence[Line], look: Look) -> Iterator[_Placed]:
    y = 0.0
    for line in lines:
        x = line.indent - (line.width / 2 if look.align == "centre" else 0)
        y += line.above
        for index, box in enumerate(line.boxes):
            x += box.space if index else 0
            for part in box.parts:
                yield _Placed(part, x, y)
                x += part.width
        y += line.below


def _fit(
    placed: Sequence[_Placed], look: Look, room: tuple[float, float], width: int, height: int
) -> str:
    """Scale and centre by the ink itself, which can reach past the letters' nominal boxes."""
    xs = [p.x + g.x + g.ink[side] for p in placed for g in p.text.glyphs for side in (0, 2)]
    ys = [p.baseline + g.y + g.ink[side] for p in placed for g in p.text.glyphs for side in (1, 3)]
    (left, right), (top, bottom) = (min(xs), max(xs)), (min(ys), max(ys))
    scale = min(_LARGEST_EM, room[0] / (right - left), room[1] / max(bottom - top, 1e-6))
    x = MARGIN - left * scale if look.align == "left" else (width - (left + right) * scale) / 2
    return f"translate({x:.2f} {(height - (top + bottom) * scale) / 2:.2f}) scale({scale:.5g})"


def _letters(part: _Placed) -> str:
    scale = part.text.style.size / UNITS_PER_EM
    uses = "".join(
        f'<use xlink:href="#{glyph.font}-{glyph.number}" transform="matrix({scale:g} 0 0 '
        f"{-scale:g} "
        f'{part.x + glyph.x:.3f} {part.baseline + glyph.y:.3f})"/>'
        for glyph in part.text.glyphs
    )
    return f'<g fill="{part.text.style.colour}">{uses}</g>'


def _highlights(placed: Sequence[_Placed], look: Look) -> Iterator[str]:
    size = look.strong.size
    for part in placed:
        if look.highlighter and part.text.style == look.strong:
            yield (
                f'<path d="M{part.x + 0.24 * size:.3f} {part.baseline - 0.14 * size:.3f}'
                f'l{max(part.text.width - 0.3 * size, 0):.3f} {-0.05 * size:.3f}" '
                f'stroke="{look.highlighter}" '
                f'stroke-width="{0.5 * size:.3f}" stroke-linecap="round"/>'
            )


def _ornament(look: Look, width: int, height: int) -> str:
    if look.ornament == "frame":
        return (
            f'<rect x="44" y="44" width="{width - 88}" height="{height - 88}" fill="none" '
            f'stroke="{look.plain.colour}" stroke-width="2"/>'
        )
    if look.ornament == "bar":
        return f'<rect width="36" height="{height}" fill="{look.strong.colour}"/>'
    return ""


def _notices(placed: Sequence[_Placed]) -> tuple[str, ...]:
    missing = list(dict.fromkeys(character for part in placed for character in part.text.missing))
    if not missing:
        return ()
    shown = " ".join(character[:4] for character in missing[:8]) + (
        " and more" if missing[8:] else ""
    )
    return (
        f"The poster's fonts lack {shown}, so boxes are drawn instead. Remove or replace them.",
    )
