"""The device that torch models run on, and their precision there."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

from emphasis_core.errors import EmphasisError, brief

_REMEDY = "Set EMPHASIS_DEVICE=cpu to do without it."


def best_device() -> torch.device:
    """CUDA or MPS when present and usable. `EMPHASIS_DEVICE` overrides the choice."""
    if named := os.environ.get("EMPHASIS_DEVICE"):
        return _checked(named)
    if torch.cuda.is_available() and _build_supports_card():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def in_full_precision(device: torch.device) -> torch.autocast:
    """For what follows a backbone, even when the caller has chosen mixed precision.

    NumPy has no bfloat16, and on some processors neither has the LSTM.
    """
    return torch.autocast(device.type, enabled=False)


@contextmanager
def explaining_device_errors(device: torch.device) -> Iterator[None]:
    """Around moving weights to a device, so that its failure is not blamed on the weights."""
    try:
        yield
    except RuntimeError as error:
        raise EmphasisError(f"The device {device} failed: {brief(error)}. {_REMEDY}") from error


@cache
def _checked(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:  # Each is one of torch's ways.
        raise EmphasisError(
            f"The device {name} cannot be used: {brief(error)}. {_REMEDY}"
        ) from error


def _build_supports_card() -> bool:
    """Kernels run on their own generation from their version up, and PTX on any later card."""
    if torch.version.hip:
        return True
    major, minor = torch.cuda.get_device_capability()
    built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    return any(
        (int(first), int(second)) <= (major, minor) and (kind == "compute" or int(first) == major)
        for kind, first, second in built
    )
