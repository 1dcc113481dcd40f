"""The models that a worker has open. They stay open from one task to the next."""

from emphasis_app.web.services.model_cache import ModelCache
from emphasis_core import Emphasizer
from emphasis_core.models.catalog import Entry, find_model
from emphasis_core.models.multilingual import MULTILINGUAL, languages_at_hand

_TORCH_BYTES = 1_500_000_000

_models = ModelCache()


def worker_emphasizer(name: str, *, is_default: bool = False) -> Emphasizer:
    _models.refresh()  # A run may have been deleted, and its name used again.
    return _models.emphasizer(name, is_default=is_default)


def model_bytes(entry: Entry) -> int:
    """For `Limits`. While a backbone loads, its file and its tensors are both in memory."""
    backbones = sum(backbone.download_bytes for backbone in entry.backbones)
    return 0 if entry.config.kind == "onnx" else _TORCH_BYTES + 2 * backbones


def default_model_bytes() -> int:
    """The default models take next to nothing, but `multilingual` may step in for them."""
    entry = Entry.read(MULTILINGUAL, find_model(MULTILINGUAL))
    return model_bytes(entry) if languages_at_hand() else 0
