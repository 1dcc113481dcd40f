"""The training loop. It yields progress and prints nothing."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor
from torch.optim.lr_scheduler import LambdaLR

from emphasis_core.models.protocol import Scores
from emphasis_core.networks.weights import Weights
from training.learning.precision import in_mixed_precision


class DivergedError(ArithmeticError):
    """The loss is no longer a number."""


class Learner(Protocol):
    """One fold's model while it trains. Texts are named by their index in the training data."""

    def fit(self, texts: Sequence[int]) -> Iterator[float]:
        """Train, yielding the mean loss after each epoch."""
        ...

    def predict(self, texts: Sequence[int]) -> list[Scores]: ...

    def weights(self) -> Weights: ...


LearnerMaker = Callable[[Mapping[str, float], int | None], Learner]
"""Makes a learner from a trial's parameters and a fold, which is None for a refit."""


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch_size: int
    warm_up: float = 0.0
    decay: bool = True
    clip: float | None = None
    batches_sorted_together: int = 8

    def rate(self, progress: float) -> float:
        """The learning rates' factor: linear warm-up, then linear decay to zero."""
        if progress < self.warm_up:
            return progress / self.warm_up
        return (1 - progress) / (1 - self.warm_up) if self.decay else 1.0


def train_epochs(
    loss_of: Callable[[list[int]], Tensor],
    optimizer: torch.optim.Optimizer,
    lengths: dict[int, int],
    plan: Plan,
    device: torch.device,
) -> Iterator[float]:
    """`loss_of` takes a batch of texts. `lengths` maps each text to learn from to its length."""
    parameters = [p for group in optimizer.param_groups for p in group["params"]]
    steps = max(1, plan.epochs * math.ceil(len(lengths) / plan.batch_size))
    schedule = LambdaLR(optimizer, lambda step: plan.rate((step + 0.5) / steps))
    for _ in range(plan.epochs):
        batches, total = shuffled_batches(lengths, plan), 0.0
        for batch in batches:
            with in_mixed_precision(device):
                loss = loss_of(batch)
            total += loss.item()
            if not math.isfinite(total):
                raise DivergedError
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            if plan.clip:
                torch.nn.utils.clip_grad_norm_(parameters, plan.clip)
            optimizer.step()
            schedule.step()
        yield total / max(len(batches), 1)


def shuffled_batches(lengths: dict[int, int], plan: Plan) -> list[list[int]]:
    """Random batches, sorted by length a few at a time so that little of each is padding."""
    texts, size = list(lengths), plan.batch_size
    together = size * plan.batches_sorted_together
    shuffled = [texts[index] for index in torch.randperm(len(texts)).tolist()]
    batches = []
    for start in range(0, len(texts), together):
        pool = sorted(shuffled[start : start + together], key=lengths.__getitem__)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return [batches[index] for index in torch.randperm(len(batches)).tolist()]
