"""All that the rest of the project knows about a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from emphasis_core.text.passage import Passage

Scores = NDArray[np.float32]

# In the quotes, the mean share of annotators who mark a token.
_MEAN_STRENGTH = 0.28


Value = TypeVar("Value")


@dataclass
class SharedBatch:
    """Passages, with the work on them that several models can share."""

    passages: Sequence[Passage]
    is_exact: bool = True
    """If not, a passage's scores may move a little with its neighbours, for the sake of speed."""
    _done: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self._done:
            self._done[key] = compute()
        value: Value = self._done[key]
        return value


@dataclass(frozen=True)
class Ranking:
    """Both stages' work on one passage. `preferences` is [K, K], in the order of `candidates`."""

    first: Scores
    candidates: list[int]
    preferences: Scores
    final: Scores


class Model(ABC):
    @abstractmethod
    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        """For each passage, each token's strength: the share of readers expected to mark it.

        It does not depend on the other passages. An estimated strength may exceed 1.
        """

    def predict_batch(self, batch: SharedBatch) -> list[Scores]:
        """The same, for passages that other models read too."""
        return self.predict(batch.passages)

    def explain(self, passages: Sequence[Passage]) -> list[Ranking]:
        """How a second stage reordered the first. A model of one stage has nothing to show."""
        return []


def normalize(weights: NDArray[np.floating]) -> Scores:
    """Turn non-negative weights into shares along the last axis. All zeros share equally."""
    weights = weights.astype(np.float64) + 1e-20
    shares: Scores = (weights / weights.sum(axis=-1, keepdims=True)).astype(np.float32)
    return shares


def estimate_strengths(shares: Scores) -> Scores:
    """For a model that gives only shares, which cannot say that a whole passage is dull."""
    return shares * np.float32(_MEAN_STRENGTH * shares.shape[-1])


def blend(strengths: Sequence[Scores], weights: Scores | None = None) -> Scores:
    """Several models' strengths for one passage: their mean shares of their mean total."""
    stacked = np.stack(strengths)
    shares = np.average(normalize(stacked), axis=0, weights=weights)
    blended: Scores = shares * np.average(stacked.sum(axis=1), weights=weights)
    return blended
