"""Heads of one shape, run as one. On a short text, a head's time goes on calls, not on sums.

It computes what `Head.forward` does outside training. Every tensor gains a first axis, the heads.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from emphasis_core.networks.head import Head, length_mask, reverse
from emphasis_core.networks.token_features import TokenFeatures

_MAPS = ("feed_forward.weight", "scorer.weight", "weight_ih_l0", "weight_hh_l0")


class HeadStack:
    """A BiLSTM's two directions are stacked too, so the heads' hidden size must be even."""

    def __init__(self, heads: Sequence[Head]) -> None:
        self._like, states = heads[0], [head.state_dict() for head in heads]
        weights = {name: torch.stack([own[name] for own in states]) for name in states[0]}
        for name in [name for name in weights if name.startswith("bilstm.forwards")]:
            both = [weights.pop(name), weights.pop(name.replace("forwards", "backwards"))]
            weights[name.replace(".forwards", "")] = torch.cat(both)
        self._weights = {  # Products are quickest with a map laid out as [inputs, outputs].
            name: own.mT.contiguous() if name.endswith(_MAPS) else own
            for name, own in weights.items()
        }

    def __call__(self, vectors: Tensor, features: TokenFeatures) -> Tensor:
        """[tokens, layers, width] to logits, [heads, passages, longest]."""
        embedded, mask = self._embed(vectors, features), length_mask(features.lengths)
        hidden = embedded.new_zeros((len(embedded), *mask.shape, embedded.shape[-1]))
        hidden[:, mask] = embedded
        if self._like.bilstm:
            both = torch.cat([hidden, reverse(hidden, features.lengths)])
            forwards, backwards = self._lstm("bilstm", both).chunk(2)
            hidden = hidden + torch.cat([forwards, reverse(backwards, features.lengths)], dim=-1)
        return self._linear("scorer.weight", "scorer.bias", hidden).squeeze(-1)

    def _embed(self, vectors: Tensor, features: TokenFeatures) -> Tensor:
        like, weights = self._like, self._weights
        attention = weights["layer_attention.logits"].softmax(dim=-1)
        attention = weights["layer_attention.scale"][:, None] * attention
        inputs = [(attention @ vectors).transpose(0, 1)]
        if like.tags:
            inputs.append(weights["tags.weight"][:, features.tags])
        if like.speller:
            lengths = (features.characters > 0).sum(dim=1).clamp_min(1)
            characters = features.characters[:, : int(lengths.max())]
            states = self._lstm("speller.lstm", weights["speller.embedding.weight"][:, characters])
            inputs.append(states[:, torch.arange(len(lengths)), lengths - 1])
        inputs.append(features.shapes[:, : like.shape_size].expand(len(attention), -1, -1))
        joined = torch.cat(inputs, dim=-1)
        return self._linear("feed_forward.weight", "feed_forward.bias", joined).relu()

    def _linear(self, weight: str, bias: str, inputs: Tensor) -> Tensor:
        """[heads, ..., inputs] to [heads, ..., outputs]."""
        rows, weights = inputs.flatten(1, -2), self._weights
        outputs = torch.baddbmm(weights[bias][:, None], rows, weights[weight])
        return outputs.view(*inputs.shape[:-1], -1)

    def _lstm(self, name: str, inputs: Tensor) -> Tensor:
        """[heads, sequences, steps, inputs] to each step's state. The gates are `nn.LSTM`'s."""
        recurrent = self._weights[f"{name}.weight_hh_l0"]
        given = self._linear(f"{name}.weight_ih_l0", f"{name}.bias_ih_l0", inputs)
        given += self._weights[f"{name}.bias_hh_l0"][:, None, None]
        state = cell = inputs.new_zeros((*inputs.shape[:2], recurrent.shape[1]))
        states = []
        for step in given.unbind(2):
            gates = torch.baddbmm(step, state, recurrent)
            admit, keep, _, show = gates.sigmoid().chunk(4, dim=-1)
            cell = torch.addcmul(keep * cell, admit, gates.chunk(4, dim=-1)[2].tanh())
            states.append(state := show * cell.tanh())
        return torch.stack(states, dim=2)
