"""report.json: how a model was trained and how it scores. It holds none of the texts."""

from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Literal

from emphasis_core.errors import unreadable
from emphasis_core.models.configs import REPORT_FILE, damaged
from emphasis_core.strict_model import StrictModel
from training.evaluation.caveats import Caveats, caveats_of
from training.evaluation.metric import Estimate
from training.evaluation.published import QUOTES_DEV
from training.recipes.recipe import Recipe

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


class MessageResult(StrictModel):
    """A selection on one kind of our own held-out texts, and their two markings' agreement."""

    HEADER: ClassVar = [
        "Held out",
        "Texts",
        "Usable",
        "F1",
        "Roles",
        "Markings: usable",
        "Markings: F1",
    ]
    METHOD: ClassVar = (
        "A selection is usable if it holds a marked span, cuts no phrase that both markings keep "
        "whole, and has no word that neither marked. F1 is by word, against each marking in turn. "
        "Small words count in neither. Roles is the share of texts whose authors and speakers are "
        "all found, and nothing else. The last two columns judge one marking by the other alone."
    )

    kind: str
    texts: int
    usable: float
    f1: float
    roles: float
    agreed_usable: float
    agreed_f1: float

    @property
    def cells(self) -> list[str]:
        shares = (f"{self.usable:.0f}%", f"{self.f1:.1f}", f"{self.roles:.0f}%")
        return [
            self.kind,
            str(self.texts),
            *shares,
            f"{self.agreed_usable:.0f}%",
            f"{self.agreed_f1:.1f}",
        ]


class Contestant(StrictModel):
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

    contestants: list[Contestant]
    beats_chance: bool
    gain_over_shipped: Estimate

    @property
    def in_short(self) -> str:
        if not self.beats_chance:
            return "Nothing was learnt"
        return "Better than fast" if self.gain_over_shipped.low > 0 else "No better than fast"

    def __str__(self) -> str:
        gain = self.gain_over_shipped
        if not self.beats_chance:
            return (
                "Nothing was learnt: this model finds the marked words no better than chance. "
                "Give it more texts, or marks that follow a pattern."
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
    recipe: dict[str, Any]
    data: str
    texts: int
    held_out_texts: int | None = None
    """How many of the `texts` the out-of-fold scores cover."""
    unlabelled: list[SourceRecord] = []
    results: list[Result]
    caveats: Caveats = Caveats()
    corpora: list[CorpusResult] = []
    message: list[MessageResult] = []
    verdict: Verdict | None = None
    gains: list[Gain] = []
    trials: list[TrialRecord] = []
    members: list[MemberRecord] = []
    fusion_weights: dict[str, float] = {}
    selection_f1: dict[str, dict[str, float]] = {}
    dev_fingerprint: str | None = None
    dev_predictions: list[list[float]] = []
    """Of formats 1 and 2, where they may be shares. Later folders have an analysis.json."""

    @property
    def conclusion(self) -> str:
        """The verdict in words, if the run has one."""
        if self._only_chance_counts:
            return (
                "This model beats chance. It cannot be judged against fast here, because fast was "
                "trained on these quotes; compare the two on dev."
            )
        return str(self.verdict or "")

    @property
    def conclusion_in_short(self) -> str:
        if self._only_chance_counts:
            return "Better than chance"
        return self.verdict.in_short if self.verdict else "not judged"

    @property
    def _only_chance_counts(self) -> bool:
        is_on_quotes = any(result.corpus == "quotes" for result in self.corpora)
        return bool(is_on_quotes and self.verdict and self.verdict.beats_chance)


def read_report(folder: Path) -> Report | None:
    if not (folder / REPORT_FILE).exists():
        return None
    try:
        report = Report.model_validate_json((folder / REPORT_FILE).read_bytes())
    except ValueError as error:
        raise damaged(folder, f"{REPORT_FILE}: {unreadable(error)}") from error
    return report if "caveats" in report.model_fields_set else _with_caveats(report)


def _with_caveats(report: Report) -> Report:
    """Formats 1 and 2 stored none, but they follow from the recipe."""
    with suppress(ValueError):
        recipe = Recipe.model_validate(report.recipe)
        caveats = caveats_of(recipe, report.dev_fingerprint == QUOTES_DEV)
        return report.model_copy(update={"caveats": caveats})
    return report
