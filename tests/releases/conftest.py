from pathlib import Path

import pytest
from huggingface_hub import constants


@pytest.fixture(autouse=True)
def stored_backbone(monkeypatch):
    """The stored folders name the backbone team/tiny, which this Hub cache holds."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(Path(__file__).parent / "format-1" / "hub"))
