"""A model whose weights are written, but whose config, report and card are still to come."""

from dataclasses import dataclass, field

from emphasis_core.models.configs import ModelConfig
from emphasis_core.models.protocol import Scores
from training.analysis.stored import Analysis
from training.evaluation.report import MemberRecord, Role
from training.packaging.selection import FittedSelection


@dataclass(frozen=True)
class Predicted:
    """What the model, one of its parts or a baseline predicts for held-out and dev texts."""

    name: str
    role: Role
    out_of_fold: list[Scores] | None
    dev: list[Scores] | None


@dataclass(frozen=True)
class WrittenModel:
    """The model's own predictions come first in `predicted`."""

    config: ModelConfig
    predicted: list[Predicted]
    selection: FittedSelection
    members: list[MemberRecord] = field(default_factory=list)
    fusion_weights: dict[str, float] = field(default_factory=dict)
    fusion_analysis: Analysis | None = None
