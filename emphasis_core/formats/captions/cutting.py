"""Cut scored speech into captions of a few words, by dynamic programming.

Two rules are never broken: no cut lies inside a span, and no caption is too brief to read. Where
they leave a caption too full, the writer sets it smaller. All else is a matter of cost.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

import regex

from emphasis_core.formats.captions.caption import Caption, CaptionWord, type_size
from emphasis_core.poster.canvas import Canvas
from emphasis_core.poster.hierarchy import LEADS_ON
from emphasis_core.text.sentences import is_abbreviation

SHORTEST_MS = 500

_LINGER_MS = 300
# A shorter gap between two captions would be a flicker, so the first stays.
_SHORTEST_GAP_MS = 300
_PAUSE_MS = 400
_COMFORTABLE_MS = 800

_LETTERS_AN_EM = 1.9
_LINES, _MOST_LETTERS = 1.2, 42
_EMPHASISED_WIDTH = 1.2
_BEST_FILL = 0.65
_CLAUSE_END = regex.compile(r"[\p{Terminal_Punctuation}…—–][\s\p{Quotation_Mark}\p{Pe}]*\Z")
# In a script without spaces between its words, a space parts two phrases.
_PHRASE_END = regex.compile(r"[\p{lb=ID}\p{lb=CJ}\p{lb=SA}] [\p{lb=ID}\p{lb=SA}]")


def cut(words: Sequence[CaptionWord], canvas: Canvas, until: float = math.inf) -> list[Caption]:
    edges = [0, *(index for index, word in enumerate(words) if index and not word.in_span)]
    starts = [*(words[edge].timed.start for edge in edges), until]
    edges.append(len(words))
    line = canvas.safe_area.width / type_size(canvas) * _LETTERS_AN_EM
    room = min(_LINES * line, _MOST_LETTERS)
    letters = [0, *accumulate(map(_letters, words))]
    read_over = [0, 0, *accumulate(_cost_of_reading_over(*pair) for pair in pairwise(words))]

    def options(last: int) -> Iterator[tuple[int, float]]:
        """For the caption that ends at an edge: the edges that it can start at, and its cost."""
        end = edges[last]
        ending = cost_of_break(words[end - 1], words[end]) if end < len(words) else 0
        latest = min(bisect_right(starts, starts[last] - SHORTEST_MS), last) - 1
        for first in range(latest, -1, -1):
            if first and starts[first] - starts[0] < SHORTEST_MS:
                first = 0  # What came before would be too brief.
            start = edges[first]
            fill = (letters[end] - letters[start]) / room
            size = 3 * (fill - _BEST_FILL) ** 2 + 20 * max(fill - 1, 0)
            haste = 3 * max(1 - (starts[last] - starts[first]) / _COMFORTABLE_MS, 0)
            yield first, size + haste + ending + read_over[end] - read_over[start + 1]
            if fill > 1.5 or not first:
                return

    cuts = cheapest_cuts(len(edges) - 1, options)
    return [_shown(words[edges[a] : edges[b]], starts[b]) for a, b in pairwise(cuts)]


def cheapest_cuts(count: int, options: Callable[[int], Iterable[tuple[int, float]]]) -> list[int]:
    """From 0 to `count`. For the part that ends at a place, `options` gives starts and costs."""
    best = [(0.0, 0)]
    for end in range(1, count + 1):
        totals = ((best[start][0] + cost, start) for start, cost in options(end))
        best.append(min(totals, default=(math.inf, 0)))
    cuts = [count]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    return cuts[::-1]


def cost_of_break(before: CaptionWord, after: CaptionWord) -> float:
    """Between two captions, or two lines of one."""
    if after.in_phrase:
        return 8
    if after.in_span:
        return 2
    if after.starts_sentence or _ends_clause(before, after):
        return 0
    if not any(map(str.isalnum, after.timed.text)):
        return 2
    strands, opens = (word.timed.text.lower() in LEADS_ON for word in (before, after))
    return (1.4 if strands else 0.25 if opens else 0.7) * max(1 - _pause(before, after), 0)


def _cost_of_reading_over(before: CaptionWord, after: CaptionWord) -> float:
    """Of leaving two words in one caption."""
    pause = _pause(before, after)
    stop = 30 if after.starts_sentence else 1.2 * _ends_clause(before, after)
    return stop + 2 * pause**2


def _pause(before: CaptionWord, after: CaptionWord) -> float:
    """1 is a pause that a listener notices."""
    return (after.timed.start - before.timed.end) / _PAUSE_MS


def _ends_clause(before: CaptionWord, after: CaptionWord) -> bool:
    said, seam = before.timed.text, before.timed.text[-1] + after.timed.space + after.timed.text
    return bool(_CLAUSE_END.search(said) and not is_abbreviation(said)) or bool(
        _PHRASE_END.match(seam)
    )


def _letters(word: CaptionWord) -> float:
    """A Chinese or Japanese letter is as wide as two."""
    return len(word.timed.space) + sum(
        (_EMPHASISED_WIDTH if emphasised else 1) * (2 if east_asian_width(letter) in "WF" else 1)
        for text, emphasised in word.segments
        for letter in text
    )


def _shown(words: Sequence[CaptionWord], following: float) -> Caption:
    """`following` is when the next caption starts."""
    start = words[0].timed.start
    end = max(words[-1].timed.end + _LINGER_MS, start + _COMFORTABLE_MS)
    return Caption(start, int(following) if following - end < _SHORTEST_GAP_MS else end, words)
