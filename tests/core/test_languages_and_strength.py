import numpy as np
import pytest

from emphasis_core import Emphasizer
from emphasis_core.models.catalog import Entry, find_model
from emphasis_core.models.configs import FusionConfig
from emphasis_core.models.fusion import fuse
from tests.support.making import ROOT, open_run, recipe
from training.pipeline import train


def test_multilingual_knows_its_languages_and_needs_no_english_tags_or_case():
    entry = Entry.read("multilingual", find_model("multilingual"))
    config = entry.config
    assert {"de", "es", "ja", "no", "tr", "zh"} <= set(config.languages)
    assert (config.uncased, config.tagger) == (True, None)
    assert config.spans
    assert config.backbone.download_bytes <= 500e6
    assert sum(path.stat().st_size for path in entry.folder.iterdir()) <= 11e6
    assert config.dev_score >= 77


def test_an_uncased_member_reads_no_letter_case(tiny, tmp_path):
    head = {"tag_size": 0, "character_size": 0, "word_shapes": False}
    plan = recipe(tiny("bert"), system="member", defaults={"uncased": True, "head": head})
    model = Emphasizer.load(train(open_run(tmp_path, plan)))
    scores = [
        [word.score for word in model(text).words] for text in ("Der Mut hilft", "Der mut hilft")
    ]
    assert scores[0] == scores[1]


def test_strengths_compare_between_texts_so_a_dull_line_is_weaker(prose):
    news, thanks = prose("Revenue grew 23% to $4.2M."), prose("Thank you all for coming.")
    assert {word.text for word in news.top(2)} & {"23%", "$4.2M"}
    assert thanks.top(1)[0].strength < news.top(1)[0].strength


def test_a_model_with_only_shares_has_its_strengths_estimated():
    graph = Emphasizer.load(ROOT / "tests" / "releases" / "format-1" / "onnx")
    words = graph("Stay wildly curious today").words
    assert [w.strength for w in words] == pytest.approx([0.28 * 4 * w.score for w in words])


def test_the_fusion_keeps_its_members_total_strength():
    config = FusionConfig(members=("a", "b"), logits=(np.log(3), 0, 0, 0, 0), sharpness=0.8)
    fused = fuse(config, {"a": np.array([0.1, 0.1]), "b": np.array([0.8, 0.2])})
    assert fused.sum() == pytest.approx(0.75 * 0.2 + 0.25 * 1.0)
    assert fused[0] > fused[1]
