"""Run a fusion's members together, so that those on one frozen backbone share its pass."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence

from emphasis_core.models.protocol import Model, Scores, SharedBatch
from emphasis_core.networks.backbone import Backbone
from emphasis_core.networks.batching import in_batches
from emphasis_core.networks.member import Member
from emphasis_core.networks.single_cores import on_single_cores
from emphasis_core.text.passage import Passage

# Such backbones read each passage alone. A small batch lets other callers have their turn.
_INT8_BATCH_SIZE = 4


def predict_each(
    members: Mapping[str, Model], passages: Sequence[Passage], is_exact: bool = True
) -> list[dict[str, Scores]]:
    """For each passage, each member's scores, with one pass through each frozen backbone."""
    groups = _by_int8_backbone(members)

    def predict(indices: list[int]) -> list[dict[str, Scores]]:
        batch = SharedBatch([passages[index] for index in indices], is_exact)

        def run(names: Iterable[str]) -> dict[str, list[Scores]]:
            return {name: members[name].predict_batch(batch) for name in names}

        found = ChainMap(*on_single_cores(run, groups)) if groups else run(members)
        by_member = [found[name] for name in members]
        return [dict(zip(members, scores, strict=True)) for scores in zip(*by_member, strict=True)]

    return in_batches(passages, predict, _INT8_BATCH_SIZE if groups and is_exact else None)


def _by_int8_backbone(members: Mapping[str, Model]) -> list[list[str]]:
    """If all read in int8, their names by backbone. The widest lead, so the cores end together."""
    groups: dict[Backbone, list[str]] = {}
    for name, member in members.items():
        if not (isinstance(member, Member) and member.backbone.is_int8):
            return []
        groups.setdefault(member.backbone, []).append(name)
    return [groups[backbone] for backbone in sorted(groups, key=lambda own: -own.width)]
