"""report.json: how a model was trained and how it scores. It holds none of the texts."""

from pathlib import Path
from typing import Any, Literal

from emphasis_core.errors import brief
from emphasis_core.models.configs import REPORT_FILE, damaged
from emphasis_core.models.settings import Settings
from training.evaluation.metric import Estimate

Role = Literal["system", "baseline", "backbone", "member"]


class Result(Settings):
    """Match_1…4 and their mean. A `baseline` is what the `system` should be measured against."""

    name: str
    role: Role
    out_of_fold: dict[str, Estimate] | None = None
    dev: dict[str, Estimate] | None = None


class CorpusResult(Settings):
    """The mean Match on one corpus, and what picking the longest words scores there."""

    corpus: str
    split: str
    texts: int
    model: Estimate
    longest_word: Estimate

    @property
    def cells(self) -> list[str]:
        return [self.corpus, self.split, f"{self.texts:,}", str(self.model), str(self.longest_word)]


class Gain(Settings):
    """The system's mean minus a baseline's, by paired bootstrap."""

    over: str
    out_of_fold: Estimate | None = None
    dev: Estimate | None = None


class TrialRecord(Settings):
    backbone: str
    number: int
    parameters: dict[str, float]
    folds: int
    pruned: bool
    score: float | None


class MemberRecord(Settings):
    name: str
    backbone: str
    trial: int
    layer_weights: dict[int, float]


class SourceRecord(Settings):
    """Unlabelled texts. `dropped` counts those that were too close to a labelled one."""

    credit: str
    texts: int
    dropped: int


class Report(Settings):
    recipe: dict[str, Any]
    data: str
    texts: int
    held_out_texts: int | None = None
    """How many of the `texts` the out-of-fold scores cover."""
    unlabelled: list[SourceRecord] = []
    results: list[Result]
    corpora: list[CorpusResult] = []
    gains: list[Gain] = []
    trials: list[TrialRecord] = []
    members: list[MemberRecord] = []
    fusion_weights: dict[str, float] = {}
    selection_f1: dict[str, dict[str, float]] = {}
    dev_fingerprint: str | None = None
    dev_predictions: list[list[float]] = []


def read_report(folder: Path) -> Report | None:
    if not (folder / REPORT_FILE).exists():
        return None
    try:
        return Report.model_validate_json((folder / REPORT_FILE).read_bytes())
    except ValueError as error:
        raise damaged(folder, f"{REPORT_FILE}: {brief(error)}") from error
