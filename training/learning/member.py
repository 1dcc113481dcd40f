"""One fold of one member, while it trains."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import torch
from torch import Tensor, nn

from emphasis_core.models.protocol import Scores
from emphasis_core.networks.backbone import Backbone
from emphasis_core.networks.batching import in_batches
from emphasis_core.networks.head import Head, length_mask, pad
from emphasis_core.networks.token_features import TokenFeatures
from emphasis_core.networks.weights import Weights, prefixed
from training.learning.encoding import EncodedCorpus, EncodedText
from training.learning.loop import Plan, train_epochs
from training.learning.losses import label_loss, ranking_loss, sigmoid_loss, softmax_loss
from training.learning.precision import cast_frozen_linears, in_training_precision
from training.learning.tuning import averaging, by_learning_rate, make_tunable
from training.recipes.parts import DistillationRecipe, MemberRecipe

_Loss = Callable[[list[int]], Tensor]

# Taught texts are many, so batches can be well sorted by length and still differ between epochs.
_TAUGHT_BATCHES_SORTED_TOGETHER = 32
# A line often comes without its slide, so training sometimes hides its place.
_PLACE_DROPOUT = 0.3


class MemberLearner:
    """`taught` holds texts that teachers have scored. They are learnt before the gold ones."""

    def __init__(
        self, recipe: MemberRecipe, corpus: EncodedCorpus, taught: Sequence[EncodedText] = ()
    ) -> None:
        self.recipe, self.corpus, self.taught = recipe, corpus, taught
        self.backbone = corpus.backbone
        self.tuned: dict[str, nn.Parameter] = {}
        if recipe.tuning != "frozen":
            self.backbone = Backbone(
                self.backbone.checkpoint.name, self.backbone.checkpoint.revision
            )
            self.tuned = make_tunable(self.backbone, recipe)
            if recipe.reads_int8:
                self.backbone.to_int8(recipe.reading)
            if recipe.tuning == "lora" and not self.backbone.is_int8:
                cast_frozen_linears(self.backbone.model, self.backbone.device)
        layers = len(recipe.reading.layer_numbers(self.backbone.depth))
        device = self.backbone.device
        self.head = Head(recipe.head, layers, self.backbone.width).to(device)
        # Predicts B, I and O beside the head's own scorer, and is thrown away after training.
        self.labeller = (
            nn.Linear(recipe.head.hidden_size, 3).to(device) if recipe.label_weight else None
        )
        self._changed: set[str] = set()

    def fit(self, texts: Sequence[int]) -> Iterator[float]:
        if self.recipe.teaching:
            yield from self._fit_to_teachers(texts, self.recipe.teaching)
        yield from self._fit_to_gold(texts)

    @torch.no_grad()
    def predict(self, texts: Sequence[int]) -> list[Scores]:
        self.head.eval()
        self.backbone.model.eval()
        encoded = [self.corpus.gold[text] for text in texts]

        def predict_batch(indices: list[int]) -> list[Scores]:
            vectors, features = self._read([encoded[index] for index in indices])
            return self.head.predict(vectors, features, self.recipe.learns_strengths)

        return in_batches([each.pieces.pooling for each in encoded], predict_batch)

    def weights(self) -> Weights:
        """Only what training changed: layers above the last one read never get a gradient."""
        changed = {name: p for name, p in self.tuned.items() if name in self._changed}
        return prefixed("head", self.head.state_dict()) | prefixed("backbone", changed)

    def _fit_to_teachers(
        self, texts: Sequence[int], teaching: DistillationRecipe
    ) -> Iterator[float]:
        """The gold texts join in, with their annotators as the teacher."""
        recipe, gold = self.recipe, (self.corpus.gold[text] for text in texts)
        shares = (replace(each, targets=cast(Tensor, each.targets)[:, :1]) for each in gold)
        encoded = [*self.taught, *shares]
        plan = Plan(teaching.epochs, teaching.batch_size, recipe.warm_up, clip=recipe.clip)
        return self._epochs(
            lambda batch: self._taught_loss([encoded[i] for i in batch], teaching.strength_weight),
            {index: len(each.pieces.ids) for index, each in enumerate(encoded)},
            replace(plan, batches_sorted_together=_TAUGHT_BATCHES_SORTED_TOGETHER),
            lr_factor=teaching.lr_factor,
            dropout=teaching.dropout,
        )

    def _fit_to_gold(self, texts: Sequence[int]) -> Iterator[float]:
        recipe = self.recipe
        epochs = self._epochs(
            lambda batch: self._gold_loss([self.corpus.gold[text] for text in batch]),
            {text: len(self.corpus.gold[text].pieces.ids) for text in texts},
            Plan(
                recipe.epochs, recipe.batch_size_for(len(texts)), recipe.warm_up, clip=recipe.clip
            ),
            frozen_epochs=recipe.frozen_epochs,
        )
        parameters = [*self.head.parameters(), *self.tuned.values()]
        return averaging(parameters, epochs, recipe.epochs, recipe.averaged_epochs)

    def _epochs(
        self,
        loss_of: _Loss,
        lengths: dict[int, int],
        plan: Plan,
        *,
        lr_factor: float = 1.0,
        dropout: bool = True,
        frozen_epochs: int = 0,
    ) -> Iterator[float]:
        groups = [group | {"lr": group["lr"] * lr_factor} for group in self._groups()]
        optimizer = torch.optim.AdamW(groups, weight_decay=self.recipe.weight_decay, fused=True)
        epochs = train_epochs(loss_of, optimizer, lengths, plan, self.backbone.device)
        for epoch in range(plan.epochs):
            self.head.train()
            self.backbone.model.train(dropout and bool(self.tuned))
            for parameter in self.tuned.values():
                parameter.requires_grad_(epoch >= frozen_epochs)
            loss = next(epochs)
            self._changed |= {name for name, p in self.tuned.items() if optimizer.state.get(p)}
            yield loss

    def _groups(self) -> list[dict[str, Any]]:
        recipe, attention = self.recipe, list(self.head.layer_attention.parameters())
        head = [p for p in self.head.parameters() if p not in set(attention)]
        head += self.labeller.parameters() if self.labeller else []
        tuned = by_learning_rate(self.tuned, self.backbone, recipe)
        return [
            {"params": head, "lr": recipe.head_lr},
            {"params": attention, "lr": recipe.attention_lr or recipe.head_lr, "weight_decay": 0.0},
            *({"params": parameters, "lr": rate} for rate, parameters in tuned.items()),
        ]

    def _gold_loss(self, encoded: Sequence[EncodedText]) -> Tensor:
        recipe = self.recipe
        hidden, logits, targets, mask = self._forward(encoded)
        main = sigmoid_loss if recipe.head.output == "sigmoid" else softmax_loss
        loss = main(logits, targets[..., 0], mask)
        if recipe.ranking_weight:
            loss = loss + recipe.ranking_weight * ranking_loss(logits, targets[..., 0], mask)
        if self.labeller:
            labels = self.labeller(hidden).float()
            loss = loss + recipe.label_weight * label_loss(labels, targets[..., 1:], mask)
        return loss

    def _taught_loss(self, encoded: Sequence[EncodedText], strength_weight: float) -> Tensor:
        """The student matches its teachers' shares of a text and, if asked, their strengths."""
        _, logits, targets, mask = self._forward(encoded)
        shares = softmax_loss(self.head.log_weights(logits), targets[..., 0], mask)
        return shares + strength_weight * sigmoid_loss(logits, targets[..., 0].clamp_max(1), mask)

    def _forward(self, encoded: Sequence[EncodedText]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Hidden states, logits, targets and the mask, all padded."""
        vectors, features = self._read(encoded)
        targets = torch.cat([cast(Tensor, each.targets) for each in encoded])
        mask = length_mask(features.lengths)
        padded = pad(targets.to(mask.device), mask)
        hidden = self.head.hidden_states(vectors, features)
        return hidden, self.head.score(hidden).float(), padded, mask

    def _read(self, encoded: Sequence[EncodedText]) -> tuple[Tensor, TokenFeatures]:
        device = self.backbone.device
        features = TokenFeatures.join([each.features for each in encoded], device)
        if self.recipe.head.line_place and self.head.training:
            features = features.with_places_dropped(_PLACE_DROPOUT)
        if self.tuned:
            pieces = [each.pieces for each in encoded]
            with in_training_precision(self.backbone):
                return self.backbone.read(pieces, self.recipe.reading), features
        return torch.cat([cast(Tensor, each.vectors) for each in encoded]).to(device), features
