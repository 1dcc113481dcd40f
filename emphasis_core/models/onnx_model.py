"""A member exported to ONNX. It needs neither torch nor transformers."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from emphasis_core.models.pieces import Pieces
from emphasis_core.models.protocol import Scores
from emphasis_core.models.shapes import word_shapes
from emphasis_core.text.passage import Passage

GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"

_PIECES_PER_BATCH = 512


class OnnxModel:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A typed "[SEP]" is text like any other.
        options = onnxruntime.SessionOptions()
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        # Spinning threads would take a core from the server between keystrokes.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            str(folder / GRAPH_FILE), options, providers=["CPUExecutionProvider"]
        )
        self._input_names = [node.name for node in self._session.get_inputs()]

    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        """Only passages of equal size share a batch, so the graph needs no padding and no masks."""
        pieces = [self._split(passage) for passage in passages]
        by_size = defaultdict(list)
        for index, split in enumerate(pieces):
            by_size[split.pooling.shape].append(index)
        results: dict[int, Scores] = {}
        for (_, piece_count), indices in by_size.items():
            step = max(1, _PIECES_PER_BATCH // piece_count)
            for start in range(0, len(indices), step):
                batch = indices[start : start + step]
                inputs = {
                    "ids": np.array([pieces[index].ids for index in batch], dtype=np.int64),
                    "pooling": np.stack([pieces[index].pooling for index in batch]),
                    "shapes": np.stack([word_shapes(passages[index]) for index in batch]),
                }
                (shares,) = self._session.run(
                    None, {name: inputs[name] for name in self._input_names}
                )
                results.update(zip(batch, shares, strict=True))
        return [results[index] for index in range(len(passages))]

    def _split(self, passage: Passage) -> Pieces:
        encoded = self._tokenizer.encode(passage.text)
        return Pieces.from_offsets(passage, encoded.ids, encoded.offsets)
