"""These run where the backbones are in the Hub's cache. No test downloads one."""

import numpy as np
import pytest
import torch

from emphasis_core.models.catalog import Entry, find_model
from emphasis_core.models.checkpoints import is_at_hand, local_folder
from emphasis_core.models.settings import LayerRange
from emphasis_core.networks.backbone import Backbone
from emphasis_core.text.splitting import split_text
from training.analysis.measured import MeasuredModel
from training.analysis.measuring import analyse_model
from training.data.corpus import read_corpus

pytestmark = pytest.mark.backbones

EVERY = 49  # Eight texts, from all over dev.


def by_part(analysis):
    fusion = analysis.fusion
    return {"": analysis.system.strengths} | (fusion.members if fusion else {})


# In int8, one processor's last digits can round another way than those that were stored.
@pytest.mark.parametrize(
    ("name", "is_exact"), [("distfuse", False), ("two-stage", True), ("multilingual", True)]
)
def test_a_shipped_model_predicts_what_is_stored_with_it(name, is_exact, corpus):
    entry, dev = Entry.read(name, find_model(name)), read_corpus(corpus / "dev.txt")
    if not all(map(is_at_hand, entry.downloads)):
        pytest.skip(f"needs the backbones: run `emphasis suggest Go --model {name}`")
    stored, fresh = MeasuredModel.read(entry, dev).analysis, analyse_model(entry, dev[::EVERY])
    for part, strengths in by_part(fresh).items():
        expected = np.concatenate(by_part(stored)[part][::EVERY])
        errors = np.abs(np.concatenate(strengths) - expected)
        assert errors.max() < (2e-3 if is_exact else 0.12), part
        assert errors.mean() < 0.01, part
    if is_exact:
        assert fresh.system.hits == stored.system.hits[::EVERY]


@pytest.mark.parametrize(
    ("name", "width", "depth"),
    [
        ("distilbert/distilbert-base-uncased", 768, 6),
        ("sentence-transformers/all-mpnet-base-v2", 768, 12),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", 576, 30),
    ],
)
def test_a_family_with_no_quirks_is_read_word_by_word(name, width, depth):
    if not local_folder(name, None):
        pytest.skip(f"needs the backbone: run `hf download {name}`")
    backbone, layers = Backbone(name), LayerRange(layers=(3, 4), layer_norm=True)
    texts = ("the cat sleeps", "my old dog barks at every passing bicycle")
    pieces = [backbone.split(split_text(text)[0].passage) for text in texts]
    together = backbone.read(pieces, layers)
    assert (together.shape, backbone.depth) == ((11, 2, width), depth)
    torch.testing.assert_close(together[:3], backbone.read(pieces[:1], layers), atol=1e-3, rtol=0)
    nearness = torch.cosine_similarity(together[1].flatten(), together[3:].flatten(1))
    assert texts[1].split()[nearness.argmax()] == "dog"
