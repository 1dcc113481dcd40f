"""How far two predictors pick the same tokens, whatever the annotators marked."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np

from emphasis_core.models.protocol import Scores
from training.evaluation.metric import DEPTHS, Matches

Agreement = dict[str, dict[str, float]]


def pairwise_agreement(scores: Mapping[str, Sequence[Scores]]) -> Agreement:
    """The overlap of two top m, from 0 to 100, averaged over texts and depths as Match is."""
    orders = {name: _orders(own) for name, own in scores.items()}
    agreement: Agreement = {name: {} for name in scores}
    for first, second in combinations_with_replacement(scores, 2):
        mean = _by_text(orders[first], orders[second]).mean
        agreement[first][second] = agreement[second][first] = round(mean, 3)
    return agreement


def agreement_by_text(first: Sequence[Scores], second: Sequence[Scores]) -> Matches:
    return _by_text(_orders(first), _orders(second))


def _orders(scores: Sequence[Scores]) -> list[list[int]]:
    return [np.argsort(-text, kind="stable").tolist() for text in scores]


def _by_text(first: Sequence[list[int]], second: Sequence[list[int]]) -> Matches:
    return Matches(np.array(list(map(_overlaps, first, second))).reshape(-1, len(DEPTHS)))


def _overlaps(first: Sequence[int], second: Sequence[int]) -> list[float]:
    return [len({*first[:m]} & {*second[:m]}) / m if len(first) > m else np.nan for m in DEPTHS]
