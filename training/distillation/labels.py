"""Teachers' scores, cached by the teacher's weights and a digest of the text.

Every run and worker with the same home shares them, so no text is labelled twice.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError
from safetensors.numpy import load, save

from emphasis_core.errors import EmphasisError
from emphasis_core.files import write_whole
from emphasis_core.loading import open_model
from emphasis_core.locations import home
from emphasis_core.models.configs import read_config
from emphasis_core.models.protocol import Model, Scores, blend
from emphasis_core.networks.devices import best_device
from emphasis_core.networks.fused_members import predict_each
from emphasis_core.text.passage import Passage
from training.learning.precision import in_bfloat16

SHARDS = 64


def mean_scores(
    teachers: Sequence[Path], passages: Sequence[Passage], announce: Callable[[str], None]
) -> list[Scores]:
    """The mean of the models in these folders. Workers take the cache's shards in turn."""
    caches = {cache_folder(folder): folder for folder in teachers}
    keys = [_digest((passage.text, passage.spans, passage.line_starts)) for passage in passages]
    shards: dict[int, dict[str, Passage]] = defaultdict(dict)
    for key, passage in zip(keys, passages, strict=True):
        shards[int(key, 16) % SHARDS][key] = passage
    opened, found = cache(open_model), dict[str, Scores]()
    # The student must draw the same random numbers whether or not its teachers were ready.
    device = best_device()  # Left to itself, torch would start up every GPU for this.
    with torch.random.fork_rng([] if device.type != "cuda" else [device]):
        for wait in (False, True):  # First the shards that no other worker has in hand.
            for shard, own in list(shards.items()):
                lock = FileLock(home() / "labels" / "locks" / f"{shard}.lock")
                with suppress(Timeout), lock.acquire(blocking=wait):
                    files = {c / f"{shard}.safetensors": folder for c, folder in caches.items()}
                    lacking = [file for file in files if own.keys() - _read(file).keys()]
                    _label({file: opened(files[file]) for file in lacking}, own)
                    stored = list(map(_read, files))
                    found |= {key: blend([each[key] for each in stored]) for key in own}
                    del shards[shard]
                    if lacking and len(shards) % 8 == 0:
                        announce(f"labelled {len(found):,} of {len(set(keys)):,} texts")
    return [found[key] for key in keys]


def cache_folder(teacher: Path) -> Path:
    """A config has the checksums of the weights, and says how they are read."""
    config = read_config(teacher)
    return home() / "labels" / _digest((config.identity, config.spans))


def _label(models: Mapping[Path, Model], passages: Mapping[str, Passage]) -> None:
    """The models go together, so that frozen members share each pass through their backbone."""
    stored = {file: _read(file) for file in models}
    keys = [key for key in passages if any(key not in own for own in stored.values())]
    with in_bfloat16(best_device()):
        named = {str(file): model for file, model in models.items()}
        by_passage = predict_each(named, [passages[key] for key in keys], is_exact=False)
    for file, own in stored.items():
        new = {key: scores[str(file)] for key, scores in zip(keys, by_passage, strict=True)}
        if not all(np.isfinite(scores).all() for scores in new.values()):
            raise EmphasisError(
                f"A teacher gave scores that are not numbers, on the device {best_device()}. "
                "Set EMPHASIS_DEVICE=cpu and EMPHASIS_FLOAT32=1, or choose another teacher."
            )
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, save({key: np.ascontiguousarray(v) for key, v in (new | own).items()}))


def _read(file: Path) -> dict[str, Scores]:
    """A shard that is missing or damaged is labelled anew."""
    with suppress(FileNotFoundError, SafetensorError):
        return load(file.read_bytes())
    return {}


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
