"""Each shipped preset in miniature: its own settings, on tiny backbones and a few texts."""

from dataclasses import replace

import pytest

from emphasis_core import Emphasizer
from emphasis_core.locations import ASSETS
from emphasis_core.models.catalog import SHIPPED_MODELS
from emphasis_core.networks.weights import load_weights
from tests.support.making import bold, open_run
from tests.support.presets import miniature
from training.data import augmentation
from training.data.sources import SAMPLE, Data, read_data
from training.distillation import sources
from training.evaluation.phrases import read_held_out_lines
from training.evaluation.report import read_report
from training.learning import loop
from training.packaging import shipping
from training.pipeline import train
from training.recipes.loading import load_recipe, parse_recipe
from training.runs.events import read_events
from training.runs.run import Run


def few_of_each(corpora):
    """The sample stands in for every corpus."""
    sample = read_data(SAMPLE).train
    texts = [
        replace(example, corpus=name)
        for number, name in enumerate(corpora)
        for example in sample[number :: len(corpora)][:16]
    ]
    return Data(texts, sample[:8], "the sample")


def stop_after_an_epoch(event):
    if event.kind == "epoch":
        raise KeyboardInterrupt


@pytest.mark.parametrize("preset", [*SHIPPED_MODELS, "style"])
def test_a_preset_is_stopped_resumes_and_gives_a_model(
    preset, tiny, fused_run, tmp_path, monkeypatch
):
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(augmentation, "quoted_authors", lambda: ["Ada Finch"])
    monkeypatch.setattr(sources, "unlabelled_short_texts", lambda: ["Otters chase lanterns."])
    plan = miniature(preset, tiny, fused_run.model_folder / "members" / "bert-1")
    data = few_of_each(plan.corpora)
    with pytest.raises(KeyboardInterrupt):
        train(Run.open(tmp_path, plan, data, stop_after_an_epoch))
    model = train(Run.open(tmp_path, plan, data, print))
    assert all(0 < word.strength <= 1 for word in Emphasizer.load(model)("Go far now").words)
    assert plan.to_toml() in (model / "README.md").read_text("utf-8")
    first_epochs = [e for e in read_events(tmp_path) if (e.trial, e.fold, e.epoch) == (1, 1, 1)]
    assert len(first_epochs) == (2 if plan.two_stage else len(plan.members))
    if plan.spans:
        assert read_report(model).phrases and not list(tmp_path.rglob("*.pt"))


def test_a_span_model_resumes_in_mid_fold_to_the_weights_of_an_unbroken_run(
    tiny, tmp_path, monkeypatch
):
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    member = {"backbone": str(tiny("bert")), "epochs": 3, "backbone_lr": 1e-3}
    plan = parse_recipe({"system": "spans", "folds": 2, "members": [member]}, "test")
    with pytest.raises(KeyboardInterrupt):
        train(open_run(tmp_path / "broken", plan, stop_after_an_epoch))
    resumed, whole = (
        load_weights(train(open_run(tmp_path / name, plan)) / "weights.safetensors")
        for name in ("broken", "whole")
    )
    assert all(resumed[name].equal(whole[name]) for name in whole)


def test_a_style_learns_names_with_signs_in_them_and_leaves_other_lines_plain(tiny, tmp_path):
    names = [
        f"{a}{sign}{b}" for a in ("Oak", "Fig") for sign in (" ", " & ") for b in ("Ash", "Elm")
    ]
    lines = [f"{verb} **{name}** today" for name in names for verb in ("buy", "try", "see")]
    lines += [f"we shut at {hour}" for hour in range(9)]
    (tmp_path / "posts.txt").write_text("\n".join(lines))
    fields = miniature("style", tiny, None).model_dump(mode="json")
    fields["members"][0] |= {"epochs": 25, "head_lr": 0.01}
    run = open_run(tmp_path / "run", parse_recipe(fields, "test"), texts=tmp_path / "posts.txt")
    model = Emphasizer.load(train(run))
    assert bold(model("try Fig & Elm today")) == ["Fig & Elm"]
    assert bold(model("we shut at 7")) == []
    held_out = read_held_out_lines(run.folder)
    (result,) = read_report(run.model_folder).phrases
    assert len(held_out) == len(lines)
    assert result.figures["Exact"] == round(100 * sum(e.is_exact for e in held_out) / len(lines), 1)
    assert not any(b"we shut" in path.read_bytes() for path in run.model_folder.glob("*.json"))


def test_a_graph_that_the_default_model_has_too_is_shipped_once(tmp_path, monkeypatch):
    monkeypatch.setattr(shipping, "ASSETS", tmp_path)
    shipping.ship(ASSETS / "models" / "fast", "fast")
    shipping.ship(ASSETS / "models" / "fast", "prose")
    assert len(list(tmp_path.rglob("*.onnx"))) == 1
    assert Emphasizer.load(tmp_path / "models" / "prose")("Go far").selection


@pytest.mark.parametrize("name", SHIPPED_MODELS)
def test_each_shipped_model_is_what_its_preset_built(name):
    assert parse_recipe(read_report(ASSETS / "models" / name).recipe, name) == load_recipe(name)
