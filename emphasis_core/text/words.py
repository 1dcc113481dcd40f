"""Find the words of a text as a reader sees them: `don't`, `$35` and `👩‍🚀` are one word each.

ICU finds the breaks, by dictionary in scripts without spaces. It is made for a text cursor, so it
also stops inside prices, times and addresses, and those are joined again here.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex
from icu4py.breakers import WordBreaker


class Span(NamedTuple):
    """A slice of a string, in Python indices."""

    start: int
    end: int


URL = r"""(?:https?://|www\.|[a-z\d-]++(?:\.[a-z]{2,}+)++/)[^\s<>"]*[^\s<>"'.,;:!?)\]]"""
EMAIL = r"[\w.+-]++@[\w-]++(?:\.[\w-]++)++"

_LONGEST_CACHED_RUN = 40
_RUN = regex.compile(r"[^\s\p{Cc}\u200b\ufeff]+")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")
_APOSTROPHES = str.maketrans("‘’ʼ´“”„", "''''\"\"\"")

_ONE_WORD = regex.compile(
    rf"""(?<![\w.+-]) (?: {URL} | {EMAIL} | (?:\p{{L}}\.){{2,}}(?!\w) | [A-HJ-Z]\.$ | C\+\+ | C\#
      | (?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Inc|Ltd|Co|Corp|vs|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.(?!\.) )
    | \.{{2,}} | -{{2,}} | ^[:;]-?[()DP]$ | ^<3$""",
    regex.VERBOSE,
)
_INSIDE_A_WORD = regex.compile(
    r"""(?<=\w)(?=[-&]\w) | (?<=\w[-&])(?=\w) | (?<=(?<!\w)[\#@])(?=\w)
      | (?<=\p{Sc})(?=\d) | (?<=\d)(?=[%°]) | (?<=\d°)(?=[CF])
      | (?<=\d)(?=[:/–]\d) | (?<=\d[:/–])(?=\d)""",
    regex.VERBOSE,
)
# To ICU, a stop or a colon between letters is part of a word. In `Dream.Plan.Do` it is not.
_BETWEEN_WORDS = regex.compile(r"(?<=\p{Ll})\.(?=\p{Lu})|(?<=\p{L}):(?=\p{L})")


def straighten(text: str) -> str:
    """Straight quotes for curly ones, and no lone surrogates. Offsets do not move."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text.translate(_APOSTROPHES))


def fold(word: str) -> str:
    """The form in which words are looked up and compared."""
    return straighten(word).casefold()


def occurrence(words: Sequence[str], index: int) -> str:
    """Which of its kind a repeated word is, as in "2 of 3". Nothing, if it is the only one."""
    wanted = fold(words[index])
    same = [place for place, word in enumerate(words) if fold(word) == wanted]
    return f"{same.index(index) + 1} of {len(same)}" if same[1:] else ""


def find_words(text: str) -> list[Span]:
    """Words and punctuation marks, in order. They never overlap or hold white space."""
    spans = []
    for run in _RUN.finditer(straighten(text)):
        cuts = (_cached_cuts if len(run[0]) <= _LONGEST_CACHED_RUN else _cuts)(run[0])
        spans += [Span(run.start() + start, run.start() + end) for start, end in pairwise(cuts)]
    return spans


def is_punctuation(word: str) -> bool:
    """Whether a word has no letter or digit, and so is never emphasised on its own."""
    return not word.isalnum() and not any(
        unicodedata.category(character)[0] in "LN" for character in word
    )


def break_positions(breaker: Iterable[str]) -> list[int]:
    """Where an ICU breaker's segments end, in Python indices. Its own offsets count UTF-16."""
    return list(accumulate(map(len, breaker)))


def _cuts(run: str) -> tuple[int, ...]:
    """The edges of the words in a run of text with no white space."""
    if run.isascii() and run.isalnum():
        return 0, len(run)
    cuts = {0, *break_positions(WordBreaker(run, "en"))}
    cuts.update(edge for mark in _BETWEEN_WORDS.finditer(run) for edge in mark.span())
    cuts.difference_update(place.start() for place in _INSIDE_A_WORD.finditer(run))
    for word in _ONE_WORD.finditer(run):
        cuts.difference_update(range(word.start() + 1, word.end()))
    return tuple(sorted(cuts))


_cached_cuts = lru_cache(maxsize=50_000)(_cuts)
