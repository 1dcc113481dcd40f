"""Make an analysis from labelled texts and a model's scores for them."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from emphasis_core.comparison.ensemble import Ensemble
from emphasis_core.comparison.scoring import score_group
from emphasis_core.loading import open_model
from emphasis_core.models.catalog import Entry
from emphasis_core.models.configs import FusionConfig
from emphasis_core.models.fusion import backbone_scores, fuse
from emphasis_core.models.protocol import Scores, blend
from training.analysis.slices import gains_by_slice
from training.analysis.stored import Analysis, FusionAnalysis, Predictions, Split, rounded
from training.data.example import Example, fingerprint
from training.evaluation.corpora import headline_texts
from training.evaluation.scoring import score_examples


def analyse_model(entry: Entry, examples: Sequence[Example]) -> Analysis:
    """Run the model on a dev set. A fusion's backbones are opened one at a time."""
    if not entry.members:
        return analyse_scores(examples, score_examples(open_model(entry.folder), examples))
    ensemble, passages = Ensemble.of(entry), [example.passage for example in examples]
    scores = {n: own for g in ensemble.groups for n, own in score_group(g, passages).items()}
    return _analyse_members(ensemble, examples, scores)


def analyse_again(entry: Entry, analysis: Analysis, dev: Sequence[Example]) -> Analysis:
    """From a fusion's stored members, so that its rows are exactly those that Compare works out."""
    members = analysis.fusion.members if analysis.fusion else {}
    covers_dev = analysis.fingerprint == fingerprint(dev) and len(analysis.system.hits) == len(dev)
    if not (members and covers_dev):
        return analysis
    return _analyse_members(Ensemble.of(entry), dev, members)


def _analyse_members(
    ensemble: Ensemble, examples: Sequence[Example], members: Mapping[str, Sequence[ArrayLike]]
) -> Analysis:
    by_text = [
        {name: np.asarray(own, np.float32) for name, own in zip(members, text, strict=True)}
        for text in zip(*members.values(), strict=True)
    ]
    backbones = {group.name: list(group.members) for group in ensemble.groups}
    fused = [fuse(ensemble.config, text) for text in by_text]
    return analyse_fusion(examples, fused, ensemble.config, backbones, by_text)


def analyse_scores(
    examples: Sequence[Example], scores: Sequence[Scores], split: Split = "dev"
) -> Analysis:
    counted = headline_texts(examples)
    system = Predictions.of([examples[i] for i in counted], [scores[i] for i in counted])
    return Analysis(split=split, fingerprint=fingerprint(examples), system=system)


def analyse_fusion(
    examples: Sequence[Example],
    fused: Sequence[Scores],
    config: FusionConfig,
    backbones: Mapping[str, Sequence[str]],
    by_text: Sequence[Mapping[str, Scores]],
    split: Split = "dev",
) -> Analysis:
    """`backbones` names each backbone's members, and `by_text` has every member's scores."""
    analysis, counted = analyse_scores(examples, fused, split), headline_texts(examples)
    examples, by_text = [examples[i] for i in counted], [by_text[i] for i in counted]

    def alone_as(members: Collection[str]) -> Predictions:
        own = ({member: text[member] for member in members} for text in by_text)
        return Predictions.of(examples, [backbone_scores(config, text) for text in own])

    def fused_without(absent: Collection[str]) -> Predictions:
        present = ({m: own for m, own in text.items() if m not in absent} for text in by_text)
        return Predictions.of(examples, [fuse(config, text) for text in present])

    alone = {name: alone_as(members) for name, members in backbones.items()}
    best = max(alone, key=lambda name: alone[name].matches.mean)
    whole = fused_without(()).matches
    fusion = FusionAnalysis(
        average=Predictions.of(examples, [blend(list(text.values())) for text in by_text]),
        backbones=alone,
        members={m: rounded(text[m] for text in by_text) for m in config.members if split == "dev"},
        best_backbone=best,
        slices=gains_by_slice(examples, analysis.system.matches, alone[best].matches),
        loss_without={
            name: whole.gain_over(fused_without(members).matches)
            for name, members in backbones.items()
            if len(backbones) > 1
        },
    )
    return analysis.model_copy(update={"fusion": fusion})
