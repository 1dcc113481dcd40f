"""From the Train tab's choices to a recipe and a data file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from emphasis_core import EmphasisError
from training.data.corpora import QUOTES
from training.data.sources import SAMPLE
from training.recipes.loading import load_recipe, parse_recipe, preset_names
from training.recipes.recipe import Recipe

MAX_UPLOAD_BYTES = 5_000_000
MAX_BACKBONES = 8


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

    def recipe(self) -> Recipe:
        """The preset with these choices laid over it."""
        base = preset_recipe(self.preset)
        if is_fixed(base):
            return parse_recipe(base.model_dump(mode="json") | {"folds": self.folds}, "The job")
        names = [name.strip() for name in self.backbones or [] if name.strip()]
        if not 1 <= len(names) <= (1 if base.two_stage else MAX_BACKBONES):
            most = "one backbone" if base.two_stage else f"1 to {MAX_BACKBONES} backbones"
            raise EmphasisError(f"This preset takes {most}. Change the list.")
        fields: dict[str, Any] = base.model_dump(mode="json") | {"folds": self.folds}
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
            if len(names) > 1:
                fields |= {"system": "distfuse", "export": "safetensors"}
        return parse_recipe(fields, "The job")

    def data_file(self) -> Path:
        if self.source == "sample":
            return SAMPLE
        if self.source == "corpus":
            if not QUOTES.is_at_hand:
                raise EmphasisError("The corpus is not here yet. Download it first.")
            return QUOTES.file("train.txt")
        if not self.upload:
            raise EmphasisError("There is no file yet. Upload one, or choose other data.")
        if Path(self.upload).stat().st_size > MAX_UPLOAD_BYTES:
            raise EmphasisError(
                f"The file is over the limit of {MAX_UPLOAD_BYTES / 1e6:g} MB. Upload fewer texts."
            )
        return Path(self.upload)


def is_fixed(preset: Recipe) -> bool:
    """The form has one tuning and one count of epochs, which cannot describe every preset."""
    return preset.is_taught or len({(m.tuning, m.epochs, m.trials) for m in preset.members}) > 1


def preset_recipe(name: str) -> Recipe:
    """Presets only: the page must not read a recipe from any path that it is sent."""
    if name not in preset_names():
        raise EmphasisError(f"There is no such preset. Choose one of {', '.join(preset_names())}.")
    return load_recipe(name)
