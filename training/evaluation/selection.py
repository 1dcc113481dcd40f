"""Fit the rule that decides how many words to select, and measure it by word-level F1."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from emphasis_core import Document
from emphasis_core.models.protocol import Scores
from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.amount import select, select_top
from training.data.example import Example
from training.data.typed import TypedText, carry_over

_RULES = [
    SelectionRule(threshold=threshold / 100, beside=(threshold - discount) / 100)
    for threshold in range(50, 100, 5)
    for discount in (0, 10, 20)
]


class SelectionTask:
    """Scored texts, and the words that at least half of the annotators labelled B or I."""

    def __init__(self, examples: Sequence[Example], scores: Sequence[Scores]) -> None:
        self._documents, gold = [], []
        for example, shares in zip(examples, scores, strict=True):
            typed = TypedText.of(example)
            document = typed.document(shares)
            words = [(word.start, word.end) for word in document.words]
            gold.append(carry_over(example.shares, typed.spans, words) >= 0.5)
            self._documents.append(document)
        self._gold = np.concatenate(gold)

    def best_rule(self) -> SelectionRule:
        return max(_RULES, key=lambda rule: self._f1(partial(select, rule=rule)))

    def compare(self, rule: SelectionRule) -> dict[str, float]:
        fixed = {f"top-{n}": self._f1(partial(select_top, count=n)) for n in (1, 2, 3)}
        return {"rule": self._f1(partial(select, rule=rule)), **fixed}

    def _f1(self, choose: Callable[[Document], Document]) -> float:
        chosen = np.array([word.selected for d in self._documents for word in choose(d).words])
        return round(
            float(200 * (chosen & self._gold).sum() / max(chosen.sum() + self._gold.sum(), 1)), 2
        )
