"""DistFuse: a learnt weighted mean of members' distributions and of their mean, max and min."""

from collections.abc import Mapping, Sequence

import numpy as np

from emphasis_core.models.configs import FusionConfig
from emphasis_core.models.protocol import Scores, blend, normalize

POOLS = ("mean", "max", "min")


def with_pools(members: Scores) -> Scores:
    """Strengths, [members, tokens], to shares, [members + 3, tokens].

    The pools are renormalised: a raw max sums to more than 1, which alone lowers the KL loss.
    """
    return np.concatenate([normalize(members), normalize(raw_pools(members))])


def raw_pools(members: Scores) -> Scores:
    """Each token's mean, highest and lowest share: [3, tokens]."""
    shares = normalize(members)
    return np.stack([shares.mean(axis=0), shares.max(axis=0), shares.min(axis=0)])


def fusion_weights(config: FusionConfig, present: Sequence[str]) -> Scores:
    """The weights of the members present, then of the pools.

    Absent members leave the softmax just as dropped ones do in training.
    """
    logits = dict(zip((*config.members, *POOLS), config.logits, strict=True))
    kept = np.array([logits[name] for name in (*present, *POOLS)])
    return normalize(np.exp(kept - kept.max()))


def backbone_scores(config: FusionConfig, scores: Mapping[str, Scores]) -> Scores:
    """What one backbone says of a passage: its members' strengths, weighted as in the fusion."""
    return blend(list(scores.values()), fusion_weights(config, list(scores))[: len(scores)])


def fuse(config: FusionConfig, scores: Mapping[str, Scores]) -> Scores:
    """Fuse one passage's strengths from all of the members, or from some.

    DistFuse mixes shares. They are scaled to the members' total strength, weighted the same way.
    """
    members, weights = np.stack(list(scores.values())), fusion_weights(config, list(scores))
    shares = normalize((weights @ with_pools(members)) ** config.sharpness)
    fused: Scores = shares * np.average(members.sum(axis=1), weights=weights[: len(members)])
    return fused
