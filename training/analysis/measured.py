"""A model with all that has been measured of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from emphasis_core.models.catalog import Entry
from training.analysis.measuring import analyse_again, analyse_model, analyse_scores
from training.analysis.stored import Analysis, read_analysis
from training.data.example import Example, fingerprint
from training.evaluation.report import Report, read_report

_NEW_TEXTS = "The scores are too high for any model that was trained on these texts."


@dataclass(frozen=True)
class MeasuredModel:
    entry: Entry
    report: Report | None
    analysis: Analysis | None

    @classmethod
    def read(cls, entry: Entry, dev: Sequence[Example] | None = None) -> "MeasuredModel":
        """Given its `dev` texts, a report that has predictions yields an analysis."""
        report, analysis = read_report(entry.folder), read_analysis(entry.folder)
        is_analysable = not analysis and report and report.dev_predictions
        if is_analysable and report and dev and report.dev_fingerprint == fingerprint(dev):
            analysis = analyse_scores(
                dev, [np.array(own, np.float32) for own in report.dev_predictions]
            )
        # Format 3 stored the plain mean of each backbone's members.
        if dev and analysis and entry.config.format_version < 4:
            analysis = analyse_again(entry, analysis, dev)
        return cls(entry, report, analysis)

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def fingerprint(self) -> str | None:
        """Of the texts on which it can be compared with others."""
        if self.analysis:
            return self.analysis.fingerprint
        return self.report.dev_fingerprint if self.report else None

    @property
    def caveat(self) -> str:
        """Of its scores on those texts."""
        if self.report and self.analysis and self.analysis.split == "held-out":
            return self.report.caveats.held_out
        if self.report and self.report.dev_fingerprint == self.fingerprint:
            return self.report.caveats.dev
        return _NEW_TEXTS

    def measured_on(self, examples: Sequence[Example]) -> "MeasuredModel":
        """This runs the model."""
        return replace(self, analysis=analyse_model(self.entry, examples))
