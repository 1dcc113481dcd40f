"""One model, the subject, among all the others that were scored on the same texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from emphasis_core.models.catalog import LARGE_ENSEMBLE
from training.analysis.agreement import Agreement, pairwise_agreement
from training.analysis.measured import MeasuredModel
from training.analysis.ranking import LeaderboardRow, rank
from training.analysis.stored import FusionAnalysis
from training.evaluation.metric import Estimate
from training.evaluation.published import QUOTES_DEV


@dataclass(frozen=True)
class Leaderboard:
    subject: MeasuredModel
    others: Sequence[MeasuredModel]

    @property
    def fingerprint(self) -> str:
        """A subject that was scored on no dev set leaves the leaderboard to the shipped models."""
        return self.subject.fingerprint or QUOTES_DEV

    @cached_property
    def ranking(self) -> list[LeaderboardRow]:
        return rank(self._ranked, self._fusions, self.fingerprint)

    @property
    def unranked(self) -> list[str]:
        """The models that were scored on other texts, or on none."""
        models = (self.subject, *self.others)
        return [model.name for model in models if model.fingerprint != self.fingerprint]

    @property
    def testable(self) -> dict[str, LeaderboardRow]:
        """The rows that can be compared text by text, best first."""
        return {row.name: row for row in self.ranking if row.predictions}

    @property
    def ensemble(self) -> MeasuredModel | None:
        """The fusion that is taken apart: the subject if it is one, or else the shipped one."""
        return self.subject if self.subject.entry.members else next(iter(self._fusions), None)

    @property
    def fusion(self) -> FusionAnalysis | None:
        return self.ensemble.analysis.fusion if self.ensemble and self.ensemble.analysis else None

    @cached_property
    def agreement(self) -> Agreement:
        """Among the fusion's backbones, and with the subject if that is a single model."""
        compared = dict(self.fusion.backbones) if self.fusion else {}
        if compared and self.subject.analysis and not self.subject.entry.members:
            compared[self.subject.name] = self.subject.analysis.system
        return pairwise_agreement({name: own.scores for name, own in compared.items()})

    @property
    def caveats(self) -> dict[str, list[str]]:
        """Each with the rows that it is about."""
        found: dict[str, list[str]] = {}
        for row in self.ranking:
            if row.caveat:
                found.setdefault(row.caveat, []).append(row.name)
        return found

    def to_record(self) -> dict[str, Any]:
        fusion = self.fusion
        return {
            "model": self.subject.name,
            "ranking": list(map(self._ranked_record, self.ranking)),
            "unranked": self.unranked,
            "fusion": self.ensemble.name if self.ensemble else None,
            "best_backbone": fusion.best_backbone if fusion else None,
            "agreement": self.agreement,
            "loss_without": [
                {"name": name, **_flat("loss", loss)}
                for name, loss in (fusion.loss_without if fusion else {}).items()
            ],
            "slices": [
                each.model_dump(exclude={"gain"})
                | {"texts": len(each.texts), **_flat("gain", each.gain)}
                for each in (fusion.slices if fusion else [])
            ],
        }

    def _ranked_record(self, row: LeaderboardRow) -> dict[str, Any]:
        gains = {name: row.gain_over(other) for name, other in self.testable.items()}
        return {
            "name": row.name,
            "kind": row.kind,
            **_flat("mean", row.interval),
            **row.scores,
            "clearly_above": [name for name, gain in gains.items() if gain and gain.low > 0]
            if row.predictions
            else None,
            "caveat": row.caveat,
        }

    @property
    def _ranked(self) -> list[MeasuredModel]:
        return [m for m in (self.subject, *self.others) if m.fingerprint == self.fingerprint]

    @property
    def _fusions(self) -> list[MeasuredModel]:
        names = (self.subject.name, LARGE_ENSEMBLE)
        return [model for model in self._ranked if model.entry.members and model.name in names]


def _flat(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    """As `emphasis evaluate --json` spells a figure and its interval."""
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
