"""Estimate a run's time by timing a few training steps on this machine.

A backbone is stood in for by one transformer layer of its width, so that nothing larger than its
config has to be downloaded before the user decides to start.
"""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from torch import nn

from emphasis_core.models.catalog import Entry, find_model
from emphasis_core.models.checkpoints import local_folder
from emphasis_core.models.families import family_of
from emphasis_core.models.hub import explaining_hub_errors
from emphasis_core.networks.architecture import text_model_config
from emphasis_core.networks.batching import BATCH_SIZE
from emphasis_core.networks.devices import best_device
from emphasis_core.networks.head import Head
from emphasis_core.networks.ranker import Reranker
from emphasis_core.networks.token_features import TokenFeatures, token_features
from emphasis_core.text.passage import Passage
from training.data.example import Example
from training.distillation.sources import count_texts
from training.jobs.queue import job_threads
from training.learning.precision import in_bfloat16
from training.pipeline import check_recipe
from training.recipes.parts import Part, TwoStageRecipe
from training.recipes.recipe import Recipe

_PIECES_PER_TOKEN = 1.3
_START_UP_SECONDS = 20


def estimate_seconds(recipe: Recipe, examples: Sequence[Example]) -> float:
    """Without downloads, and as if no trial were pruned. It refuses what the job would refuse."""
    check_recipe(recipe, _backbone_family)
    unlabelled = 0
    if recipe.is_distilled:
        unlabelled = sum(map(count_texts, recipe.unlabelled.sources))
        unlabelled += recipe.unlabelled.variations * len(examples)
    threads = torch.get_num_threads()
    torch.set_num_threads(job_threads())
    try:
        with torch.device(best_device()):
            seconds = [_seconds(recipe, part, examples, unlabelled) for part in recipe.trained]
            seconds.append(unlabelled * _labelling_seconds(recipe.outside_teachers, examples))
    finally:
        torch.set_num_threads(threads)
    return _START_UP_SECONDS + sum(seconds)


def _seconds(recipe: Recipe, part: Part, examples: Sequence[Example], unlabelled: int) -> float:
    """One part's training, and its labelling of the unlabelled texts if it teaches."""
    width, depth = _backbone_size(part.backbone, part.revision)
    layers = part.reading.layer_numbers(depth)
    batch = [example.passage for example in examples[: part.batch_size_for(len(examples))]]
    vectors = torch.randn(sum(map(len, batch)), len(layers), width)
    reading, taught = _pass_seconds(width, layers[-1], batch), 0.0
    if isinstance(part, TwoStageRecipe):
        reranker = Reranker(part.ranker, len(layers) * width)
        passages = [torch.randn(part.ranker.candidates + 6, len(layers) * width) for _ in batch]
        candidates = [range(part.ranker.candidates)] * len(batch)
        fitting = part.second_epochs * _time_step(reranker, lambda: reranker(passages, candidates))
    else:
        head = Head(part.head, len(layers), width)
        features = TokenFeatures.join(token_features(batch, None), vectors.device)
        head_step = _time_step(head, lambda: head(vectors, features))
        epochs = part.epochs_for(len(examples))
        fitting = epochs * head_step
        if part.tuning != "frozen":
            # LoRA computes no gradients for the backbone's own weights, a third of the work.
            share = 1 if part.tuning == "full" else 2 / 3
            layer, pieces = _stand_in(width, batch)
            step = share * layers[-1] * _time_step(layer, lambda: _layer_pass(layer, pieces))
            frozen = min(part.frozen_epochs, epochs)
            fitting += frozen * reading + (epochs - frozen) * step
            taught = part.teaching.epochs * (head_step + step) if part.teaching else 0
    refits = recipe.sets_kept(part) if recipe.serving(part) == "refit" else 0
    folds = recipe.trials_of(part) * recipe.folds_trained
    passes = folds * (1 - 1 / recipe.folds) + refits
    labelling = reading if part.label in recipe.teacher_names else 0
    on_gold = len(examples) * (reading + passes * (fitting + taught))
    return (on_gold + unlabelled * (folds + refits) * (taught + labelling)) / len(batch)


def _labelling_seconds(teachers: Sequence[str], examples: Sequence[Example]) -> float:
    """For one text. Frozen teachers share passes, a tuned one makes its own, and ONNX is free."""
    entries = [Entry.read(name, find_model(name)) for name in teachers]
    passes = set()
    for part in (part for entry in entries for part in entry.members or (entry,)):
        if run := part.config.backbone_pass:
            passes.add((run.checkpoint, run.layers, run.tuning != "frozen" and part.folder))
    batch, seconds = [example.passage for example in examples[:BATCH_SIZE]], 0.0
    for checkpoint, reading, _ in passes:
        width, depth = _backbone_size(checkpoint.name, checkpoint.revision)
        seconds += _pass_seconds(width, reading.layer_numbers(depth)[-1], batch)
    return seconds / len(batch)


@torch.no_grad()
def _pass_seconds(width: int, layers: int, batch: Sequence[Passage]) -> float:
    layer, pieces = _stand_in(width, batch)
    return layers * _time(lambda: _layer_pass(layer, pieces))


def _stand_in(width: int, batch: Sequence[Passage]) -> tuple[nn.Module, torch.Tensor]:
    """One layer, and an input the size of the batch's pieces."""
    pieces = round(_PIECES_PER_TOKEN * sum(map(len, batch)) / len(batch)) + 2
    layer = nn.TransformerEncoderLayer(width, 1, 4 * width, batch_first=True)
    return layer, torch.randn(len(batch), pieces, width)


def _layer_pass(layer: nn.Module, pieces: torch.Tensor) -> torch.Tensor:
    with in_bfloat16(pieces.device):
        states: torch.Tensor = layer(pieces)
    return states


def _time_step(module: nn.Module, forward: Callable[[], torch.Tensor]) -> float:
    optimizer = torch.optim.AdamW(module.parameters(), fused=True)

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        loss = forward().square().mean()
        torch.autograd.backward(loss)
        optimizer.step()
        return loss

    return _time(step)


def _time(work: Callable[[], torch.Tensor]) -> float:
    """The quickest of three: the first pays for warming up. Reading the result waits for a GPU."""
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        work().sum().item()
        seconds.append(time.perf_counter() - started)
    return min(seconds)


def _backbone_size(name: str, revision: str | None) -> tuple[int, int]:
    config = _backbone_config(name, revision).get_text_config()
    return config.hidden_size, config.num_hidden_layers


def _backbone_family(name: str, revision: str | None) -> str:
    return family_of(_backbone_config(name, revision).model_type).name


def _backbone_config(name: str, revision: str | None) -> Any:
    with explaining_hub_errors(f"Cannot find the backbone {name}"):
        folder = Path(name) if Path(name).is_dir() else local_folder(name, revision)
        folder = folder or Path(hf_hub_download(name, "config.json", revision=revision)).parent
    return text_model_config(folder, name)
