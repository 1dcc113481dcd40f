"""Ways to tune a private copy of a backbone: in full or by LoRA, by layer, and with averaging."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import torch
from torch import nn
from transformers.pytorch_utils import Conv1D

from emphasis_core.errors import EmphasisError
from emphasis_core.networks.architecture import layer_number
from emphasis_core.networks.backbone import Backbone
from training.recipes.parts import MemberRecipe


def make_tunable(backbone: Backbone, recipe: MemberRecipe) -> dict[str, nn.Parameter]:
    """The parameters to train, under the names that a member's folder stores them by."""
    if recipe.tuning == "full":
        return dict(backbone.model.named_parameters())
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
    inject_adapter_in_model(config, backbone.model)
    return {
        name.removesuffix(".default.weight"): parameter
        for name, parameter in backbone.model.named_parameters()
        if ".lora_" in name
    }


def by_learning_rate(
    tuned: Mapping[str, nn.Parameter], backbone: Backbone, recipe: MemberRecipe
) -> dict[float, list[nn.Parameter]]:
    """The last layer read has `backbone_lr`, and each step down multiplies it by `layer_decay`."""
    top = recipe.reading.layer_numbers(backbone.depth)[-1]
    groups = defaultdict(list)
    for name, parameter in tuned.items():
        steps = max(0, top - layer_number(name))
        groups[recipe.backbone_lr * recipe.layer_decay**steps].append(parameter)
    return groups


def averaging(
    parameters: Sequence[nn.Parameter], epochs: Iterator[float], count: int, averaged: int
) -> Iterator[float]:
    """Pass on `count` epochs, and end on the mean of the weights after the last `averaged`."""
    averaged = min(averaged, count)
    means = [torch.zeros_like(parameter) for parameter in parameters] if averaged > 1 else []
    for epoch, loss in enumerate(epochs, start=1):
        if means and epoch > count - averaged:
            with torch.no_grad():
                for mean, parameter in zip(means, parameters, strict=True):
                    mean += parameter / averaged
                    if epoch == count:
                        parameter.copy_(mean)
        yield loss
