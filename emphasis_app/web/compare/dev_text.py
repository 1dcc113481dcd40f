"""A text of the quotes' dev set has its annotators' marks, and stored scores for each backbone."""

from dataclasses import dataclass

import numpy as np

from emphasis_app.web.services.measurements import dev_texts, measured
from emphasis_core.comparison.ensemble import Ensemble
from emphasis_core.comparison.findings import Findings
from emphasis_core.comparison.single import SingleFindings
from emphasis_core.document import Document
from emphasis_core.models.catalog import Entry
from training.data.typed import TypedText, plain_document
from training.evaluation.published import QUOTES_DEV


@dataclass(frozen=True)
class DevText:
    index: int
    typed: TypedText
    marks: list[Document]
    """One for each crowd that marked it. A few texts are in dev twice."""

    @classmethod
    def find(cls, text: str) -> "DevText | None":
        if not (dev := dev_texts()) or not (found := dev.find(text)):
            return None
        typed = dev.typed[found[0]]
        gold = (dev.examples[index].shares.astype(np.float32) for index in found)
        return cls(found[0], typed, [plain_document(typed, shares) for shares in gold])

    def single(self, entry: Entry) -> SingleFindings | None:
        """The scores that the Models tab shows for it, which need no backbone."""
        analysis = measured(entry).analysis
        if not (analysis and analysis.fingerprint == QUOTES_DEV):
            return None
        return SingleFindings.of_document(
            plain_document(self.typed, analysis.system.scores[self.index])
        )

    def findings(self, ensemble: Ensemble) -> dict[str, Findings]:
        """By backbone, if the ensemble was scored on that dev set."""
        analysis = measured(ensemble.entry).analysis
        if not (analysis and analysis.fusion and analysis.fingerprint == QUOTES_DEV):
            return {}
        stored = analysis.fusion.members
        return {
            group.name: Findings(
                scores={name: [stored[name][self.index]] for name in group.members}
            )
            for group in ensemble.groups
        }
