"""One fold of one member, while it trains."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import torch
from torch import Tensor, nn

from emphasis_core.models.backbone import Backbone
from emphasis_core.models.batching import in_batches
from emphasis_core.models.cues import Cues
from emphasis_core.models.head import Head, length_mask, pad
from emphasis_core.models.member import split_shares
from emphasis_core.models.protocol import Scores
from emphasis_core.models.weights import Weights, prefixed
from training.loop import Plan, train_epochs
from training.losses import label_loss, ranking_loss, sigmoid_loss, softmax_loss
from training.members.material import Lesson, Material
from training.members.tuning import averaging, by_learning_rate, make_tunable
from training.precision import in_cpu_bfloat16, narrow_frozen_maps
from training.recipe import MemberRecipe, TeachingRecipe

_Loss = Callable[[list[int]], Tensor]

# Taught texts are many, so batches can be well sorted by length and still differ between epochs.
_TAUGHT_BATCHES_SORTED_TOGETHER = 32


class MemberLearner:
    """`taught` holds texts that teachers have scored. They are learnt before the gold ones."""

    def __init__(
        self, recipe: MemberRecipe, material: Material, taught: Sequence[Lesson] = ()
    ) -> None:
        self.recipe, self.material, self.taught = recipe, material, taught
        self.backbone = material.backbone
        self.tuned: dict[str, nn.Parameter] = {}
        if recipe.tuning != "frozen":
            self.backbone = Backbone(
                self.backbone.checkpoint.name, self.backbone.checkpoint.revision
            )
            self.tuned = make_tunable(self.backbone, recipe)
            if recipe.tuning == "lora":
                narrow_frozen_maps(self.backbone.model, self.backbone.device)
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
        lessons = [self.material.gold[text] for text in texts]

        def predict_batch(indices: list[int]) -> list[Scores]:
            vectors, cues = self._read([lessons[index] for index in indices])
            return split_shares(self.head.shares(vectors, cues), cues)

        return in_batches([lesson.pieces.pooling for lesson in lessons], predict_batch)

    def weights(self) -> Weights:
        """Only what training changed: layers above the last one read never get a gradient."""
        changed = {name: p for name, p in self.tuned.items() if name in self._changed}
        return prefixed("head", self.head.state_dict()) | prefixed("backbone", changed)

    def _fit_to_teachers(self, texts: Sequence[int], teaching: TeachingRecipe) -> Iterator[float]:
        """The gold texts join in, with their annotators as the teacher."""
        recipe, gold = self.recipe, (self.material.gold[text] for text in texts)
        shares = (replace(each, targets=cast(Tensor, each.targets)[:, :1]) for each in gold)
        lessons = [*self.taught, *shares]
        plan = Plan(teaching.epochs, teaching.batch_size, recipe.warm_up, clip=recipe.clip)
        return self._epochs(
            lambda batch: self._taught_loss([lessons[index] for index in batch]),
            {index: len(lesson.pieces.ids) for index, lesson in enumerate(lessons)},
            replace(plan, batches_sorted_together=_TAUGHT_BATCHES_SORTED_TOGETHER),
            lr_factor=teaching.lr_factor,
            dropout=teaching.dropout,
        )

    def _fit_to_gold(self, texts: Sequence[int]) -> Iterator[float]:
        recipe = self.recipe
        epochs = self._epochs(
            lambda batch: self._gold_loss([self.material.gold[text] for text in batch]),
            {text: len(self.material.gold[text].pieces.ids) for text in texts},
            Plan(recipe.epochs, recipe.batch_size, recipe.warm_up, clip=recipe.clip),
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

    def _gold_loss(self, lessons: Sequence[Lesson]) -> Tensor:
        recipe = self.recipe
        hidden, logits, targets, mask = self._forward(lessons)
        main = sigmoid_loss if recipe.head.output == "sigmoid" else softmax_loss
        loss = main(logits, targets[..., 0], mask)
        if recipe.ranking_weight:
            loss = loss + recipe.ranking_weight * ranking_loss(logits, targets[..., 0], mask)
        if self.labeller:
            labels = self.labeller(hidden).float()
            loss = loss + recipe.label_weight * label_loss(labels, targets[..., 1:], mask)
        return loss

    def _taught_loss(self, lessons: Sequence[Lesson]) -> Tensor:
        """A teacher gives shares of a text's emphasis, so the student's shares must match them."""
        _, logits, targets, mask = self._forward(lessons)
        return softmax_loss(self.head.log_weights(logits), targets[..., 0], mask)

    def _forward(self, lessons: Sequence[Lesson]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Hidden states, logits, targets and the mask, all padded."""
        vectors, cues = self._read(lessons)
        targets = torch.cat([cast(Tensor, lesson.targets) for lesson in lessons])
        mask = length_mask(cues.lengths)
        padded = pad(targets.to(mask.device), mask)
        hidden = self.head.hidden_states(vectors, cues)
        return hidden, self.head.score(hidden).float(), padded, mask

    def _read(self, lessons: Sequence[Lesson]) -> tuple[Tensor, Cues]:
        device = self.backbone.device
        cues = Cues.join([lesson.cues for lesson in lessons], device)
        if self.tuned:
            pieces = [lesson.pieces for lesson in lessons]
            with in_cpu_bfloat16(device):
                return self.backbone.read(pieces, self.recipe.reading), cues
        return torch.cat([cast(Tensor, lesson.features) for lesson in lessons]).to(device), cues
