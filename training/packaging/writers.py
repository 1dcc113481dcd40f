"""Write each system's weights, and predict with what was written."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from emphasis_core.models.checkpoints import describe
from emphasis_core.models.configs import (
    WEIGHTS_FILE,
    ModelConfig,
    OnnxConfig,
    TwoStageConfig,
    member_folder,
)
from emphasis_core.models.fusion import POOLS, fuse, fusion_weights
from emphasis_core.models.onnx_model import OnnxModel, OnnxSpanModel
from emphasis_core.models.protocol import Model, Scores, blend
from emphasis_core.models.spans import SpanModel
from emphasis_core.networks.fused_members import predict_each
from emphasis_core.networks.member import Member
from emphasis_core.networks.span_member import SpanMember
from emphasis_core.networks.two_stage import TwoStage
from emphasis_core.networks.weights import join_folds, save_weights
from emphasis_core.text.passage import Passage
from training.analysis.measuring import analyse_fusion
from training.evaluation.report import MemberRecord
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


def write_single(run: Run, search: Search, folder: Path) -> WrittenModel:
    (trial,) = search.best()
    if run.recipe.two_stage:
        return _write_two_stage(run, run.recipe.two_stage, trial, folder)
    (recipe,), spans, dev = run.recipe.members, run.recipe.spans, run.data.dev or []
    config: ModelConfig
    model: Model
    if run.recipe.export == "onnx":
        with tempfile.TemporaryDirectory() as original:
            member = _write_member(run, recipe, trial, Path(original))
        export_onnx(member, folder)
        config = OnnxConfig(backbone=member.config.backbone, spans=member.config.spans)
        model = OnnxSpanModel(folder, spans.settings) if spans else OnnxModel(folder)
        baselines = [
            Predicted("the same in float32", "baseline", None, score_examples(member, dev))
        ]
    else:
        model = member = _write_member(run, recipe, trial, folder)
        config, baselines = member.config, []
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
            members[name] = _write_member(run, recipe, trial, member_folder(folder, name))
            records.append(member_record(name, trial.backbone, trial.number, members[name]))
            for text, scores in zip(held_out, trial.out_of_fold(), strict=True):
                text[name] = scores
        for text, by_member in zip(dev, predict_each(members, passages), strict=True):
            text |= by_member
    config = fit_fusion(held_out, run.held_out, run.recipe.fusion, run.recipe.seed)
    fused = cross_validate_fusion(held_out, run.held_out, run.recipe.fusion, run.recipe.seed)
    fused_dev = [fuse(config, text) for text in dev]
    backbones = {
        recipe.label: [record.name for record in records if record.backbone == recipe.label]
        for recipe in run.recipe.members
    }
    predicted = [
        Predicted("DistFuse", "system", fused, fused_dev),
        Predicted("plain average", "baseline", *_means(config.members, held_out, dev)),
        *(Predicted(b, "backbone", *_means(own, held_out, dev)) for b, own in backbones.items()),
        *(Predicted(name, "member", *_means([name], held_out, dev)) for name in config.members),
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
) -> Member | SpanMember:
    # An export quantises for itself, and is measured against the exact weights.
    precision = "float32" if run.recipe.export == "onnx" else run.recipe.precision
    folds = trial.served_weights(run.recipe.serving(recipe))
    chosen = recipe.with_parameters(trial.parameters)
    spans = run.recipe.spans and run.recipe.spans.settings
    config = write_member(folder, chosen, folds, run.recipe.tagger, precision, spans)
    return SpanMember(folder, config, spans) if spans else Member(folder, config)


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


def _means(
    names: Sequence[str], held_out: Sequence[Predictions], dev: Sequence[Predictions]
) -> tuple[list[Scores], list[Scores]]:
    def mean(text: Predictions) -> Scores:
        return blend([text[name] for name in names])

    return list(map(mean, held_out)), list(map(mean, dev))


def _dev_passages(run: Run) -> list[Passage]:
    return [example.passage for example in run.data.dev or []]
