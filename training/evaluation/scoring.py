"""Score a corpus's examples with a model, in the passages that it would read for a user."""

from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np

from emphasis_core.models.protocol import Model, Scores
from emphasis_core.models.spans import SpanModel
from emphasis_core.text.passage import Passage
from training.data.example import Example, as_one, read_together


def score_examples(model: Model, examples: Sequence[Example]) -> list[Scores]:
    if isinstance(model, SpanModel):
        return by_example(model.predict, examples)
    return model.predict([example.passage for example in examples])


def by_example(
    predict: Callable[[list[Passage]], list[Scores]], examples: Sequence[Example]
) -> list[Scores]:
    """A span model reads a slide's lines together, so what it predicts is cut into lines again."""
    if not examples:
        return []
    scores = np.concatenate(predict([as_one(lines).passage for lines in read_together(examples)]))
    return np.split(scores, list(accumulate(len(example.tokens) for example in examples[:-1])))
