"""Set a caption in a poster's look: its styles, its lines and its size. Lengths are in ems."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from emphasis_core.formats.captions.caption import CaptionWord
from emphasis_core.formats.captions.cutting import cheapest_cuts, cost_of_break
from emphasis_core.poster.looks import Look
from emphasis_core.poster.typesetting import typeset

_MOST_LINES, _MOST_WORDS_A_LINE = 3, 40
# An emphasised word has its size before it is spoken. At a poster's, it would crowd out the rest.
_LARGEST_STRONG = 1.2
_LINE_COST = 10


def caption_look(look: Look, colour: str | None) -> Look:
    """The plain words take the poster's small style, whose strokes are sturdier."""
    plain = replace(look.small, tracking=0)
    size = min(look.strong.size, _LARGEST_STRONG * plain.size)
    accent = f"#{colour}" if colour else look.strong.colour
    strong = replace(look.strong, colour=accent, size=size, tracking=0)
    return replace(look, plain=plain, strong=strong)


def set_lines(
    words: Sequence[CaptionWord], look: Look, measure: float
) -> tuple[list[Sequence[CaptionWord]], float]:
    """The lines, and the scale at which they fit. It is 1 unless the caption is crowded."""

    def width(text: str, emphasised: bool) -> float:
        return typeset(text, look.strong if emphasised else look.plain).width

    gaps = [width(word.timed.space, word.in_phrase) for word in words]
    widths = [sum(width(*segment) for segment in word.segments) for word in words]
    ends = [0, *accumulate(map(sum, zip(gaps, widths, strict=True)))]
    # Smaller type gains both longer lines and more of them.
    scale = min(1, measure / max(*widths, 1), math.sqrt(_MOST_LINES * measure / max(ends[-1], 1)))

    def options(end: int) -> Iterator[tuple[int, float]]:
        ending = cost_of_break(words[end - 1], words[end]) if end < len(words) else 0
        for start in reversed(range(end)[-_MOST_WORDS_A_LINE:]):
            fill = (ends[end] - ends[start] - gaps[start]) * scale / measure
            if fill > 1 and start < end - 1:
                return
            yield start, _LINE_COST + 4 * (1 - fill) ** 2 + ending
            if words[start].timed.space == "\n":
                return

    cuts = cheapest_cuts(len(words), options)
    lines = [words[start:end] for start, end in pairwise(cuts)]
    return lines, min(scale, _MOST_LINES / len(lines))
