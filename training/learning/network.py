"""A backbone under a head, while it trains. Members and span models differ in texts and loss."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from emphasis_core.models.pieces import Pieces
from emphasis_core.networks.backbone import Backbone
from emphasis_core.networks.head import Head
from emphasis_core.networks.weights import Weights, prefixed
from training.learning.int4 import round_backbone
from training.learning.loop import Batch, Progress, Schedule, train_epochs
from training.learning.precision import (
    cast_frozen_linears,
    in_training_precision,
    training_precision,
)
from training.learning.tuning import make_tunable
from training.recipes.parts import MemberRecipe


class Network:
    """`backbone` is shared, so a recipe that tunes it gets a private copy."""

    def __init__(self, recipe: MemberRecipe, backbone: Backbone, head: type[Head] = Head) -> None:
        self.recipe, self.backbone = recipe, backbone
        self.tuned: dict[str, nn.Parameter] = {}
        if recipe.tuning != "frozen":
            self.backbone = Backbone(backbone.checkpoint.name, backbone.checkpoint.revision)
            if recipe.int4_backbone:
                round_backbone(self.backbone)
            self.tuned = make_tunable(self.backbone, recipe)
            if recipe.reads_int8:
                self.backbone.to_int8(recipe.reading)
            if recipe.tuning == "lora" and training_precision(self.backbone) == "bfloat16":
                cast_frozen_linears(self.backbone.model, self.backbone.device)
        layers = len(recipe.reading.layer_numbers(self.backbone.depth))
        self.head = head(recipe.head, layers, self.backbone.width).to(self.backbone.device)
        self._changed: set[str] = set()

    def weights(self) -> Weights:
        """Only what training changed: layers above the last one read never get a gradient."""
        changed = {name: p for name, p in self.tuned.items() if name in self._changed}
        return prefixed("head", self.head.state_dict()) | prefixed("backbone", changed)

    def read(self, pieces: Sequence[Pieces]) -> Tensor:
        with in_training_precision(self.backbone):
            return self.backbone.read(pieces, self.recipe.reading)

    def eval(self) -> None:
        self.head.eval()
        self.backbone.model.eval()

    def train(
        self,
        loss_of: Callable[[Batch], Tensor],
        draw_batches: Callable[[], Sequence[Batch]],
        epochs: int,
        checkpoints: Path | None,
        *,
        is_distilling: bool = False,
    ) -> Progress:
        """One stage, with an optimiser and a schedule of its own."""
        recipe = self.recipe
        teaching = recipe.teaching if is_distilling else None
        frozen_epochs = 0 if teaching else recipe.frozen_epochs

        def start_epoch(epoch: int) -> Sequence[Batch]:
            self.head.train()
            self.backbone.model.train(bool(self.tuned) and (not teaching or teaching.dropout))
            for parameter in self.tuned.values():
                parameter.requires_grad_(epoch >= frozen_epochs)
            return draw_batches()

        optimizer = self._optimizer(teaching.lr_factor if teaching else 1.0)
        schedule = Schedule(epochs, recipe.warm_up, clip=recipe.clip)
        checkpoint = checkpoints and checkpoints / ("teachers.pt" if teaching else "gold.pt")
        yield from train_epochs(loss_of, optimizer, start_epoch, schedule, checkpoint)
        self._changed |= {name for name, p in self.tuned.items() if optimizer.state.get(p)}

    def _optimizer(self, lr_factor: float) -> torch.optim.Optimizer:
        recipe, attention = self.recipe, list(self.head.layer_attention.parameters())
        head = [p for p in self.head.parameters() if p not in set(attention)]
        groups: list[dict[str, Any]] = [
            {"params": head, "lr": recipe.head_lr},
            {"params": attention, "lr": recipe.attention_lr or recipe.head_lr, "weight_decay": 0.0},
            {"params": list(self.tuned.values()), "lr": recipe.backbone_lr},
        ]
        scaled = [group | {"lr": group["lr"] * lr_factor} for group in groups if group["params"]]
        return torch.optim.AdamW(scaled, weight_decay=recipe.weight_decay, fused=True)
