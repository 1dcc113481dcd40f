"""What a single model makes of a text, word by word, just as it does outside a comparison."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from emphasis_core.comparison.findings import Strength, rounded
from emphasis_core.document import Document, Word, build_document
from emphasis_core.models.protocol import Model, Ranking
from emphasis_core.models.spans import SpanModel
from emphasis_core.reading.reader import score_texts, split_by_role
from emphasis_core.strict_model import StrictModel
from emphasis_core.text.roles import Role
from emphasis_core.text.splitting import PassageKind, TypedPassage
from emphasis_core.text.words import find_words, occurrence

_Share = Annotated[float, Field(ge=0, le=1)]


class Steps(StrictModel):
    """A two-stage model's work on one passage. The candidates are in the first stage's order."""

    candidates: list[str]
    preferences: list[list[Strength]]
    final: list[str]

    @classmethod
    def of(cls, text: str, passage: TypedPassage, ranking: Ranking) -> "Steps":
        order = np.argsort(-ranking.first[ranking.candidates], kind="stable")
        tokens = [ranking.candidates[index] for index in order]
        names = dict(zip(tokens, _names(text, passage, tokens), strict=True))
        return cls(
            candidates=list(names.values()),
            preferences=list(map(rounded, ranking.preferences[np.ix_(order, order)])),
            final=[names[token] for token in sorted(tokens, key=lambda t: -ranking.final[t])],
        )


class SingleFindings(StrictModel):
    """Models cut a text into different passages, so this goes by words, which they all share."""

    text: str
    words: list[tuple[_Share, _Share, Role]]
    """Each one's score, strength and role."""
    steps: list[Steps] = []

    @classmethod
    def of(
        cls, text: str, model: Model, kind: PassageKind, span_model: SpanModel | None = None
    ) -> "SingleFindings":
        passages, structure = split_by_role(text, kind, span_model)
        if rankings := model.explain([typed.passage for typed in passages]):
            document = build_document(text, passages, (r.final for r in rankings), "", structure)
        else:
            document = next(score_texts([text], model, kind, "", span_model=span_model))
        steps = [Steps.of(text, *pair) for pair in zip(passages, rankings, strict=False)]
        return cls.of_document(document, steps)

    @classmethod
    def of_document(cls, document: Document, steps: Sequence[Steps] = ()) -> "SingleFindings":
        words = [(word.score, word.strength, word.role) for word in document.words]
        return cls(text=document.text, words=words, steps=list(steps))

    def document(self, model: str) -> Document:
        words = (
            Word(self.text[start:end], start, end, score, strength=strength, role=role)
            for (start, end), (score, strength, role) in zip(
                find_words(self.text), self.words, strict=True
            )
        )
        return Document(self.text, tuple(words), model)


def _names(text: str, passage: TypedPassage, tokens: Sequence[int]) -> list[str]:
    """Each token's word as it was typed. Repeats are told apart, and so are a word's two halves."""
    spelt = [text[word.start : word.end] for word in passage.words]
    word_of = np.repeat(np.arange(len(spelt)), passage.token_counts).tolist()
    chosen, names = [word_of[token] for token in tokens], []
    for token, word in zip(tokens, chosen, strict=True):
        notes = [which] if (which := occurrence(spelt, word)) else []
        if chosen.count(word) > 1:
            notes.append(f"part {token - passage.first_tokens[word] + 1}")
        names.append(f"{spelt[word]} ({', '.join(notes)})" if notes else spelt[word])
    return names
