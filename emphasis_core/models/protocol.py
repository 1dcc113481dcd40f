"""All that the rest of the project knows about a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from emphasis_core.text.passage import Passage

Scores = NDArray[np.float32]


class Model(Protocol):
    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        """For each passage, each token's share of its emphasis, whatever else is in the batch."""
        ...


@dataclass(frozen=True)
class Ranking:
    """Both stages' work on one passage. `preferences` is [K, K], in the order of `candidates`."""

    first: Scores
    candidates: list[int]
    preferences: Scores
    final: Scores


@runtime_checkable
class Reranking(Protocol):
    """A model that can also show how its second stage reordered its first."""

    def explain(self, passages: Sequence[Passage]) -> list[Ranking]: ...


def normalize(weights: NDArray[np.floating]) -> Scores:
    """Turn non-negative weights into shares along the last axis. All zeros share equally."""
    weights = weights.astype(np.float64) + 1e-20
    shares: Scores = (weights / weights.sum(axis=-1, keepdims=True)).astype(np.float32)
    return shares
