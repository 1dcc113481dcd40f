"""Make a private copy of a backbone trainable, in full or through LoRA adapters."""

import re

from torch import nn

from emphasis_core.models.backbone import Backbone
from training.recipe import MemberRecipe


def make_tunable(backbone: Backbone, recipe: MemberRecipe) -> dict[str, nn.Parameter]:
    """The parameters to train, under the names that a member's folder stores them by."""
    if recipe.tuning == "full":
        return dict(backbone.model.named_parameters())
    from peft import LoraConfig, inject_adapter_in_model

    layers = recipe.reading.layer_numbers(backbone.depth)
    endings = tuple(f".{target}" for target in backbone.family.lora_targets)
    targets = [
        name
        for name, _ in backbone.model.named_modules()
        if name.endswith(endings) and _layer_number(name) in layers
    ]
    config = LoraConfig(
        r=recipe.lora_rank,
        lora_alpha=recipe.lora_rank * recipe.lora_scale,  # type: ignore[arg-type]
        target_modules=targets,
        fan_in_fan_out=backbone.family.transposed_weights,
    )
    inject_adapter_in_model(config, backbone.model)
    return {
        name.removesuffix(".default.weight"): parameter
        for name, parameter in backbone.model.named_parameters()
        if ".lora_" in name
    }


def _layer_number(module: str) -> int:
    return int(re.findall(r"\.(\d+)\.", module)[0]) + 1
