import numpy as np
import pytest
import torch

from emphasis_core.loading import open_model
from emphasis_core.networks.fused_members import predict_each
from emphasis_core.networks.int8 import has_int8
from tests.support.making import open_run, recipe
from training.evaluation.report import read_report
from training.packaging.restore import restore
from training.pipeline import train
from training.runs.events import read_events
from training.runs.trial import Trial


@pytest.mark.parametrize("tuning", ["frozen", "lora", "full"])
def test_a_member_is_served_as_it_was_scored_whatever_its_batch(tuning, tiny, tmp_path):
    defaults = {"tuning": tuning, "int8_backbone": True, "frozen_epochs": 0, "backbone_lr": 1e-2}
    plan = recipe(tiny("roberta"), system="member", stop_after_fold=1, defaults=defaults)
    run = open_run(tmp_path, plan)
    member, passages = open_model(train(run)), [example.passage for example in run.held_out]
    assert member.backbone.is_int8 == (tuning != "full" and has_int8(torch.device("cpu")))
    served = np.concatenate(member.predict(passages))
    scored = np.concatenate(Trial(run, "roberta", 1, {}).out_of_fold())
    assert served == pytest.approx(scored, abs=0.02)
    alone = np.concatenate([member.predict([passage])[0] for passage in passages])
    assert served == pytest.approx(alone, abs=1e-6)
    if tuning == "lora":
        assert all(up.any() for _, up in member.folds[0][1].adapters.values())


def test_members_that_run_side_by_side_score_as_each_does_alone(tiny, tmp_path):
    plan = recipe(tiny("bert"), tiny("gpt2"), defaults={"int8_backbone": True})
    run = open_run(tmp_path, plan)
    members, passages = open_model(train(run)).members, [e.passage for e in run.held_out[:9]]
    together = predict_each(members, passages)
    assert list(together[0]) == list(members)
    for name, member in members.items():
        own = np.concatenate([scores[name] for scores in together])
        assert own == pytest.approx(np.concatenate(member.predict(passages)), abs=1e-6)


def test_a_restored_run_trains_only_what_its_folder_lacked(tiny, tmp_path):
    members = [{"backbone": str(tiny("bert"))}, {"backbone": str(tiny("gpt2")), "serve": "refit"}]
    plan = recipe(members=members, search={"trials": 2, "keep": 1})
    first = read_report(folder := train(open_run(tmp_path / "first", plan)))
    restore(run := open_run(tmp_path / "restored", plan), folder, first)
    second = read_report(train(run))
    assert {event.backbone for event in read_events(run.folder) if event.kind == "epoch"} == {
        "gpt2"
    }
    assert (second.trials, second.results) == (first.trials, first.results)
