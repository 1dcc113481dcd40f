"""Open any text model that transformers knows, as a stack of layers with hidden states."""

import re
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.models.families import family_of

_CHOOSE = "Choose an encoder or a decoder of text, such as distilbert/distilbert-base-uncased"


def text_model_config(folder: Path, name: str) -> Any:
    """It needs only config.json, so it can refuse a checkpoint before its weights are fetched."""
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        if "trust_remote_code" in str(error):
            raise EmphasisError(
                f"The backbone {name} needs code from its own repo, which is never run. {_CHOOSE}."
            ) from error
        raise EmphasisError(
            f"Cannot read the backbone {name}: {brief(error)}. Name a transformers checkpoint."
        ) from error
    model_class = transformers.MODEL_MAPPING.get(type(config), None)
    is_for_text = getattr(model_class, "main_input_name", "input_ids") == "input_ids"
    if not (model_class and is_for_text and hasattr(config.get_text_config(), "hidden_size")):
        raise EmphasisError(
            f"{name} is a {config.model_type} model, which does not read text. {_CHOOSE}."
        )
    return config


def open_text_model(folder: Path, config: Any) -> nn.Module:
    """Of an encoder and a decoder, it is the encoder that reads the text."""
    model_class = getattr(transformers, family_of(config.model_type).model_class)
    model = model_class.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
    has_encoder = model.config.is_encoder_decoder and model_class is transformers.AutoModel
    reader: nn.Module = model.get_encoder() if has_encoder else model
    return reader.eval().requires_grad_(False)


def check_vocabulary(tokenizer: Any, model: Any, name: str) -> None:
    """Special pieces that were added later do no harm, since a typed text never becomes one."""
    added = tokenizer.added_tokens_decoder.items()
    used = [tokenizer.pad_token_id or 0, *(n for n, piece in added if not piece.special)]
    pieces, rows = (
        max(tokenizer.vocab_size, max(used) + 1),
        len(model.get_input_embeddings().weight),
    )
    if pieces > rows:
        raise EmphasisError(
            f"The tokenizer of {name} has {pieces:,} pieces, but its model has embeddings for only "
            f"{rows:,}. Put the tokenizer that it was trained with in its folder."
        )


def width_and_depth(model: nn.Module, ids: list[int], name: str) -> tuple[int, int]:
    """From a trial pass. The stack ends where a layer pools the pieces or changes the width."""
    inputs = torch.tensor([ids])
    try:
        output = model(
            input_ids=inputs, attention_mask=torch.ones_like(inputs), output_hidden_states=True
        )
        _, *states = output.hidden_states
        width = states[0].shape[-1]
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise EmphasisError(
            f"The backbone {name} gives no hidden states for a text alone ({brief(error)}). "
            f"{_CHOOSE}."
        ) from error
    if not (layers := list(takewhile(lambda own: own.shape == (1, len(ids), width), states))):
        raise EmphasisError(f"The backbone {name} gives no vector for each piece. {_CHOOSE}.")
    return width, len(layers)


def layer_number(name: str) -> int:
    """Of a module or a parameter. Layers count from 1, and what is in no layer has 0."""
    found = re.search(r"\.(\d+)(\.|$)", name)
    return int(found[1]) + 1 if found else 0
