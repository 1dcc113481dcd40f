"""Run an ensemble's members on a text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from emphasis_core.comparison.ensemble import BackboneGroup, Ensemble
from emphasis_core.comparison.rows import Comparison, MemberScores, compare_scores
from emphasis_core.models.catalog import Entry, find_model
from emphasis_core.models.loading import open_model
from emphasis_core.models.protocol import Model
from emphasis_core.text.passage import Passage
from emphasis_core.text.splitting import split_text

if TYPE_CHECKING:
    from emphasis_core.models.member import Member

DEFAULT_ENSEMBLE = "distfuse"

Opener = Callable[[Entry], Model]


def open_entry(entry: Entry) -> Model:
    return open_model(entry.folder)


def find_ensemble(model: str | Path) -> Ensemble:
    return Ensemble.of(Entry.read(str(model), find_model(model)))


def compare(
    ensemble: Ensemble,
    text: str,
    backbones: str | None = None,
    opener: Opener = open_entry,
) -> Comparison:
    """`backbones` holds names with commas between them. Only those are opened, one at a time."""
    groups, stretches = ensemble.choose(backbones), split_text(text)
    passages = [stretch.passage for stretch in stretches]
    scores = {
        name: own for group in groups for name, own in score_group(group, passages, opener).items()
    }
    return compare_scores(ensemble, groups, text, stretches, scores)


def score_group(
    group: BackboneGroup, passages: Sequence[Passage], opener: Opener = open_entry
) -> MemberScores:
    from emphasis_core.models.fused_members import predict_each  # It imports torch.

    members = {name: cast("Member", opener(entry)) for name, entry in group.members.items()}
    by_passage = predict_each(members, passages)
    return {name: [scores[name] for scores in by_passage] for name in members}
