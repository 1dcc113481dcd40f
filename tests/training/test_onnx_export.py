import numpy as np
import onnx
import pytest

from emphasis_core import Emphasizer
from emphasis_core.comparison.scoring import compare, find_ensemble
from emphasis_core.loading import open_model
from emphasis_core.models.configs import member_folder
from tests.support.making import open_run, recipe
from training.learning.int4 import rounded_to_int4
from training.pipeline import train
from training.runs.trial import Trial

HEAD = {"tag_size": 0, "character_size": 0, "hidden_size": 128}
# The last is longer than the distance at which T5's position bias stops changing.
TEXTS = ("Go", "Don't polish what you should throw away, or keep.", "Slowly, unremarkably " * 9)


@pytest.mark.parametrize(
    ("family", "tuning", "served"),
    [
        ("bert", "lora", {"serve": "refit"}),
        ("roberta", "frozen", {}),
        ("gpt2", "lora", {"stop_after_fold": 1}),
        ("t5", "full", {"serve": "refit"}),
    ],
)
def test_an_export_agrees_with_its_original_at_any_length(tiny, tmp_path, family, tuning, served):
    defaults = {"tuning": tuning, "head": HEAD, "backbone_lr": 0.01}
    exported, original = (
        Emphasizer.load(
            train(
                open_run(
                    tmp_path / export,
                    recipe(
                        tiny(family), system="member", export=export, defaults=defaults, **served
                    ),
                )
            )
        )
        for export in ("onnx", "safetensors")
    )
    for text in TEXTS:
        assert [w.score for w in exported(text).words] == pytest.approx(
            [w.score for w in original(text).words], rel=0.1, abs=0.002
        )


def test_a_fusion_in_four_bits_serves_what_its_heads_were_trained_on(tiny, tmp_path):
    families = ("bert", "t5", "gpt2")
    defaults = {"int4_backbone": True, "head": HEAD | {"output": "sigmoid"}}
    members = [{"backbone": str(tiny(family))} for family in families]
    members[0] |= {"name": "bert-lora", "tuning": "lora", "backbone_lr": 0.01}
    plan = recipe(members=members, export="onnx", stop_after_fold=1, defaults=defaults)
    run = open_run(tmp_path, plan)
    folder, passages = train(run), [example.passage for example in run.held_out]
    operators = set()
    for part in plan.members:
        member = member_folder(folder, f"{part.label}-1")
        trained = Trial(run, part.label, 1, {}).out_of_fold()
        served = open_model(member).predict(passages)
        assert np.concatenate(served) == pytest.approx(np.concatenate(trained), abs=0.02)
        operators |= {node.op_type for node in onnx.load(member / "model.onnx").graph.node}
    assert {"GatherBlockQuantized", "MatMulNBits"} <= operators
    rows = compare(find_ensemble(folder), TEXTS[1]).backbones
    assert [row.name for row in rows] == ["bert-lora", "t5", "gpt2"]


def test_rounding_twice_changes_nothing_more():
    rows = np.random.default_rng(0).normal(size=(8, 64)).astype(np.float32)
    rows[0] = 0
    once = rounded_to_int4(rows)
    assert np.abs(once - rows).max() <= np.abs(rows).max() / 8
    assert len(np.unique(once[1, :32])) <= 16
    np.testing.assert_array_equal(rounded_to_int4(once), once)
