"""Choose the device that torch models run on."""

import os

import torch


def best_device() -> torch.device:
    """CUDA or MPS when present. `EMPHASIS_DEVICE` overrides the choice."""
    if named := os.environ.get("EMPHASIS_DEVICE"):
        return torch.device(named)
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
