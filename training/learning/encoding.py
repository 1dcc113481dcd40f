"""The texts as one backbone reads them, shared by all of its trials and folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from emphasis_core.locations import ASSETS
from emphasis_core.models.pieces import Pieces
from emphasis_core.networks.backbone import Backbone
from emphasis_core.networks.tagger import open_tagger
from emphasis_core.networks.token_features import TokenFeatures, token_features
from emphasis_core.text.passage import Passage
from training.data.example import Example
from training.learning.features import frozen_features
from training.learning.int4 import round_backbone
from training.learning.lower_layers import LowerLayers
from training.recipes.parts import MemberRecipe


@dataclass(frozen=True, slots=True)
class EncodedText:
    """One text, and what is to be learnt about each of its tokens."""

    pieces: Pieces
    features: TokenFeatures
    vectors: Tensor | None = None
    """A frozen backbone's vectors."""
    targets: Tensor | None = None
    """The share of annotators who marked each token, or a teacher's estimate of it."""

    def scored(self, scores: np.ndarray) -> "EncodedText":
        return replace(self, targets=torch.from_numpy(scores).float())


class EncodedCorpus:
    def __init__(self, recipe: MemberRecipe, examples: Sequence[Example], tagger: str) -> None:
        self.recipe = recipe
        is_read_in_int8 = recipe.reads_int8 and recipe.tuning == "frozen"
        self.backbone = Backbone(
            recipe.backbone, recipe.revision, recipe.reading if is_read_in_int8 else None
        )
        if recipe.int4_backbone and recipe.tuning == "frozen":
            round_backbone(self.backbone)
        # A student's unlabelled texts are too many to keep.
        has_few_texts = recipe.tuning == "lora" and not recipe.teaching
        self.lower_layers = LowerLayers(self.backbone, recipe.reading) if has_few_texts else None
        self._tagger = open_tagger(tagger, ASSETS) if recipe.head.tag_size else None
        encoded = self.encoded([example.passage for example in examples])
        self.gold = [each.scored(e.shares) for each, e in zip(encoded, examples, strict=True)]

    def encoded(self, passages: Sequence[Passage]) -> list[EncodedText]:
        features = token_features(passages, self._tagger)
        passages = [p.lowered() for p in passages] if self.recipe.uncased else passages
        vectors: Sequence[Tensor | None] = [None] * len(passages)
        if self.recipe.tuning == "frozen":
            vectors = frozen_features(self.backbone, self.recipe.reading, passages)
        return list(map(EncodedText, map(self.backbone.split, passages), features, vectors))
