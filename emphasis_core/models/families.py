"""What differs between the families of backbones, all in one place."""

from dataclasses import dataclass

from emphasis_core.errors import EmphasisError


@dataclass(frozen=True)
class Family:
    name: str
    model_class: str
    layers: str
    """The path to the list of modules whose outputs are the layers' hidden states."""
    lora_targets: tuple[str, ...]
    """The linear maps that LoRA adapts, by the end of their names."""
    time_first: bool = False
    """Hidden states are [pieces, batch, width] inside the model."""
    transposed_weights: bool = False
    """Linear maps store their weights as [inputs, outputs]."""
    needs_start_piece: bool = False
    """The tokenizer adds none, and a model's first position soaks up attention."""


_BERT_TARGETS = ("query", "value", "intermediate.dense")

_BY_MODEL_TYPE = {
    "bert": Family("BERT", "AutoModel", "encoder.layer", _BERT_TARGETS),
    "roberta": Family("RoBERTa", "AutoModel", "encoder.layer", _BERT_TARGETS),
    "xlm-roberta": Family("XLM-RoBERTa", "AutoModel", "encoder.layer", _BERT_TARGETS),
    "modernbert": Family("ModernBERT", "AutoModel", "layers", ("Wqkv", "Wi")),
    "gpt2": Family(
        "GPT-2", "AutoModel", "h", ("c_attn",), transposed_weights=True, needs_start_piece=True
    ),
    # XLNet's attention holds bare parameters, so only its feed-forward maps can take adapters.
    "xlnet": Family("XLNet", "AutoModel", "layer", ("layer_1", "layer_2"), time_first=True),
    "xlm": Family("XLM", "AutoModel", "layer_norm2", ("q_lin", "v_lin")),
    "t5": Family("T5", "T5EncoderModel", "encoder.block", ("q", "v")),
}


def family_of(model_type: str, backbone: str) -> Family:
    if model_type not in _BY_MODEL_TYPE:
        names = ", ".join(family.name for family in _BY_MODEL_TYPE.values())
        raise EmphasisError(f"{backbone} is a {model_type} model. Choose a checkpoint of {names}.")
    return _BY_MODEL_TYPE[model_type]
