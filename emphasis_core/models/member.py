"""A member: one backbone with one set of hyperparameters, in all its folds."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor

from emphasis_core.models.adapters import Changes
from emphasis_core.models.backbone import shared_backbone
from emphasis_core.models.batching import in_batches
from emphasis_core.models.cues import Cues, read_cues
from emphasis_core.models.devices import in_full_precision
from emphasis_core.models.folder import WEIGHTS_FILE, MemberConfig
from emphasis_core.models.head import Head
from emphasis_core.models.protocol import Scores
from emphasis_core.models.tagger import open_tagger
from emphasis_core.models.weights import load_weights, split_folds, under
from emphasis_core.text.passage import Passage

Value = TypeVar("Value")


@dataclass
class SharedBatch:
    """Passages, with the work on them that several members can share."""

    passages: Sequence[Passage]
    _done: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self._done:
            self._done[key] = compute()
        value: Value = self._done[key]
        return value


class Member:
    def __init__(self, folder: Path, config: MemberConfig) -> None:
        self.config = config
        self.backbone = shared_backbone(config.backbone)
        self.tagger = open_tagger(config.tagger, folder) if config.tagger else None
        layers = len(config.reading.layer_numbers(self.backbone.depth))
        device = self.backbone.device
        self.folds: list[tuple[Head, Changes | None]] = []
        for weights in split_folds(load_weights(folder / WEIGHTS_FILE)):
            head = Head(config.head, layers, self.backbone.width)
            head.load_state_dict(under("head", weights))
            tuned = {name: tensor.to(device) for name, tensor in under("backbone", weights).items()}
            changes = Changes.from_stored(tuned, config.lora_scale) if tuned else None
            self.folds.append((head.to(device).eval(), changes))

    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        return in_batches(
            passages,
            lambda batch: self.predict_batch(SharedBatch([passages[i] for i in batch])),
        )

    @torch.inference_mode()
    def predict_batch(self, batch: SharedBatch) -> list[Scores]:
        """The mean of the fold models. Frozen ones all read the same pass of the backbone."""
        backbone, reading, passages = self.backbone, self.config.reading, batch.passages
        pieces = batch.once(backbone, lambda: [backbone.split(passage) for passage in passages])
        cues = batch.once(
            (self.tagger, backbone.device),
            lambda: Cues.join(read_cues(passages, self.tagger), backbone.device),
        )

        def read(changes: Changes | None) -> Tensor:
            if changes:
                return backbone.read(pieces, reading, changes)
            return batch.once((backbone, reading), lambda: backbone.read(pieces, reading))

        def score(head: Head, vectors: Tensor) -> Tensor:
            with in_full_precision(backbone.device):
                return head.shares(vectors, cues)

        shares = torch.stack([score(head, read(own)) for head, own in self.folds])
        return split_shares(shares.mean(dim=0), cues)


def split_shares(shares: Tensor, cues: Cues) -> list[Scores]:
    return [part.numpy() for part in shares.cpu().split(cues.lengths.tolist())]
