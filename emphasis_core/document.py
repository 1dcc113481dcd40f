"""A text with its scored words: what an Emphasizer returns."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
import regex

from emphasis_core.errors import EmphasisError
from emphasis_core.models.protocol import Scores, normalize
from emphasis_core.text.language import ENGLISH, detect_language, language_notices
from emphasis_core.text.roles import Role
from emphasis_core.text.splitting import TypedPassage
from emphasis_core.text.templates import TEMPLATE_TAG
from emphasis_core.text.words import Span, is_punctuation

_PALE = 0.35
_SAMPLED_WORDS = 200
_SPACES = regex.compile(r"[\t\p{Zs}]*")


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
    barred: bool = field(default=False, compare=False, repr=False)
    """Internal: whether `never` rules it out, or a word that it cannot stand without."""

    @property
    def is_punctuation(self) -> bool:
        """Punctuation, symbols and emoji are scored, but never suggested."""
        return is_punctuation(self.text)


@dataclass(frozen=True, slots=True)
class Phrase:
    """Selected words with only spaces between them. It is as strong as its strongest word."""

    text: str
    start: int
    end: int
    strength: float


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    words: tuple[Word, ...]
    model: str
    language: str = ENGLISH
    notices: tuple[str, ...] = ()
    """Reasons to doubt the scores, worded for the user."""
    is_understood: bool = field(default=True, compare=False, repr=False)
    """Internal: whether the model knows its language. If not, nothing is suggested."""
    literal: bool = field(default=False, compare=False, repr=False)
    """Internal: whether a house style selects its words, each on its own."""

    def __str__(self) -> str:
        """The text as Markdown, with the selection in `**bold**`."""
        from emphasis_core.exports.markdown import to_markdown

        return to_markdown(self)

    def _repr_html_(self) -> str:
        """A notebook shows this heatmap."""
        from emphasis_core.exports.markup import to_heatmap

        return to_heatmap(self)

    @property
    def selection(self) -> list[Word]:
        """The words to emphasise, in reading order."""
        return [word for word in self.words if word.selected]

    @property
    def phrases(self) -> list[Phrase]:
        """The selection as runs of words, in reading order."""
        runs: list[list[Word]] = []
        for word in self.selection:
            if not runs or not _SPACES.fullmatch(self.text, runs[-1][-1].end, word.start):
                runs.append([])
            runs[-1].append(word)
        edges = ((run[0].start, run[-1].end, max(w.strength for w in run)) for run in runs)
        return [Phrase(self.text[start:end], start, end, best) for start, end, best in edges]

    def alternatives(self) -> list["Document"]:
        """Up to three other selections, as the page offers them."""
        from emphasis_core.selection.alternatives import alternatives

        others = alternatives(self)
        return [self.with_selection(self.words[index] for index in each) for each in others]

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

    A text with no strong word stays pale, and one that the model cannot read stays unlit.
    `ranking` saves sorting the words again.
    """
    if not document.is_understood:
        return [0.0] * len(document.words)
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
    in_tags = {place for tag in TEMPLATE_TAG.finditer(text) for place in range(*tag.span())}
    for index, word in enumerate(words):
        if word.start in in_tags:
            words[index] = replace(word, role="detail", strength=0.0, message=0.0)
    return Document(text, tuple(words), model)


def with_language(document: Document, known: Collection[str] = ()) -> Document:
    """`known` holds the languages of the model that scored it. With none, any will do."""
    language = detect_language(_body_sample(document))
    notices = language_notices(language, known) if known else ()
    return replace(document, language=language, notices=notices, is_understood=not notices)


def typographic_language(document: Document) -> str:
    """For capitals and quotation marks. Unlike `language`, it does not favour English."""
    if document.language != ENGLISH:
        return document.language
    return detect_language(_body_sample(document), favour_english=False)


def _body_sample(document: Document) -> str:
    """An author's name or an address says nothing of the language, so the body alone is read."""
    words = document.words[:_SAMPLED_WORDS]
    body = [word for word in words if word.role == "body"]
    parts = groupby(words, key=lambda word: word.role == "body" or not body)
    runs = [list(run) for is_read, run in parts if is_read]
    return " ".join(document.text[run[0].start : run[-1].end] for run in runs)
