"""Run passages in batches of like length, and give the results back in the order asked."""

from collections.abc import Callable, Iterable, Sequence, Sized
from typing import TypeVar

from emphasis_core.networks.devices import best_device

Result = TypeVar("Result")

BATCH_SIZE = 32
CUDA_BATCH_SIZE = 256


def in_batches(
    items: Sequence[Sized],
    compute: Callable[[list[int]], Iterable[Result]],
    size: int | None = None,
) -> list[Result]:
    """`compute` takes the indices of a batch, and gives one result for each."""
    size = size or (CUDA_BATCH_SIZE if best_device().type == "cuda" else BATCH_SIZE)
    order = sorted(range(len(items)), key=lambda index: len(items[index]))
    results: dict[int, Result] = {}
    for start in range(0, len(order), size):
        batch = order[start : start + size]
        results.update(zip(batch, compute(batch), strict=True))
    return [results[index] for index in range(len(items))]
