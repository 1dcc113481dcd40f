"""Fit the rule that decides which words are selected, and measure it by word-level F1."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from emphasis_core import Document
from emphasis_core.models.protocol import Scores
from emphasis_core.models.settings import SelectionRule, SpanSettings
from emphasis_core.models.spans import Outputs
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from emphasis_core.selection.spans import Links
from emphasis_core.text.splitting import PassageKind
from training.data.example import Example
from training.data.typed import TypedText, carry_over, span_document, typed_documents

_THRESHOLDS = np.arange(0, 100, 5) / 100
_FLOORS = np.arange(10, 75, 2.5) / 100


class SelectionTask:
    """Scored texts or slides, and the words that at least half of the annotators marked."""

    def __init__(self, documents: Iterable[Document], gold: Iterable[np.ndarray]) -> None:
        """`gold` has the share of annotators who marked each word of each document."""
        self.links = list(map(Links.of, documents))
        self.marked = [own >= 0.5 for own in gold]
        self.gold = np.concatenate(self.marked)

    @classmethod
    def of(
        cls, examples: Sequence[Example], scores: Sequence[Scores], kind: PassageKind = "paragraph"
    ) -> "SelectionTask":
        """From strengths alone, so the joins and roles are those of the default model."""
        texts, strengths, shares = _as_typed(examples, scores)
        documents = list(typed_documents(texts, strengths, kind))
        return cls(documents, map(by_word, shares, texts, documents))

    @classmethod
    def of_spans(
        cls, examples: Sequence[Example], outputs: Sequence[Outputs], settings: SpanSettings
    ) -> "SelectionTask":
        texts, joined, shares = _as_typed(examples, outputs)
        documents = [span_document(*pair, settings) for pair in zip(texts, joined, strict=True)]
        return cls(documents, map(by_word, shares, texts, documents))

    def best_rule(self, literal: bool = False) -> SelectionRule:
        """One number at a time, since together they would take hundreds of passes."""
        rule = SelectionRule(threshold=0 if literal else 0.5, literal=literal)
        rule = self._best(rule, "floor", _FLOORS)
        return rule if literal else self.with_best_threshold(rule)

    def with_best_threshold(self, rule: SelectionRule, least: float = 0) -> SelectionRule:
        return self._best(rule, "threshold", np.unique(_THRESHOLDS.clip(least)))

    def _best(self, rule: SelectionRule, name: str, values: np.ndarray) -> SelectionRule:
        rules = [rule.model_copy(update={name: value}) for value in values.tolist()]
        f1 = list(map(self.f1, rules))
        best = [rule for rule, score in zip(rules, f1, strict=True) if score == max(f1)]
        return best[len(best) // 2]  # The middle of a plateau is the safest for new texts.

    def documents(self, rule: SelectionRule, choices: Choices) -> list[Document]:
        return [select(each.document, rule, choices, each) for each in self.links]

    def precision_and_recall(self, rule: SelectionRule) -> tuple[float, float]:
        chosen = self.selected(rule)
        right = (chosen & self.gold).sum()
        return _percent(right, chosen.sum()), _percent(right, self.gold.sum())

    def chance_precision_and_recall(self, rule: SelectionRule) -> tuple[float, float]:
        """Of as many words as the rule selects, drawn at random."""
        words = sum(len(each.document.ranking()) for each in self.links)
        return _percent(self.gold.sum(), words), _percent(self.selected(rule).sum(), words)

    def compare(self, rule: SelectionRule) -> dict[str, float]:
        fixed = {f"top-{count}": self.f1(rule, count) for count in (1, 2, 3)}
        return {"rule": self.f1(rule), **fixed}

    def selected(self, rule: SelectionRule, top: int | None = None) -> np.ndarray:
        documents = self.documents(rule, Choices(top))
        return np.array([word.selected for document in documents for word in document.words], bool)

    def f1(self, rule: SelectionRule, top: int | None = None) -> float:
        chosen = self.selected(rule, top)
        total = max(chosen.sum() + self.gold.sum(), 1)
        return round(float(200 * (chosen & self.gold).sum() / total), 2)


def _as_typed(
    examples: Sequence[Example], scores: Sequence[Scores]
) -> tuple[list[TypedText], list[Scores], list[np.ndarray]]:
    """Each text or slide, with its tokens' scores and gold shares."""
    pairs = zip(examples, scores, strict=True)
    groups = [list(own) for _, own in groupby(pairs, key=lambda pair: pair[0].slide or object())]
    return (
        [TypedText.of_lines([line for line, _ in group]) for group in groups],
        [np.concatenate([own for _, own in group]) for group in groups],
        [np.concatenate([line.shares for line, _ in group]) for group in groups],
    )


def by_word(shares: np.ndarray, typed: TypedText, document: Document) -> np.ndarray:
    return carry_over(shares, typed.spans, [(word.start, word.end) for word in document.words])


def _percent(part: float, whole: float) -> float:
    return round(float(100 * part / max(whole, 1)), 1)
