"""DistFuse: a learnt weighted mean of members' distributions and of their mean, max and min."""

from collections.abc import Mapping, Sequence

import numpy as np

from emphasis_core.models.batching import in_batches
from emphasis_core.models.folder import FusionConfig
from emphasis_core.models.member import Member, SharedBatch
from emphasis_core.models.protocol import Scores, normalize
from emphasis_core.text.passage import Passage

POOLS = ("mean", "max", "min")


def with_pools(members: Scores) -> Scores:
    """[members, tokens] to [members + 3, tokens].

    The pools are renormalised: a raw max sums to more than 1, which alone lowers the KL loss.
    """
    pools = np.stack([members.mean(axis=0), members.max(axis=0), members.min(axis=0)])
    return np.concatenate([members, normalize(pools)])


def fusion_weights(config: FusionConfig, present: Sequence[str]) -> Scores:
    """The weights of the members present, then of the pools.

    Absent members leave the softmax just as dropped ones do in training.
    """
    logits = dict(zip((*config.members, *POOLS), config.logits, strict=True))
    kept = np.array([logits[name] for name in (*present, *POOLS)])
    return normalize(np.exp(kept - kept.max()))


def fuse(config: FusionConfig, scores: Mapping[str, Scores]) -> Scores:
    """Fuse one passage's scores from all of the members, or from some."""
    mean = fusion_weights(config, list(scores)) @ with_pools(np.stack(list(scores.values())))
    return normalize(mean**config.sharpness)


class Fusion:
    def __init__(self, config: FusionConfig, members: Mapping[str, Member]) -> None:
        self.config = config
        self.members = members

    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        return [fuse(self.config, scores) for scores in predict_each(self.members, passages)]


def predict_each(
    members: Mapping[str, Member], passages: Sequence[Passage]
) -> list[dict[str, Scores]]:
    """For each passage, each member's scores, with one pass through each frozen backbone."""

    def predict(indices: list[int]) -> list[dict[str, Scores]]:
        batch = SharedBatch([passages[index] for index in indices])
        by_member = [member.predict_batch(batch) for member in members.values()]
        return [dict(zip(members, scores, strict=True)) for scores in zip(*by_member, strict=True)]

    return in_batches(passages, predict)
