import pytest
import torch

from emphasis_core.locations import ASSETS
from emphasis_core.models.settings import HeadSettings
from emphasis_core.networks.head import Head, softmax_with_dropout
from emphasis_core.networks.tagger import BUILT_IN, TAGS, open_tagger
from emphasis_core.networks.token_features import TokenFeatures, token_features
from emphasis_core.networks.weights import load_weights, save_weights
from emphasis_core.text.passage import Passage


def test_dropout_removes_whole_inputs_but_never_all():
    torch.manual_seed(0)
    draws = torch.stack([softmax_with_dropout(torch.zeros(3), 0.8) for _ in range(200)])
    torch.testing.assert_close(draws.sum(dim=1), torch.ones(200))
    assert set((draws > 0).sum(dim=1).tolist()) == {1, 2, 3}


@pytest.mark.parametrize("output", ["softmax", "sigmoid"])
def test_padding_does_not_reach_a_short_passage(output):
    torch.manual_seed(0)
    head = Head(HeadSettings(bilstm=True, word_shapes=True, output=output), 2, 8).eval()
    features = token_features(
        [
            Passage.from_tokens(t.split())
            for t in ("Go on", "Extraordinarily long words follow here")
        ],
        None,
    )
    vectors, cpu = torch.randn(7, 2, 8), torch.device("cpu")
    alone = head(vectors[:2], TokenFeatures.join(features[:1], cpu))[0]
    torch.testing.assert_close(head(vectors, TokenFeatures.join(features, cpu))[0, :2], alone)
    with torch.no_grad():
        (strengths,) = head.predict(vectors[:2], TokenFeatures.join(features[:1], cpu), True)
    assert ((strengths > 0) & (strengths < 1)).all()


def test_the_shipped_tagger_tags():
    (tags,) = open_tagger(BUILT_IN, ASSETS).tag(
        [Passage.from_tokens(["You", "can", "change", "the", "world", "."])]
    )
    assert [TAGS[tag] for tag in tags] == ["PRP", "MD", "VB", "DT", "NN", "."]


def test_a_spacy_pipeline_that_is_not_installed_is_named():
    with pytest.raises(ValueError, match="spacy download en_core_none"):
        open_tagger("en_core_none", ASSETS)


@pytest.mark.parametrize(
    ("precision", "error"), [("float32", 0), ("float16", 2e-3), ("int8", 2e-2)]
)
def test_weights_survive_each_precision(tmp_path, precision, error):
    torch.manual_seed(0)
    weights = {
        "matrix": torch.randn(6, 40),
        "zeros": torch.zeros(2, 2),
        "scalar": torch.tensor(0.5),
    }
    save_weights(tmp_path / "w.safetensors", weights, precision)
    torch.testing.assert_close(
        load_weights(tmp_path / "w.safetensors"), weights, atol=error, rtol=0
    )
