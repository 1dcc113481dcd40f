import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from emphasis_core.loading import open_model
from emphasis_core.models.settings import LayerRange
from emphasis_core.networks.backbone import Backbone
from tests.support.making import open_run, recipe
from tests.support.tiny import FAMILIES
from training.data.sources import SAMPLE, read_data
from training.evaluation.report import read_report
from training.learning import precision
from training.learning.features import encode
from training.pipeline import train
from training.runs.events import read_events
from training.runs.trial import Trial

CPU = torch.device("cpu")


@pytest.fixture
def bfloat16_processor(monkeypatch):
    """Torch emulates the instructions where they are missing."""
    monkeypatch.delenv("EMPHASIS_FLOAT32")
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})


def test_only_the_backbone_trains_in_bfloat16(tiny, tmp_path, monkeypatch, bfloat16_processor):
    """Apple's GPUs narrow a linear map's output, and their LSTM then refuses it."""
    seen, forward = set(), torch.nn.LSTM.forward

    def watched(lstm, inputs):
        seen.add((inputs.dtype, torch.is_autocast_enabled("cpu")))
        return forward(lstm, inputs)

    monkeypatch.setattr(torch.nn.LSTM, "forward", watched)
    defaults = {"tuning": "lora", "ranking_weight": 0.5}
    train(open_run(tmp_path, recipe(tiny("roberta"), system="member", defaults=defaults)))
    first, second = [event.loss for event in read_events(tmp_path) if event.kind == "epoch"][:2]
    assert second < first
    assert seen == {(torch.float32, False)}


def test_bfloat16_needs_the_instructions_and_can_be_refused(bfloat16_processor, monkeypatch):
    assert precision.uses_bfloat16(CPU)
    with monkeypatch.context() as patch:
        patch.setenv("EMPHASIS_FLOAT32", "1")
        assert not precision.uses_bfloat16(CPU)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True})
    assert not precision.uses_bfloat16(CPU)


@pytest.mark.parametrize("family", FAMILIES)
def test_vectors_read_in_bfloat16_are_close_to_exact(family, tiny, bfloat16_processor):
    backbone, reading = Backbone(str(tiny(family))), LayerRange(layers=(1, 2), layer_norm=True)
    passages = [example.passage for example in read_data(SAMPLE).train[:4]]
    exact = backbone.read([backbone.split(passage) for passage in passages], reading)
    narrow = torch.cat(encode(backbone, reading, passages))
    assert narrow.dtype == torch.float32
    assert 0 < (narrow - exact).abs().mean() < 0.02


@pytest.mark.parametrize("tuning", ["lora", "full"])
def test_a_member_tuned_in_bfloat16_is_served_as_it_was_scored(
    tuning, tiny, tmp_path, bfloat16_processor
):
    defaults = {"tuning": tuning, "frozen_epochs": 1, "backbone_lr": 1e-3}
    plan = recipe(tiny("roberta"), system="member", stop_after_fold=1, defaults=defaults)
    run = open_run(tmp_path, plan)
    served = open_model(train(run)).predict([example.passage for example in run.held_out])
    scored = Trial(run, "roberta", 1, {}).out_of_fold()
    assert np.concatenate(served) == pytest.approx(np.concatenate(scored), abs=0.02)


def test_teachers_label_in_bfloat16(tiny, tmp_path, monkeypatch, bfloat16_processor):
    texts = tmp_path / "texts.txt"
    texts.write_text("Otters chase lanterns.\nViolins outlive harbours.")
    student = {
        "backbone": str(tiny("bert")),
        "tuning": "lora",
        "teaching": {"teachers": ["roberta"]},
    }
    plan = recipe(
        system="member",
        stop_after_fold=1,
        members=[student],
        teachers=[{"backbone": str(tiny("roberta"))}],
        unlabelled={"sources": [str(texts)]},
    )
    monkeypatch.setenv("EMPHASIS_HOME", str(tmp_path))
    report = read_report(train(open_run(tmp_path / "run", plan)))
    shards = map(load_file, tmp_path.glob("labels/*/*.safetensors"))
    assert [scores.sum() for shard in shards for scores in shard.values()] == pytest.approx(
        [4 * 0.28] * 2, abs=1e-5
    )
    assert report.unlabelled[0].texts == 2


@pytest.mark.parametrize("finished", ["fused_run", "two_stage_run"])
def test_only_a_teachers_backbone_is_narrowed(finished, request, monkeypatch):
    model = open_model(request.getfixturevalue(finished).model_folder)
    passages = [example.passage for example in read_data(SAMPLE).train[:4]]
    exact = np.concatenate(model.predict(passages))
    monkeypatch.setattr(Backbone, "read", torch.autocast("cpu", enabled=False)(Backbone.read))
    with torch.autocast("cpu", torch.bfloat16):
        assert np.concatenate(model.predict(passages)) == pytest.approx(exact, abs=1e-6)
