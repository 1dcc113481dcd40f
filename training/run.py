"""A run: the folder that a training job writes, and the recipe and data that it is tied to."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.files import write_whole
from emphasis_core.models.catalog import find_model
from emphasis_core.models.folder import read_config
from training.data.example import Example, fingerprint
from training.data.folds import Split, make_folds
from training.data.sources import Data
from training.events import Event, append_event
from training.recipe import Recipe
from training.teaching.prose import find_source

RUN_FORMAT_VERSION = 1
RUN_FILE = "run.json"


@dataclass(frozen=True)
class Run:
    folder: Path
    recipe: Recipe
    data: Data
    splits: list[Split]
    listener: Callable[[Event], None]

    @classmethod
    def open(
        cls, folder: Path, recipe: Recipe, data: Data, listener: Callable[[Event], None]
    ) -> "Run":
        """Start a run, or join one that was started from the same recipe and data."""
        splits = make_folds(data.train, recipe.folds, recipe.seed)[: recipe.folds_trained]
        run = cls(folder, recipe, data, splits, listener)
        try:
            (folder / "locks").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise EmphasisError(
                f"Cannot use {folder}: {brief(error)}. Choose another folder."
            ) from error
        with run.lock("run"):
            if (folder / RUN_FILE).exists():
                run._check_same()
            elif run.model_folder.exists():
                raise EmphasisError(
                    f"{run.model_folder} exists, but not from a run. Choose another folder."
                )
            else:
                _check_names(recipe)
                record = {
                    "format_version": RUN_FORMAT_VERSION,
                    "data": fingerprint(data.train),
                    "recipe": recipe.model_dump(mode="json"),
                }
                write_whole(folder / RUN_FILE, json.dumps(record, indent=2))
        return run

    @property
    def model_folder(self) -> Path:
        return self.folder / "model"

    @property
    def identity(self) -> str:
        """The same for every worker on this run, and different for any other recipe or data."""
        return hashlib.sha256((self.folder / RUN_FILE).read_bytes()).hexdigest()[:12]

    @property
    def held_out(self) -> list[Example]:
        """The texts that have out-of-fold predictions, fold by fold."""
        return [self.data.train[index] for split in self.splits for index in split.held_out]

    def split(self, fold: int | None) -> Split:
        """Folds count from 1. A refit has none, and learns from every text."""
        return self.splits[fold - 1] if fold else Split(list(range(len(self.data.train))), [])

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

    def _check_same(self) -> None:
        recipe, data = read_run_file(self.folder)
        same_recipe = (
            recipe.model_copy(update={"description": self.recipe.description}) == self.recipe
        )
        if not same_recipe or data != fingerprint(self.data.train):
            raise EmphasisError(
                f"{self.folder} holds a run with "
                f"{'other data' if same_recipe else 'another recipe'}, "
                "and its folds cannot be mixed with these. Train into a new folder."
            )


def _check_names(recipe: Recipe) -> None:
    """A misspelt teacher or source must fail before the folder is tied to the recipe."""
    for name in recipe.outside_teachers:
        read_config(find_model(name))
    for source in recipe.unlabelled.sources if recipe.is_taught else ():
        find_source(source)


def read_run_file(folder: Path) -> tuple[Recipe, str]:
    """The recipe that a run was started from, and its data's fingerprint."""
    try:
        record = json.loads((folder / RUN_FILE).read_bytes())
        if record["format_version"] <= RUN_FORMAT_VERSION:
            return Recipe.model_validate(record["recipe"]), record["data"]
    except (ValueError, KeyError, TypeError) as error:
        raise EmphasisError(
            f"{folder / RUN_FILE} is damaged: {brief(error)}. "
            "Restore it, or train into a new folder."
        ) from error
    raise EmphasisError(f"{folder} is from a newer release. Upgrade emphasis-studio.")
