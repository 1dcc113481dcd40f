"""A frozen backbone's vectors, computed once and kept on disk for every later run."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from torch import Tensor

from emphasis_core.files import replacing
from emphasis_core.locations import home
from emphasis_core.models.settings import LayerRange
from emphasis_core.networks.backbone import Backbone, apply_norm
from emphasis_core.networks.batching import in_batches
from emphasis_core.text.passage import Passage
from training.learning.precision import in_training_precision, training_precision


def frozen_features(
    backbone: Backbone, reading: LayerRange, passages: Sequence[Passage]
) -> list[Tensor]:
    """[tokens, layers, width] for each passage.

    Each layer has its own file, so readings that overlap share the work.
    """
    folder = home() / "features" / _key(backbone, passages)
    folder.mkdir(parents=True, exist_ok=True)
    files = {number: folder / f"{number}.npy" for number in reading.layer_numbers(backbone.depth)}
    with FileLock(folder / "lock"):
        if missing := [number for number, file in files.items() if not file.exists()]:
            vectors = encode(backbone, LayerRange(layers=(missing[0], missing[-1])), passages)
            for number in missing:
                with replacing(files[number]) as scratch:
                    np.save(
                        scratch, torch.cat([v[:, number - missing[0]] for v in vectors]).numpy()
                    )
    layers = [apply_norm(torch.from_numpy(np.load(file)), reading) for file in files.values()]
    return list(torch.stack(layers, dim=1).split([len(passage) for passage in passages]))


@torch.no_grad()
def encode(backbone: Backbone, reading: LayerRange, passages: Sequence[Passage]) -> list[Tensor]:
    pieces = [backbone.split(passage) for passage in passages]

    def read(batch: list[int]) -> Sequence[Tensor]:
        vectors = backbone.read([pieces[index] for index in batch], reading).cpu()
        parts: Sequence[Tensor] = vectors.split([len(passages[index]) for index in batch])
        return parts

    with in_training_precision(backbone):
        return in_batches([split.ids for split in pieces], read)


def _key(backbone: Backbone, passages: Sequence[Passage]) -> str:
    checkpoint = backbone.checkpoint
    # A folder has no revision, so its files' times stand in for one.
    version = checkpoint.revision or sorted(
        p.stat().st_mtime_ns for p in Path(checkpoint.name).iterdir()
    )
    precision = training_precision(backbone)
    digest = hashlib.sha256(
        ascii((checkpoint.name, version, precision, [(p.text, p.spans) for p in passages])).encode()
    ).hexdigest()
    return f"{checkpoint.short_name}-{digest[:16]}"
