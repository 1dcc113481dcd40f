"""A fusion as a model: its members run together, and their scores are fused."""

from collections.abc import Mapping, Sequence

from emphasis_core.models.configs import FusionConfig
from emphasis_core.models.fusion import fuse
from emphasis_core.models.protocol import Model, Scores, SharedBatch
from emphasis_core.networks.batching import in_batches
from emphasis_core.text.passage import Passage


class Fusion(Model):
    def __init__(self, config: FusionConfig, members: Mapping[str, Model]) -> None:
        self.config = config
        self.members = members

    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        return [fuse(self.config, scores) for scores in predict_each(self.members, passages)]


def predict_each(
    members: Mapping[str, Model], passages: Sequence[Passage]
) -> list[dict[str, Scores]]:
    """For each passage, each member's scores, with one pass through each frozen backbone."""

    def predict(indices: list[int]) -> list[dict[str, Scores]]:
        batch = SharedBatch([passages[index] for index in indices])
        by_member = [member.predict_batch(batch) for member in members.values()]
        return [dict(zip(members, scores, strict=True)) for scores in zip(*by_member, strict=True)]

    return in_batches(passages, predict)
