"""A recipe says what to train and how. Presets and users' TOML files are both recipes."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import Field, model_validator

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.files import read_text
from emphasis_core.locations import ASSETS
from emphasis_core.models.settings import (
    HeadSettings,
    OptionalSize,
    Precision,
    RankerSettings,
    Rate,
    Reading,
    Settings,
    Size,
    Tuning,
    short_name,
)

PRESETS = ASSETS / "presets"

Positive = Annotated[float, Field(gt=0)]
Weight = Annotated[float, Field(ge=0)]
Serving = Literal["folds", "refit"]
Searchable = Literal[
    "backbone_lr", "head_lr", "attention_lr", "layer_dropout", "input_dropout", "hidden_dropout"
]


class BackboneRecipe(Settings):
    backbone: Annotated[str, Field(min_length=1)]
    revision: str | None = None
    reading: Reading = Reading()


class TeachingRecipe(Settings):
    """Epochs on unlabelled texts that the teachers have scored, before those on the gold texts."""

    teachers: Annotated[tuple[str, ...], Field(min_length=1)]
    epochs: Size = 2
    batch_size: Size = 64
    lr_factor: Positive = 1.0
    dropout: bool = True


class UnlabelledRecipe(Settings):
    sources: tuple[str, ...] = ("fortunes", "wordnet", "corpus-test")
    variations: OptionalSize = 0


class MemberRecipe(BackboneRecipe):
    """The defaults are the DistFuse paper's, where it gives one."""

    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")] | None = None
    head: HeadSettings = HeadSettings()
    tuning: Tuning = "full"
    lora_rank: Size = 8
    lora_scale: Positive = 2.0
    lora_everywhere: bool = False
    ranking_weight: Weight = 0.0
    label_weight: Weight = 0.0
    epochs: OptionalSize = 30
    averaged_epochs: Size = 1
    frozen_epochs: OptionalSize = 1
    batch_size: Size = 6
    backbone_lr: Positive = 1e-5
    layer_decay: Annotated[float, Field(gt=0, le=1)] = 1.0
    head_lr: Positive = 3e-4
    attention_lr: Positive | None = None
    weight_decay: Weight = 0.0
    warm_up: Rate = 0.1
    clip: Positive = 5.0
    teaching: TeachingRecipe | None = None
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

    def with_parameters(self, parameters: Mapping[str, float]) -> "MemberRecipe":
        head = {name: value for name, value in parameters.items() if name.endswith("_dropout")}
        rest = {name: value for name, value in parameters.items() if name not in head}
        return self.model_copy(update={**rest, "head": self.head.model_copy(update=head)})


class SearchRecipe(Settings):
    """With one trial there is no search, and the members' own settings are used."""

    trials: Size = 1
    keep: Size = 3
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


class FusionRecipe(Settings):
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

    @property
    def label(self) -> str:
        return "two-stage"


Part = MemberRecipe | TwoStageRecipe


