"""report.json: how a model was trained and how it scores. It holds none of the texts."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

from emphasis_core.errors import unreadable
from emphasis_core.models.configs import FORMAT_VERSION, REPORT_FILE, damaged
from emphasis_core.strict_model import StrictModel
from training.evaluation.metric import Estimate
from training.migrations.reports import upgrade_report
from training.recipes.caveats import Caveats

Role = Literal["system", "baseline", "backbone", "member"]


class Result(StrictModel):
    """Match_1…4 and their mean. A `baseline` is what the `system` should be measured against."""

    name: str
    role: Role
    out_of_fold: dict[str, Estimate] | None = None
    dev: dict[str, Estimate] | None = None


class CorpusResult(StrictModel):
    """The mean Match on one corpus, and what picking the longest words scores there."""

    corpus: str
    split: str
    texts: int
    model: Estimate
    longest_word: Estimate

    @property
    def cells(self) -> list[str]:
        return [self.corpus, self.split, f"{self.texts:,}", str(self.model), str(self.longest_word)]


class PhraseResult(StrictModel):
    """How a span model's selections match the bold of one corpus's held-out texts, in per cent."""

    METHOD: ClassVar = (
        "Best word is how often the strongest word is one that was marked. F1 is by word, without "
        "small words. Exact is the share of texts whose selection is just what was marked. "
        "Left plain is the share of unmarked texts that get nothing as part of a document."
    )

    corpus: str
    texts: int
    figures: dict[str, float]

    @staticmethod
    def table(results: Sequence["PhraseResult"]) -> tuple[list[str], list[list[str]]]:
        names = list(dict.fromkeys(name for result in results for name in result.figures))
        rows = [
            [
                r.corpus,
                f"{r.texts:,}",
                *(f"{r.figures[n]:.1f}" if n in r.figures else "" for n in names),
            ]
            for r in results
        ]
        return ["Held out", "Texts", *names], rows


class HeldOutScores(StrictModel):
    """A model's figures on the held-out texts. The last two are its selection's."""

    name: str
    match: float
    average_precision: Estimate
    precision: float
    recall: float

    @property
    def cells(self) -> list[str]:
        figures = (f"{self.match:.1f}", self.average_precision, self.precision, self.recall)
        return [self.name, *map(str, figures)]

    def __str__(self) -> str:
        pairs = zip(Verdict.HEADER[1:], self.cells[1:], strict=True)
        return f"{self.name}: {', '.join(f'{name} {value}' for name, value in pairs)}"


class Verdict(StrictModel):
    """Whether a run learnt anything that the shipped model does not know, by average precision."""

    HEADER: ClassVar = ["Held out", "Match", "Average precision", "Precision", "Recall"]

    contestants: list[HeldOutScores]
    beats_chance: bool
    gain_over_shipped: Estimate | None = None
    """None on the project's own corpora, which the shipped model trained on."""

    @property
    def in_short(self) -> str:
        if not self.beats_chance:
            return "Nothing was learnt"
        if self.gain_over_shipped is None:
            return "Better than chance"
        return "Better than fast" if self.gain_over_shipped.low > 0 else "No better than fast"

    def __str__(self) -> str:
        gain = self.gain_over_shipped
        if not self.beats_chance:
            return (
                "Nothing was learnt: this model finds the marked words no better than chance. "
                "Give it more texts, or marks that follow a pattern."
            )
        if gain is None:
            return (
                "This model beats chance. It cannot be judged against fast here, because fast was "
                "trained on these texts; compare the two on dev."
            )
        if gain.low <= 0:
            return (
                "This model beats chance, but it learnt nothing that fast does not know: it is "
                "not clearly better than fast on these texts."
            )
        return (
            "This model learnt something that fast does not know: its average precision is "
            f"{gain} points above fast's."
        )


class Gain(StrictModel):
    """The system's mean minus a baseline's, by paired bootstrap."""

    over: str
    out_of_fold: Estimate | None = None
    dev: Estimate | None = None


class TrialRecord(StrictModel):
    backbone: str
    number: int
    parameters: dict[str, float]
    folds: int
    pruned: bool
    score: float | None


class MemberRecord(StrictModel):
    name: str
    backbone: str
    trial: int
    layer_weights: dict[int, float]


class SourceRecord(StrictModel):
    """Unlabelled texts. `dropped` counts those that were too close to a labelled one."""

    credit: str
    texts: int
    dropped: int


class Report(StrictModel):
    format_version: int = FORMAT_VERSION
    recipe: dict[str, Any]
    data: str
    texts: int
    held_out_texts: int | None = None
    """How many of the `texts` the out-of-fold scores cover."""
    unlabelled: list[SourceRecord] = []
    results: list[Result]
    caveats: Caveats = Caveats()
    corpora: list[CorpusResult] = []
    phrases: list[PhraseResult] = []
    verdict: Verdict | None = None
    gains: list[Gain] = []
    trials: list[TrialRecord] = []
    members: list[MemberRecord] = []
    fusion_weights: dict[str, float] = {}
    selection_f1: dict[str, dict[str, float]] = {}
    dev_fingerprint: str | None = None
    dev_predictions: list[list[float]] = []
    """Strengths, in a folder that has no analysis.json."""


def read_report(folder: Path) -> Report | None:
    if not (folder / REPORT_FILE).exists():
        return None
    try:
        fields = json.loads((folder / REPORT_FILE).read_bytes())
        return Report.model_validate(upgrade_report(fields, folder))
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{REPORT_FILE}: {unreadable(error)}") from error
