import csv
import json
import shutil

import pytest

from tests.support.making import FEW_TEXTS, ROOT, open_run, recipe
from tests.support.tiny import FAMILIES
from training.analysis.stored import read_analysis
from training.data.sources import SAMPLE, read_data
from training.evaluation.report import read_report
from training.pipeline import train
from training.runs.run import Run

GOLD = """\
S_0_0\tDream\tB|B|O
S_0_1\tbig\tO|I|O

S_1_0\tOnly\tO|O|O
S_1_1\tkindness\tB|B|B
S_1_2\ttruly\tO|O|I
S_1_3\tlasts\tO|B|I
S_1_4\t.\tO|O|O
"""


@pytest.fixture
def report(cli):
    return lambda *arguments: json.loads(cli("report", *arguments, "--json"))


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.txt").write_text(GOLD)
    return tmp_path / "gold.txt"


@pytest.fixture
def no_backbones(tmp_path, monkeypatch):
    """Or `--corpus` would run the shipped models whose backbones happen to be here."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))


def rows(record):
    return {row["name"]: row for row in record["ranking"]}


def test_the_shipped_bench_needs_no_corpus_and_no_backbone(
    report, cli, monkeypatch, tmp_path, no_backbones
):
    monkeypatch.setenv("EMPHASIS_CORPUS", str(tmp_path))
    record, stored = report(), read_report(ROOT / "assets/models/distfuse")
    means = [row["mean"] for row in record["ranking"]]
    assert means == sorted(means, reverse=True)
    backbones = {r.name: r.dev["mean"].value for r in stored.results if r.role == "backbone"}
    assert {name: rows(record)[name]["mean"] for name in backbones} == pytest.approx(
        backbones, abs=1e-3
    )
    assert set(record["agreement"]) == {loss["name"] for loss in record["loss_without"]}
    assert set(record["agreement"]) == set(backbones)
    ours = rows(record)["distfuse"]
    assert ("gpt2" in ours["clearly_above"], "plain average" in ours["clearly_above"]) == (
        True,
        False,
    )
    assert rows(record)["Published: DistFuse"]["clearly_above"] is None
    assert record["slices"][0]["gain"] == pytest.approx(
        ours["mean"] - max(backbones.values()), abs=2e-3
    )
    for facet in ("length", "part of speech"):
        assert sum(each["texts"] for each in record["slices"] if each["facet"] == facet) == 392
    assert ours["caveat"] == stored.caveats.dev != ""
    assert stored.caveats.dev in " ".join(cli("report").split())


def test_its_means_are_those_of_evaluate(report, cli, fused_run, gold, no_backbones):
    model = str(fused_run.model_folder)
    ranking = rows(report(model, "--corpus", gold))
    for name in (model, "fast"):
        evaluated = json.loads(cli("evaluate", gold, "--model", name, "--json"))
        shared = evaluated.keys() & ranking[name].keys()
        assert shared >= {"mean", "mean_low", "mean_high", "match_1", "match_4"}
        assert {key: ranking[name][key] for key in shared} == {k: evaluated[k] for k in shared}
    assert "too high for any model that was trained on these" in ranking["fast"]["caveat"]
    assert ranking.keys() == {model, "fast", "prose", "distfuse-small", "plain average", *FAMILIES}


def test_stored_means_are_those_of_evaluate_on_dev(report, cli, corpus):
    evaluated = json.loads(cli("evaluate", corpus / "dev.txt", "--model", "fast", "--json"))
    # Processors round differently.
    assert rows(report())["fast"]["mean"] == pytest.approx(evaluated["mean"], abs=0.2)


def test_a_run_on_a_new_backbone_is_ranked_and_set_beside_the_others(
    report, tiny, fused_run, tmp_path, monkeypatch
):
    monkeypatch.setenv("EMPHASIS_HOME", str(tmp_path))
    shutil.copytree(fused_run.model_folder, tmp_path / "runs/fused/model")
    plan = recipe(tiny("mpnet"), system="member")
    folder = train(open_run(tmp_path / "runs/new", plan, texts=SAMPLE))
    record = report("runs/fused")
    expected = read_report(folder).results[0].dev["mean"].value
    assert rows(record)["runs/new"]["mean"] == pytest.approx(expected, abs=1e-3)
    assert "distfuse" in record["unranked"]  # It was scored on other texts.
    assert "runs/new" in report()["unranked"]


def test_a_fusion_with_no_dev_set_is_taken_apart_on_its_held_out_texts(report, tiny, tmp_path):
    plan = recipe(tiny("bert"), tiny("distilbert"), serve="refit")
    folder = train(Run.open(tmp_path, plan, read_data(FEW_TEXTS), lambda _: None))
    ours = rows(record := report(folder))[str(folder)]
    held_out = read_report(folder).results[0].out_of_fold["mean"].value
    assert ours["mean"] == pytest.approx(held_out, abs=1e-3)
    assert list(record["agreement"]) == ["bert", "distilbert"]
    assert "trained again on all the texts" in ours["caveat"]
    assert ours["caveat"] in (folder / "README.md").read_text()
    assert read_analysis(folder).split == "held-out"


def test_an_older_folder_is_ranked_and_says_how_to_get_the_rest(report, cli):
    folder = ROOT / "tests/releases/format-1/finished"
    assert rows(report(folder)).keys() == {str(folder), "plain average", "tiny"}
    assert "Given the dev file" in " ".join(cli("report", folder).split())


def test_texts_that_match_cannot_judge_are_refused(refusal, tmp_path):
    (tmp_path / "dev.txt").write_text("S_0_0\tSo\tO\nS_0_1\tplain\tO\n")
    assert "no text that Match can judge" in refusal("report", "--corpus", tmp_path / "dev.txt")


def test_evaluate_writes_a_row_for_each_text(cli, refusal, gold, tmp_path):
    path = tmp_path / "rows.csv"
    scores = json.loads(cli("evaluate", gold, "--model", "fast", "--per-text", path, "--json"))
    written = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [row["text"] for row in written] == ["Dream big", "Only kindness truly lasts."]
    assert sum(float(row["match_1"]) for row in written) / 2 == scores["match_1"]
    assert "input file" in refusal("evaluate", gold, "--model", "fast", "--per-text", gold)
    assert gold.read_text() == GOLD
