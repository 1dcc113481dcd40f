from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from emphasis_core import Emphasizer
from emphasis_core.loading import open_model
from emphasis_core.models.catalog import find_model
from tests.support.making import FEW_TEXTS, open_run, recipe
from training.data.sources import SAMPLE, read_data
from training.distillation import labels
from training.distillation.unlabelled import unlabelled_texts
from training.evaluation.report import read_report
from training.jobs import estimate
from training.learning.member import MemberLearner
from training.learning.member_folder import write_member
from training.pipeline import train
from training.runs.events import read_events
from training.runs.trial import Trial
from training.search.study import Search

NOUNS = ("otters", "lanterns", "meadows", "violins", "harbours", "pebbles")
VERBS = ("chase", "outlive", "resemble", "puzzle", "follow")


@pytest.fixture(autouse=True)
def empty_label_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EMPHASIS_HOME", str(tmp_path))


@pytest.fixture
def texts(tmp_path):
    lines = [f"Some {a} {verb} {b}." for a in NOUNS for verb in VERBS for b in NOUNS if a != b]
    path = tmp_path / "texts.txt"
    path.write_text("\n".join(lines))
    return path


def student_recipe(tiny, texts, teacher, **changes):
    student = {
        "backbone": str(tiny("bert")),
        "tuning": "full",
        "epochs": 0,
        "backbone_lr": 1e-3,
        "teaching": {"teachers": [teacher], "epochs": 3, "batch_size": 16},
    }
    unlabelled = {"sources": [str(texts)], "variations": 1}
    return recipe(system="member", members=[student], unlabelled=unlabelled, **changes)


def test_each_fold_is_taught_by_a_teacher_that_never_saw_its_held_out_texts(
    tiny, texts, tmp_path, monkeypatch
):
    taught, create = [], MemberLearner.__init__

    def watched(learner, member, corpus, encoded=()):
        taught.extend([encoded] if encoded else [])
        create(learner, member, corpus, encoded)

    monkeypatch.setattr(MemberLearner, "__init__", watched)
    tables = [{"backbone": str(tiny("roberta"))}]
    plan = student_recipe(tiny, texts, "roberta", teachers=tables)
    run = open_run(tmp_path / "run", plan, texts=SAMPLE)
    report = read_report(train(run))
    unlabelled = unlabelled_texts(run)
    for fold, (split, encoded) in enumerate(zip(run.splits, taught, strict=True), start=1):
        allowed = [
            passage
            for passage, origin in zip(unlabelled.passages, unlabelled.origins, strict=True)
            if origin is None or origin in split.train
        ]
        weights = Trial(run, "roberta", 1, {}).weights(fold)
        write_member(tmp_path / str(fold), run.recipe.teachers[0], [weights], "built-in", "float32")
        teacher = open_model(tmp_path / str(fold))
        assert len(allowed) < len(unlabelled.passages)
        assert np.concatenate([text.targets for text in encoded]) == pytest.approx(
            np.concatenate(teacher.predict(allowed)), abs=0.01
        )
    assert report.results[0].out_of_fold["mean"].value > 60  # Random order scores about 45.


def test_no_text_is_labelled_twice_whether_a_run_resumes_or_another_begins(
    tiny, texts, tmp_path, fused_run, monkeypatch
):
    labelled, stopped, predict = [], [], labels.predict_each

    def watched(members, passages, **options):
        if len(labelled) == 3 and not stopped:
            stopped.append(True)
            raise KeyboardInterrupt
        labelled.append(len(passages))
        return predict(members, passages, **options)

    monkeypatch.setattr(labels, "predict_each", watched)
    plan = student_recipe(tiny, texts, str(fused_run.model_folder / "members" / "gpt2-1"))
    with pytest.raises(KeyboardInterrupt):
        train(run := open_run(tmp_path / "run", plan))
    train(run)
    train(open_run(tmp_path / "other", plan.model_copy(update={"stop_after_fold": 1})))
    assert sum(labelled) == len(set(unlabelled_texts(run).passages))
    assert [e.epoch for e in read_events(run.folder) if e.kind == "epoch"] == [1, 2, 3] * 2


def test_a_worker_needs_no_trial_to_share_the_labelling(
    tiny, texts, tmp_path, fused_run, monkeypatch
):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Search, "work", interrupt)
    teacher = str(fused_run.model_folder / "members" / "gpt2-1")
    run = open_run(tmp_path / "run", student_recipe(tiny, texts, teacher))
    with pytest.raises(KeyboardInterrupt):
        train(run)
    shards = map(load_file, tmp_path.glob("labels/*/*.safetensors"))
    assert sum(map(len, shards)) == len(set(unlabelled_texts(run).passages))


def test_a_damaged_shard_is_labelled_anew_and_each_teacher_has_its_own_labels(tmp_path):
    passages = [example.passage for example in read_data(SAMPLE).train[:3]]
    first = labels.mean_scores([find_model("fast")], passages, print)
    for shard in tmp_path.glob("labels/*/*.safetensors"):
        shard.write_bytes(shard.read_bytes()[:20])
    again, other = (labels.mean_scores([find_model(m)], passages, print) for m in ("fast", "prose"))
    assert np.concatenate(again) == pytest.approx(np.concatenate(first))
    assert np.concatenate(other) != pytest.approx(np.concatenate(first))


