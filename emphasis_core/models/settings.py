"""The settings that a model needs at prediction time. They are stored in its config.json."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from emphasis_core.errors import EmphasisError
from emphasis_core.strict_model import StrictModel

Tuning = Literal["frozen", "lora", "full"]
Precision = Literal["float32", "float16", "int8"]
Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Size = Annotated[int, Field(ge=1)]
OptionalSize = Annotated[int, Field(ge=0)]


class Checkpoint(StrictModel):
    """A backbone on the Hub at a pinned revision, or in a folder."""

    name: str
    revision: str | None = None
    family: str
    download_bytes: int = 0

    @property
    def short_name(self) -> str:
        return short_name(self.name)


def short_name(backbone: str) -> str:
    return backbone.replace("\\", "/").rstrip("/").rsplit("/", 1)[-1]


class LayerRange(StrictModel):
    """Which of a backbone's layers are read. Layers above the last one are never run."""

    layers: tuple[int, int] = (-8, -1)
    layer_norm: bool = False

    def layer_numbers(self, depth: int) -> range:
        """Layers count from 1, or from -1 at the top. A count from the top stops at layer 1."""
        first, last = (n if n >= 0 else max(1, depth + 1 + n) for n in self.layers)
        if not 1 <= first <= last <= depth:
            raise EmphasisError(
                f"layers = {list(self.layers)} does not fit a backbone of {depth} layers. "
                f"Give a first and a last layer between 1 and {depth}."
            )
        return range(first, last + 1)


class HeadSettings(StrictModel):
    """The defaults are the DistFuse paper's head. A size of 0 leaves that part out."""

    tag_size: OptionalSize = 50
    character_size: OptionalSize = 50
    hidden_size: Size = 200
    word_shapes: bool = False
    line_place: bool = False
    bilstm: bool = False
    output: Literal["softmax", "sigmoid"] = "softmax"
    layer_dropout: Rate = 0.1
    input_dropout: Rate = 0.1
    hidden_dropout: Rate = 0.1


class RankerSettings(StrictModel):
    """The defaults are the two-stage paper's. A projection makes the re-ranker compact."""

    first_hidden_size: Size = 8
    candidates: Annotated[int, Field(ge=2)] = 5
    before: bool = True
    between: bool = True
    after: bool = True
    projection_size: OptionalSize = 0
    hidden_sizes: Annotated[tuple[Size, ...], Field(min_length=1)] = (1024, 64, 4)
    dropout: Rate = 0.0


class SpanSettings(StrictModel):
    """How a span model's outputs are read. Each weight is the message's, against the `crowd`'s."""

    crowd: Literal["quotes", "slides"] = "quotes"
    message_weight: Share = 0.6
    """In a word's strength, which ranks it and colours the heatmap."""
    selection_weight: Share | None = None
    """In the choice of spans. By default that goes by the strengths."""


class SelectionRule(StrictModel):
    """A span's best word needs `threshold` of its passage's best, and no less than `floor`."""

    threshold: float = 0.75
    floor: float = 0.25
    literal: bool = False
    """For a house style: just what reaches the floor, with no negations, even if that is none."""
    own_joins: bool = False
    """Whether a literal model learnt the joins of its style too."""

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, fields: Any) -> Any:
        """It had a lower threshold `beside` a selected word. Phrases do that job now."""
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if name != "beside"}
