import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from emphasis_core import EmphasisError, Emphasizer
from emphasis_core.loading import open_model
from emphasis_core.models.catalog import Entry
from emphasis_core.networks.weights import load_weights
from tests.support.making import FEW_TEXTS, open_run, recipe
from tests.support.tiny import FAMILIES
from training.analysis.stored import read_analysis
from training.data.sources import SAMPLE, Data, read_data
from training.evaluation.report import read_report
from training.learning.encoding import EncodedCorpus
from training.learning.member import MemberLearner
from training.pipeline import train
from training.runs.run import Run
from training.runs.trial import Trial


def test_all_families_train_save_load_and_fuse(fused_run):
    entry, report = Entry.read("run", fused_run.model_folder), read_report(fused_run.model_folder)
    assert {b.family for b in entry.backbones} == {
        "BERT",
        "GPT-2",
        "RoBERTa",
        "XLM-RoBERTa",
        "XLNet",
        "XLM",
        "T5",
        "ModernBERT",
    }
    assert list(report.fusion_weights)[-3:] == ["mean", "max", "min"]
    assert len(report.fusion_weights) == len(FAMILIES) * 2 + 3
    assert report.results[0].out_of_fold["mean"].value > 60  # Random order scores about 45.
    reloaded = open_model(entry.folder).predict([example.passage for example in fused_run.data.dev])
    assert np.concatenate(reloaded) == pytest.approx(
        np.concatenate(read_analysis(entry.folder).system.scores), abs=1e-3
    )
    assert "model-labelled" in (entry.folder / "README.md").read_text()


def test_every_member_finds_the_same_words(fused_run):
    for member in Entry.read("run", fused_run.model_folder).members:
        words = Emphasizer.load(member.folder)("Stay wildly curious").words
        assert [(w.text, w.start, w.end) for w in words] == [
            ("Stay", 0, 4),
            ("wildly", 5, 11),
            ("curious", 12, 19),
        ]


@pytest.mark.parametrize("tuning", ["lora", "full"])
@pytest.mark.parametrize("family", [*FAMILIES, "llama", "bart"])
def test_a_saved_member_predicts_what_it_did_in_training(tiny, tmp_path, family, tuning):
    defaults = {"tuning": tuning, "backbone_lr": 0.01, "reading": {"layers": [1, 2]}}
    run = open_run(
        tmp_path, recipe(tiny(family), system="member", stop_after_fold=1, defaults=defaults)
    )
    member = open_model(train(run))
    served = member.predict([example.passage for example in run.held_out])
    assert np.concatenate(served) == pytest.approx(
        np.concatenate(Trial(run, family, 1, {}).out_of_fold()), abs=1e-4
    )
    stored = [
        name
        for name in load_weights(run.model_folder / "weights.safetensors")
        if ".backbone." in name
    ]
    assert stored
    assert all(("lora_" in name) == (tuning == "lora") for name in stored)
    assert not any(".2." in name for name in stored)  # That layer is never read.


def test_the_backbone_is_frozen_for_the_first_epoch_only(tiny):
    (member,) = recipe(tiny("bert"), defaults={"tuning": "full"}).members
    learner = MemberLearner(member, EncodedCorpus(member, read_data(SAMPLE).train, "built-in"))
    weight = learner.tuned["encoder.layer.0.output.dense.weight"]
    original = weight.clone()
    assert [torch.equal(weight, original) for _ in learner.fit(range(20))] == [True, False]


def test_no_text_is_predicted_by_a_model_that_trained_on_it(tiny, tmp_path, monkeypatch):
    fit, predict, predicted = MemberLearner.fit, MemberLearner.predict, set()
    texts = read_data(FEW_TEXTS).train
    texts += texts[:8]

    def watched_fit(learner, indices, _checkpoints):
        learner.seen = {texts[index].key for index in indices}
        return fit(learner, indices)

    def watched_predict(learner, indices):
        assert not learner.seen & {texts[index].key for index in indices}
        predicted.update(indices)
        return predict(learner, indices)

    monkeypatch.setattr(MemberLearner, "fit", watched_fit)
    monkeypatch.setattr(MemberLearner, "predict", watched_predict)
    train(
        Run.open(
            tmp_path, recipe(tiny("bert"), folds=3), Data(texts, None, "test"), lambda event: None
        )
    )
    assert predicted == set(range(len(texts)))


def test_a_search_prunes_and_keeps_only_its_best_sets(tiny, tmp_path):
    search = {"trials": 8, "keep": 2, "ranges": {"head_lr": [1e-6, 0.03]}}
    run = open_run(tmp_path, recipe(tiny("bert"), search=search), texts=SAMPLE)
    report = read_report(train(run))
    complete = sorted(
        (trial for trial in report.trials if not trial.pruned), key=lambda trial: -trial.score
    )
    assert [trial.number for trial in report.trials] == list(range(1, 9))
    assert 2 <= len(complete) < 8
    assert [member.trial for member in report.members] == [trial.number for trial in complete[:2]]
    assert len({path.parent for path in tmp_path.glob("trials/*/*/*.weights.safetensors")}) == 2


def test_frozen_features_are_computed_once(tiny, home):
    (member,) = recipe(tiny("gpt2")).members
    examples = read_data(SAMPLE).train[:7]

    def features():
        return [text.vectors for text in EncodedCorpus(member, examples, "built-in").gold]

    first = features()
    written = {path: path.stat().st_mtime_ns for path in home.glob("features/gpt2-*/*.npy")}
    torch.testing.assert_close(features(), first)
    assert written
    assert {path: path.stat().st_mtime_ns for path in home.glob("features/gpt2-*/*.npy")} == written


def test_a_run_refuses_another_recipe_other_data_and_a_newer_format(tiny, tmp_path):
    run, rival = (open_run(tmp_path, recipe(tiny("bert"), seed=seed)) for seed in (0, 1))
    run.begin()
    with pytest.raises(EmphasisError, match="another recipe"):
        open_run(tmp_path, rival.recipe)
    with pytest.raises(EmphasisError, match="another recipe"):
        train(rival)
    with pytest.raises(EmphasisError, match="other data"):
        Run.open(tmp_path, run.recipe, Data(run.data.train[1:], None, ""), print)
    record = json.loads((tmp_path / "run.json").read_text())
    (tmp_path / "run.json").write_text(json.dumps(record | {"format_version": 99}))
    with pytest.raises(EmphasisError, match="newer release"):
        open_run(tmp_path, run.recipe)


def test_a_misspelt_backbone_leaves_the_folder_free(tiny, tmp_path):
    with pytest.raises(EmphasisError, match="Cannot get the backbone team/misspelt"):
        train(open_run(tmp_path, recipe("team/misspelt")))
    assert train(open_run(tmp_path, recipe(tiny("bert")))).is_dir()


def test_a_refitted_member_stores_no_fold_weights(tiny, tmp_path):
    train(open_run(tmp_path, recipe(tiny("bert"), serve="refit")))
    stored = [path.name for path in tmp_path.glob("trials/*/*/*.weights.*")]
    assert stored == ["refit.weights.safetensors"]


def test_a_member_made_with_other_folds_is_refused(fused_run):
    record = read_report(fused_run.model_folder).trials[0]
    swapped = replace(fused_run, splits=fused_run.splits[::-1])
    with pytest.raises(EmphasisError, match="other folds"):
        Trial(swapped, record.backbone, record.number, record.parameters).out_of_fold()
