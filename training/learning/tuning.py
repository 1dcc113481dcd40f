"""Ways to tune a private copy of a backbone: in full, or by LoRA."""

from torch import nn
from transformers.pytorch_utils import Conv1D

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.networks.architecture import layer_number
from emphasis_core.networks.backbone import Backbone
from training.recipes.parts import MemberRecipe


def make_tunable(backbone: Backbone, recipe: MemberRecipe) -> dict[str, nn.Parameter]:
    """The parameters to train, under the names that a member's folder stores them by."""
    if recipe.tuning == "full":
        named = backbone.model.named_parameters()
        if tuned := {n: p for n, p in named if layer_number(n) >= recipe.first_tuned_layer}:
            return tuned
        raise EmphasisError(
            f"{recipe.backbone} has no layer {recipe.first_tuned_layer}. Lower first_tuned_layer."
        )
    from peft import LoraConfig, inject_adapter_in_model

    layers = recipe.reading.layer_numbers(backbone.depth)
    endings = tuple(f".{target}" for target in backbone.family.lora_targets)
    targets = [
        name
        for name, module in backbone.model.named_modules()
        if isinstance(module, nn.Linear | Conv1D)
        and (recipe.lora_everywhere or not endings or name.endswith(endings))
        and layer_number(name) in layers
    ]
    if not targets:
        raise EmphasisError(
            f"{recipe.backbone} has no linear maps of its own in the layers that are read, so "
            'LoRA has nothing to adapt. Use tuning = "frozen" or "full".'
        )
    config = LoraConfig(
        r=recipe.lora_rank,
        lora_alpha=recipe.lora_rank * recipe.lora_scale,  # type: ignore[arg-type]
        target_modules=targets,
        fan_in_fan_out=backbone.family.transposed_weights,
    )
    try:
        inject_adapter_in_model(config, backbone.model)
    except (ValueError, TypeError) as error:
        raise EmphasisError(
            f'LoRA cannot adapt {recipe.backbone}: {brief(error)}. Use tuning = "frozen" or "full".'
        ) from error
    return {
        name.removesuffix(".default.weight"): parameter
        for name, parameter in backbone.model.named_parameters()
        if ".lora_" in name
    }
