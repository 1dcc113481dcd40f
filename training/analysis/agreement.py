"""How far two predictors pick the same tokens, whatever the annotators marked."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np

from emphasis_core.models.protocol import Scores
from training.evaluation.metric import DEPTHS, Matches

Agreement = dict[str, dict[str, float]]


def pairwise_agreement(scores: Mapping[str, Sequence[Scores]]) -> Agreement:
    """The overlap of two top m, from 0 to 100, averaged over texts and depths as Match is."""
    agreement: Agreement = {name: {} for name in scores}
    for first, second in combinations_with_replacement(scores, 2):
        mean = agreement_by_text(scores[first], scores[second]).mean
        agreement[first][second] = agreement[second][first] = round(mean, 3)
    return agreement


def agreement_by_text(first: Sequence[Scores], second: Sequence[Scores]) -> Matches:
    return Matches(np.array(list(map(_overlaps, first, second))).reshape(-1, len(DEPTHS)))


def _overlaps(*scores: Scores) -> list[float]:
    first, second = (np.argsort(-own, kind="stable").tolist() for own in scores)
    return [len({*first[:m]} & {*second[:m]}) / m if len(first) > m else np.nan for m in DEPTHS]
