import pytest
import torch

from emphasis_core.locations import ASSETS
from emphasis_core.models.settings import HeadSettings
from emphasis_core.networks.head import Head, length_mask
from emphasis_core.networks.head_stack import HeadStack
from emphasis_core.networks.tagger import BUILT_IN, open_tagger
from emphasis_core.networks.token_features import TokenFeatures, token_features
from emphasis_core.text.splitting import split_text


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"tag_size": 0, "character_size": 0},
        {"word_shapes": True, "bilstm": True},
        {"word_shapes": True, "line_place": True, "bilstm": True, "character_size": 0},
    ],
)
@torch.inference_mode()
def test_a_stack_gives_what_each_head_gives(settings):
    torch.manual_seed(0)
    heads = [Head(HeadSettings(hidden_size=12, **settings), 3, 8).eval() for _ in range(3)]
    for parameter in (parameter for head in heads for parameter in head.parameters()):
        parameter.normal_(0, 0.3)
    texts = ("Go", "Don't stop the extraordinarily loud music", "Aim a bit higher")
    passages, tagger = (
        [split_text(text)[0].passage for text in texts],
        open_tagger(BUILT_IN, ASSETS),
    )
    features = TokenFeatures.join(token_features(passages, tagger), torch.device("cpu"))
    vectors, real = torch.randn(len(features.tags), 3, 8), length_mask(features.lengths)
    each = torch.stack([head(vectors, features) for head in heads])
    torch.testing.assert_close(HeadStack(heads)(vectors, features)[:, real], each[:, real])
