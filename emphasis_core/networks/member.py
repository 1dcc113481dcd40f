"""A member: one backbone with one set of hyperparameters, in all its folds."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor

from emphasis_core.models.configs import WEIGHTS_FILE, MemberConfig
from emphasis_core.models.protocol import Model, Scores, SharedBatch, blend
from emphasis_core.networks.adapters import TunedWeights
from emphasis_core.networks.backbone import shared_backbone
from emphasis_core.networks.batching import in_batches
from emphasis_core.networks.devices import explaining_device_errors, in_full_precision
from emphasis_core.networks.head import Head
from emphasis_core.networks.head_stack import HeadStack
from emphasis_core.networks.tagger import open_tagger
from emphasis_core.networks.token_features import TokenFeatures, token_features
from emphasis_core.networks.weights import Weights, load_weights, split_folds, under
from emphasis_core.text.passage import Passage


def load_fold(
    head: Head, weights: Weights, lora_scale: float, device: torch.device
) -> tuple[Head, TunedWeights | None]:
    """The head with its weights, and what that fold changed in the backbone."""
    head.load_state_dict(under("head", weights))
    with explaining_device_errors(device):
        tuned = {name: own.to(device) for name, own in under("backbone", weights).items()}
        head.to(device).eval()
    return head, TunedWeights.from_stored(tuned, lora_scale) if tuned else None


class Member(Model):
    def __init__(self, folder: Path, config: MemberConfig) -> None:
        self.config = config
        self.backbone = shared_backbone(
            config.backbone, config.reading if config.int8_backbone else None
        )
        self.tagger = open_tagger(config.tagger, folder) if config.tagger else None
        layers = len(config.reading.layer_numbers(self.backbone.depth))
        device = self.backbone.device
        self.folds: list[tuple[Head, TunedWeights | None]] = []
        for weights in split_folds(load_weights(folder / WEIGHTS_FILE)):
            head = Head(config.head, layers, self.backbone.width)
            self.folds.append(load_fold(head, weights, config.lora_scale, device))

    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        return in_batches(
            passages,
            lambda batch: self.predict_batch(SharedBatch([passages[i] for i in batch])),
        )

    @torch.inference_mode()
    def predict_batch(self, batch: SharedBatch) -> list[Scores]:
        """The mean of the fold models. Frozen ones all read the same pass of the backbone."""
        backbone, reading, passages = self.backbone, self.config.reading, batch.passages
        spelling = (backbone, self.config.uncased)
        pieces = batch.once(spelling, lambda: [backbone.split(p, spelling[1]) for p in passages])
        features = batch.once(
            (self.tagger, backbone.device),
            lambda: TokenFeatures.join(token_features(passages, self.tagger), backbone.device),
        )

        # Rounding to int8 magnifies the last digits that padding changes, so passages go alone.
        together = [[own] for own in pieces] if backbone.is_int8 and batch.is_exact else [pieces]

        def read(changes: TunedWeights | None = None) -> Tensor:
            return torch.cat([backbone.read(own, reading, changes) for own in together])

        def run(head: Head | HeadStack, changes: TunedWeights | None) -> Tensor:
            vectors = read(changes) if changes else batch.once((spelling, reading), read)
            with in_full_precision(backbone.device):
                return head(vectors, features)

        logits = run(self._stack, None) if self._stack else [run(*fold) for fold in self.folds]
        head, calibrated = self.folds[0][0], self.config.calibrated
        by_fold = [head.strengths(own, features.lengths, calibrated) for own in logits]
        return [blend(folds) for folds in zip(*by_fold, strict=True)]

    @cached_property
    def _stack(self) -> HeadStack | None:
        heads, changes = zip(*self.folds, strict=True)
        can_stack = not any(changes) and self.config.head.hidden_size % 2 == 0
        return HeadStack(heads) if can_stack and heads[1:] else None
