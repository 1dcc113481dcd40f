"""Split a typed text into passages, keeping track of which tokens make up which word."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from emphasis_core.errors import EmphasisError
from emphasis_core.text.passage import MAX_PASSAGE_BYTES, Passage
from emphasis_core.text.roles import Role, find_roles
from emphasis_core.text.sentences import LINE_BREAK, sentence_starts
from emphasis_core.text.tokens import typed_tokens
from emphasis_core.text.words import Span, find_words

MAX_CHARACTERS = 20_000
MAX_PASSAGE_WORDS = 50

_LIST_MARKER_WORDS = 2


@dataclass(frozen=True, slots=True)
class TypedPassage:
    """Some words of a typed text, and the passage that a model reads for them."""

    words: tuple[Span, ...]
    tokens: tuple[list[str], ...]
    """Each word's tokens, in the letter case that they were typed in."""
    passage: Passage
    roles: tuple[Role, ...]

    @classmethod
    def of(
        cls,
        text: str,
        words: Sequence[Span],
        roles: Mapping[Span, Role] | None = None,
        place: tuple[int, int] = (0, 1),
    ) -> "TypedPassage":
        tokens = tuple(typed_tokens(text, word) for word in words)
        passage = Passage.from_tokens([token for own in tokens for token in own], place)
        return cls(
            tuple(words), tokens, passage, tuple(roles[w] if roles else "body" for w in words)
        )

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


def split_text(text: str, by_sentence: bool = False, captions: bool = False) -> list[TypedPassage]:
    """Every word of the text lands in exactly one passage.

    A blank line ends a passage. One line break does not, because posters break lines mid-sentence,
    unless each line and sentence is to be read on its own. An attribution or a label is read apart
    from the body.
    """
    check_length(text)
    found = find_words(text)
    roles = dict(zip(found, find_roles(text, found, captions), strict=True))
    parts = groupby(found, key=lambda word: roles[word] in ("body", "detail") or roles[word])
    blocks = [b for _, part in parts for b in _blocks(text, list(part), 1 if by_sentence else 2)]
    if by_sentence:
        blocks = [sentence for line in blocks for sentence in _sentences(text, line)]
    return [
        TypedPassage.of(text, words, roles, (number, len(blocks)) if by_sentence else (0, 1))
        for number, block in enumerate(blocks)
        for words in _within_limits(text, block)
    ]


def _blocks(text: str, words: Sequence[Span], breaks: int) -> Iterator[Sequence[Span]]:
    """Runs of words with fewer than so many line breaks between them."""
    start = 0
    for index in range(1, len(words)):
        gap = text[words[index - 1].end : words[index].start]
        if gap != " " and ("\u2029" in gap or len(LINE_BREAK.findall(gap)) >= breaks):
            yield words[start:index]
            start = index
    if words:
        yield words[start:]


def _sentences(text: str, words: Sequence[Span]) -> Iterator[Sequence[Span]]:
    """A list's number, as in `1. Decide`, stays with its sentence."""
    start = 0
    for index in sorted(sentence_starts(text, words)):
        if index > _LIST_MARKER_WORDS:
            yield words[start:index]
            start = index
    yield words[start:]


def _within_limits(text: str, words: Sequence[Span]) -> Iterator[Sequence[Span]]:
    """As many words as fit at a time, but up to a sentence's end if there is one among them."""
    sizes = (len(" ".join(typed_tokens(text, word)).encode()) + 1 for word in words)
    ends = [0, *accumulate(sizes)]
    start, sentences = 0, None
    while start < len(words):
        last = bisect_right(ends, ends[start] + MAX_PASSAGE_BYTES) - 1
        end = max(start + 1, min(last, start + MAX_PASSAGE_WORDS))
        if end < len(words):
            sentences = sentence_starts(text, words) if sentences is None else sentences
            end = next((index for index in range(end, start, -1) if index in sentences), end)
        yield words[start:end]
        start = end
