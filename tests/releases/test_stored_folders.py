"""What a release has stored must keep opening. Never rewrite a fixture to make these pass."""

import json
import shutil
from pathlib import Path

import pytest

from emphasis_core import Emphasizer
from training.evaluation.report import read_report
from training.jobs.job import Job
from training.runs.events import read_events

FORMATS = sorted(Path(__file__).parent.glob("format-*"))

pytestmark = pytest.mark.parametrize("stored", FORMATS, ids=lambda folder: folder.name)


def assert_scores(model, stored, name, tolerance):
    for text, scores in json.loads((stored / "scores.json").read_text("utf-8"))[name].items():
        document = Emphasizer.load(model)(text)
        assert [word.score for word in document.words] == pytest.approx(scores, abs=tolerance)


def train(cli, stored, run):
    texts = stored / "texts.txt"
    cli("train", stored / "recipe.toml", "--out", run, "--corpus", texts, "--dev", texts)


@pytest.mark.parametrize("name", ["finished", "member", "onnx", "two-stage"])
def test_each_kind_of_model_gives_its_stored_scores(stored, name):
    assert_scores(stored / name, stored, name, 2e-3 if name == "onnx" else 1e-5)
    report = read_report(stored / name / ("model" if name == "finished" else ""))
    assert report.results[0].out_of_fold["mean"].value > 0


def test_span_models_give_their_stored_scores(stored):
    folders = sorted(stored.glob("span-*"))
    assert bool(folders) == (stored.name >= "format-3")
    for folder in folders:
        assert_scores(folder, stored, folder.name, 5e-3)
        assert read_report(folder).phrases[0].texts > 0


def test_a_fusion_of_graphs_gives_its_stored_scores(stored):
    folders = sorted(stored.glob("fused-graphs"))
    assert bool(folders) == (stored.name >= "format-4")
    for folder in folders:
        assert_scores(folder, stored, folder.name, 5e-3)


def test_a_finished_run_is_listed_and_is_not_trained_again(cli, stored, tmp_path):
    run = shutil.copytree(stored / "finished", tmp_path / "run")
    train(cli, stored, run)
    assert (Job(run).state, Job(run).recipe.search.trials) == ("finished", 2)
    assert read_events(run) == read_events(stored / "finished") != []


def test_a_half_finished_run_resumes_to_the_finished_model(cli, stored, tmp_path):
    run = shutil.copytree(stored / "half-finished", tmp_path / "run")
    before = len(read_events(run))
    train(cli, stored, run)
    folds = [(event.trial, event.fold) for event in read_events(run)[before:] if event.seconds]
    assert folds == [(2, 2)]
    assert_scores(run, stored, "finished", 2e-3)
