"""From the Train tab's choices to a recipe and a data file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

from emphasis_app.web.services.store import in_use
from emphasis_app.web.widgets.table_pickers import read_options
from emphasis_core.errors import EmphasisError, has_torch, needs_extra
from emphasis_core.formats.protocol import ReadOptions
from emphasis_core.models.settings import Tuning, short_name
from training.data.bold import as_bold_lines
from training.data.folds import make_folds
from training.data.shared_tasks import QUOTES, SHARED_TASKS, SharedTask
from training.data.sources import SAMPLE, Data, read_data
from training.jobs import queue
from training.jobs.job import Job
from training.recipes.loading import load_recipe, parse_recipe, preset_names
from training.recipes.recipe import Recipe

PROGRAM = (sys.executable, "-m", "emphasis_app.cli")
MAX_UPLOAD_BYTES = 5_000_000
MAX_BACKBONES = 8
UPLOAD_HELP = (
    "Lines with **bold** words, or any file that Batch reads, with its bold. A line with no bold "
    f"teaches the model to leave such lines alone. Up to {MAX_UPLOAD_BYTES / 1e6:g} MB."
)


@dataclass(frozen=True)
class JobForm:
    preset: str
    backbones: list[str]
    tuning: str
    folds: float
    trials: float
    epochs: float
    source: str
    upload: str | None
    sheet: str | None = None
    header: str | None = None
    column: str | None = None
    separator: str | None = None

    @classmethod
    def for_style(cls, upload: str | None, *picked: str | None) -> "JobForm":
        """The preset `style` as it stands. `picked` holds the answers about a table."""
        style = load_recipe("style")
        (member,) = style.members
        settings = (member.tuning, style.folds, style.search.trials, member.epochs)
        return cls("style", [member.backbone], *settings, "upload", upload, *picked)

    def read(self) -> tuple[Recipe, Data | None]:
        """With the user's own texts, if the job has any."""
        recipe = self.recipe()
        with self.data_file() as file:
            return recipe, _own_texts(file, recipe)

    def start(self, name: str, seconds: float | None = None) -> Job:
        """A second press finds the first one's job."""
        recipe = self.recipe()
        with self.data_file() as file:
            _own_texts(file, recipe)
            twin = queue.find_twin(recipe, file)
            return twin or queue.submit(name, recipe, file, PROGRAM, seconds)

    @property
    def options(self) -> ReadOptions:
        return read_options(self.sheet, self.header, self.column, self.separator)

    def recipe(self) -> Recipe:
        """The preset with these choices laid over it."""
        if not has_torch():
            raise EmphasisError(needs_extra("Training"))
        base = preset_recipe(self.preset)
        _check_number("Folds", self.folds, 2, 50)
        fields: dict[str, Any] = base.model_dump(mode="json") | {"folds": self.folds}
        if is_fixed(base):
            return _checked(fields)
        _check_number("Trials", self.trials, 1, 1000)
        _check_number("Epochs", self.epochs, 1, 1000)
        if self.tuning not in get_args(Tuning):
            raise EmphasisError("No tuning is chosen. Choose Frozen, LoRA or Full.")
        names = [name.strip() for name in self.backbones or [] if name.strip()]
        takes_one = base.system in ("two-stage", "spans")
        if not 1 <= len(names) <= (1 if takes_one else MAX_BACKBONES):
            most = "one backbone" if takes_one else f"1 to {MAX_BACKBONES} backbones"
            raise EmphasisError(f"This preset takes {most}. Change the list.")
        if len({short_name(name).lower() for name in names}) < len(names):
            raise EmphasisError("Two of the backbones have the same name. Remove one.")
        known = {part.backbone: part.model_dump(mode="json") for part in base.parts}
        template = next(iter(known.values())) | {"revision": None}
        parts: list[dict[str, Any]] = [
            known.get(name, template | {"backbone": name}) for name in names
        ]
        if base.two_stage:
            fields["two_stage"] = parts[0] | {"second_epochs": self.epochs}
        else:
            fields["members"] = [
                part | {"tuning": self.tuning, "epochs": self.epochs} for part in parts
            ]
            fields["search"]["trials"] = self.trials
            if len(names) > 1 and not base.spans:
                fields |= {"system": "distfuse", "export": "safetensors"}
            elif base.system == "distfuse":
                fields["system"] = "member"
        return _checked(fields)

    @contextmanager
    def data_file(self) -> Iterator[Path | None]:
        """None stands for the corpora that the preset names.

        A job cannot ask about a table, so one that needed the pickers becomes a file of lines.
        """
        file = self._chosen_file()
        if self.source != "upload" or not file or self.options == ReadOptions():
            yield file
            return
        with TemporaryDirectory() as folder:
            lines = Path(folder, f"{file.name}.txt")
            lines.write_text(as_bold_lines(file, self.options), "utf-8")
            yield lines

    def _chosen_file(self) -> Path | None:
        if self.source == "sample":
            return SAMPLE
        if self.source == "corpus":
            if missing_corpora(self.preset):
                raise EmphasisError("The corpus is not here yet. Download it first.")
            return None
        if not self.upload:
            raise EmphasisError("There is no file yet. Upload one first.")
        if in_use(Path(self.upload)).stat().st_size > MAX_UPLOAD_BYTES:
            raise EmphasisError(
                f"The file is over the limit of {MAX_UPLOAD_BYTES / 1e6:g} MB. Upload fewer texts."
            )
        return Path(self.upload)


def _own_texts(file: Path | None, recipe: Recipe) -> Data | None:
    """Too few of them are refused now, before a job starts."""
    if not file:
        return None
    data = read_data(file, None, recipe.passage_kind)
    make_folds(data.train, recipe.folds, recipe.seed)
    return data


def missing_corpora(preset: str) -> list[SharedTask]:
    """The quotes are always wanted: their test texts teach, and Models browses their dev texts."""
    named = (SHARED_TASKS.get(name) for name in {QUOTES.name, *preset_recipe(preset).corpora})
    return [corpus for corpus in named if corpus and not corpus.is_at_hand]


def _checked(fields: dict[str, Any]) -> Recipe:
    try:
        return parse_recipe(fields, "The job")
    except EmphasisError as error:
        raise EmphasisError(
            "These choices do not go with this preset. Change them back, or choose another preset."
        ) from error


def _check_number(label: str, value: object, least: int, most: int) -> None:
    if not isinstance(value, int | float) or value not in range(least, most + 1):
        raise EmphasisError(f"{label} must be a whole number from {least} to {most}. Change it.")


def is_fixed(preset: Recipe) -> bool:
    """The form has one tuning and one count of epochs, which cannot describe every preset."""
    return preset.is_distilled or len({(m.tuning, m.epochs, m.trials) for m in preset.members}) > 1


def preset_recipe(name: str) -> Recipe:
    """Presets only: the page must not read a recipe from any path that it is sent."""
    if name not in preset_names():
        raise EmphasisError(f"There is no such preset. Choose one of {', '.join(preset_names())}.")
    return load_recipe(name)
