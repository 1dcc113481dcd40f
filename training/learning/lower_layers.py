"""Under the first adapter nothing learns, so those layers need to read each text only once."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from emphasis_core.models.pieces import Pieces
from emphasis_core.models.settings import LayerRange
from emphasis_core.networks.backbone import Backbone
from training.learning.precision import in_training_precision

# Their layers hand on nothing but the hidden states.
_FAMILIES = ("BERT", "RoBERTa", "XLM-RoBERTa", "ModernBERT")


class LowerLayers:
    """The hidden states under a reading's first layer, kept for all epochs, folds and trials."""

    def __init__(self, backbone: Backbone, reading: LayerRange) -> None:
        below = reading.layer_numbers(backbone.depth)[0] - 1
        self._count = below if backbone.family.name in _FAMILIES else 0
        self._states: dict[tuple[int, ...], Tensor] = {}

    @contextmanager
    def skipped(self, backbone: Backbone, batch: Sequence[Pieces]) -> Iterator[None]:
        """For one pass over this batch, in which those layers give back what they gave before."""
        with ExitStack() as restoring:
            states = self._read(backbone, batch) if self._count else None
            for number in range(self._count):
                layer: Any = backbone.model.get_submodule(f"{backbone.family.layers}.{number}")
                layer.forward = lambda *_inputs, **_options: states
                restoring.callback(delattr, layer, "forward")
            yield

    @torch.no_grad()
    def _read(self, backbone: Backbone, batch: Sequence[Pieces]) -> Tensor:
        if new := [own.ids for own in batch if tuple(own.ids) not in self._states]:
            unpooled = [Pieces(ids, np.eye(len(ids), dtype=np.float32)) for ids in new]
            was_training = backbone.model.training
            backbone.model.eval()
            with in_training_precision(backbone):
                states = backbone.read(unpooled, LayerRange(layers=(self._count, self._count)))
            backbone.model.train(was_training)
            by_text = states[:, 0].cpu().split(list(map(len, new)))
            self._states.update(zip(map(tuple, new), by_text, strict=True))
        known = [self._states[tuple(own.ids)] for own in batch]
        return pad_sequence(known, batch_first=True).to(backbone.device)
