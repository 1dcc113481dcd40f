"""analysis.json: what a model and its backbones predicted for each text, and how that scored.

It holds neither the texts nor their labels. Each text's Match is enough to compare any two models.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, cast

import numpy as np

from emphasis_core.errors import unreadable
from emphasis_core.files import write_whole
from emphasis_core.models.configs import damaged
from emphasis_core.models.protocol import Scores
from emphasis_core.strict_model import StrictModel
from training.data.example import Example
from training.evaluation.metric import DEPTHS, Estimate, Matches

ANALYSIS_FILE = "analysis.json"
FEW_TEXTS = 20

Split = Literal["dev", "held-out"]
Facet = Literal["overall", "length", "part of speech"]

_Hits = tuple[int | None, int | None, int | None, int | None]


class Predictions(StrictModel):
    """One predictor's work on each text."""

    strengths: list[list[float]]
    hits: list[_Hits]
    """How many of its top m tokens are in the gold top m. None where the text is too short."""

    @classmethod
    def of(cls, examples: Sequence[Example], scores: Sequence[Scores]) -> "Predictions":
        hits = Matches.of([example.shares for example in examples], scores).by_text * DEPTHS
        return cls(
            strengths=rounded(scores, digits=7),
            hits=cast(
                list[_Hits], [[None if np.isnan(n) else round(n) for n in row] for row in hits]
            ),
        )

    @cached_property
    def scores(self) -> list[Scores]:
        return [np.array(text, np.float32) for text in self.strengths]

    @cached_property
    def matches(self) -> Matches:
        return Matches(np.array(self.hits, float).reshape(-1, len(DEPTHS)) / DEPTHS)


class Slice(StrictModel):
    """The mean Match of the fusion and of its best backbone on some of the texts."""

    facet: Facet
    name: str
    texts: list[int]
    fusion: float
    backbone: float
    gain: Estimate

    @property
    def is_clear(self) -> bool:
        """On a handful of texts a bootstrap interval is too narrow to trust."""
        return self.gain.is_clear and len(self.texts) >= FEW_TEXTS

    @property
    def title(self) -> str:
        """To stand inside a sentence."""
        name = self.name.lower()
        if self.facet == "part of speech":
            return f"texts that stress {name}"
        return f"texts of {name}" if self.facet == "length" else name


class FusionAnalysis(StrictModel):
    average: Predictions
    backbones: dict[str, Predictions]
    """Each is the mean of that backbone's members, weighted as in the fusion."""
    members: dict[str, list[list[float]]]
    """Their strengths for dev, with which Compare takes a text apart without the backbones."""
    best_backbone: str
    slices: list[Slice]
    loss_without: dict[str, Estimate]
    """By backbone: what the fusion loses when its members are left out, with no refit."""


class Analysis(StrictModel):
    """Analyses with one `fingerprint` cover the same texts, in the same order."""

    split: Split
    fingerprint: str
    system: Predictions
    fusion: FusionAnalysis | None = None

    def write(self, folder: Path) -> None:
        write_whole(folder / ANALYSIS_FILE, self.model_dump_json() + "\n")


def rounded(scores: Iterable[Scores], digits: int = 5) -> list[list[float]]:
    return [[float(f"{score:.{digits}g}") for score in text.tolist()] for text in scores]


def read_analysis(folder: Path) -> Analysis | None:
    if not (folder / ANALYSIS_FILE).exists():
        return None
    try:
        return Analysis.model_validate_json((folder / ANALYSIS_FILE).read_bytes())
    except ValueError as error:
        raise damaged(folder, f"{ANALYSIS_FILE}: {unreadable(error)}") from error
