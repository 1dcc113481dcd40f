"""The ideas that benchmarks/ideas.py measures, each as a system without it and one with it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fused:
    """The shipped members, give or take some, under a cross-validated fusion."""

    added: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    sharpen: bool = True


System = str | Fused
"""A name is a member of recipes/ideas.toml, or PRESET/MEMBER for one that a preset's run kept."""


@dataclass(frozen=True)
class Idea:
    name: str
    tried_on: str
    before: System
    after: System
    folds: int = 5


_BASE, _FUSION = "Frozen roberta-base", "The fusion"
_LARGE_LORA = "distfuse/roberta-large-lora-1"
_LIGHTEST = tuple(f"distfuse/{name}-{n}" for name in ("bert-base-cased", "gpt2") for n in (1, 2, 3))
_OTHER_ENCODERS = (
    "roberta-large",
    "bert-large-cased",
    "ModernBERT-base",
    "ModernBERT-large",
    "flan-t5-large",
    "xlm-roberta-large",
)

IDEAS = [
    Idea("Another seed, as a yardstick", _BASE, "frozen", "other-seed"),
    Idea("The ranking loss", _BASE, "no-ranking", "frozen"),
    Idea("B/I/O labels as a second target", _BASE, "frozen", "bio"),
    Idea("Averaging the last three epochs' weights", _BASE, "frozen", "averaged"),
    Idea("A learnt sharpness", _FUSION, Fused(sharpen=False), Fused()),
    Idea("The re-ranker as a member", _FUSION, Fused(), Fused(("two-stage/two-stage-1",))),
    *(
        Idea(f"Frozen {name} as a member", _FUSION, Fused(), Fused((name,)))
        for name in _OTHER_ENCODERS
    ),
    Idea(
        "LoRA, 4 epochs", "bert-base-cased", "distfuse/bert-base-cased-1", "bert-base-cased-lora", 1
    ),
    Idea("LoRA, 4 epochs", "flan-t5-base", "distfuse/flan-t5-base-1", "flan-t5-base-lora", 2),
    Idea("LoRA, 3 epochs", "roberta-large", "roberta-large", _LARGE_LORA),
    Idea("That LoRA roberta-large as a member", _FUSION, Fused(without=(_LARGE_LORA,)), Fused()),
    Idea(
        "That member and the sharpness together",
        _FUSION,
        Fused(without=(_LARGE_LORA,), sharpen=False),
        Fused(),
    ),
    Idea("Leaving out bert-base-cased and gpt2", _FUSION, Fused(), Fused(without=_LIGHTEST), 2),
    *(
        idea
        for name, member, replaced, folds in (
            ("Deeper LoRA", "roberta-large-deeper", (_LARGE_LORA,), 1),
            ("Longer LoRA", "roberta-large-longer", (_LARGE_LORA,), 1),
            ("LoRA ModernBERT-large", "ModernBERT-large-lora", _LIGHTEST, 2),
        )
        for idea in (
            Idea(name, "The tuned member", _LARGE_LORA, member, folds),
            Idea(f"{name} as a member", _FUSION, Fused(), Fused((member,), replaced), folds),
        )
    ),
    Idea("LoRA flan-t5-base as a member", _FUSION, Fused(), Fused(("flan-t5-base-lora",)), 2),
    Idea("Tuned MiniLM as a member", _FUSION, Fused(), Fused(("minilm/all-MiniLM-L6-v2-1",))),
    Idea("8 epochs with layer-wise rates, against 4", "MiniLM", "minilm", "minilm-long", 1),
    Idea("Self-training", "MiniLM", "minilm", "minilm-self-taught", 1),
    Idea("8 layers of MiniLM-L12, against MiniLM-L6", "A frozen student", "l6", "l12"),
    Idea("8 layers of e5-small-v2, against MiniLM-L6", "A frozen student", "l6", "e5"),
]
