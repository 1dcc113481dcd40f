"""Where training trades digits for speed. Stored weights and served models keep theirs."""

import os

import torch
from torch import nn

from emphasis_core.networks.backbone import Backbone


def in_mixed_precision(device: torch.device) -> torch.autocast:
    """For a whole training step on an accelerator."""
    dtype = mixed_precision(device)
    return torch.autocast(device.type, dtype, enabled=dtype is not None)


def mixed_precision(device: torch.device) -> torch.dtype | None:
    """bfloat16 where the device has it. Never float16, which T5 overflows."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(False):
        return torch.bfloat16
    if device.type == "mps" and torch.backends.mps.is_macos_or_newer(14, 0):
        return torch.bfloat16
    return None


def training_precision(backbone: Backbone) -> str:
    """A backbone in int8 is read just as it will be served."""
    if backbone.is_int8:
        return "int8"
    return "bfloat16" if uses_cpu_bfloat16(backbone.device) else "float32"


def in_training_precision(backbone: Backbone) -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=training_precision(backbone) == "bfloat16")


def in_cpu_bfloat16(device: torch.device) -> torch.autocast:
    """For passes through a backbone. Heads and the fusion are too narrow to gain from it."""
    return torch.autocast("cpu", torch.bfloat16, enabled=uses_cpu_bfloat16(device))


def uses_cpu_bfloat16(device: torch.device) -> bool:
    """Only where the processor has the instructions: emulated, it is slower than float32."""
    if device.type != "cpu" or os.environ.get("EMPHASIS_FLOAT32"):
        return False
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def cast_frozen_linears(model: nn.Module, device: torch.device) -> None:
    """Convert once what `in_cpu_bfloat16` would convert on every pass, and now needs to run."""
    if uses_cpu_bfloat16(device):
        for module in model.modules():
            if isinstance(module, nn.Linear) and not module.weight.requires_grad:
                module.bfloat16()
