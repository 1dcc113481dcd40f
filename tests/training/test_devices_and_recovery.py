"""Faults that need a GPU, a full disk or a container, each brought about without one."""

import shutil

import numpy as np
import optuna
import pytest
import torch
from optuna.trial import TrialState

from emphasis_core import EmphasisError, Emphasizer, cores
from emphasis_core.loading import open_model
from emphasis_core.models.protocol import Model
from emphasis_core.models.settings import LayerRange
from emphasis_core.networks.backbone import Backbone
from emphasis_core.networks.devices import best_device
from tests.support.making import FEW_TEXTS, open_run, recipe
from training.data.sources import SAMPLE, read_data
from training.distillation import labels
from training.evaluation.report import read_report
from training.jobs.estimate import estimate_seconds
from training.jobs.queue import job_threads
from training.learning import features
from training.learning.precision import uses_bfloat16
from training.packaging.onnx_export import trace
from training.pipeline import train
from training.recipes.loading import load_recipe
from training.runs.run import Run
from training.search.storage import open_storage
from training.search.study import Search

PLAIN_HEAD = {"head": {"tag_size": 0, "character_size": 0}}


def student(tiny, tmp_path):
    (tmp_path / "texts.txt").write_text("Otters chase paper lanterns.\nViolins outlive harbours.")
    member = {"backbone": str(tiny("bert")), "tuning": "lora", "teaching": {"teachers": ["fast"]}}
    sources = {"sources": [str(tmp_path / "texts.txt")]}
    return recipe(system="member", stop_after_fold=1, members=[member], unlabelled=sources)


def test_an_onnx_export_leaves_the_member_on_its_device(tiny, tmp_path):
    from torch._lazy import ts_backend

    plan = recipe(tiny("bert"), system="member", stop_after_fold=1, defaults=PLAIN_HEAD)
    member = open_model(train(open_run(tmp_path, plan)))
    ts_backend.init()
    head = member.folds[0][0].to("lazy")
    trace(member)
    assert {parameter.device.type for parameter in head.parameters()} == {"lazy"}


def test_a_gpu_without_bfloat16_trains_in_float32(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda *_: False)
    monkeypatch.delenv("EMPHASIS_FLOAT32")
    assert not uses_bfloat16(torch.device("cuda"))


def test_labels_that_are_not_numbers_are_refused_and_not_saved(tiny, tmp_path, monkeypatch):
    class Overflowing(Model):
        def predict(self, passages):
            return [np.full(len(passage), np.nan, np.float32) for passage in passages]

    monkeypatch.setenv("EMPHASIS_HOME", str(tmp_path))
    monkeypatch.setattr(labels, "open_model", lambda _: Overflowing())
    with pytest.raises(EmphasisError, match="teacher gave scores that are not numbers"):
        train(open_run(tmp_path / "run", student(tiny, tmp_path)))
    assert not list(tmp_path.glob("labels/*/*.safetensors"))


def test_labelling_on_the_cpu_touches_no_gpu(monkeypatch):
    monkeypatch.setenv("EMPHASIS_DEVICE", "cpu")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda *_: pytest.fail("a GPU was started"))
    monkeypatch.setattr(
        torch.accelerator, "current_accelerator", lambda *_, **__: torch.device("cuda")
    )
    assert labels.mean_scores([], [], print) == []


@pytest.mark.parametrize(
    ("card", "expected"), [((7, 0), "cpu"), ((8, 9), "cuda"), ((10, 0), "cpu"), ((13, 0), "cuda")]
)
def test_a_card_that_the_build_does_not_support_is_passed_over(monkeypatch, card, expected):
    monkeypatch.delenv("EMPHASIS_DEVICE", raising=False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(
        torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_86", "sm_90a", "compute_120"]
    )
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: card)
    assert best_device().type == expected


def test_a_device_failure_is_not_called_a_damaged_model(fused_run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("EMPHASIS_DEVICE", "cuda:99")
        with pytest.raises(EmphasisError, match="device cuda:99 cannot be used"):
            best_device()

    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory")

    monkeypatch.setattr(torch.nn.Module, "to", fail)
    with pytest.raises(EmphasisError, match=r"The device \w+ failed: CUDA out of memory"):
        Emphasizer.load(fused_run.folder)


@pytest.mark.parametrize("appended_to", [False, True])
def test_half_a_line_in_the_journal_does_not_ruin_the_run(tiny, tmp_path, appended_to):
    run = open_run(tmp_path, recipe(tiny("bert"), search={"trials": 2}))
    run.begin()
    Search(run, run.recipe.members[0], open_storage(run, None))
    journal = tmp_path / "search.journal"
    record = journal.read_bytes()
    journal.write_bytes(record + record[:30] + record * appended_to)
    shutil.rmtree(train(run))
    assert len(read_report(train(run)).trials) == 2


@pytest.mark.parametrize("moment", ["epoch", "trial"])
def test_a_worker_that_was_given_up_for_dead_carries_on(tiny, tmp_path, moment):
    failed = []

    def give_up_once(event):
        if event.kind == moment and not failed:
            study = optuna.load_study(study_name=None, storage=open_storage(run, None))
            failed.append(study.tell(0, state=TrialState.FAIL))

    run = open_run(tmp_path, recipe(tiny("bert")), give_up_once)
    assert len(read_report(train(run)).trials) == len(failed) == 1


def test_a_run_refuses_a_dev_set_that_its_unlabelled_texts_overlap(tiny, tmp_path):
    plan = student(tiny, tmp_path)
    shutil.rmtree(train(open_run(tmp_path / "run", plan)))
    (tmp_path / "dev.txt").write_text("Otters **chase** paper lanterns!")
    resumed = Run.open(tmp_path / "run", plan, read_data(FEW_TEXTS, tmp_path / "dev.txt"), print)
    with pytest.raises(EmphasisError, match="1 of this run's unlabelled texts are close"):
        train(resumed)


def test_features_of_another_precision_are_not_reused(tiny, monkeypatch):
    backbone, passages = Backbone(str(tiny("bert"))), [read_data(SAMPLE).train[0].passage]
    (exact,) = features.frozen_features(backbone, LayerRange(), passages)
    monkeypatch.delenv("EMPHASIS_FLOAT32")
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    assert not torch.equal(features.frozen_features(backbone, LayerRange(), passages)[0], exact)


def test_jobs_take_the_containers_cores_or_the_owners_setting(monkeypatch, tmp_path):
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.delenv("CPU_CORES", raising=False)
    monkeypatch.setattr(cores, "CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    for quota, threads in (("max 100000", 63), ("400000 100000", 3)):
        (tmp_path / "cpu.max").write_text(quota)
        assert job_threads() == threads
    monkeypatch.setenv("CPU_CORES", "2")
    assert job_threads() == 1
    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    assert job_threads() == 7


def test_the_paper_preset_prunes_nothing(tiny, tmp_path):
    assert not load_recipe("paper").search.prune
    search = {"trials": 8, "keep": 1, "prune": False, "ranges": {"head_lr": [1e-5, 0.1]}}
    report = read_report(train(open_run(tmp_path, recipe(tiny("bert"), search=search))))
    assert [trial.pruned for trial in report.trials] == [False] * 8


def test_the_estimate_refuses_what_the_job_would(tiny):
    plan = recipe(tiny("xlnet"), system="member", export="onnx", defaults=PLAIN_HEAD)
    with pytest.raises(EmphasisError, match="XLNet backbone cannot be exported"):
        estimate_seconds(plan, read_data(SAMPLE).train)
