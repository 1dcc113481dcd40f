"""A pretrained language model, read as one vector for each token and layer."""

import re
import threading
from collections.abc import Callable, Hashable, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.func import functional_call

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.models.checkpoints import describe, fetch
from emphasis_core.models.families import family_of
from emphasis_core.models.pieces import MOST_PIECES, Pieces
from emphasis_core.models.settings import Checkpoint, LayerRange
from emphasis_core.networks.adapters import TunedWeights
from emphasis_core.networks.architecture import (
    check_vocabulary,
    open_text_model,
    text_model_config,
    width_and_depth,
)
from emphasis_core.networks.devices import best_device, explaining_device_errors
from emphasis_core.networks.int8 import has_int8, to_int8
from emphasis_core.text.passage import Passage

_TRIAL_TEXT = "Stay wildly curious, and keep asking why."
_LAYERS_A_TWIN = 5
_JOINING_MARKS = re.compile(r"^(▁|##)|(</w>|@@)$")


class _ReadEnoughError(Exception):
    """Ends a forward pass after the last layer that is read."""


class Backbone:
    """With `int8`, all that such a reading runs is converted, if the device gains by it."""

    def __init__(
        self, name: str, revision: str | None = None, int8: LayerRange | None = None
    ) -> None:
        folder = fetch(name, revision)
        transformers.logging.set_verbosity_error()  # Unused task heads are expected.
        transformers.logging.disable_progress_bar()
        config = text_model_config(folder, name)
        self.family, text_config = family_of(config.model_type), config.get_text_config()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False
            )
            self.model = open_text_model(folder, config)
            check_vocabulary(self.tokenizer, self.model, name)
            self.width, self.depth = (
                (int(config.hidden_size), int(config.num_hidden_layers))
                if self.family.layers
                else width_and_depth(self.model, self.tokenizer.encode(_TRIAL_TEXT), name)
            )
        except (EmphasisError, MemoryError):
            raise
        except Exception as error:  # A bad checkpoint can fail in any of several libraries.
            raise EmphasisError(
                f"Cannot open the backbone {name}: {brief(error)}. "
                "Check or download its files again."
            ) from error
        self.checkpoint = describe(name, revision)
        self.device = best_device()
        with explaining_device_errors(self.device):
            self.model.to(self.device)
        self.is_int8 = self.is_int4 = False
        if int8:
            self.to_int8(int8, partial(open_text_model, folder, config))
        positions = getattr(text_config, "max_position_embeddings", None) or MOST_PIECES
        # RoBERTa and its kin count their positions from 2. XLNet gives -1 for no limit.
        self._most_pieces = positions - 2 if 2 < positions < MOST_PIECES else MOST_PIECES
        self._lock = threading.Lock()

    def to_int8(self, reading: LayerRange, reopen: Callable[[], nn.Module] | None = None) -> None:
        """Weights are mapped from their file, and a page once read stays for as long as its model.

        So with `reopen`, they are read through twins, each of which is let go after a few layers.
        """
        self.is_int8 = has_int8(self.device)
        run = range(1, reading.layer_numbers(self.depth)[-1] + 1) if self.is_int8 else range(0)
        for start in range(0, len(run), _LAYERS_A_TWIN):
            to_int8(self.model, run[start : start + _LAYERS_A_TWIN], reopen() if reopen else None)

    def split(self, passage: Passage, uncased: bool = False) -> Pieces:
        passage = passage.lowered() if uncased else passage
        if self.tokenizer.is_fast:
            encoded = self.tokenizer(
                passage.text, return_offsets_mapping=True, split_special_tokens=True
            )
            ids, offsets = encoded["input_ids"], encoded["offset_mapping"]
        else:
            ids, offsets = self._split_without_offsets(passage)
        ids, offsets = self.added_start + ids, [(0, 0)] * len(self.added_start) + offsets
        return Pieces.from_offsets(passage, ids[: self._most_pieces], offsets[: self._most_pieces])

    @cached_property
    def added_start(self) -> list[int]:
        """A decoder's first position soaks up attention, so no word should stand there."""
        has_its_own = self.tokenizer.num_special_tokens_to_add()
        return [] if has_its_own else self._special_pieces("bos", "eos")[:1]

    def _special_pieces(self, *roles: str) -> list[int]:
        """Those that the tokenizer has."""
        ids = (getattr(self.tokenizer, f"{role}_token_id") for role in roles)
        return [piece for piece in ids if piece is not None]

    def _split_without_offsets(self, passage: Passage) -> tuple[list[int], list[tuple[int, int]]]:
        """A tokenizer in pure Python, such as XLM's, gets one run of unspaced tokens at a time."""
        ids: list[Any] = []
        offsets = []
        start = 0
        for run in passage.text.split(" "):
            end, cursor = start + len(run), start
            for piece in self.tokenizer.tokenize(run, split_special_tokens=True):
                letters = _JOINING_MARKS.sub("", piece).lower()
                found = passage.text.lower().find(letters, cursor, end)
                offsets.append((found, found + len(letters)) if found >= 0 else (start, end))
                cursor = offsets[-1][1] if found >= 0 else cursor
                ids.append(self.tokenizer.convert_tokens_to_ids(piece))
            start = end + 1
        if not self.tokenizer.num_special_tokens_to_add():
            return ids, offsets
        first, last = self._special_pieces("bos", "cls")[:1], self._special_pieces("sep", "eos")[:1]
        return first + ids + last, [(0, 0)] * len(first) + offsets + [(0, 0)] * len(last)

    def read(
        self, batch: Sequence[Pieces], reading: LayerRange, changes: TunedWeights | None = None
    ) -> Tensor:
        """The batch's tokens, end to end: [tokens, layers, width].

        `changes` hold for this pass alone, which lets tuned members share one loaded backbone.
        """
        # Padding goes on the right for every family; XLNet's positions are relative, so it agrees.
        longest = max(1, *(len(pieces.ids) for pieces in batch))
        counts = np.array([len(pieces.pooling) for pieces in batch])
        ids = np.full((len(batch), longest), self.tokenizer.pad_token_id or 0)
        mask = np.zeros_like(ids)
        pooling = np.zeros((len(batch), counts.max(), longest), np.float32)
        for row, pieces in enumerate(batch):
            ids[row, : len(pieces.ids)] = pieces.ids
            mask[row, : max(1, len(pieces.ids))] = 1
            pooling[row, : counts[row], : len(pieces.ids)] = pieces.pooling
        real = np.flatnonzero(np.arange(counts.max()) < counts[:, None])
        tensor = partial(torch.as_tensor, device=self.device)
        states = self.hidden_states(tensor(ids), tensor(mask), reading, changes)
        vectors = (tensor(pooling) @ states.flatten(2)).flatten(0, 1).index_select(0, tensor(real))
        return apply_norm(vectors.unflatten(1, (-1, self.width)).float(), reading)

    def hidden_states(
        self,
        ids: Tensor,
        mask: Tensor | None,
        reading: LayerRange,
        changes: TunedWeights | None = None,
    ) -> Tensor:
        """[batch, pieces] to [batch, pieces, layers, width]."""
        numbers = reading.layer_numbers(self.depth)
        inputs: dict[str, Any] = {"input_ids": ids, "attention_mask": mask}
        with self._lock:
            if self.family.layers:
                states = self._run_up_to(numbers, inputs, changes)
            else:
                output = self._run(inputs | {"output_hidden_states": True}, changes)
                states = [output.hidden_states[number] for number in numbers]
        return torch.stack(states, dim=2).float()

    def _run_up_to(
        self, numbers: range, inputs: dict[str, Any], changes: TunedWeights | None
    ) -> list[Tensor]:
        """These layers' outputs, from a pass that ends at the last of them."""
        states: list[Tensor] = []

        def keep(_layer: nn.Module, _inputs: Any, output: Any) -> None:
            state = output if isinstance(output, Tensor) else output[0]
            states.append(state.transpose(0, 1) if self.family.time_first else state)
            if len(states) == len(numbers):
                raise _ReadEnoughError

        with ExitStack() as hooks, suppress(_ReadEnoughError):
            for number in numbers:
                layer = self.model.get_submodule(f"{self.family.layers}.{number - 1}")
                hooks.enter_context(layer.register_forward_hook(keep))
            self._run(inputs, changes)
        return states

    def _run(self, inputs: dict[str, Any], changes: TunedWeights | None) -> Any:
        if not changes:
            return self.model(**inputs)
        with changes.adapting(self.model):
            if not changes.weights:
                return self.model(**inputs)
            return functional_call(self.model, changes.weights, kwargs=inputs)


def apply_norm(vectors: Tensor, reading: LayerRange) -> Tensor:
    width = int(vectors.shape[-1])  # A plain number, which an ONNX trace needs.
    return nn.functional.layer_norm(vectors, (width,)) if reading.layer_norm else vectors


_shared: WeakValueDictionary[Hashable, Backbone] = WeakValueDictionary()
_loading = threading.Lock()


def shared_backbone(checkpoint: Checkpoint, int8: LayerRange | None = None) -> Backbone:
    """One copy for as long as any model uses it. Nobody may train this copy."""
    key = (checkpoint.name, checkpoint.revision, int8)
    with _loading:
        backbone = _shared.get(key)
        if backbone is None:
            backbone = _shared[key] = Backbone(*key)
        return backbone
