import numpy as np
import pytest

from emphasis_core import EmphasisError
from emphasis_core.models.member import Member
from tests.support.making import open_run, recipe
from training.events import read_events
from training.members.learner import MemberLearner
from training.pipeline import train
from training.results.report import read_report
from training.search.trial import Trial
from training.teaching import teachers
from training.teaching.unlabelled import unlabelled_texts

NOUNS = ("otters", "lanterns", "meadows", "violins", "harbours", "pebbles")
VERBS = ("chase", "outlive", "resemble", "puzzle", "follow")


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

    def watched(learner, member, material, lessons=()):
        taught.extend([lessons] if lessons else [])
        create(learner, member, material, lessons)

    monkeypatch.setattr(MemberLearner, "__init__", watched)
    tables = [{"backbone": str(tiny("roberta"))}]
    run = open_run(tmp_path / "run", student_recipe(tiny, texts, "roberta", teachers=tables))
    report = read_report(train(run))
    unlabelled = unlabelled_texts(run)
    for fold, (split, lessons) in enumerate(zip(run.splits, taught, strict=True), start=1):
        allowed = [
            passage
            for passage, origin in zip(unlabelled.passages, unlabelled.origins, strict=True)
            if origin is None or origin in split.train
        ]
        weights = Trial(run, "roberta", 1, {}).weights(fold)
        teacher = teachers.write_member(
            tmp_path / str(fold), run.recipe.teachers[0], [weights], "built-in", "float32"
        )
        assert len(allowed) < len(unlabelled.passages)
        assert np.concatenate([lesson.targets[:, 0] for lesson in lessons]) == pytest.approx(
            np.concatenate(teacher.predict(allowed)), abs=0.01
        )
    assert report.results[0].out_of_fold["mean"].value > 60  # Random order scores about 45.


def test_labelling_resumes_at_the_chunk_where_it_stopped(
    tiny, texts, tmp_path, fused_run, monkeypatch
):
    monkeypatch.setattr(teachers, "CHUNK", 100)
    labelled, predict = [], Member.predict

    def watched(member, passages):
        if len(labelled) == 1 and not stopped:
            stopped.append(True)
            raise KeyboardInterrupt
        labelled.append(len(passages))
        return predict(member, passages)

    stopped = []
    monkeypatch.setattr(Member, "predict", watched)
    teacher = str(fused_run.model_folder / "members" / "gpt2-1")
    run = open_run(tmp_path / "run", student_recipe(tiny, texts, teacher))
    with pytest.raises(KeyboardInterrupt):
        train(run)
    train(run)
    assert sum(labelled) == len(unlabelled_texts(run).texts) + len(run.data.dev)
    assert [e.epoch for e in read_events(run.folder) if e.kind == "epoch"] == [1, 2, 3] * 2


def test_a_damaged_chunk_of_labels_is_named(tiny, texts, tmp_path, fused_run):
    run = open_run(tmp_path / "run", student_recipe(tiny, texts, str(fused_run.model_folder)))
    arguments = (run, run.recipe.outside_teachers, unlabelled_texts(run).passages, 1, None)
    teachers.teachers_scores(*arguments)
    (chunk,) = run.folder.glob("labels/*/*.npy")
    chunk.write_bytes(chunk.read_bytes()[:200])
    with pytest.raises(EmphasisError, match=r"0\.npy is damaged\. Delete it"):
        teachers.teachers_scores(*arguments)
