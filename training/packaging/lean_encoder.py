"""Each exportable family's layers, restated with as few operations as will give the same result.

Traced as transformers wrote it, a layer has three products for query, key and value, and dozens of
steps that only work out shapes. For one short text those cost as much as a layer's arithmetic.
Nothing here takes a mask, since only texts of equal length share a batch.
"""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

Layers = Callable[[Any, Tensor], Iterator[Tensor]]
"""From a model and its input, [batch, pieces], to each layer's hidden states in turn."""


def simplify(model: nn.Module) -> None:
    """Swap modules, in place, for their equals that trace to one operation."""
    for name, module in list(model.named_modules()):
        if isinstance(module, NewGELUActivation):
            model.set_submodule(name, nn.GELU(approximate="tanh"))
        elif isinstance(module, Conv1D):
            linear = nn.Linear(*module.weight.shape)
            linear.load_state_dict({"weight": module.weight.T, "bias": module.bias})
            model.set_submodule(name, linear)


def _bert_layers(model: Any, ids: Tensor) -> Iterator[Tensor]:
    states = model.embeddings(ids)
    for layer in model.encoder.layer:
        attention = layer.attention.self
        width = attention.attention_head_size
        projected = _project(states, attention.query, attention.key, attention.value)
        mixed = _attend(projected, attention.num_attention_heads, width, width**-0.5)
        states = layer.attention.output(mixed, states)
        yield (states := layer.output(layer.intermediate(states), states))


def _gpt2_layers(model: Any, ids: Tensor) -> Iterator[Tensor]:
    states = model.wte(ids) + model.wpe(torch.arange(ids.shape[1]))
    causal = (_distances(ids) > 0) * -1e9
    for layer in model.h:
        attention = layer.attn
        projected = attention.c_attn(layer.ln_1(states))
        sizes = (attention.num_heads, attention.head_dim)
        states = states + attention.c_proj(_attend(projected, *sizes, attention.scaling, causal))
        yield (states := states + layer.mlp(layer.ln_2(states)))


def _t5_layers(model: Any, ids: Tensor) -> Iterator[Tensor]:
    states, first = model.encoder.embed_tokens(ids), model.encoder.block[0].layer[0].SelfAttention
    # All layers share the first one's bias, which stops changing at some distance.
    far = first.relative_attention_max_distance
    by_distance = first.compute_bias(far + 1, 2 * far + 1)[0, :, far]
    bias = by_distance[:, _distances(ids).clamp(-far, far) + far]
    for block in model.encoder.block:
        layer, feed_forward = block.layer
        attention = layer.SelfAttention
        projected = _project(layer.layer_norm(states), attention.q, attention.k, attention.v)
        mixed = _attend(projected, attention.n_heads, attention.key_value_proj_dim, 1.0, bias)
        yield (states := feed_forward(states + attention.o(mixed)))


LAYERS: dict[str, Layers] = {
    "BERT": _bert_layers,
    "RoBERTa": _bert_layers,
    "XLM-RoBERTa": _bert_layers,
    "GPT-2": _gpt2_layers,
    "T5": _t5_layers,
}


def _distances(ids: Tensor) -> Tensor:
    """[pieces, pieces]: how far each key stands after each query."""
    positions = torch.arange(ids.shape[1])
    return positions[None] - positions[:, None]


def _project(states: Tensor, *maps: nn.Linear) -> Tensor:
    """Several linear maps as one. The export folds their weights into one constant."""
    biases: list[Tensor] = [each.bias for each in maps if each.bias is not None]
    weight = torch.cat([each.weight for each in maps])
    return nn.functional.linear(states, weight, torch.cat(biases) if biases else None)


def _attend(
    projected: Tensor, heads: int, width: int, scale: float, bias: Tensor | None = None
) -> Tensor:
    """`projected` has the queries, keys and values side by side."""
    query, key, value = _reshape(projected, (-1, width)).transpose(1, 2).split(heads, dim=1)
    logits = query @ key.transpose(2, 3) * scale
    mixed = (logits if bias is None else logits + bias).softmax(dim=-1) @ value
    return _reshape(mixed.transpose(1, 2), (-1,))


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
