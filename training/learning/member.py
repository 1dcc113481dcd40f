"""One fold of one member, while it trains."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import cast

import torch
from torch import Tensor

from emphasis_core.models.protocol import Scores
from emphasis_core.networks.batching import in_batches
from emphasis_core.networks.head import length_mask, pad
from emphasis_core.networks.token_features import TokenFeatures
from training.learning.encoding import EncodedCorpus, EncodedText
from training.learning.loop import Progress, shuffled_batches
from training.learning.losses import ranking_loss, sigmoid_loss, softmax_loss
from training.learning.network import Network
from training.recipes.parts import MemberRecipe

# Taught texts are many, so batches can be well sorted by length and still differ between epochs.
_TAUGHT_BATCHES_SORTED_TOGETHER = 32


class MemberLearner(Network):
    """`taught` holds texts that teachers have scored. They are learnt before the gold ones."""

    def __init__(
        self, recipe: MemberRecipe, corpus: EncodedCorpus, taught: Sequence[EncodedText] = ()
    ) -> None:
        super().__init__(recipe, corpus.backbone)
        self.corpus, self.taught = corpus, taught

    def fit(self, texts: Sequence[int], checkpoints: Path | None = None) -> Progress:
        recipe, gold = self.recipe, [self.corpus.gold[text] for text in texts]
        if teaching := recipe.teaching:
            # The gold texts join in, with their annotators as the teacher.
            every = [*self.taught, *gold]
            yield from self.train(
                lambda batch: self._distillation_loss(batch, teaching.strength_weight),
                lambda: _batches(every, teaching.batch_size, _TAUGHT_BATCHES_SORTED_TOGETHER),
                teaching.epochs,
                checkpoints,
                is_distilling=True,
            )
        size, epochs = recipe.batch_size_for(len(gold)), recipe.epochs_for(len(gold))
        yield from self.train(self._gold_loss, lambda: _batches(gold, size), epochs, checkpoints)

    @torch.no_grad()
    def predict(self, texts: Sequence[int]) -> list[Scores]:
        self.eval()
        encoded = [self.corpus.gold[text] for text in texts]

        def predict_batch(indices: list[int]) -> list[Scores]:
            vectors, features = self._inputs([encoded[index] for index in indices])
            return self.head.predict(vectors, features, self.recipe.learns_strengths)

        return in_batches([each.pieces.pooling for each in encoded], predict_batch)

    def _gold_loss(self, batch: Sequence[EncodedText]) -> Tensor:
        recipe, (logits, targets, mask) = self.recipe, self._forward(batch)
        main = sigmoid_loss if recipe.head.output == "sigmoid" else softmax_loss
        loss = main(logits, targets, mask)
        if recipe.ranking_weight:
            loss = loss + recipe.ranking_weight * ranking_loss(logits, targets, mask)
        return loss

    def _distillation_loss(self, batch: Sequence[EncodedText], strength_weight: float) -> Tensor:
        """The student matches its teachers' shares of a text and, if asked, their strengths."""
        logits, targets, mask = self._forward(batch)
        shares = softmax_loss(self.head.log_weights(logits), targets, mask)
        return shares + strength_weight * sigmoid_loss(logits, targets.clamp_max(1), mask)

    def _forward(self, batch: Sequence[EncodedText]) -> tuple[Tensor, Tensor, Tensor]:
        """Logits, targets and the mask, all padded."""
        vectors, features = self._inputs(batch)
        targets = torch.cat([cast(Tensor, each.targets) for each in batch])
        mask = length_mask(features.lengths)
        return self.head(vectors, features), pad(targets.to(mask.device), mask), mask

    def _inputs(self, batch: Sequence[EncodedText]) -> tuple[Tensor, TokenFeatures]:
        device = self.backbone.device
        features = TokenFeatures.join([each.features for each in batch], device)
        if self.tuned:
            pieces, lower = [each.pieces for each in batch], self.corpus.lower_layers
            with lower.skipped(self.backbone, pieces) if lower else nullcontext():
                return self.read(pieces), features
        return torch.cat([cast(Tensor, each.vectors) for each in batch]).to(device), features


def _batches(
    texts: Sequence[EncodedText], size: int, sorted_together: int = 8
) -> list[list[EncodedText]]:
    lengths = {index: len(text.pieces.ids) for index, text in enumerate(texts)}
    return [[texts[i] for i in batch] for batch in shuffled_batches(lengths, size, sorted_together)]
