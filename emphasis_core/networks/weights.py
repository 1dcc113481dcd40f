"""Weights on disk: safetensors, in half precision or int8 to keep folders small."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save

from emphasis_core.files import write_whole
from emphasis_core.models.settings import Precision

Weights = dict[str, torch.Tensor]

_SCALE = ":scale"


def save_weights(path: Path, weights: Mapping[str, torch.Tensor], precision: Precision) -> None:
    """In int8 each row of a matrix has its own scale, and vectors stay in full precision."""
    stored = {}
    for name, tensor in weights.items():
        tensor = tensor.detach().float().cpu().contiguous().clone()
        if precision == "int8" and tensor.dim() == 2:
            scale = tensor.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / 127
            stored[name] = (tensor / scale).round().to(torch.int8)
            stored[name + _SCALE] = scale
        else:
            stored[name] = tensor.half() if precision == "float16" else tensor
    write_whole(path, save(stored))


def load_weights(path: Path) -> Weights:
    stored = load_file(path)
    return {
        name: tensor.float() * stored.get(name + _SCALE, 1.0)
        for name, tensor in stored.items()
        if not name.endswith(_SCALE)
    }


def prefixed(prefix: str, weights: Mapping[str, torch.Tensor]) -> Weights:
    return {f"{prefix}.{name}": tensor for name, tensor in weights.items()}


def under(prefix: str, weights: Mapping[str, torch.Tensor]) -> Weights:
    """The inverse of `prefixed`."""
    start = f"{prefix}."
    return {name.removeprefix(start): t for name, t in weights.items() if name.startswith(start)}


def join_folds(folds: Sequence[Weights]) -> Weights:
    return {k: t for n, fold in enumerate(folds) for k, t in prefixed(f"fold{n}", fold).items()}


def split_folds(weights: Weights) -> list[Weights]:
    count = len({name.split(".")[0] for name in weights})
    return [under(f"fold{number}", weights) for number in range(count)]
