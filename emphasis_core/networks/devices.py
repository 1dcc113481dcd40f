"""The device that torch models run on, and their precision there."""

import os

import torch


def best_device() -> torch.device:
    """CUDA or MPS when present. `EMPHASIS_DEVICE` overrides the choice."""
    if named := os.environ.get("EMPHASIS_DEVICE"):
        return torch.device(named)
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def in_full_precision(device: torch.device) -> torch.autocast:
    """For what follows a backbone, even when the caller has chosen mixed precision.

    NumPy has no bfloat16, and on some processors neither has the LSTM.
    """
    return torch.autocast(device.type, enabled=False)
