"""Run several models on one passage, giving each one's result as soon as it is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from emphasis_app.web.shelf import Shelf
from emphasis_core import Document, EmphasisError
from emphasis_core.document import build_document
from emphasis_core.models.catalog import Entry
from emphasis_core.models.folder import FusionConfig, TwoStageConfig
from emphasis_core.models.fusion import fuse
from emphasis_core.models.member import Member, SharedBatch
from emphasis_core.models.protocol import Scores
from emphasis_core.models.two_stage import Ranking, TwoStage
from emphasis_core.text.splitting import Stretch


@dataclass(frozen=True)
class Row:
    """A model's scored words, or the reason why it has none."""

    name: str
    role: Literal["backbone", "fused", "other"]
    document: Document | None = None
    problem: str | None = None
    ranking: Ranking | None = None


def members_by_backbone(ensemble: Entry) -> dict[str, list[Entry]]:
    """A member is named for its backbone and its rank, as in `roberta-base-2`."""
    groups: dict[str, list[Entry]] = {}
    for member in ensemble.members:
        groups.setdefault(member.folder.name.rpartition("-")[0], []).append(member)
    return groups


def compare(
    shelf: Shelf,
    text: str,
    stretch: Stretch,
    ensemble: Entry,
    backbones: Sequence[str],
    others: Sequence[Entry] = (),
) -> Iterator[Row]:
    def scored(shares: Scores) -> Document:
        return build_document(text, [stretch], [shares], ensemble.name)

    batch = SharedBatch([stretch.passage])
    by_member: dict[str, Scores] = {}
    for backbone, entries in members_by_backbone(ensemble).items():
        if backbone not in backbones:
            continue
        try:
            own = {
                e.folder.name: cast(Member, shelf.model(e)).predict_batch(batch)[0] for e in entries
            }
        except EmphasisError as error:
            yield Row(backbone, "backbone", problem=str(error))
        else:
            by_member |= own
            yield Row(backbone, "backbone", scored(np.mean(list(own.values()), axis=0)))
    if by_member and isinstance(ensemble.config, FusionConfig):
        yield Row("plain average", "fused", scored(np.mean(list(by_member.values()), axis=0)))
        yield Row("DistFuse", "fused", scored(fuse(ensemble.config, by_member)))
    for entry in others:
        try:
            model = shelf.model(entry)
            staged = isinstance(entry.config, TwoStageConfig)
            ranking = cast(TwoStage, model).explain(batch.passages)[0] if staged else None
            shares = ranking.final if ranking else model.predict(batch.passages)[0]
        except EmphasisError as error:
            yield Row(entry.name, "other", problem=str(error))
        else:
            yield Row(entry.name, "other", scored(shares), ranking=ranking)
