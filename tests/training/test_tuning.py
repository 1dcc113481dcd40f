import shutil

import pytest
import torch
from transformers import BertConfig, BertModel, MambaConfig, MambaModel

from emphasis_core import EmphasisError
from emphasis_core.models.settings import LayerRange
from emphasis_core.networks.backbone import Backbone
from emphasis_core.text.passage import Passage
from tests.support.making import recipe
from tests.support.tiny import SIZES
from training.data.sources import SAMPLE, read_data
from training.learning.encoding import EncodedCorpus
from training.learning.lower_layers import LowerLayers
from training.learning.member import MemberLearner


def learner_of(backbone, **settings):
    (member,) = recipe(backbone, defaults={"frozen_epochs": 0, **settings}).members
    torch.manual_seed(0)
    return MemberLearner(member, EncodedCorpus(member, read_data(SAMPLE).train, "built-in"))


def test_layers_below_the_first_tuned_one_are_left_alone(tiny):
    learner = learner_of(tiny("bert"), tuning="full", first_tuned_layer=3, epochs=1)
    list(learner.fit(range(8)))
    stored = {name.split(".")[3] for name in learner.weights() if name.startswith("backbone")}
    assert stored == {"2"}


@pytest.mark.parametrize(("everywhere", "maps"), [(False, 3), (True, 6)])
def test_adapters_go_only_into_the_layers_read(tiny, everywhere, maps):
    settings = {"lora_everywhere": everywhere, "reading": {"layers": [2, 2]}}
    tuned = learner_of(tiny("bert"), tuning="lora", **settings).tuned
    assert len(tuned) == 2 * maps
    assert all(name.startswith("encoder.layer.1.") for name in tuned)


def test_a_backbone_that_lora_cannot_adapt_gets_one_line(tiny, tmp_path):
    folder = shutil.copytree(tiny("bert"), tmp_path / "mamba")
    config = MambaConfig(vocab_size=200, hidden_size=16, num_hidden_layers=2)
    MambaModel(config).save_pretrained(folder)
    with pytest.raises(EmphasisError, match=r'^LoRA cannot adapt .*Use tuning = "frozen"'):
        learner_of(folder, tuning="lora")


def test_a_tokenizer_with_more_pieces_than_embeddings_gets_one_line(tiny, tmp_path):
    folder = shutil.copytree(tiny("bert"), tmp_path / "small")
    BertModel(BertConfig(vocab_size=50, **SIZES)).save_pretrained(folder)
    with pytest.raises(EmphasisError, match="embeddings for only 50"):
        learner_of(folder)


@pytest.mark.parametrize("family", ["bert", "xlm-roberta", "modernbert", "t5"])
def test_skipping_the_layers_under_the_adapters_changes_no_vector(tiny, family):
    backbone, reading = Backbone(str(tiny(family))), LayerRange(layers=(3, 3))
    lower = LowerLayers(backbone, reading)
    texts = (["Go"], ["Stay", "wildly", "curious", "."], ["Keep", "asking"])
    pieces = [backbone.split(Passage.from_tokens(tokens)) for tokens in texts]
    for batch in (pieces[:2], pieces[1:], pieces):
        with lower.skipped(backbone, batch):
            skipping = backbone.read(batch, reading)
        torch.testing.assert_close(skipping, backbone.read(batch, reading))
