"""Weights in four bits, as an ONNX export stores them: blocks of 32 share one scale.

A backbone is rounded so before training. Its heads and adapters then learn from the very weights
that they will be served with, and make up for much of what the rounding loses.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from transformers.pytorch_utils import Conv1D

from emphasis_core.networks.backbone import Backbone

BLOCK_SIZE = 32
ZERO_LEVEL = 8


def to_int4(rows: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float16]]:
    """Levels from 0 to 15, [rows, blocks, BLOCK_SIZE], and scales, [rows, blocks].

    A block's weight of greatest magnitude takes level 0, whatever its sign, so no level is wasted.
    """
    blocks = rows.reshape(len(rows), -1, BLOCK_SIZE)
    peaks = np.take_along_axis(blocks, np.abs(blocks).argmax(axis=2, keepdims=True), axis=2)
    scales = (peaks / -ZERO_LEVEL).astype(np.float16)
    levels = np.round(blocks / np.where(scales, scales, 1)) + ZERO_LEVEL
    return levels.clip(0, 15).astype(np.uint8), scales[..., 0]


def rounded_to_int4(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    levels, scales = to_int4(rows)
    return ((levels.astype(np.float32) - ZERO_LEVEL) * scales[..., None]).reshape(rows.shape)


def round_backbone(backbone: Backbone) -> None:
    """Its linear maps and its pieces' embeddings, in place. Positions keep their digits."""
    embeddings = backbone.model.get_input_embeddings()  # type: ignore[operator]
    maps = [each for each in backbone.model.modules() if isinstance(each, nn.Linear | Conv1D)]
    for module in (embeddings, *maps):
        rows = module.weight.data.T if isinstance(module, Conv1D) else module.weight.data
        if rows.shape[1] % BLOCK_SIZE == 0:
            rows.copy_(torch.from_numpy(rounded_to_int4(rows.cpu().numpy())))
    backbone.is_int4 = True
