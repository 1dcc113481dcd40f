"""All that the rest of the project knows about a model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from emphasis_core.text.passage import Passage

Scores = NDArray[np.float32]


class Model(Protocol):
    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        """For each passage, each token's share of its emphasis, whatever else is in the batch."""
        ...


def normalize(weights: NDArray[np.floating]) -> Scores:
    """Turn non-negative weights into shares along the last axis. All zeros share equally."""
    weights = weights.astype(np.float64) + 1e-20
    shares: Scores = (weights / weights.sum(axis=-1, keepdims=True)).astype(np.float32)
    return shares
