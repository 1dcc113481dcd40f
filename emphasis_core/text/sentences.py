"""Find where sentences start and end, with ICU."""

from bisect import bisect_left
from collections.abc import Sequence

import regex
from icu4py.breakers import SentenceBreaker

from emphasis_core.text.words import Span, break_positions, find_words, straighten

LINE_BREAK = regex.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")

_SPACE = regex.compile(r"\s")
_LETTER = regex.compile(r"[\p{L}\p{N}]")
_GREEK = regex.compile(r"\p{Greek}")
_CONTEXT = 40


def sentence_starts(text: str, words: Sequence[Span]) -> set[int]:
    """The indices of the words that start a sentence, apart from the first word.

    A line break ends no sentence, and nor does the stop of an abbreviation such as `Dr.`.
    """
    offset, starts = words[0].start, [word.start for word in words]
    flat = _SPACE.sub(" ", straighten(text[offset : words[-1].end]))
    ends = break_positions(SentenceBreaker(flat, "en"))
    found = {bisect_left(starts, offset + end) for end in ends} - {len(words)}
    return {index for index in found if not is_abbreviation(text[slice(*words[index - 1])])}


def ends_sentence(before: str, after: str) -> bool:
    """Whether a sentence ends between two words or lines, in any script.

    Marks between the stop and the next letter do not matter, as in `demain ? » – Et`.
    """
    if before[-1:].isalnum():
        return False
    tail, next_letter = straighten(before[-_CONTEXT:]), _LETTER.search(after)
    words = [tail[start:end] for start, end in find_words(tail)]
    if not words or is_abbreviation(words[-1]):
        return False
    last_letter = max((letter.end() for letter in _LETTER.finditer(tail)), default=0)
    locale = "el" if _GREEK.search(tail) else "en"  # Greek asks a question with a semicolon.
    seam = f"{tail} {next_letter[0] if next_letter else 'A'}"
    return any(
        last_letter < end < len(seam) for end in break_positions(SentenceBreaker(seam, locale))
    )


def is_abbreviation(word: str) -> bool:
    return word[0].isalpha() and word.endswith(".")
