"""The texts as one backbone reads them, shared by all of its trials and folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from emphasis_core.locations import ASSETS
from emphasis_core.models.backbone import Backbone
from emphasis_core.models.cues import Cues, read_cues
from emphasis_core.models.pieces import Pieces
from emphasis_core.models.protocol import Scores
from emphasis_core.models.tagger import open_tagger
from emphasis_core.text.passage import Passage
from training.data.example import Example
from training.features import frozen_features
from training.recipe import MemberRecipe


@dataclass(frozen=True, slots=True)
class Lesson:
    """One text, and what is to be learnt about each of its tokens."""

    pieces: Pieces
    cues: Cues
    features: Tensor | None = None
    """A frozen backbone's vectors."""
    targets: Tensor | None = None
    """[tokens, 4]: the share of annotators who marked each token, then those who gave B, I and O.

    A teacher gives the first column alone.
    """

    def scored(self, scores: Scores) -> "Lesson":
        return replace(self, targets=torch.from_numpy(scores)[:, None])


class Material:
    def __init__(self, recipe: MemberRecipe, examples: Sequence[Example], tagger: str) -> None:
        self.recipe = recipe
        self.backbone = Backbone(recipe.backbone, recipe.revision)
        self._tagger = open_tagger(tagger, ASSETS) if recipe.head.tag_size else None
        lessons = self.lessons([example.passage for example in examples])
        self.gold = [
            replace(lesson, targets=_targets(example))
            for lesson, example in zip(lessons, examples, strict=True)
        ]

    def lessons(self, passages: Sequence[Passage]) -> list[Lesson]:
        cues = read_cues(passages, self._tagger)
        features: Sequence[Tensor | None] = [None] * len(passages)
        if self.recipe.tuning == "frozen":
            features = frozen_features(self.backbone, self.recipe.reading, passages)
        return list(map(Lesson, map(self.backbone.split, passages), cues, features))


def _targets(example: Example) -> Tensor:
    rows = [
        [share, *(marks.count(label) / len(marks) for label in "BIO")]
        for share, marks in zip(example.shares.tolist(), example.labels, strict=True)
    ]
    return torch.tensor(rows)
