"""The training loop. It yields progress and prints nothing."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

import torch
from torch import Tensor

from emphasis_core.files import replacing
from emphasis_core.models.protocol import Scores
from emphasis_core.networks.weights import Weights

Batch = TypeVar("Batch")
Progress = Iterator[float | None]
"""Each epoch's mean loss, or None for an epoch that a checkpoint already holds."""

SECONDS_BETWEEN_CHECKPOINTS = 60


class DivergedError(ArithmeticError):
    """The loss is no longer a number."""


class Learner(Protocol):
    """One fold's model while it trains. Texts are named by their index in the training data."""

    def fit(self, texts: Sequence[int], checkpoints: Path | None = None) -> Progress:
        """`checkpoints` is a folder from which a broken fit carries on."""
        ...

    def predict(self, texts: Sequence[int]) -> list[Scores]:
        """Each token's strength or, for a span model, all of its outputs."""
        ...

    def weights(self) -> Weights: ...


LearnerMaker = Callable[[Mapping[str, float], int | None], Learner]
"""Makes a learner from a trial's parameters and a fold, which is None for a refit."""


@dataclass(frozen=True)
class Schedule:
    epochs: int
    warm_up: float = 0.0
    decay: bool = True
    clip: float | None = None

    def rate(self, progress: float) -> float:
        """The learning rates' factor: linear warm-up, then linear decay to zero."""
        if progress < self.warm_up:
            return progress / self.warm_up
        return (1 - progress) / (1 - self.warm_up) if self.decay else 1.0


def train_epochs(
    loss_of: Callable[[Batch], Tensor],
    optimizer: torch.optim.Optimizer,
    batches_of: Callable[[int], Sequence[Batch]],
    schedule: Schedule,
    checkpoint: Path | None = None,
) -> Progress:
    """`batches_of` is called at the start of each epoch, with its number from 0."""
    parameters = [p for group in optimizer.param_groups for p in group["params"]]
    rates = [group["lr"] for group in optimizer.param_groups]
    done = _restore(checkpoint, parameters, optimizer) if checkpoint and checkpoint.exists() else 0
    yield from [None] * done
    saved_at = time.monotonic()
    for epoch in range(done, schedule.epochs):
        batches, total = batches_of(epoch), 0.0
        for step, batch in enumerate(batches):
            factor = schedule.rate((epoch + (step + 0.5) / len(batches)) / schedule.epochs)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * factor
            loss = loss_of(batch)
            total += loss.item()
            if not math.isfinite(total):
                raise DivergedError
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            if schedule.clip:
                torch.nn.utils.clip_grad_norm_(parameters, schedule.clip)
            optimizer.step()
        if checkpoint and time.monotonic() - saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            with replacing(checkpoint) as scratch:
                state = (epoch + 1, parameters, optimizer.state_dict(), torch.get_rng_state())
                torch.save(state, scratch)
            saved_at = time.monotonic()
        yield total / max(len(batches), 1)


@torch.no_grad()
def _restore(path: Path, parameters: Sequence[Tensor], optimizer: torch.optim.Optimizer) -> int:
    epochs, values, optimizer_state, rng_state = torch.load(path, map_location="cpu")
    for parameter, value in zip(parameters, values, strict=True):
        parameter.copy_(value)
    optimizer.load_state_dict(optimizer_state)
    torch.set_rng_state(rng_state)
    return int(epochs)


def shuffled_batches(
    lengths: Mapping[int, int], size: int, sorted_together: int = 8
) -> list[list[int]]:
    """Random batches of texts, sorted by length a few at a time so that little is padding."""
    texts, together = list(lengths), size * sorted_together
    shuffled = [texts[index] for index in torch.randperm(len(texts)).tolist()]
    batches = []
    for start in range(0, len(texts), together):
        pool = sorted(shuffled[start : start + together], key=lengths.__getitem__)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return [batches[index] for index in torch.randperm(len(batches)).tolist()]
