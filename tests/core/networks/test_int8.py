import pytest
import torch
from torch import nn

from emphasis_core.models.settings import LayerRange
from emphasis_core.networks import backbone as backbones
from emphasis_core.networks.backbone import Backbone
from emphasis_core.networks.int8 import Int8Linear, has_int8
from emphasis_core.text.splitting import split_text
from tests.support.tiny import FAMILIES, OTHER_FAMILIES

pytestmark = pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="needs an x86 processor")

READING = LayerRange(layers=(1, 2), layer_norm=True)


def error(rounded, exact):
    return ((rounded - exact).norm() / exact.norm()).item()


@pytest.fixture(params=[256, 24, 7])
def linear(request):
    torch.manual_seed(0)
    return nn.Linear(request.param, 48).requires_grad_(False)


def test_outputs_and_gradients_are_close_to_exact(linear):
    inputs, pull = torch.randn(2, 5, linear.in_features, requires_grad=True), torch.randn(2, 5, 48)
    exact, rounded = linear(inputs), Int8Linear(linear.weight, linear.bias)(inputs)
    assert 0 < error(rounded, exact) < 0.03
    assert error(*(torch.autograd.grad(own, inputs, pull)[0] for own in (rounded, exact))) < 0.03


def test_a_piece_is_rounded_by_its_own_size(linear):
    rounded, inputs = Int8Linear(linear.weight, linear.bias), torch.randn(3, linear.in_features)
    inputs[1], inputs[2] = 1000 * inputs[1], 0
    together = rounded(inputs)
    torch.testing.assert_close(together[:1], rounded(inputs[:1]))
    torch.testing.assert_close(together[2], linear.bias)


def test_one_huge_feature_does_not_round_the_others_away(monkeypatch):
    torch.manual_seed(0)
    weight, inputs = torch.randn(48, 256), torch.randn(8, 256)
    weight[:, 9], inputs[:, 9] = 0, 60
    rotated = error(Int8Linear(weight, None)(inputs), inputs @ weight.T)
    monkeypatch.setattr("emphasis_core.networks.int8._ROTATED_TOGETHER", 1)
    assert rotated < error(Int8Linear(weight, None)(inputs), inputs @ weight.T) / 2


@pytest.mark.parametrize("family", FAMILIES + OTHER_FAMILIES)
def test_every_family_reads_in_int8(family, tiny):
    exact, rounded = (Backbone(str(tiny(family)), int8=int8) for int8 in (None, READING))
    pieces = [exact.split(split_text("Don't stop the music now")[0].passage)]
    assert 0 < error(rounded.read(pieces, READING), exact.read(pieces, READING)) < 0.05


def test_layers_that_are_never_run_are_not_converted(tiny):
    layers = Backbone(str(tiny("bert")), int8=READING).model.encoder.layer
    assert [type(layer.output.dense) for layer in layers] == [Int8Linear, Int8Linear, nn.Linear]


def test_a_device_without_int8_reads_exactly(tiny, monkeypatch):
    assert not has_int8(torch.device("cuda"))
    monkeypatch.setattr(backbones, "has_int8", lambda device: False)
    backbone = Backbone(str(tiny("bert")), int8=READING)
    assert not backbone.is_int8
    assert not any(isinstance(module, Int8Linear) for module in backbone.model.modules())
