"""Where training trades digits for speed. Stored weights and served models keep theirs."""

import os

import torch
from torch import nn

from emphasis_core.networks.backbone import Backbone


def training_precision(backbone: Backbone) -> str:
    """A quantised backbone is read just as it will be served."""
    if backbone.is_int8 or backbone.is_int4:
        return "int8" if backbone.is_int8 else "int4"
    return "bfloat16" if uses_bfloat16(backbone.device) else "float32"


def in_training_precision(backbone: Backbone) -> torch.autocast:
    return in_bfloat16(backbone.device, training_precision(backbone) == "bfloat16")


def in_bfloat16(device: torch.device, enabled: bool = True) -> torch.autocast:
    """For passes through a backbone alone. A head gains nothing, and its LSTM may not run so."""
    enabled = enabled and uses_bfloat16(device)
    return torch.autocast(device.type if enabled else "cpu", torch.bfloat16, enabled=enabled)


def uses_bfloat16(device: torch.device) -> bool:
    """Only where it is native: emulated, it is slower. Never float16, which T5 overflows."""
    if os.environ.get("EMPHASIS_FLOAT32"):
        return False
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(False))
    if device.type == "mps":
        return bool(torch.backends.mps.is_macos_or_newer(14, 0))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def cast_frozen_linears(model: nn.Module, device: torch.device) -> None:
    """Convert once what `in_bfloat16` would convert on every pass, and now needs to run."""
    if device.type == "cpu" and uses_bfloat16(device):
        for module in model.modules():
            if isinstance(module, nn.Linear) and not module.weight.requires_grad:
                module.bfloat16()
