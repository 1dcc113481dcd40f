"""One fold of the two-stage ranker, while it trains: first one stage, then the other."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from emphasis_core.models.protocol import Scores
from emphasis_core.networks.batching import in_batches
from emphasis_core.networks.devices import best_device
from emphasis_core.networks.ranker import (
    LESS,
    MORE,
    SAME,
    first_stage_shares,
    ordered_pairs,
    top_candidates,
)
from emphasis_core.networks.two_stage import Stages, rank
from emphasis_core.networks.weights import Weights
from training.data.example import Example
from training.learning.loop import Progress, Schedule, shuffled_batches, train_epochs
from training.recipes.parts import TwoStageRecipe


def pair_labels(gold: Sequence[float], candidates: Sequence[int]) -> list[int]:
    shares = [gold[position] for position in candidates]
    return [
        SAME if shares[i] == shares[j] else MORE if shares[i] > shares[j] else LESS
        for i, j in ordered_pairs(len(candidates))
    ]


class TwoStageLearner:
    def __init__(
        self, recipe: TwoStageRecipe, features: Sequence[Tensor], examples: Sequence[Example]
    ) -> None:
        """`features` holds [tokens, layers, width] for each example."""
        self.recipe, self.features, self.examples = recipe, features, examples
        self.device = best_device()
        self.stages = Stages(recipe.ranker, features[0][0].numel()).to(self.device)
        self.reranks = False

    def fit(self, texts: Sequence[int], checkpoints: Path | None = None) -> Progress:
        """It is quick, so it keeps no checkpoints."""
        yield from self.fit_first(texts)
        yield from self.fit_second(texts)

    def fit_first(self, texts: Sequence[int]) -> Progress:
        def loss(batch: list[int]) -> Tensor:
            scores = self.stages.first.train()(torch.cat(self._vectors(batch))).float()
            gold = torch.cat(
                [torch.from_numpy(self.examples[text].shares).float() for text in batch]
            )
            return functional.mse_loss(scores, gold.to(scores))

        optimizer = torch.optim.Adam(
            self.stages.first.parameters(), self.recipe.first_lr, fused=True
        )
        return self._train(loss, optimizer, texts, self.recipe.first_epochs)

    def fit_second(self, texts: Sequence[int]) -> Progress:
        recipe = self.recipe
        texts = [text for text in texts if len(self.features[text]) > 1]
        candidates = {
            text: top_candidates(torch.from_numpy(shares), recipe.ranker.candidates)
            for text, shares in zip(texts, self.predict_first(texts), strict=True)
        }
        labels = {
            text: pair_labels(self.examples[text].shares.tolist(), candidates[text])
            for text in texts
        }

        def loss(batch: list[int]) -> Tensor:
            logits = self.stages.second.train()(
                self._vectors(batch), [candidates[text] for text in batch]
            )
            targets = torch.tensor([label for text in batch for label in labels[text]])
            return functional.cross_entropy(logits.float(), targets.to(self.device))

        parameters = self.stages.second.parameters()
        optimizer: torch.optim.Optimizer = (
            torch.optim.SGD(parameters, recipe.second_lr, momentum=0.9, fused=True)
            if recipe.second_optimizer == "sgd"
            else torch.optim.Adam(parameters, recipe.second_lr, fused=True)
        )
        self.reranks = True
        return self._train(loss, optimizer, texts, recipe.second_epochs)

    def _train(
        self,
        loss: Callable[[list[int]], Tensor],
        optimizer: torch.optim.Optimizer,
        texts: Sequence[int],
        epochs: int,
    ) -> Progress:
        lengths, size = dict.fromkeys(texts, 0), self.recipe.batch_size
        schedule = Schedule(epochs, decay=self.recipe.decay)
        return train_epochs(loss, optimizer, lambda _: shuffled_batches(lengths, size), schedule)

    @torch.no_grad()
    def predict_first(self, texts: Sequence[int]) -> list[Scores]:
        first = self.stages.first.eval()
        return [
            first_stage_shares(first(vectors)).cpu().numpy() for vectors in self._vectors(texts)
        ]

    def predict(self, texts: Sequence[int]) -> list[Scores]:
        """The first stage's scores, until the second has begun to train."""
        if not self.reranks:
            return self.predict_first(texts)

        def rank_batch(indices: list[int]) -> list[Scores]:
            vectors = self._vectors([texts[index] for index in indices])
            return [ranking.final for ranking in rank([self.stages.eval()], vectors)]

        return in_batches([self.features[text] for text in texts], rank_batch)

    def weights(self) -> Weights:
        return self.stages.state_dict()

    def _vectors(self, texts: Sequence[int]) -> list[Tensor]:
        return [self.features[text].flatten(1).to(self.device) for text in texts]