def test_distill_takes_any_model_and_its_card_says_what_it_learnt_from(
    tiny, texts, tmp_path, two_stage_run, cli
):
    student = recipe(tiny("bert"), system="member", defaults={"tuning": "lora"})
    (tmp_path / "student.toml").write_text(student.to_toml())
    folder = cli(
        *("distill", tmp_path / "student.toml", "--out", tmp_path / "run", "--corpus", FEW_TEXTS),
        *("--teacher", "fast", "--teacher", two_stage_run.folder, "--texts", texts),
    ).strip()
    card = (Path(folder) / "README.md").read_text()
    assert "| a file supplied by whoever trained this model | 150 | 0 |" in card
    assert "model-labelled texts, scored by `fast`" in card
    assert "the held-out scores are too high" in card
    assert "dev" not in card.split("## Recipe")[0].lower()  # This run had none.
    assert (
        len({shard.parent for shard in tmp_path.glob("labels/*/*.safetensors")}) == 2
    )  # Once for all the folds.
    assert len(Emphasizer.load(folder)("Stay wildly curious").words) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--teacher", "nobody"], "no model named 'nobody'"),
        (["--teacher", "fast", "--texts", "nowhere.txt"], "neither a file nor one of short-texts"),
        ([], "Name a model with --teacher"),
    ],
)
def test_a_refused_command_can_be_corrected_and_run_into_the_same_folder(
    tiny, texts, tmp_path, refusal, cli, arguments, message
):
    student = recipe(tiny("bert"), system="member", defaults={"tuning": "lora", "epochs": 1})
    (tmp_path / "student.toml").write_text(student.to_toml())
    command = [
        "distill",
        tmp_path / "student.toml",
        "--out",
        tmp_path / "run",
        "--corpus",
        FEW_TEXTS,
    ]
    assert message in refusal(*command, *arguments)
    assert cli(*command, "--teacher", "fast", "--texts", texts).strip().endswith("model")


def test_an_ensemble_is_no_student(tmp_path, refusal):
    assert "A student is one member" in refusal("distill", "quick", "--out", tmp_path)


def test_members_of_one_fusion_may_differ_in_trials_serving_and_teachers(tiny, texts, tmp_path):
    own = {"backbone": str(tiny("bert")), "tuning": "lora", "trials": 1, "serve": "refit"}
    members = [
        {"backbone": str(tiny("bert"))},
        own | {"name": "tuned"},
        own | {"name": "taught", "teaching": {"teachers": ["tuned"], "epochs": 1}},
    ]
    changes = {"search": {"trials": 2}, "unlabelled": {"sources": [str(texts)]}}
    fusion = open_model(train(open_run(tmp_path / "run", recipe(members=members, **changes))))
    assert {name: len(member.folds) for name, member in fusion.members.items()} == {
        "bert-1": 2,
        "bert-2": 2,
        "tuned-1": 1,
        "taught-1": 1,
    }
    assert len({member.backbone for member in fusion.members.values()}) == 1


def test_the_estimate_counts_labelling_and_teaching(tiny, texts, fused_run, monkeypatch):
    monkeypatch.setattr(estimate, "_time", lambda work: 1.0)  # A second for any timed step.
    examples = read_data(SAMPLE).train[:32]
    by_teacher = [
        estimate.estimate_seconds(student_recipe(tiny, texts, teacher), examples)
        for teacher in ("fast", str(fused_run.model_folder / "members" / "bert-1"))
    ]
    unlabelled = 150 + 32
    # Two folds of three epochs, where a batch of 16 takes a step for the head and for each layer.
    assert by_teacher[0] > 2 * 3 * unlabelled / 16 * (1 + 3)
    assert by_teacher[1] - by_teacher[0] == pytest.approx(3 * unlabelled / 32)


def test_the_estimate_gives_each_tuned_teacher_its_own_pass(tiny, tmp_path, monkeypatch):
    tunings = {"a": "frozen", "b": "frozen", "c": "lora", "d": "lora"}
    members = [{"backbone": str(tiny("bert")), "name": n, "tuning": t} for n, t in tunings.items()]
    teacher = train(open_run(tmp_path, recipe(members=members, serve="refit", stop_after_fold=1)))
    monkeypatch.setattr(estimate, "_pass_seconds", lambda width, layers, batch: len(batch))
    assert estimate._labelling_seconds([str(teacher)], read_data(SAMPLE).train) == 3


def test_a_teacher_may_itself_be_taught_by_a_fellow_teacher(tiny, texts, tmp_path):
    def taught_by(*names):
        teaching = {"teachers": names, "epochs": 1}
        return {"backbone": str(tiny("bert")), "tuning": "lora", "teaching": teaching}

    tables = [{"backbone": str(tiny("gpt2"))}, taught_by("gpt2") | {"name": "junior"}]
    chain = recipe(
        system="member",
        stop_after_fold=1,
        teachers=tables,
        members=[taught_by("gpt2", "junior")],
        unlabelled={"sources": [str(texts)]},
    )
    train(open_run(tmp_path / "run", chain))
    finished = [event.backbone for event in read_events(tmp_path / "run") if event.kind == "fold"]
    assert finished == ["gpt2", "junior", "bert"]
