"""Find a backbone's files: pin a revision, say what a download costs, and fetch it."""

import json
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, snapshot_download, try_to_load_from_cache

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.models.families import family_of
from emphasis_core.models.settings import Checkpoint

_SMALL_FILES = [
    "config.json",
    "tokenizer*",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
    "*piece*.model",
]
# Some older checkpoints have only PyTorch's format, which transformers reads as plain tensors.
_WEIGHT_FILES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)


def is_at_hand(checkpoint: Checkpoint) -> bool:
    """Whether the backbone can be opened without a download."""
    return local_folder(checkpoint.name, checkpoint.revision) is not None


def fetch(name: str, revision: str | None = None, progress: Any = None) -> Path:
    """The backbone's folder, downloaded if need be. `progress` is a tqdm class."""
    if folder := local_folder(name, revision):
        return folder
    try:
        listed = HfApi().model_info(name, revision=revision)
        files = {file.rfilename for file in listed.siblings or []}
        weights = next((file for file in _WEIGHT_FILES if file in files), _WEIGHT_FILES[0])
        stem, extension = weights.split(".")[:2]
        patterns = [*_SMALL_FILES, weights, f"{stem}-*.{extension}"]
        return Path(
            snapshot_download(name, revision=revision, allow_patterns=patterns, tqdm_class=progress)
        )
    except Exception as error:  # The Hub client raises its own errors, httpx's and the system's.
        raise EmphasisError(
            f"Cannot get the backbone {name}: {brief(error)}. "
            "Check its name and your connection to huggingface.co."
        ) from error


def local_folder(name: str, revision: str | None) -> Path | None:
    if Path(name).is_dir():
        return Path(name)
    for file in _WEIGHT_FILES:
        try:
            cached = try_to_load_from_cache(name, file, revision=revision)
        except ValueError:  # Not a valid Hub name; `fetch` says so.
            return None
        if isinstance(cached, str) and (Path(cached).parent / "config.json").exists():
            return Path(cached).parent
    return None


def describe(name: str, revision: str | None) -> Checkpoint:
    """Pin a backbone to the files that it stands for now, and check that we can read its family."""
    folder, local = fetch(name, revision), Path(name).is_dir()
    try:
        model_type = json.loads((folder / "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, KeyError) as error:
        raise EmphasisError(
            f"{name} has no readable config.json with a model_type. Name a transformers checkpoint."
        ) from error
    return Checkpoint(
        name=str(folder.resolve()) if local else name,
        revision=None if local else folder.name,
        family=family_of(model_type, name).name,
        download_bytes=sum(path.stat().st_size for path in folder.iterdir() if path.is_file()),
    )