class Recipe(Settings):
    description: str = ""
    system: Literal["member", "distfuse", "two-stage"] = "distfuse"
    seed: OptionalSize = 0
    folds: Annotated[int, Field(ge=2, le=50)] = 5
    stop_after_fold: Size | None = None
    serve: Serving = "folds"
    export: Literal["safetensors", "onnx"] = "safetensors"
    precision: Precision = "float16"
    tagger: str = "built-in"
    members: tuple[MemberRecipe, ...] = ()
    teachers: tuple[MemberRecipe, ...] = ()
    """Trained like members, but only to teach: they are no part of the model."""
    unlabelled: UnlabelledRecipe = UnlabelledRecipe()
    search: SearchRecipe = SearchRecipe()
    fusion: FusionRecipe = FusionRecipe()
    two_stage: TwoStageRecipe | None = None

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.two_stage,) if self.two_stage else self.members

    @property
    def folds_trained(self) -> int:
        return min(self.folds, self.stop_after_fold or self.folds)

    @property
    def trained(self) -> tuple[Part, ...]:
        return (*self.teachers, *self.parts)

    @property
    def is_taught(self) -> bool:
        return any(member.teaching for member in self.members)

    @property
    def outside_teachers(self) -> list[str]:
        """The finished models that teach in this recipe."""
        return [name for name in self.teacher_names if not self.own_teacher(name)]

    def own_teacher(self, name: str) -> MemberRecipe | None:
        return next((part for part in (*self.teachers, *self.members) if part.label == name), None)

    def trials_of(self, part: Part) -> int:
        if part in self.teachers or isinstance(part, TwoStageRecipe):
            return 1
        return part.trials or self.search.trials

    def sets_kept(self, part: Part) -> int:
        return min(self.search.keep, self.trials_of(part)) if self.system == "distfuse" else 1

    def serving(self, part: Part) -> Serving:
        return (part.serve if isinstance(part, MemberRecipe) else None) or self.serve

    def uses_fold_models(self, label: str) -> bool:
        """Whether a part's fold models are served or teach. If not, only their scores matter."""
        served = [part.label for part in self.parts if self.serving(part) == "folds"]
        return label in (*served, *self.teacher_names)

    @property
    def teacher_names(self) -> list[str]:
        taught = (part.teaching for part in (*self.teachers, *self.members))
        return list(dict.fromkeys(name for each in taught if each for name in each.teachers))

    @model_validator(mode="before")
    @classmethod
    def _apply_defaults(cls, fields: Any) -> Any:
        """A `[defaults]` table holds what all the members and teachers have in common."""
        if not isinstance(fields, dict) or not isinstance(fields.get("defaults"), dict):
            return fields
        fields = dict(fields)
        defaults = fields.pop("defaults")
        for table in ("members", "teachers"):
            if isinstance(fields.get(table), list):
                fields[table] = [merge(defaults, member) for member in fields[table]]
        return fields

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if (self.system == "two-stage") != (self.two_stage is not None):
            raise ValueError('system = "two-stage" and a [two_stage] table go together')
        if bool(self.members) == bool(self.two_stage):
            raise ValueError("give either [[members]] or [two_stage]")
        if self.system == "member" and len(self.members) > 1:
            raise ValueError('several [[members]] need system = "distfuse"')
        if self.two_stage and self.search.trials > 1:
            raise ValueError("the two-stage ranker has no search, so search.trials must be 1")
        if len({part.label.lower() for part in self.trained}) < len(self.trained):
            raise ValueError("two members have the same name, so give one of them a `name`")
        if self.export == "onnx":
            one_model = self.serving(self.parts[0]) == "refit" or self.folds_trained == 1
            if self.system != "member" or not one_model:
                raise ValueError(
                    'export = "onnx" needs system = "member", '
                    'with serve = "refit" or stop_after_fold = 1'
                )
            if self.members[0].head.tag_size or self.members[0].head.character_size:
                raise ValueError(
                    'export = "onnx" needs a head with tag_size and character_size of 0'
                )
        return self

    @model_validator(mode="after")
    def _check_teachers(self) -> Self:
        order = (*self.teachers, *self.members)
        for place, student in enumerate(order):
            for name in student.teaching.teachers if student.teaching else ():
                teacher = self.own_teacher(name)
                if teacher and teacher not in order[:place]:
                    raise ValueError(f"{name} must come before {student.label}, which it teaches")
                if teacher and self.trials_of(teacher) > 1:
                    raise ValueError(f"{name} teaches, so it needs trials = 1")
        for teacher in self.teachers:
            if teacher.label not in self.teacher_names:
                raise ValueError(f"no member's teaching.teachers names the teacher {teacher.label}")
        return self

    def to_toml(self) -> str:
        return tomli_w.dumps(self.model_dump(mode="json", exclude_none=True))


def merge(base: Any, changes: Any) -> Any:
    """Tables are merged key by key; anything else is replaced."""
    if not isinstance(base, dict) or not isinstance(changes, dict):
        return changes
    return {**base, **{key: merge(base.get(key), value) for key, value in changes.items()}}


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def load_recipe(preset_or_path: str | Path) -> Recipe:
    path = (
        PRESETS / f"{preset_or_path}.toml"
        if preset_or_path in preset_names()
        else Path(preset_or_path)
    )
    if not path.is_file():
        raise EmphasisError(
            f"{preset_or_path} is neither a preset nor a file. "
            f"Use a TOML file or one of {', '.join(preset_names())}."
        )
    try:
        fields = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise EmphasisError(
            f"{path.name} is not valid TOML: {error}. Correct that line."
        ) from error
    return parse_recipe(fields, path.name)


def parse_recipe(fields: Mapping[str, Any], source: str) -> Recipe:
    try:
        return Recipe.model_validate(fields)
    except ValueError as error:
        raise EmphasisError(
            f"{source}: {brief(error)}. Correct the setting; docs/training.md lists them all."
        ) from error
