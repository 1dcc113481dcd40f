"""A recipe says what to train and how. Presets and users' TOML files are both recipes."""

from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import Field, model_validator

from emphasis_core.models.settings import (
    OptionalSize,
    Precision,
    Size,
)
from emphasis_core.strict_model import StrictModel
from emphasis_core.text.splitting import PassageKind
from training.recipes.parts import (
    FusionRecipe,
    MemberRecipe,
    Part,
    Positive,
    SearchRecipe,
    Serving,
    SpanRecipe,
    TwoStageRecipe,
    UnlabelledRecipe,
)

_SPAN_HEAD = {"tag_size": 0, "character_size": 0, "word_shapes": True, "output": "sigmoid"}


class Recipe(StrictModel):
    description: str = ""
    system: Literal["member", "distfuse", "two-stage", "spans"] = "distfuse"
    corpora: Annotated[dict[str, Positive], Field(min_length=1)] = {"quotes": 1.0}
    """How many times an epoch reads each. Below 1, it reads a random part."""
    languages: Annotated[tuple[str, ...], Field(min_length=1)] = ("en",)
    passages: Literal["paragraph", "sentence"] = "paragraph"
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
    spans: SpanRecipe | None = None

    @property
    def passage_kind(self) -> PassageKind:
        return "whole" if self.spans else self.passages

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
    def is_distilled(self) -> bool:
        return any(member.teaching for member in self.members)

    @property
    def outside_teachers(self) -> list[str]:
        """The finished models that teach in this recipe."""
        return [name for name in self.teacher_names if not self.own_teacher(name)]

    def own_teacher(self, name: str) -> MemberRecipe | None:
        return next((part for part in (*self.teachers, *self.members) if part.label == name), None)

    def trials_of(self, part: Part) -> int:
        return 1 if part in self.teachers else part.trials_in(self.search)

    def sets_kept(self, part: Part) -> int:
        return min(self.search.keep, self.trials_of(part)) if self.system == "distfuse" else 1

    def serving(self, part: Part) -> Serving:
        return part.serve or self.serve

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
        if not isinstance(fields, dict) or not isinstance(fields.get("defaults", {}), dict):
            return fields
        fields = dict(fields)
        defaults = fields.pop("defaults", {})
        if isinstance(fields.get("corpora"), list | tuple):
            fields["corpora"] = dict.fromkeys(map(str, fields["corpora"]), 1.0)
        if fields.get("system") == "spans":
            fields["spans"] = fields.get("spans") or {}
            defaults = merge({"head": _SPAN_HEAD}, defaults)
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
        if self.system != "distfuse" and len(self.members) > 1:
            raise ValueError('several [[members]] need system = "distfuse"')
        if self.two_stage and self.search.trials > 1:
            raise ValueError("the two-stage ranker has no search, so search.trials must be 1")
        if len({part.label.lower() for part in self.trained}) < len(self.trained):
            raise ValueError("two members have the same name, so give one of them a `name`")
        return self

    @model_validator(mode="after")
    def _check_export(self) -> Self:
        for member in (each for each in self.trained if isinstance(each, MemberRecipe)):
            can_round = self.export == "onnx" and member.tuning != "full" and not self.spans
            if member.int4_backbone and (member.int8_backbone or not can_round):
                raise ValueError(
                    'int4_backbone needs export = "onnx" and tuning = "frozen" or "lora", '
                    "without int8_backbone or [spans]"
                )
        if self.export != "onnx":
            return self
        if self.two_stage:
            raise ValueError('the two-stage ranker needs export = "safetensors"')
        for member in self.members:
            is_one_model = self.serving(member) == "refit" or self.folds_trained == 1
            if not is_one_model and (member.tuning != "frozen" or self.spans):
                raise ValueError(
                    'export = "onnx" holds one backbone, so a tuned member or a span model needs '
                    'serve = "refit" or stop_after_fold = 1'
                )
            if member.uncased:
                raise ValueError('export = "onnx" cannot be used with uncased')
            if member.head.tag_size or member.head.character_size:
                raise ValueError(
                    'export = "onnx" needs a head with tag_size and character_size of 0'
                )
        return self

    @model_validator(mode="after")
    def _check_spans(self) -> Self:
        if self.system != "spans":
            if self.spans or set(self.corpora.values()) != {1}:
                raise ValueError('[spans] and the weights of corpora need system = "spans"')
            return self
        if self.members[0].head.model_dump(include=set(_SPAN_HEAD)) != _SPAN_HEAD:
            raise ValueError(f"a span model's {', '.join(_SPAN_HEAD)} cannot be changed")
        if self.teachers or self.members[0].int8_backbone:
            raise ValueError("a span model takes no [[teachers]] and no int8_backbone")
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
