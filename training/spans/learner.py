"""Train one stage. It saves its state as it goes, and carries on from there after a break."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from emphasis_core.files import replacing
from emphasis_core.networks.architecture import layer_number
from emphasis_core.networks.backbone import Backbone
from emphasis_core.networks.span_member import SpanHead
from emphasis_core.networks.token_features import TokenFeatures, span_features
from emphasis_core.networks.weights import Weights, prefixed
from training.learning.loop import DivergedError, Plan
from training.learning.precision import in_cpu_bfloat16, in_mixed_precision
from training.learning.tuning import by_learning_rate, make_tunable
from training.spans.loss import span_loss
from training.spans.recipe import Stage
from training.spans.targets import TargetText

_STEPS_BETWEEN_SAVES = 50
_TYPICAL_TEXT_PIECES = 16


class SpanLearner:
    def __init__(self, stage: Stage, seed: int) -> None:
        torch.manual_seed(seed)
        self.stage, self.seed = stage, seed
        self.backbone = Backbone(stage.backbone, stage.revision)
        layers = stage.reading.layer_numbers(self.backbone.depth)
        self.head = SpanHead(stage.head, len(layers), self.backbone.width).to(self.backbone.device)
        tunable = make_tunable(self.backbone, stage)
        self._tuned = {
            name: parameter
            for name, parameter in tunable.items()
            if stage.first_tuned_layer <= layer_number(name) <= layers[-1]
        }
        for parameter in self._tuned.values():
            parameter.requires_grad_()
        self._changed: Weights = dict(self._tuned)
        self._tunable = tunable

    def start_from(self, weights: Weights) -> None:
        """Weights are named as in `weights()`.

        A first-stage head has fewer inputs and one output. It fills the start of each matrix and
        the rest is zero, so that the quotes' output begins as it was.
        """
        with torch.no_grad():
            for name, own in prefixed("head", self.head.state_dict()).items():
                if name in weights:
                    own.zero_()[tuple(map(slice, weights[name].shape))] = weights[name]
            for name, parameter in self._tunable.items():
                if f"backbone.{name}" in weights:
                    self._changed[name] = parameter.copy_(weights[f"backbone.{name}"])

    def weights(self) -> Weights:
        return prefixed("head", self.head.state_dict()) | prefixed("backbone", self._changed)

    def fit(
        self, epoch_texts: Callable[[random.Random], list[TargetText]], state_file: Path
    ) -> Iterator[tuple[float, float]]:
        """Yields the share of the work that is done, and the mean loss since the last yield."""
        chance, stage = random.Random(self.seed), self.stage
        batches = [
            batch
            for _ in range(stage.epochs)
            for batch in _batches(epoch_texts(chance), stage.batch_size, chance)
        ]
        optimizer, plan = self._optimizer(), Plan(stage.epochs, stage.batch_size, stage.warm_up)
        rates, first = [group["lr"] for group in optimizer.param_groups], 0
        if state_file.exists():
            state = torch.load(state_file, map_location=self.backbone.device)
            self.start_from(state["weights"])
            optimizer.load_state_dict(state["optimizer"])
            first = state["step"]
        for start in range(first, len(batches), _STEPS_BETWEEN_SAVES):
            torch.manual_seed(self.seed + start)
            steps, losses = range(start, min(start + _STEPS_BETWEEN_SAVES, len(batches))), []
            for step in steps:
                for group, rate in zip(optimizer.param_groups, rates, strict=True):
                    group["lr"] = rate * plan.rate((step + 0.5) / len(batches))
                losses.append(self._step(batches[step], optimizer))
            with replacing(state_file) as scratch:
                state = {"weights": self.weights(), "optimizer": optimizer.state_dict()}
                torch.save(state | {"step": steps.stop}, scratch)
            yield steps.stop / len(batches), sum(losses) / len(losses)

    def _optimizer(self) -> torch.optim.Optimizer:
        stage, attention = self.stage, list(self.head.layer_attention.parameters())
        head = [p for p in self.head.parameters() if p not in set(attention)]
        tuned = by_learning_rate(self._tuned, self.backbone, stage)
        groups = [
            {"params": head, "lr": stage.head_lr},
            {"params": attention, "lr": stage.attention_lr or stage.head_lr, "weight_decay": 0.0},
            *({"params": parameters, "lr": rate} for rate, parameters in tuned.items()),
        ]
        return torch.optim.AdamW(groups, weight_decay=stage.weight_decay, fused=True)

    def _step(self, texts: Sequence[TargetText], optimizer: torch.optim.Optimizer) -> float:
        with in_mixed_precision(self.backbone.device):
            loss = self._losses(texts).sum() * _TYPICAL_TEXT_PIECES / self.stage.batch_size
        if not loss.isfinite():
            raise DivergedError
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_([*self.head.parameters(), *self._tuned.values()], self.stage.clip)
        optimizer.step()
        return loss.item()

    def _losses(self, texts: Sequence[TargetText]) -> Tensor:
        backbone, device = self.backbone, self.backbone.device
        pieces = [backbone.split(t.passage.with_line_marks(), self.stage.uncased) for t in texts]
        features = TokenFeatures.join([span_features(text.passage) for text in texts], device)
        # Texts are short, and for those the fused kernel's backward pass is the slower one.
        with in_cpu_bfloat16(device), sdpa_kernel(SDPBackend.MATH):
            vectors = backbone.read(pieces, self.stage.reading)
        targets = nn.utils.rnn.pad_sequence(
            [torch.from_numpy(text.targets) for text in texts], True, torch.nan
        )
        logits = self.head(vectors, features).float()
        return span_loss(logits, targets.to(device), self.stage.quotes_weight)


def _batches(
    texts: Sequence[TargetText], pieces: int, chance: random.Random
) -> list[list[TargetText]]:
    """Texts of like length, so that little of a batch is padding, in a random order."""
    sized = [(_estimated_pieces(text), chance.random(), text) for text in texts]
    batches: list[list[TargetText]] = [[]]
    for size, _, text in sorted(sized, key=lambda each: each[:2]):
        if batches[-1] and size * (len(batches[-1]) + 1) > pieces:
            batches.append([])
        batches[-1].append(text)
    chance.shuffle(batches)
    return batches


def _estimated_pieces(text: TargetText) -> int:
    """Long words, and those with digits, are several pieces."""
    cut = sum(len(token) // 9 if token.isalpha() else len(token) // 2 for token in text.tokens)
    return 2 + len(text.tokens) + len(text.line_starts) + cut
