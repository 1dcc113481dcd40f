"""Run an ensemble's members on a text."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from emphasis_core.comparison.ensemble import BackboneGroup, Ensemble
from emphasis_core.comparison.rows import Comparison, MemberScores, compare_scores
from emphasis_core.loading import fetch_backbones, open_model, predict_members, showing_progress
from emphasis_core.models.catalog import Entry, find_model
from emphasis_core.models.protocol import Model, Scores
from emphasis_core.models.spans import SpanModel
from emphasis_core.reading.reader import split_by_role
from emphasis_core.text.passage import Passage

# The most that a server compares for a visitor.
MAX_COMPARED_CHARACTERS = 1000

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
    span_model: SpanModel | None = None,
) -> Comparison:
    """`backbones` holds names with commas between them. Only those are opened, one at a time."""
    groups = ensemble.choose(backbones)
    typed_passages, structure = split_by_role(text, ensemble.config.passages, span_model)
    passages = [typed_passage.passage for typed_passage in typed_passages]
    by_name, scores = {group.name: group for group in groups}, dict[str, Sequence[Scores]]()
    names: Iterable[str] = by_name
    if opener is open_entry:
        fetch_backbones(*(member for group in groups for member in group.members.values()))
        names = showing_progress(list(by_name))
    for name in names:
        scores |= score_group(by_name[name], passages, opener)
    return compare_scores(ensemble, groups, text, typed_passages, scores, structure)


def score_group(
    group: BackboneGroup, passages: Sequence[Passage], opener: Opener = open_entry
) -> MemberScores:
    members = {name: opener(entry) for name, entry in group.members.items()}
    by_passage = predict_members(members, passages)
    return {name: [scores[name] for scores in by_passage] for name in members}
