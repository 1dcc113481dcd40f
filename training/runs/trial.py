"""One set of hyperparameters, trained fold by fold. A finished fold is never trained again."""

import hashlib
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from emphasis_core.errors import EmphasisError
from emphasis_core.files import write_whole
from emphasis_core.models.protocol import Scores
from emphasis_core.networks.weights import Weights, load_weights, save_weights
from training.data.folds import Split
from training.learning.loop import LearnerMaker
from training.recipes.parts import Serving
from training.runs.events import Event
from training.runs.run import Run

Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Trial:
    run: Run
    backbone: str
    number: int
    parameters: dict[str, float]

    @property
    def folder(self) -> Path:
        """Named by the parameters too, so that folds trained with others are never picked up."""
        digest = hashlib.sha256(repr(sorted(self.parameters.items())).encode()).hexdigest()
        return self.run.folder / "trials" / self.backbone / f"{self.number}-{digest[:8]}"

    def train_fold(self, fold: int | None, learners: Callable[[], LearnerMaker]) -> None:
        """Folds count from 1, and None is a refit."""
        with self.run.lock(f"{self.backbone}-{self.number}-fold-{fold}"):
            if (self._scores_file(fold) if fold else self._weights_file(None)).exists():
                return
            weights, scores, finished = self._train(self.run.split(fold), fold, learners())
            self.store_fold(fold, weights, scores)
            shutil.rmtree(self._checkpoints(fold), ignore_errors=True)
            self.run.log(finished)

    def store_fold(self, fold: int | None, weights: Weights, scores: list[Scores]) -> None:
        """The file written last marks it as finished."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not fold or self.run.recipe.uses_fold_models(self.backbone):
            save_weights(self._weights_file(fold), weights, "float32")
        if fold:
            texts = np.array(self.run.split(fold).held_out)
            stored = {"texts": texts, "scores": np.concatenate(scores)}
            write_whole(self._scores_file(fold), save(stored))

    def out_of_fold(self, folds: int | None = None) -> list[Scores]:
        """Strengths for the first `folds`, in the order of `run.held_out`."""
        return self.run.strengths(self.predicted(folds))

    def predicted(self, folds: int | None = None) -> list[Scores]:
        scores: list[Scores] = []
        for fold, split in enumerate(self.run.splits[:folds], start=1):
            stored = self._read(load_file, self._scores_file(fold))
            if stored["texts"].tolist() != split.held_out:
                raise EmphasisError(
                    f"{self.folder} was made with other folds. Train into a new folder."
                )
            lengths = [len(self.run.data.train[text].tokens) for text in split.held_out]
            scores += np.split(stored["scores"], np.cumsum(lengths)[:-1])
        return scores

    def score(self, folds: int | None = None) -> float:
        scores = self.out_of_fold(folds)
        return self.run.objective(self.run.held_out[: len(scores)], scores)

    def weights(self, fold: int | None) -> Weights:
        return self._read(load_weights, self._weights_file(fold))

    def served_weights(self, serving: Serving) -> list[Weights]:
        folds = [None] if serving == "refit" else range(1, len(self.run.splits) + 1)
        return [self.weights(fold) for fold in folds]

    def discard_weights(self) -> None:
        for path in self.folder.glob("*.weights.safetensors"):
            path.unlink(missing_ok=True)

    def _train(
        self, split: Split, fold: int | None, make: LearnerMaker
    ) -> tuple[Weights, list[Scores], Event]:
        started = time.monotonic()
        torch.manual_seed(self.run.seed(self.backbone, self.number, fold))
        learner = make(self.parameters, fold)
        gold = [self.run.data.train[text] for text in split.held_out]
        place = {"backbone": self.backbone, "trial": self.number, "fold": fold}

        def evaluate() -> tuple[list[Scores], float | None]:
            predicted = learner.predict(split.held_out)
            return predicted, self.run.objective(
                gold, self.run.strengths(predicted)
            ) if gold else None

        latest = None
        for epoch, loss in enumerate(learner.fit(split.train, self._checkpoints(fold)), start=1):
            if loss is not None:
                # For the curves alone: stopping at the best epoch would flatter the held-out score.
                latest = evaluate()
                facts = {"epoch": epoch, "loss": loss, "match": latest[1]}
                self.run.log(Event.model_validate({"kind": "epoch", **place, **facts}))
        scores, match = latest or evaluate()
        ending = {"kind": "fold", **place, "match": match, "seconds": time.monotonic() - started}
        return learner.weights(), scores, Event.model_validate(ending)

    def _read(self, load: Callable[[Path], Stored], path: Path) -> Stored:
        try:
            return load(path)
        except (OSError, SafetensorError) as error:
            raise EmphasisError(
                f"{path} is missing or damaged. Restore it, or train into a new folder."
            ) from error

    def _checkpoints(self, fold: int | None) -> Path:
        return self.folder / f"{f'fold-{fold}' if fold else 'refit'}.checkpoints"

    def _scores_file(self, fold: int) -> Path:
        return self.folder / f"fold-{fold}.scores.safetensors"

    def _weights_file(self, fold: int | None) -> Path:
        return self.folder / f"{f'fold-{fold}' if fold else 'refit'}.weights.safetensors"
