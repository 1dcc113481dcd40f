"""Split a typed text into passages, keeping track of which tokens make up which word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import regex

from emphasis_core.errors import EmphasisError
from emphasis_core.text.letter_case import SENTENCE_ENDS
from emphasis_core.text.passage import MAX_PASSAGE_BYTES, Passage
from emphasis_core.text.tokens import typed_tokens
from emphasis_core.text.words import Span, find_words

MAX_CHARACTERS = 20_000
MAX_PASSAGE_WORDS = 50

LINE_BREAK = regex.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_CLOSERS = frozenset("”’)]")


@dataclass(frozen=True, slots=True)
class Stretch:
    """A stretch of typed words, and the passage that a model reads for them."""

    words: tuple[Span, ...]
    tokens: tuple[list[str], ...]
    """Each word's tokens, in the letter case that they were typed in."""
    passage: Passage

    @property
    def token_counts(self) -> list[int]:
        return list(map(len, self.tokens))

    @property
    def first_tokens(self) -> list[int]:
        """For each word, the index of its first token in the passage."""
        return [0, *accumulate(self.token_counts[:-1])]


def check_length(text: str) -> None:
    if not isinstance(text, str):
        raise EmphasisError(f"Expected a text but got {type(text).__name__}. Pass a string.")
    if len(text) > MAX_CHARACTERS:
        raise EmphasisError(
            f"The text has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. "
            "Split it into shorter texts."
        )


def split_text(text: str) -> list[Stretch]:
    """Every word of the text lands in exactly one stretch."""
    check_length(text)
    stretches = []
    for words in _paragraphs(text):
        tokens = [typed_tokens(text, word) for word in words]
        start = 0
        while start < len(words):
            end = start + _words_to_take(tokens[start : start + MAX_PASSAGE_WORDS + 1])
            taken = tokens[start:end]
            passage = Passage.from_tokens([token for word in taken for token in word])
            stretches.append(Stretch(tuple(words[start:end]), tuple(taken), passage))
            start = end
    return stretches


def _paragraphs(text: str) -> Iterator[list[Span]]:
    """A blank line ends a passage. One line break does not: posters break lines mid-sentence."""
    paragraph: list[Span] = []
    for word in find_words(text):
        gap = text[paragraph[-1].end : word.start] if paragraph else ""
        if "\u2029" in gap or (len(gap) > 1 and len(LINE_BREAK.findall(gap)) > 1):
            yield paragraph
            paragraph = []
        paragraph.append(word)
    if paragraph:
        yield paragraph


def _words_to_take(words: Sequence[list[str]]) -> int:
    """All the words if they fit; else up to the last sentence end, or failing that all that fit."""
    sizes = accumulate(len(" ".join(word).encode()) + 1 for word in words[:MAX_PASSAGE_WORDS])
    fitting = max(1, sum(size <= MAX_PASSAGE_BYTES for size in sizes))
    if fitting == len(words):
        return fitting
    last_end, ended = 0, False
    for count, word in enumerate(words[:fitting], start=1):
        ended = word[-1] in SENTENCE_ENDS or (ended and word[-1] in _CLOSERS)
        if ended:
            last_end = count
    return last_end or fitting
