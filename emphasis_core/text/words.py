"""Find the words of a text as a reader sees them: `don't`, `$35` and `👩‍🚀` are one word each."""

import threading
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import regex

if TYPE_CHECKING:
    from spacy.language import Language


class Span(NamedTuple):
    """A slice of a string, in Python indices."""

    start: int
    end: int


# spaCy strips affixes one at a time, which is quadratic in the length of an unbroken run.
_LONGEST_RUN_FOR_SPACY = 80

_RUN = regex.compile(r"[^\s\p{Cc}\u200b\ufeff]+")
_PLAIN_WORDS = regex.compile(r"(?:https?://|www\.)\S+|\w+(?:['-]\w+)*|\W")
_GRAPHEME = regex.compile(r"\X")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")
_APOSTROPHES = str.maketrans("‘’ʼ´“”„", "''''\"\"\"")

# Places where spaCy may cut but a reader would not.
_INSIDE_A_WORD = regex.compile(
    r"""(?<=\w)(?=\w) | (?<=\w)(?=['-]\w) | (?<=\w['-])(?=\w)
      | (?<=(?<!\w)[\#@])(?=\w) | (?<=\p{Sc})(?=\d) | (?<=\d)(?=%)""",
    regex.VERBOSE,
)
# Places where spaCy may not cut but a reader would.
_BETWEEN_WORDS = regex.compile(
    r"""(?<=[<>"()\[\]{}*…—。，、！？]) | (?=[<>"()\[\]{}*…—。，、！？])
      | (?<=\d%)(?=\p{L}) | (?<=\p{L})(?=[!;]) | (?<=[!;])(?=\p{L})
      | (?=\p{Extended_Pictographic})""",
    regex.VERBOSE,
)
_tokenizer_lock = threading.Lock()


def straighten(text: str) -> str:
    """Straight quotes for curly ones, and no lone surrogates. Offsets do not move."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text.translate(_APOSTROPHES))


def find_words(text: str) -> list[Span]:
    """Words and punctuation marks, in order. They never overlap or hold white space."""
    spans = []
    for run in _RUN.finditer(straighten(text)):
        short = len(run[0]) <= _LONGEST_RUN_FOR_SPACY
        cuts = _cut_short_run(run[0]) if short else _cut_long_run(run[0])
        spans += [Span(run.start() + start, run.start() + end) for start, end in pairwise(cuts)]
    return spans


def is_punctuation(word: str) -> bool:
    """Whether a word has no letter or digit, and so is never emphasised on its own."""
    return not word.isalnum() and not any(
        unicodedata.category(character)[0] in "LN" for character in word
    )


@lru_cache(maxsize=50_000)
def _cut_short_run(run: str) -> tuple[int, ...]:
    if run.isalnum():
        return 0, len(run)
    english = _english()
    # The memory zone stops spaCy from keeping every string that it has ever seen.
    with _tokenizer_lock, english.memory_zone():
        cuts = {token.idx for token in english.tokenizer(run)}
    cuts |= set(_positions(_BETWEEN_WORDS, run))
    cuts -= set(_positions(_INSIDE_A_WORD, run))
    return _on_grapheme_edges(cuts, run)


def _cut_long_run(run: str) -> tuple[int, ...]:
    return _on_grapheme_edges(set(_positions(_PLAIN_WORDS, run)), run)


def _on_grapheme_edges(cuts: set[int], run: str) -> tuple[int, ...]:
    return tuple(sorted((cuts & set(_positions(_GRAPHEME, run))) | {0, len(run)}))


def _positions(pattern: "regex.Pattern[str]", run: str) -> Iterator[int]:
    return (match.start() for match in pattern.finditer(run))


@cache
def _english() -> "Language":
    import spacy  # Takes seconds, so `import emphasis_core` does not wait for it.

    return spacy.blank("en")
