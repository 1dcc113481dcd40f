"""Fit DistFuse's weights on out-of-fold predictions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from emphasis_core.models.configs import FusionConfig
from emphasis_core.models.fusion import fuse, with_pools
from emphasis_core.models.protocol import Scores
from emphasis_core.networks.head import length_mask, softmax_with_dropout
from training.data.example import Example
from training.data.folds import make_folds
from training.learning.loop import Schedule, shuffled_batches, train_epochs
from training.learning.losses import softmax_loss
from training.recipes.parts import FusionRecipe

Predictions = Mapping[str, Scores]
"""Each member's scores for one text."""

_SHARPNESS_LR = 0.1


def fit_fusion(
    predictions: Sequence[Predictions], examples: Sequence[Example], recipe: FusionRecipe, seed: int
) -> FusionConfig:
    """With `sharpen`, a learnt power matches the fused scores' spread to the annotators'.

    The power cannot reorder words. It helps because the weights no longer have to do its job:
    without it, they favour whichever input has the right spread over those that rank best.
    """
    torch.manual_seed(seed)
    pooled = [torch.from_numpy(with_pools(np.stack(list(p.values()))).T) for p in predictions]
    inputs = pad_sequence(pooled, batch_first=True)  # [texts, longest, members + 3]
    gold = pad_sequence([torch.from_numpy(e.shares).float() for e in examples], batch_first=True)
    mask = length_mask(torch.tensor([len(text) for text in pooled]))
    logits = torch.zeros(inputs.shape[2], requires_grad=True)
    log_sharpness = torch.zeros((), requires_grad=recipe.sharpen)

    def loss(batch: list[int]) -> Tensor:
        mean = inputs[batch] @ softmax_with_dropout(logits, recipe.dropout)
        fused = log_sharpness.exp() * mean.clamp_min(1e-12).log()
        return softmax_loss(fused, gold[batch], mask[batch])

    groups: list[dict[str, Any]] = [
        {"params": [logits]},
        {"params": [log_sharpness], "lr": _SHARPNESS_LR},
    ]
    optimizer = torch.optim.SGD(groups, recipe.learning_rate, momentum=recipe.momentum)
    texts, size = dict.fromkeys(range(len(gold)), 0), recipe.batch_size
    list(
        train_epochs(
            loss, optimizer, lambda _: shuffled_batches(texts, size), Schedule(recipe.epochs)
        )
    )
    return FusionConfig(
        members=tuple(predictions[0]),
        logits=tuple(logits.tolist()),
        sharpness=log_sharpness.exp().item(),
    )


def cross_validate_fusion(
    predictions: Sequence[Predictions], examples: Sequence[Example], recipe: FusionRecipe, seed: int
) -> list[Scores]:
    """Each text's fused scores, from weights that were fitted without it."""
    fused: dict[int, Scores] = {}
    folds = min(5, len({example.group for example in examples}))
    for split in make_folds(examples, folds, seed):
        seen = split.train or split.held_out  # A single text leaves nothing else to fit on.
        config = fit_fusion(
            [predictions[i] for i in seen], [examples[i] for i in seen], recipe, seed
        )
        fused |= {index: fuse(config, predictions[index]) for index in split.held_out}
    return [fused[index] for index in range(len(examples))]
