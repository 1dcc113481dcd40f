"""Models, backbones and published systems on one set of texts, best first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from emphasis_core.models.catalog import SHIPPED_MODELS
from training.analysis.measured import MeasuredModel
from training.analysis.stored import Predictions
from training.evaluation.metric import MEASURES, Estimate
from training.evaluation.published import PUBLISHED, QUOTES_DEV

Kind = Literal["shipped", "run", "backbone", "baseline", "published"]

AVERAGE = "plain average"


@dataclass(frozen=True)
class LeaderboardRow:
    """A published figure has no interval. Only rows with `predictions` can be tested in pairs."""

    name: str
    kind: Kind
    scores: dict[str, float]
    interval: Estimate | None = None
    predictions: Predictions | None = None
    caveat: str = ""

    @property
    def mean(self) -> float:
        return self.scores["mean"]

    def gain_over(self, other: "LeaderboardRow") -> Estimate | None:
        if not (self.predictions and other.predictions):
            return None
        return self.predictions.matches.gain_over(other.predictions.matches)


def rank(
    models: Sequence[MeasuredModel], fusions: Sequence[MeasuredModel], fingerprint: str
) -> list[LeaderboardRow]:
    """The `fusions` are taken apart too. Parts of any but the first carry their fusion's name."""
    rows = [row for model in models for row in _whole(model)]
    for number, fusion in enumerate(fusions):
        rows += _parts(fusion, f" ({fusion.name})" if number else "")
    if fingerprint == QUOTES_DEV:
        rows += [
            LeaderboardRow(
                f"Published: {name}", "published", dict(zip(MEASURES, scores, strict=True))
            )
            for name, scores in PUBLISHED.items()
        ]
    return sorted(rows, key=lambda row: -row.mean)


def _whole(model: MeasuredModel) -> Iterator[LeaderboardRow]:
    kind: Kind = "shipped" if model.name in SHIPPED_MODELS else "run"
    if model.analysis:
        yield _measured(model.name, kind, model.analysis.system, model.caveat)
    elif model.report and model.report.results and (dev := model.report.results[0].dev):
        yield _reported(model.name, kind, dev, model.caveat)


def _parts(model: MeasuredModel, suffix: str) -> Iterator[LeaderboardRow]:
    if model.analysis and (fusion := model.analysis.fusion):
        yield _measured(AVERAGE + suffix, "baseline", fusion.average, model.caveat)
        for name, predictions in fusion.backbones.items():
            yield _measured(name + suffix, "backbone", predictions, model.caveat)
    elif model.report:
        for result in model.report.results:
            if result.dev and (result.role == "backbone" or result.role == "baseline"):
                yield _reported(result.name + suffix, result.role, result.dev, model.caveat)


def _measured(name: str, kind: Kind, predictions: Predictions, caveat: str) -> LeaderboardRow:
    matches = predictions.matches
    return LeaderboardRow(
        name, kind, matches.summary(), matches.estimates()["mean"], predictions, caveat
    )


def _reported(name: str, kind: Kind, estimates: dict[str, Estimate], caveat: str) -> LeaderboardRow:
    scores = {measure: estimate.value for measure, estimate in estimates.items()}
    return LeaderboardRow(name, kind, scores, estimates["mean"], None, caveat)
