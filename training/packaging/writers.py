"""Write each system's weights, and predict with what was written."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from emphasis_core.loading import open_model, predict_members
from emphasis_core.models.checkpoints import describe
from emphasis_core.models.configs import (
    WEIGHTS_FILE,
    ModelConfig,
    OnnxConfig,
    TwoStageConfig,
    member_folder,
    write_config,
)
from emphasis_core.models.fusion import POOLS, backbone_scores, fuse, fusion_weights
from emphasis_core.models.protocol import Model, Scores, blend
from emphasis_core.models.settings import Precision
from emphasis_core.models.spans import SpanModel
from emphasis_core.networks.member import Member
from emphasis_core.networks.span_member import SpanMember
from emphasis_core.networks.two_stage import TwoStage
from emphasis_core.networks.weights import join_folds, save_weights
from emphasis_core.text.passage import Passage
from training.analysis.measuring import analyse_fusion
from training.evaluation.report import MemberRecord, Role
from training.evaluation.scoring import by_example, score_examples
from training.learning.fusion import Predictions, cross_validate_fusion, fit_fusion
from training.learning.member_folder import write_member
from training.packaging.onnx_export import export_onnx
from training.packaging.selection import FittedSelection, fit_to_spans, fit_to_strengths
from training.packaging.written_model import Predicted, WrittenModel
from training.recipes.parts import MemberRecipe, TwoStageRecipe
from training.runs.run import Run
from training.runs.trial import Trial
from training.search.study import Search

_Combine = Callable[[Predictions], Scores]


def write_single(run: Run, search: Search, folder: Path) -> WrittenModel:
    (trial,) = search.best()
    if run.recipe.two_stage:
        return _write_two_stage(run, run.recipe.two_stage, trial, folder)
    (recipe,), spans, dev = run.recipe.members, run.recipe.spans, run.data.dev or []
    member, config, model = _write_member(run, recipe, trial, folder)
    baselines = []
    if model is not member and not recipe.int4_backbone:
        exact = score_examples(member, dev)
        baselines.append(Predicted("the same in float32", "baseline", None, exact))
    system = Predicted(recipe.label, "system", trial.out_of_fold(), score_examples(model, dev))
    if spans and isinstance(model, SpanModel):
        selection = fit_to_spans(run, spans, trial.predicted(), by_example(model.outputs, dev))
    else:
        selection = _fit_selection(run, system)
    record = member_record(recipe.label, trial.backbone, trial.number, member)
    return WrittenModel(config, [system, *baselines], selection, [record])


def write_fusion(run: Run, searches: Sequence[Search], folder: Path) -> WrittenModel:
    passages = _dev_passages(run)
    held_out: list[dict[str, Scores]] = [{} for _ in run.held_out]
    dev: list[dict[str, Scores]] = [{} for _ in passages]
    records = []
    for search, recipe in zip(searches, run.recipe.members, strict=True):
        members = {}  # One backbone at a time, so that large ones need not all fit in memory.
        for rank, trial in enumerate(search.best(), start=1):
            name = f"{recipe.label}-{rank}"
            own_folder = member_folder(folder, name)
            member, _, members[name] = _write_member(run, recipe, trial, own_folder)
            records.append(member_record(name, trial.backbone, trial.number, member))
            for text, scores in zip(held_out, trial.out_of_fold(), strict=True):
                text[name] = scores
        for text, by_member in zip(dev, predict_members(members, passages), strict=True):
            text |= by_member
    config = fit_fusion(held_out, run.held_out, run.recipe.fusion, run.recipe.seed)
    fused = cross_validate_fusion(held_out, run.held_out, run.recipe.fusion, run.recipe.seed)
    fused_dev = [fuse(config, text) for text in dev]
    backbones = {
        recipe.label: [record.name for record in records if record.backbone == recipe.label]
        for recipe in run.recipe.members
    }

    def part(name: str, role: Role, members: Sequence[str], combine: _Combine) -> Predicted:
        on_held_out, on_dev = (
            [combine({member: text[member] for member in members}) for text in texts]
            for texts in (held_out, dev)
        )
        return Predicted(name, role, on_held_out, on_dev)

    weighted = partial(backbone_scores, config)
    predicted = [
        Predicted("DistFuse", "system", fused, fused_dev),
        part("plain average", "baseline", config.members, lambda own: blend(list(own.values()))),
        *(part(name, "backbone", members, weighted) for name, members in backbones.items()),
        *(part(name, "member", [name], weighted) for name in config.members),
    ]
    analysis = (
        analyse_fusion(run.data.dev, fused_dev, config, backbones, dev)
        if run.data.dev
        else analyse_fusion(run.held_out, fused, config, backbones, held_out, "held-out")
    )
    weights = fusion_weights(config, config.members).tolist()
    by_input = dict(zip((*config.members, *POOLS), weights, strict=True))
    return WrittenModel(
        config, predicted, _fit_selection(run, predicted[0]), records, by_input, analysis
    )


def _write_member(
    run: Run, recipe: MemberRecipe, trial: Trial, folder: Path
) -> tuple[Member | SpanMember, ModelConfig, Model]:
    """The member as it was trained, and the config and the model that the folder now holds."""
    folds = trial.served_weights(run.recipe.serving(recipe))
    chosen = recipe.with_parameters(trial.parameters)
    spans = run.recipe.spans and run.recipe.spans.settings

    def write(place: Path, precision: Precision) -> Member | SpanMember:
        config = write_member(place, chosen, folds, run.recipe.tagger, precision, spans)
        return SpanMember(place, config, spans) if spans else Member(place, config)

    if run.recipe.export != "onnx":
        member = write(folder, run.recipe.precision)
        return member, member.config, member
    with tempfile.TemporaryDirectory() as original:
        member = write(Path(original), "float32")  # An export quantises for itself.
    export_onnx(member, folder, recipe.int4_backbone)
    config = OnnxConfig(backbone=member.config.backbone, tuning=recipe.tuning, spans=spans)
    write_config(folder, config)
    return member, config, open_model(folder)


def _write_two_stage(run: Run, recipe: TwoStageRecipe, trial: Trial, folder: Path) -> WrittenModel:
    checkpoint = describe(recipe.backbone, recipe.revision)
    config = TwoStageConfig(backbone=checkpoint, reading=recipe.reading, ranker=recipe.ranker)
    folds = join_folds(trial.served_weights(run.recipe.serve))
    save_weights(folder / WEIGHTS_FILE, folds, run.recipe.precision)
    rankings = TwoStage(folder, config).explain(_dev_passages(run))
    predicted = [
        Predicted(recipe.label, "system", trial.out_of_fold(), [r.final for r in rankings]),
        Predicted("first stage alone", "baseline", None, [r.first for r in rankings]),
    ]
    return WrittenModel(config, predicted, _fit_selection(run, predicted[0]))


def _fit_selection(run: Run, system: Predicted) -> FittedSelection:
    return fit_to_strengths(run, system.out_of_fold or [], system.dev or [])


def member_record(
    name: str, backbone: str, trial: int, member: Member | SpanMember
) -> MemberRecord:
    weights = [head.layer_attention.logits.softmax(dim=0).tolist() for head, _ in member.folds]
    layers = member.config.reading.layer_numbers(member.backbone.depth)
    by_layer = dict(zip(layers, np.mean(weights, axis=0).round(4).tolist(), strict=True))
    return MemberRecord(name=name, backbone=backbone, trial=trial, layer_weights=by_layer)


def _dev_passages(run: Run) -> list[Passage]:
    return [example.passage for example in run.data.dev or []]
