"""One fold of one member, while it trains."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from emphasis_core.locations import ASSETS
from emphasis_core.models.backbone import Backbone
from emphasis_core.models.batching import in_batches
from emphasis_core.models.cues import Cues, read_cues
from emphasis_core.models.head import Head, length_mask, pad
from emphasis_core.models.member import split_shares
from emphasis_core.models.protocol import Scores
from emphasis_core.models.tagger import open_tagger
from emphasis_core.models.weights import Weights, prefixed
from training.data.example import Example
from training.features import frozen_features
from training.loop import Plan, train_epochs
from training.losses import ranking_loss, sigmoid_loss, softmax_loss
from training.members.tuning import make_tunable
from training.recipe import MemberRecipe


class Material:
    """The training texts as one backbone reads them, shared by all of its trials and folds."""

    def __init__(self, recipe: MemberRecipe, examples: Sequence[Example], tagger: str) -> None:
        self.backbone = Backbone(recipe.backbone, recipe.revision)
        self.passages = [example.passage for example in examples]
        self.pieces = [self.backbone.split(passage) for passage in self.passages]
        self.gold = [torch.from_numpy(example.shares).float() for example in examples]
        self.cues = read_cues(
            self.passages, open_tagger(tagger, ASSETS) if recipe.head.tag_size else None
        )
        frozen = recipe.tuning == "frozen"
        self.features = (
            frozen_features(self.backbone, recipe.reading, self.passages) if frozen else []
        )


class MemberLearner:
    def __init__(self, recipe: MemberRecipe, material: Material) -> None:
        self.recipe, self.material = recipe, material
        self.backbone = material.backbone
        self.tuned: dict[str, nn.Parameter] = {}
        if recipe.tuning != "frozen":
            self.backbone = Backbone(
                self.backbone.checkpoint.name, self.backbone.checkpoint.revision
            )
            self.tuned = make_tunable(self.backbone, recipe)
        layers = len(recipe.reading.layer_numbers(self.backbone.depth))
        self.head = Head(recipe.head, layers, self.backbone.width).to(self.backbone.device)
        self.optimizer = torch.optim.AdamW(
            self._groups(), weight_decay=recipe.weight_decay, fused=True
        )

    def fit(self, texts: Sequence[int]) -> Iterator[float]:
        recipe = self.recipe
        plan = Plan(recipe.epochs, recipe.batch_size, recipe.warm_up, clip=recipe.clip)
        lengths = {text: len(self.material.pieces[text].ids) for text in texts}
        epochs = train_epochs(self._loss, self.optimizer, lengths, plan, self.backbone.device)
        for epoch in range(recipe.epochs):
            self.head.train()
            self.backbone.model.train(bool(self.tuned))
            for parameter in self.tuned.values():
                parameter.requires_grad_(epoch >= recipe.frozen_epochs)
            yield next(epochs)

    @torch.no_grad()
    def predict(self, texts: Sequence[int]) -> list[Scores]:
        self.head.eval()
        self.backbone.model.eval()

        def predict_batch(indices: list[int]) -> list[Scores]:
            vectors, cues = self._read([texts[index] for index in indices])
            return split_shares(self.head.shares(vectors, cues), cues)

        return in_batches([self.material.passages[text] for text in texts], predict_batch)

    def weights(self) -> Weights:
        """Only what training changed: layers above the last one read never get a gradient."""
        changed = {name: p for name, p in self.tuned.items() if self.optimizer.state.get(p)}
        return prefixed("head", self.head.state_dict()) | prefixed("backbone", changed)

    def _groups(self) -> list[dict[str, Any]]:
        recipe, attention = self.recipe, set(self.head.layer_attention.parameters())
        return [
            {
                "params": [p for p in self.head.parameters() if p not in attention],
                "lr": recipe.head_lr,
            },
            {
                "params": [p for p in self.head.parameters() if p in attention],
                "lr": recipe.attention_lr or recipe.head_lr,
                "weight_decay": 0.0,
            },
            {"params": list(self.tuned.values()), "lr": recipe.backbone_lr},
        ]

    def _loss(self, batch: list[int]) -> Tensor:
        vectors, cues = self._read(batch)
        logits, mask = self.head(vectors, cues).float(), length_mask(cues.lengths)
        gold = pad(torch.cat([self.material.gold[text] for text in batch]).to(logits), mask)
        main = sigmoid_loss if self.recipe.head.output == "sigmoid" else softmax_loss
        loss = main(logits, gold, mask)
        if self.recipe.ranking_weight:
            loss = loss + self.recipe.ranking_weight * ranking_loss(logits, gold, mask)
        return loss

    def _read(self, batch: Sequence[int]) -> tuple[Tensor, Cues]:
        material, device = self.material, self.backbone.device
        if self.tuned:
            vectors = self.backbone.read(
                [material.pieces[text] for text in batch], self.recipe.reading
            )
        else:
            vectors = torch.cat([material.features[text] for text in batch]).to(device)
        return vectors, Cues.join([material.cues[text] for text in batch], device)
