"""A labelled text."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from emphasis_core.text.passage import Passage
from emphasis_core.text.tokens import treebank_token


@dataclass(frozen=True)
class Example:
    """One entry for each token in every field; unlabelled texts have only ids and tokens."""

    ids: tuple[str, ...]
    tokens: tuple[str, ...]
    labels: tuple[str, ...] = ()
    """Each token's labels as one letter for each annotator, as in `OBBIO`."""
    tags: tuple[str, ...] = ()
    corpus: str = "texts"
    slide: str | None = None
    """For a line of a slide, the slide's id. `place` then holds its index and the line count.

    Ids start again in each file, so a slide is a run of lines with one id.
    """
    place: tuple[int, int] = (0, 1)
    agreement: float = 1.0
    """The share of a crowd that a mark stands for, where the labels are not a crowd's."""

    @cached_property
    def passage(self) -> Passage:
        return Passage.from_tokens([treebank_token(token) for token in self.tokens], self.place)

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        """The fraction of annotators who marked each token."""
        marked = [(len(marks) - marks.count("O")) / len(marks) for marks in self.labels]
        return np.array([self.agreement * share for share in marked])

    @property
    def key(self) -> str:
        """Equal for repeats of a text, whatever their case, spacing and punctuation."""
        letters = "".join(filter(str.isalnum, self.passage.text.casefold()))
        return letters or self.passage.text


def fingerprint(examples: Sequence[Example]) -> str:
    """Changes with any token or label, and not with how the file was saved."""
    content = ascii([(example.tokens, example.labels) for example in examples])
    return hashlib.sha256(content.encode()).hexdigest()


def is_crowd_labelled(examples: Sequence[Example]) -> bool:
    """With fewer than three people a text, most words tie at the top or the bottom."""
    return bool(np.median([len(example.labels[0]) for example in examples]) >= 3)
