"""A span model: one network that gives each token its strength, its join and its role."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from emphasis_core.models.protocol import Model, Scores
from emphasis_core.models.settings import SpanSettings
from emphasis_core.text.passage import Passage
from emphasis_core.text.roles import Role

Outputs = NDArray[np.float32]
"""[tokens, OUTPUT_SIZE]: probabilities, in the columns below."""

# The share of each corpus's crowd that would mark the token.
QUOTES, SLIDES = 0, 1
# Whether the token is part of the text's message: whether it lies in a bold phrase.
MESSAGE = 2
# Whether it belongs to one span with the token before it, given that either is marked.
JOIN = 3
# One softmax over these roles.
ROLES = slice(4, 7)
ROLE_NAMES: tuple[Role, ...] = ("body", "attribution", "label")
OUTPUT_SIZE = 7


class SpanModel(Model):
    settings: SpanSettings

    @abstractmethod
    def outputs(self, passages: Sequence[Passage]) -> list[Outputs]: ...

    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        return [strengths(outputs, self.settings) for outputs in self.outputs(passages)]


def strengths(outputs: Outputs, settings: SpanSettings) -> Scores:
    return _mix(outputs, settings.crowd, settings.message_weight)


def strengths_and_messages(outputs: Outputs, settings: SpanSettings) -> Scores:
    """[2, tokens]: what ranks the words, and what chooses the spans."""
    own = settings.selection_weight
    weights = (settings.message_weight, settings.message_weight if own is None else own)
    return np.stack([_mix(outputs, settings.crowd, weight) for weight in weights])


def _mix(outputs: Outputs, crowd: str, message_weight: float) -> Scores:
    marked = outputs[:, QUOTES if crowd == "quotes" else SLIDES]
    return message_weight * outputs[:, MESSAGE] + (1 - message_weight) * marked
