"""A BERT-style encoder restated for export, with as few operations as will give the same result.

Traced as transformers wrote it, a layer has three products for query, key and value, and dozens of
steps that only work out shapes. For one short text those cost as much as a layer's arithmetic.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn


class LeanLayer(nn.Module):
    """Stands in for a BERT, RoBERTa or XLM-RoBERTa layer. It takes no mask."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        self.heads: int = attention.num_attention_heads
        self.head_width: int = attention.attention_head_size
        maps = (attention.query, attention.key, attention.value)
        scales = (self.head_width**-0.5, 1, 1)
        self.project = nn.Linear(attention.query.in_features, 3 * attention.query.out_features)
        self.project.load_state_dict(
            {
                name: torch.cat([getattr(m, name) * s for m, s in zip(maps, scales, strict=True)])
                for name in ("weight", "bias")
            }
        )
        self.after_attention = layer.attention.output
        self.intermediate, self.output = layer.intermediate, layer.output

    def forward(self, states: Tensor, *_: Any, **_options: Any) -> Tensor:
        by_head = _reshape(self.project(states), (-1, self.head_width))
        query, key, value = by_head.transpose(1, 2).split(self.heads, dim=1)
        mixed = (query @ key.transpose(2, 3)).softmax(dim=-1) @ value
        joined = _reshape(mixed.transpose(1, 2), (-1,))
        states = self.after_attention(joined, states)
        result: Tensor = self.output(self.intermediate(states), states)
        return result


class _Reshape(torch.autograd.Function):
    """Reshape all but the first two axes, which ONNX keeps when their size is given as 0."""

    @staticmethod
    def forward(_context: Any, values: Tensor, sizes: tuple[int, ...]) -> Tensor:
        return values.reshape(*values.shape[:2], *sizes)

    @staticmethod
    def symbolic(graph: Any, values: Any, sizes: tuple[int, ...]) -> Any:
        return graph.op(
            "Reshape", values, graph.op("Constant", value_t=torch.tensor([0, 0, *sizes]))
        )


_reshape: Callable[[Tensor, tuple[int, ...]], Tensor] = _Reshape.apply
