"""Corpus texts as a person would type them, to measure what users really get."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import regex

from emphasis_core import Document, Emphasizer
from emphasis_core.document import Structure, build_document
from emphasis_core.models.protocol import Scores
from emphasis_core.models.settings import SpanSettings
from emphasis_core.models.spans import JOIN, Outputs, strengths_and_messages
from emphasis_core.reading.reader import Reading, default_span_model
from emphasis_core.reading.structure import find_structure
from emphasis_core.text.passage import space_between
from emphasis_core.text.splitting import PassageKind, TypedPassage, split_text
from emphasis_core.text.tokens import treebank_token
from emphasis_core.text.words import Span, find_words
from training.data.example import Example

_TYPOGRAPHY = {"--": "—", "...": "…"}


def _title(text: str) -> str:
    return regex.sub(r"(?<![\w’])\p{L}", lambda letter: letter[0].upper(), text.lower())


FORMS: dict[str, Callable[[str], str]] = {
    "typed": lambda text: text,
    "upper": str.upper,
    "title": _title,
    "lower": str.lower,
    "no-stop": lambda text: text.removesuffix("."),
}


@dataclass(frozen=True)
class TypedText:
    """Natural spacing and typographic marks, with the place of each of the example's tokens."""

    text: str
    spans: tuple[Span, ...]

    @classmethod
    def of(cls, example: Example) -> "TypedText":
        if example.text:
            return cls(example.text, example.offsets)
        text, spans, previous = "", [], ""
        for token in map(treebank_token, example.tokens):
            text += " " if previous and space_between(previous, token) else ""
            typed = _TYPOGRAPHY.get(token, token.replace("'", "’"))
            spans.append(Span(len(text), len(text) + len(typed)))
            text, previous = text + typed, token
        return cls(text, tuple(spans))

    @classmethod
    def of_lines(cls, examples: Sequence[Example]) -> "TypedText":
        text, spans = "", []
        for line in map(cls.of, examples):
            spans += [Span(len(text) + start, len(text) + end) for start, end in line.spans]
            text += line.text + "\n"
        return cls(text[:-1], tuple(spans))


def typed_documents(
    texts: Sequence[TypedText], token_scores: Sequence[Scores], kind: PassageKind
) -> Iterator[Document]:
    """The documents that these scores for the examples' tokens amount to, with borrowed joins."""
    reading = Reading(default_span_model(), [typed.text for typed in texts])
    by_text = zip(texts, token_scores, reading.passages(kind), reading.structures, strict=True)
    for typed, own, passages, structure in by_text:
        yield _document(typed, own, passages, structure)


def span_document(typed: TypedText, outputs: Outputs, settings: SpanSettings) -> Document:
    """The document that a span model's outputs for the example's tokens amount to."""
    passage = TypedPassage.of(typed.text, find_words(typed.text))
    ends = [span.end for span in typed.spans[:-1]]
    by_word = outputs[np.searchsorted(ends, [word.start for word in passage.words], "right")]
    for column in range(JOIN):  # A join and a role are those of a word's first token.
        by_word[:, column] = carry_over(outputs[:, column], typed.spans, passage.words)
    outputs = np.repeat(by_word, passage.token_counts, axis=0)
    structure = find_structure(typed.text, [passage], [outputs], has_authors=True)
    scores = strengths_and_messages(outputs, settings)
    return build_document(typed.text, [passage], [scores], "", structure)


def plain_document(typed: TypedText, token_scores: Scores) -> Document:
    """With no word set aside for its role, as the metric sees the text."""
    return _document(typed, token_scores, split_text(typed.text), Structure())


def _document(
    typed: TypedText, token_scores: Scores, passages: Sequence[TypedPassage], structure: Structure
) -> Document:
    by_word = (carry_over(token_scores, typed.spans, passage.words) for passage in passages)
    scores = (np.repeat(own, p.token_counts) for own, p in zip(by_word, passages, strict=True))
    return build_document(typed.text, passages, scores, "", structure)


def carry_over(
    values: np.ndarray, source: Sequence[tuple[int, int]], target: Sequence[tuple[int, int]]
) -> np.ndarray:
    """For each target span, the highest value among the source spans that it overlaps."""
    sources, targets = (np.array(spans).reshape(-1, 2) for spans in (source, target))
    overlaps = (sources[:, 0] < targets[:, 1:]) & (targets[:, :1] < sources[:, 1])
    highest: np.ndarray = np.where(overlaps, values, 0.0).max(axis=1, initial=0.0)
    return highest


def predict_typed(
    emphasizer: Emphasizer, examples: Sequence[Example], form: str
) -> list[np.ndarray]:
    """Score each text or slide as a user would type it, and give each token its word's strength."""
    groups = [list(lines) for _, lines in groupby(examples, lambda e: e.slide or object())]
    typed = [TypedText.of_lines(lines) for lines in groups]
    documents = emphasizer.pipe(FORMS[form](text.text) for text in typed)
    scores: list[np.ndarray] = []
    for lines, text, document in zip(groups, typed, documents, strict=True):
        # Estimated strengths can tie at 1, and then the shares keep their order.
        values = np.array([word.strength + 1e-6 * word.score for word in document.words])
        by_token = carry_over(values, [(w.start, w.end) for w in document.words], text.spans)
        scores += np.split(by_token, np.cumsum([len(line.tokens) for line in lines])[:-1])
    return scores
