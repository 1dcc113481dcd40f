"""What a span model is to learn about each token of a text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from emphasis_core.models.spans import JOIN, MESSAGE, OUTPUT_SIZE, ROLE_NAMES, ROLES, Outputs
from emphasis_core.text.passage import Passage
from emphasis_core.text.tokens import treebank_token
from training.data.example import Example


@dataclass(frozen=True)
class TargetText:
    """`targets` is [tokens, OUTPUT_SIZE], with NaN for whatever its source cannot tell."""

    tokens: tuple[str, ...]
    line_starts: tuple[int, ...]
    targets: Outputs

    @classmethod
    def unlabelled(cls, tokens: Sequence[str], line_starts: Sequence[int] = ()) -> "TargetText":
        """All that is known is that it is body text."""
        targets = np.full((len(tokens), OUTPUT_SIZE), np.nan, np.float32)
        targets[:, ROLES] = np.eye(len(ROLE_NAMES))[0]
        return cls(tuple(tokens), tuple(line_starts), targets)

    @classmethod
    def of(cls, example: Example, outputs: Sequence[int]) -> "TargetText":
        """The share of annotators who marked each token is the target of these `outputs`.

        A join is the share who put two tokens in one span, among those who marked either.
        """
        text = cls.unlabelled(list(map(treebank_token, example.tokens)), example.line_starts)
        text.targets[:, outputs] = example.shares[:, None]
        if example.roles:
            text.targets[:, ROLES] = np.eye(len(ROLE_NAMES))[list(example.roles)]
        if MESSAGE in outputs:
            labels = np.array([list(marks) for marks in example.labels])
            marked = labels != "O"
            together = (marked[:-1] & (labels[1:] == "I")).sum(axis=1)
            either = (marked[:-1] | marked[1:]).sum(axis=1)
            text.targets[1:, JOIN] = together / np.where(either, either, np.nan)
            text.targets[example.joined, JOIN] = 1
        return text

    @cached_property
    def passage(self) -> Passage:
        return Passage.from_tokens(self.tokens, line_starts=self.line_starts)

    @property
    def lines(self) -> list[range]:
        return [range(*ends) for ends in pairwise([0, *self.line_starts, len(self.tokens)])]

    def with_target(self, column: int | slice, values: np.ndarray | float) -> "TargetText":
        targets = self.targets.copy()
        targets[:, column] = values
        return replace(self, targets=targets)

    def part(self, tokens: range) -> "TargetText":
        starts = (index - tokens.start for index in self.line_starts if index in tokens[1:])
        own = slice(tokens.start, tokens.stop)
        return TargetText(self.tokens[own], tuple(starts), self.targets[own])

    def followed_by(self, other: "TargetText", new_line: bool = False) -> "TargetText":
        later = (0, *other.line_starts) if new_line else other.line_starts
        starts = (*self.line_starts, *(len(self.tokens) + index for index in later))
        targets = np.concatenate([self.targets, other.targets])
        return TargetText(self.tokens + other.tokens, starts, targets)
