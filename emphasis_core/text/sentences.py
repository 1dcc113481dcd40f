"""Find where sentences start."""

from bisect import bisect_left
from collections.abc import Sequence

import regex
from icu4py.breakers import SentenceBreaker

from emphasis_core.text.words import Span, break_positions, straighten

LINE_BREAK = regex.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")

_SPACE = regex.compile(r"\s")


def sentence_starts(text: str, words: Sequence[Span]) -> set[int]:
    """The indices of the words that start a sentence, apart from the first word.

    A line break ends no sentence, and nor does the stop of an abbreviation such as `Dr.`.
    """
    offset, starts = words[0].start, [word.start for word in words]
    flat = _SPACE.sub(" ", straighten(text[offset : words[-1].end]))
    ends = break_positions(SentenceBreaker(flat, "en"))
    found = {bisect_left(starts, offset + end) for end in ends} - {len(words)}
    return {index for index in found if not is_abbreviation(text[slice(*words[index - 1])])}


def is_abbreviation(word: str) -> bool:
    return word[0].isalpha() and word.endswith(".")
