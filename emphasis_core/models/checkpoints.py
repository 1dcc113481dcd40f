"""Find a backbone's files: pin a revision, say what a download costs, and fetch it."""

import json
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError

from emphasis_core.errors import EmphasisError
from emphasis_core.models.families import Family, family_of
from emphasis_core.models.hub import Progress, download_resuming, explaining_hub_errors, list_files
from emphasis_core.models.settings import Checkpoint

_SMALL_FILES = [
    "tokenizer*",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
    "*piece*.model",
    "spm.model",
    "bpe.codes",
]
# Some older checkpoints have only PyTorch's format, which transformers reads as plain tensors.
_WEIGHT_FILES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
# Any one of these makes a tokenizer. With none, transformers builds an empty one and says nothing.
_VOCABULARIES = (
    ["tokenizer.json"],
    ["vocab.txt"],
    ["vocab.json", "merges.txt"],
    ["*.model"],
)
_TOKENIZER_SETTINGS = "tokenizer_config.json"


def is_at_hand(checkpoint: Checkpoint) -> bool:
    """Whether the backbone can be opened without a download."""
    return local_folder(checkpoint.name, checkpoint.revision) is not None


def fetch(name: str, revision: str | None = None, progress: Progress | None = None) -> Path:
    """The backbone's folder, downloaded if need be. With `progress`, the download can resume."""
    if folder := local_folder(name, revision):
        return folder
    folder = Path(name) if Path(name).is_dir() else _download(name, revision, progress)
    _family(folder, name)  # If it is no transformers checkpoint, what it lacks is beside the point.
    if lacking := _lacks(folder):
        raise EmphasisError(
            f"The backbone {name} has no {lacking}. Name a whole transformers checkpoint."
        )
    return folder


def local_folder(name: str, revision: str | None) -> Path | None:
    """The folder that holds the whole backbone, if there is one."""
    if Path(name).is_dir():
        return None if _lacks(Path(name)) else Path(name)
    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
        # Without its settings a cased tokenizer lowers case. The cache knows if a repo has none.
        settings = try_to_load_from_cache(name, _TOKENIZER_SETTINGS, revision=revision)
    except ValueError:  # Not a valid Hub name; `fetch` says so.
        return None
    if isinstance(config, str) and settings is not None and not _lacks(Path(config).parent):
        return Path(config).parent
    return None


def _lacks(folder: Path) -> str | None:
    def has(pattern: str) -> bool:
        return any(path.is_file() for path in folder.glob(pattern))

    weights = next(filter(has, _WEIGHT_FILES), None)
    if not has("config.json"):
        return "config.json"
    if weights is None:
        return "weights"
    if not any(all(map(has, files)) for files in _VOCABULARIES):
        return "tokenizer files"
    try:
        return next((shard for shard in _shards(folder / weights) if not has(shard)), None)
    except (ValueError, KeyError):
        return f"readable {weights}"


def _shards(weights: Path) -> list[str]:
    """The files that an index of weights names."""
    if weights.suffix != ".json":
        return []
    return sorted(set(json.loads(weights.read_bytes())["weight_map"].values()))


def _download(name: str, revision: str | None, progress: Progress | None) -> Path:
    done = 0

    def get(file: str) -> Path:
        nonlocal done
        cached = try_to_load_from_cache(name, file, revision=revision)
        if progress and not isinstance(cached, str):
            path = download_resuming(name, file, revision, lambda size: progress(done + size))
        else:
            path = Path(hf_hub_download(name, file, revision=revision))
        done += path.stat().st_size
        return path

    with explaining_hub_errors(f"Cannot get the backbone {name}"):
        files = list_files(name, revision)
        folder = get("config.json").parent
        for file in files:
            if any(fnmatch(file, pattern) for pattern in _SMALL_FILES):
                get(file)
        if _TOKENIZER_SETTINGS not in files:
            with suppress(RemoteEntryNotFoundError):  # Asking makes the cache note its absence.
                hf_hub_download(name, _TOKENIZER_SETTINGS, revision=revision)
        if weights := next((file for file in _WEIGHT_FILES if file in files), None):
            for shard in _shards(get(weights)):
                get(shard)
    return folder


def describe(name: str, revision: str | None) -> Checkpoint:
    """Pin a backbone to the files that it stands for now."""
    folder, local = fetch(name, revision), Path(name).is_dir()
    return Checkpoint(
        name=str(folder.resolve()) if local else name,
        revision=None if local else folder.name,
        family=_family(folder, name).name,
        download_bytes=sum(path.stat().st_size for path in folder.iterdir() if path.is_file()),
    )


def _family(folder: Path, name: str) -> Family:
    try:
        model_type = json.loads((folder / "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, KeyError) as error:
        raise EmphasisError(
            f"{name} has no readable config.json with a model_type. Name a transformers checkpoint."
        ) from error
    return family_of(model_type)
