"""The tables of a recipe: what is trained, searched, distilled and fused."""

import re
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from emphasis_core.models.settings import (
    HeadSettings,
    LayerRange,
    OptionalSize,
    RankerSettings,
    Rate,
    Share,
    Size,
    SpanSettings,
    Tuning,
    short_name,
)
from emphasis_core.strict_model import StrictModel

Positive = Annotated[float, Field(gt=0)]
Weight = Annotated[float, Field(ge=0)]
Serving = Literal["folds", "refit"]
Searchable = Literal[
    "backbone_lr", "head_lr", "attention_lr", "layer_dropout", "input_dropout", "hidden_dropout"
]


class BackboneRecipe(StrictModel):
    backbone: Annotated[str, Field(min_length=1)]
    revision: str | None = None
    reading: LayerRange = LayerRange()


class DistillationRecipe(StrictModel):
    """Epochs on unlabelled texts that the teachers have scored, before those on the gold texts."""

    teachers: Annotated[tuple[str, ...], Field(min_length=1)]
    epochs: Size = 2
    batch_size: Size = 64
    lr_factor: Positive = 1.0
    strength_weight: Weight = 0.0
    dropout: bool = True
    corpora: tuple[str, ...] = ()
    """For a span model: those whose texts the teachers rank too."""


class UnlabelledRecipe(StrictModel):
    sources: tuple[str, ...] = ("fortunes", "wordnet", "corpus-test")
    variations: OptionalSize = 0


class MemberRecipe(BackboneRecipe):
    """The defaults are the DistFuse paper's, where it gives one."""

    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")] | None = None
    head: HeadSettings = HeadSettings()
    tuning: Tuning = "full"
    first_tuned_layer: OptionalSize = 0
    int8_backbone: bool = False
    int4_backbone: bool = False
    uncased: bool = False
    lora_rank: Size = 8
    lora_scale: Positive = 2.0
    lora_everywhere: bool = False
    ranking_weight: Weight = 0.0
    epochs: OptionalSize = 30
    frozen_epochs: OptionalSize = 1
    batch_size: Size = 6
    min_steps: OptionalSize = 0
    max_steps: Size | None = None
    backbone_lr: Positive = 1e-5
    head_lr: Positive = 3e-4
    attention_lr: Positive | None = None
    weight_decay: Weight = 0.0
    warm_up: Rate = 0.1
    clip: Positive = 5.0
    teaching: DistillationRecipe | None = None
    trials: Size | None = None
    serve: Serving | None = None

    @model_validator(mode="after")
    def _check_teaching(self) -> Self:
        if not self.epochs and not self.teaching:
            raise ValueError("epochs must be 1 or more, unless the member has teachers")
        if self.teaching and self.tuning == "frozen":
            raise ValueError('a member with teachers needs tuning = "lora" or "full"')
        return self

    @property
    def label(self) -> str:
        """The name of this backbone's search, and the stem of its members' names."""
        return self.name or re.sub(r"[^\w.-]|^\W", "_", short_name(self.backbone))

    @property
    def reads_int8(self) -> bool:
        """Full tuning changes the very weights that would be rounded."""
        return self.int8_backbone and self.tuning != "full"

    @property
    def learns_strengths(self) -> bool:
        return bool(self.epochs or (self.teaching and self.teaching.strength_weight))

    def batch_size_for(self, texts: int) -> int:
        """Few texts get smaller batches, or training would end after a handful of steps."""
        if not self.min_steps:
            return self.batch_size
        return max(1, min(self.batch_size, texts * self.epochs // self.min_steps))

    def epochs_for(self, texts: int) -> int:
        """Many texts get fewer epochs, so that the time that training takes has a bound."""
        if not self.max_steps or not self.epochs:
            return self.epochs
        return max(1, min(self.epochs, self.max_steps * self.batch_size // texts))

    def trials_in(self, search: "SearchRecipe") -> int:
        return self.trials or search.trials

    def can_search(self, setting: str) -> bool:
        return setting != "backbone_lr" or self.tuning != "frozen"

    def with_parameters(self, parameters: Mapping[str, float]) -> "MemberRecipe":
        head = {name: value for name, value in parameters.items() if name.endswith("_dropout")}
        rest = {name: value for name, value in parameters.items() if name not in head}
        return self.model_copy(update={**rest, "head": self.head.model_copy(update=head)})


class SpanRecipe(SpanSettings):
    """All but the last two say only how the trained network is read."""

    literal: bool = False
    floor: Share = 0.5
    fitted_on: tuple[str, ...] = ()
    """The corpora whose held-out texts settle the threshold. By default, all that have phrases."""
    least_threshold: Share = 0.0
    swap_rate: Share = 0.0
    second_stage: dict[str, Positive] = {}
    """Other weights for some corpora, and for `unlabelled`, in the epochs after the teachers'."""

    @property
    def settings(self) -> SpanSettings:
        return SpanSettings(**self.model_dump(include=set(SpanSettings.model_fields)))


class SearchRecipe(StrictModel):
    """With one trial there is no search, and the members' own settings are used."""

    trials: Size = 1
    keep: Size = 3
    prune: bool = True
    ranges: dict[Searchable, tuple[Weight, Weight]] = {
        "backbone_lr": (7e-7, 2e-5),
        "head_lr": (5e-5, 1e-3),
        "input_dropout": (0.0, 0.5),
        "hidden_dropout": (0.0, 0.5),
    }

    @model_validator(mode="after")
    def _check_ranges(self) -> Self:
        for name, (low, high) in self.ranges.items():
            if not low <= high < 1 or (name.endswith("_lr") and low == 0):
                raise ValueError(f"{name} needs [low, high] below 1, and a learning rate above 0")
        return self


class FusionRecipe(StrictModel):
    learning_rate: Positive = 10.0
    momentum: Rate = 0.9
    batch_size: Size = 2048
    epochs: Size = 10
    dropout: Rate = 0.1
    sharpen: bool = False


class TwoStageRecipe(BackboneRecipe):
    ranker: RankerSettings = RankerSettings()
    first_epochs: Size = 6
    first_lr: Positive = 5e-4
    second_epochs: Size = 4
    second_lr: Positive = 0.01
    second_optimizer: Literal["sgd", "adam"] = "sgd"
    batch_size: Size = 16
    decay: bool = False

    serve: ClassVar[None] = None

    @property
    def label(self) -> str:
        return "two-stage"

    def batch_size_for(self, texts: int) -> int:
        return self.batch_size

    def trials_in(self, search: SearchRecipe) -> int:
        return 1

    def can_search(self, setting: str) -> bool:
        return False


Part = MemberRecipe | TwoStageRecipe
