"""A run: the folder that a training job writes, and the recipe and data that it is tied to."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.models.protocol import Scores
from emphasis_core.models.spans import strengths
from training.data.example import Example, fingerprint, is_crowd_labelled
from training.data.folds import Split, make_folds
from training.data.sources import Data
from training.evaluation.corpora import average_precisions, first_corpus, headline_matches
from training.migrations.runs import upgrade_scores
from training.recipes.recipe import Recipe
from training.runs.events import Event, append_event
from training.runs.record import RunRecord


@dataclass(frozen=True)
class Run:
    folder: Path
    recipe: Recipe
    data: Data
    splits: list[Split]
    listener: Callable[[Event], None]
    by_match: bool
    """Whether trials are ranked by Match. It suits only a crowd's labels."""

    @classmethod
    def open(
        cls, folder: Path, recipe: Recipe, data: Data, listener: Callable[[Event], None]
    ) -> "Run":
        """The folder must be new, or hold a run with the same recipe and data."""
        splits = make_folds(data.train, recipe.folds, recipe.seed)[: recipe.folds_trained]
        record = RunRecord.read(folder)
        by_match = is_crowd_labelled(data.train) or bool(record and record.always_by_match)
        run = cls(folder, recipe, data, splits, listener, by_match)
        try:
            (folder / "locks").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise EmphasisError(
                f"Cannot use {folder}: {brief(error)}. Choose another folder."
            ) from error
        run._check_folder()
        upgrade_scores(folder, data.train)
        return run

    def begin(self) -> None:
        """Tie the folder to this recipe and data. Until then, a corrected recipe may take it."""
        with self.lock("run"):
            self._check_folder()
            if not RunRecord.read(self.folder):
                RunRecord(data=fingerprint(self.data.train), recipe=self.recipe).write(self.folder)

    @property
    def model_folder(self) -> Path:
        return self.folder / "model"

    @property
    def held_out(self) -> list[Example]:
        """The texts that have out-of-fold predictions, fold by fold."""
        return [self.data.train[index] for split in self.splits for index in split.held_out]

    def split(self, fold: int | None) -> Split:
        """Folds count from 1. A refit has none, and learns from every text."""
        return self.splits[fold - 1] if fold else Split(list(range(len(self.data.train))), [])

    def objective(self, examples: Sequence[Example], scores: Sequence[Scores]) -> float:
        """What trials are ranked and pruned by."""
        if self.by_match:
            return headline_matches(examples, scores).mean
        return average_precisions(*first_corpus(examples, scores)).mean

    def strengths(self, predicted: Sequence[Scores]) -> list[Scores]:
        """Of what a learner predicted, which for a span model is all of its outputs."""
        spans = self.recipe.spans
        return [strengths(own, spans) if spans else own for own in predicted]

    def lock(self, name: str) -> BaseFileLock:
        """The system releases it when its holder dies, however that happens."""
        return FileLock(self.folder / "locks" / f"{name}.lock")

    def seed(self, *place: object) -> int:
        """A seed for one piece of work, whichever worker does it and whatever ran before."""
        return int.from_bytes(hashlib.sha256(repr((self.recipe.seed, place)).encode()).digest()[:4])

    def log(self, event: Event) -> None:
        append_event(self.folder, event)
        self.listener(event)

    def announce(self, message: str, backbone: str | None = None) -> None:
        self.log(Event(kind="stage", message=message, backbone=backbone))

    def _check_folder(self) -> None:
        if record := RunRecord.read(self.folder):
            self._check_same(record)
        elif self.model_folder.exists():
            raise EmphasisError(
                f"{self.model_folder} exists, but not from a run. Choose another folder."
            )

    def _check_same(self, record: RunRecord) -> None:
        described = record.recipe.model_copy(update={"description": self.recipe.description})
        same_recipe = described == self.recipe
        if not same_recipe or record.data != fingerprint(self.data.train):
            raise EmphasisError(
                f"{self.folder} holds a run with "
                f"{'other data' if same_recipe else 'another recipe'}, "
                "and its folds cannot be mixed with these. Train into a new folder."
            )
