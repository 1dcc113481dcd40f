"""Linear maps in int8: a quarter of the memory, and under half of the time on a CPU.

A few of a transformer's features are tens of times larger than the rest, and a scale that fits
them rounds the rest away. So inputs and weights are first turned by the same Hadamard rotation,
as in QuaRot (Ashkboos et al., 2024). That leaves their product as it was, spreads each outlier
over its neighbours, and needs no texts to calibrate on.
"""

import math
import warnings
from collections.abc import Container
from functools import cache, cached_property
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from emphasis_core.networks.architecture import layer_number

_ROTATED_TOGETHER = 32
# Whole matrices in float32, made and freed between lasting ones, would leave 2 GB of holes.
_ROWS_ROUNDED_TOGETHER = 64
_INPUT_LEVELS, _INPUT_ZERO = 127, 128
# Processors without VNNI add pairs of products in 16 bits; 7-bit weights cannot overflow that.
_WEIGHT_LEVELS = 63


def has_int8(device: torch.device) -> bool:
    """It takes FBGEMM, which needs AVX2 and is not in every build. A GPU has no need of it."""
    has_fbgemm = torch.backends.quantized.engine in ("x86", "fbgemm")
    has_avx = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return device.type == "cpu" and has_fbgemm and has_avx


def to_int8(model: nn.Module, layers: Container[int], source: nn.Module | None = None) -> None:
    """Convert these layers' frozen maps. `source` is a twin to read their weights from."""
    for name, module in list(model.named_modules()):
        is_frozen_map = isinstance(module, nn.Linear | Conv1D) and not module.weight.requires_grad
        if is_frozen_map and layer_number(name) in layers:
            original: Any = (source or model).get_submodule(name)
            weight = original.weight.T if isinstance(original, Conv1D) else original.weight
            model.set_submodule(name, Int8Linear(weight, original.bias))


class Int8Linear(nn.Module):
    """Each output's weights have a scale of their own, and so do each piece's inputs."""

    weight = torch.empty(0, dtype=torch.int8)  # T5 casts its inputs unless it finds this type here.

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        levels, self.scales = torch.empty(weight.shape, dtype=torch.int8), torch.empty(len(weight))
        for start in range(0, len(weight), _ROWS_ROUNDED_TOGETHER):
            rows = slice(start, start + _ROWS_ROUNDED_TOGETHER)
            fractions, peaks = _over_peaks(_rotate(weight[rows]))
            levels[rows] = (fractions * _WEIGHT_LEVELS).round()
            self.scales[rows] = peaks.flatten() / _WEIGHT_LEVELS
        self._packed = _pack(levels, self.scales)
        self.bias = torch.zeros(len(weight)) if bias is None else bias.clone()

    def forward(self, inputs: Tensor) -> Tensor:
        through: Any = StraightThroughEstimator
        return through.apply(inputs, self) if inputs.requires_grad else self.forwards(inputs)

    def forwards(self, rows: Tensor) -> Tensor:
        return torch.addcmul(self.bias, *_multiply(_rotate(rows), self._packed))

    def backwards(self, gradients: Tensor) -> Tensor:
        return _rotate(torch.mul(*_multiply(gradients * self.scales, self._transposed)))

    @cached_property
    def _transposed(self) -> torch.ScriptObject:
        """A second copy of the weights, which only training pays for."""
        levels = torch.ops.quantized.linear_unpack(self._packed)[0].int_repr().T
        return _pack(levels.contiguous(), torch.ones(len(levels)))


class StraightThroughEstimator(torch.autograd.Function):
    """Gradients pass as if nothing had been rounded, so that adapters can learn beside the map."""

    @staticmethod
    def forward(context: Any, rows: Tensor, linear: Int8Linear) -> Tensor:
        context.backwards = linear.backwards
        return linear.forwards(rows)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.backwards(*gradients), None


def _pack(levels: Tensor, scales: Tensor) -> torch.ScriptObject:
    """Lay weights out for FBGEMM, the one int8 product in torch that is quick without VNNI too.

    On such a processor oneDNN's takes twice as long, and `torch._int_mm` fifty times.
    """
    zeros = torch.zeros(len(scales), dtype=torch.long)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "torch.quantize_per_tensor.* are deprecated")
        weight = torch._make_per_channel_quantized_tensor(levels, scales.double(), zeros, axis=0)
    packed: torch.ScriptObject = torch.ops.quantized.linear_prepack(weight)
    return packed


def _multiply(rows: Tensor, packed: torch.ScriptObject) -> tuple[Tensor, Tensor]:
    """The product of the rounded rows, and the factor that each row of it still needs."""
    fractions, peaks = _over_peaks(rows)
    round_and_multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default
    return round_and_multiply(fractions, 1 / _INPUT_LEVELS, _INPUT_ZERO, packed), peaks


def _over_peaks(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as fractions of its largest magnitude, and that magnitude."""
    peaks = rows.abs().amax(dim=-1, keepdim=True).clamp_min_(1e-30)
    return rows / peaks, peaks


def _rotate(rows: Tensor) -> Tensor:
    """A second rotation undoes the first."""
    size = math.gcd(rows.shape[-1], _ROTATED_TOGETHER)
    return (rows.reshape(-1, size) @ _hadamard(size)).float().view(rows.shape)


@cache
def _hadamard(size: int) -> Tensor:
    signs = [[(-1) ** (row & column).bit_count() for column in range(size)] for row in range(size)]
    return torch.tensor(signs) / math.sqrt(size)
