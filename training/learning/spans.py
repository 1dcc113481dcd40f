"""One fold of a span model, while it trains."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from emphasis_core.models.protocol import Scores
from emphasis_core.models.spans import MESSAGE, QUOTES, Outputs
from emphasis_core.networks.backbone import Backbone
from emphasis_core.networks.batching import in_batches
from emphasis_core.networks.span_member import SpanHead, probabilities
from emphasis_core.networks.token_features import TokenFeatures, span_features
from emphasis_core.text.passage import Passage
from training.data.augmentation import Augmenter
from training.data.corpora import EVERY_OUTPUT, outputs_taught
from training.data.example import Example, as_one, read_together
from training.data.targets import TargetText
from training.evaluation.scoring import by_example
from training.learning.loop import Progress
from training.learning.losses import SHORT_TEXT, span_loss
from training.learning.network import Network
from training.recipes.parts import MemberRecipe, SpanRecipe
from training.recipes.recipe import Recipe

_Corpora = dict[str, list[TargetText]]


class SpanLearner(Network):
    """`ranked` has the teachers' scores for labelled passages, and `taught` unlabelled texts."""

    def __init__(
        self,
        recipe: Recipe,
        member: MemberRecipe,
        backbone: Backbone,
        examples: Sequence[Example],
        ranked: Mapping[Passage, Scores],
        taught: Sequence[TargetText],
    ) -> None:
        super().__init__(member, backbone, SpanHead)
        self._weights, self._spans = recipe.corpora, recipe.spans or SpanRecipe()
        self._examples, self._ranked, self._taught = examples, ranked, taught

    def fit(self, texts: Sequence[int], checkpoints: Path | None = None) -> Progress:
        recipe, gold = self.recipe, self._corpora([self._examples[text] for text in texts])
        every = gold | {"unlabelled": list(self._taught)}
        if teaching := recipe.teaching:
            yield from self.train(
                lambda batch: self._loss(batch) / teaching.batch_size,
                lambda: self._batches(every, self._weights, teaching.batch_size),
                teaching.epochs,
                checkpoints,
                is_distilling=True,
            )
        size, second = recipe.batch_size_for(len(texts)), self._spans.second_stage
        corpora = every if "unlabelled" in second else gold
        yield from self.train(
            lambda batch: self._loss(batch) / size,
            lambda: self._batches(corpora, self._weights | second, size),
            recipe.epochs_for(sum(len(self._examples[t].tokens) for t in texts) // SHORT_TEXT + 1),
            checkpoints,
        )

    @torch.no_grad()
    def predict(self, texts: Sequence[int]) -> list[Outputs]:
        def run(batch: Sequence[Passage]) -> list[Outputs]:
            rows = probabilities(self._logits(batch)).cpu().numpy()
            return [row[: len(passage)] for row, passage in zip(rows, batch, strict=True)]

        self.eval()
        return by_example(
            lambda passages: in_batches(passages, lambda batch: run([passages[i] for i in batch])),
            [self._examples[text] for text in texts],
        )

    def _corpora(self, examples: Sequence[Example]) -> _Corpora:
        """Where no corpus has phrases, a crowd's marks must stand in for them."""
        has_phrases = any(MESSAGE in outputs_taught(example) for example in examples)
        corpora = defaultdict(list)
        for example in map(as_one, read_together(examples)):
            text = TargetText.of(example, outputs_taught(example) if has_phrases else EVERY_OUTPUT)
            if self.recipe.teaching and example.corpus in self.recipe.teaching.corpora:
                text = text.with_target(QUOTES, self._ranked[example.passage])
            corpora[example.corpus].append(text)
        return dict(corpora)

    def _batches(
        self, corpora: _Corpora, weights: Mapping[str, float], size: int
    ) -> list[list[TargetText]]:
        """One epoch's. A batch has texts of like length, and as many pieces as `size` quotes."""
        augmenter = Augmenter(
            corpora, int(torch.randint(2**31, ())), self._spans.swap_rate, self._words
        )
        texts = list(_draw(corpora, weights, augmenter))
        augmenter.rng.shuffle(texts)
        batches: list[list[TargetText]] = [[]]
        for text in sorted(texts, key=_estimated_pieces):
            if batches[-1] and _estimated_pieces(text) * (len(batches[-1]) + 1) > size * SHORT_TEXT:
                batches.append([])
            batches[-1].append(text)
        augmenter.rng.shuffle(batches)
        return batches

    @cached_property
    def _words(self) -> list[str]:
        pieces = (piece.lstrip("▁Ġ") for piece in self.backbone.tokenizer.get_vocab())
        return sorted(piece for piece in pieces if re.fullmatch("[a-z]+", piece))

    def _loss(self, batch: Sequence[TargetText]) -> Tensor:
        logits = self._logits([text.passage for text in batch])
        targets = [torch.from_numpy(text.targets) for text in batch]
        return span_loss(logits, nn.utils.rnn.pad_sequence(targets, True, torch.nan).to(logits))

    def _logits(self, passages: Sequence[Passage]) -> Tensor:
        backbone = self.backbone
        pieces = [backbone.split(p.with_line_marks(), self.recipe.uncased) for p in passages]
        features = TokenFeatures.join(list(map(span_features, passages)), backbone.device)
        # Texts are short, and for those the fused kernel's backward pass is the slower one.
        with sdpa_kernel(SDPBackend.MATH):
            logits: Tensor = self.head(self.read(pieces), features)
        return logits


def _draw(
    corpora: _Corpora, weights: Mapping[str, float], augmenter: Augmenter
) -> Iterator[TargetText]:
    for name, texts in corpora.items():
        times, part = divmod(weights.get(name, 1.0), 1)
        for text in texts * int(times) + augmenter.rng.sample(texts, round(part * len(texts))):
            yield from augmenter.augment(text, name)


def _estimated_pieces(text: TargetText) -> int:
    """Long words, and those with digits, are several pieces."""
    cut = sum(len(token) // 9 if token.isalpha() else len(token) // 2 for token in text.tokens)
    return 2 + len(text.tokens) + len(text.line_starts) + cut
