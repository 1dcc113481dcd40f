"""A text with its scored words: what an Emphasizer returns."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from emphasis_core.errors import EmphasisError
from emphasis_core.models.protocol import Scores, normalize
from emphasis_core.text.language import ENGLISH, detect_language, language_notices
from emphasis_core.text.roles import Role
from emphasis_core.text.splitting import TypedPassage
from emphasis_core.text.words import Span, is_punctuation

_PALE = 0.35


@dataclass(frozen=True, slots=True)
class Word:
    """`text` is `document.text[start:end]`, and `score` its share of its passage's emphasis.

    `strength` is the share of readers expected to mark it, which compares between passages.
    """

    text: str
    start: int
    end: int
    score: float
    passage: int = 0
    selected: bool = False
    strength: float = 0.0
    role: Role = "body"
    join: float = field(default=0.0, compare=False, repr=False)
    """Internal: the chance that it belongs to one span with the word before it."""
    message: float = field(default=0.0, compare=False, repr=False)
    """Internal: the chance that it is in an emphasised phrase. The default amount goes by this."""
    reason: str = field(default="", compare=False, repr=False)
    """Internal: why the word came along with another, worded for the user."""
    pinned: bool = field(default=False, compare=False, repr=False)
    """Internal: whether the user selected it, and not the model."""

    @property
    def is_punctuation(self) -> bool:
        """Punctuation, symbols and emoji are scored, but never suggested."""
        return is_punctuation(self.text)


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    words: tuple[Word, ...]
    model: str
    language: str = ENGLISH
    notices: tuple[str, ...] = ()
    """Reasons to doubt the scores, worded for the user."""

    @property
    def selection(self) -> list[Word]:
        """The words to emphasise, in reading order."""
        return [word for word in self.words if word.selected]

    def top(self, count: int) -> list[Word]:
        """The strongest words, best first. Only the body counts, unless there is none."""
        if count < 0:
            raise EmphasisError(f"Cannot take the top {count} words. Ask for 0 or more.")
        return [self.words[index] for index in self.ranking()[:count]]

    def ranking(self) -> list[int]:
        """Internal: the indices of all the words that `top` can give, best first."""
        words = self.words
        spelt = [index for index, word in enumerate(words) if not word.is_punctuation]
        body = [index for index in spelt if words[index].role == "body"]
        return sorted(
            body or spelt, key=lambda index: (-words[index].strength, -words[index].score)
        )

    def with_selection(self, words: Iterable[Word]) -> "Document":
        """A copy in which exactly these words are selected."""
        starts = {word.start for word in words}
        marked = (
            word
            if word.selected == (word.start in starts)
            else replace(word, selected=not word.selected, pinned=not word.selected)
            for word in self.words
        )
        return replace(self, words=tuple(marked))


@dataclass(frozen=True)
class Structure:
    """What a span model makes of a text's words, apart from their strength."""

    roles: dict[Span, Role] = field(default_factory=dict)
    """For the words that are not body."""
    joins: dict[Span, float] = field(default_factory=dict)

    @property
    def apart(self) -> dict[Span, Role]:
        """The words that are read apart, so that they take no emphasis from the body."""
        return {word: role for word, role in self.roles.items() if role != "detail"}


def heats(document: Document, ranking: Sequence[int] | None = None) -> list[float]:
    """How brightly a heatmap shows each word: its strength against the text's strongest.

    A text with no strong word stays pale. `ranking` saves sorting the words again.
    """
    ranking = ranking or document.ranking()
    strongest = max([_PALE, *(document.words[index].strength for index in ranking[:1])])
    suggestible = set(ranking)
    return [
        min(1.0, word.strength / strongest) if word.role == "body" or index in suggestible else 0.0
        for index, word in enumerate(document.words)
    ]


def build_document(
    text: str,
    typed_passages: Sequence[TypedPassage],
    scores: Iterable[Scores],
    model: str,
    structure: Structure,
) -> Document:
    """`scores` has each token's strength or, from a span model, a row of those and one of messages.

    A word of several tokens takes its best token's, so `don't` is not counted twice.
    """
    words = []
    for number, (typed_passage, tokens) in enumerate(zip(typed_passages, scores, strict=True)):
        best = np.maximum.reduceat(np.atleast_2d(tokens), typed_passage.first_tokens, axis=1)
        values = np.stack([normalize(best[0]), np.minimum(best[0], 1), best[-1]], axis=1)
        words += [
            Word(
                text[word.start : word.end],
                *word,
                share,
                number,
                strength=strength,
                role=structure.roles.get(word, "body"),
                join=structure.joins.get(word, 0.0),
                message=message,
            )
            for word, (share, strength, message) in zip(
                typed_passage.words, values.tolist(), strict=True
            )
        ]
    return Document(text, tuple(words), model)


def with_language(document: Document, known: Collection[str]) -> Document:
    """`known` holds the languages of the model that scored it."""
    language = detect_language(document.text)
    return replace(document, language=language, notices=language_notices(language, known))
