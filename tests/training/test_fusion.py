import numpy as np
import pytest

from emphasis_core.models.configs import FusionConfig
from emphasis_core.models.fusion import fuse, fusion_weights, with_pools
from emphasis_core.models.protocol import normalize
from training.data.sources import SAMPLE, read_data
from training.evaluation.metric import Matches
from training.learning.fusion import cross_validate_fusion, fit_fusion
from training.recipes.parts import FusionRecipe

A, B = np.array([0.8, 0.2], np.float32), np.array([0.4, 0.6], np.float32)


def test_the_fusion_finds_the_informative_member_among_noisy_ones():
    examples, rng = read_data(SAMPLE).train, np.random.default_rng(0)
    predictions = [
        {f"noise-{n}": normalize(rng.random(len(e.tokens)) ** 3) for n in range(5)}
        | {"informed": normalize(e.shares + 0.2)}
        for e in examples
    ]
    config = fit_fusion(predictions, examples, FusionRecipe(), seed=0)
    assert fusion_weights(config, config.members)[config.members.index("informed")] > 0.9
    gold = [example.shares for example in examples]
    fused = Matches.of(gold, cross_validate_fusion(predictions, examples, FusionRecipe(), seed=0))
    average = Matches.of(gold, [np.mean(list(text.values()), axis=0) for text in predictions])
    assert fused.gain_over(average).low > 5


def test_pools_are_renormalised():
    assert with_pools(np.stack([A, B]))[2:] == pytest.approx(
        np.array([[0.6, 0.4], [4 / 7, 3 / 7], [2 / 3, 1 / 3]])
    )


def test_a_subset_rescales_the_weights_that_remain():
    config = FusionConfig(members=("a", "b"), logits=tuple(np.log([4, 2, 1, 2, 1])))
    assert fusion_weights(config, ["b"]) == pytest.approx([2 / 6, 1 / 6, 2 / 6, 1 / 6])
    assert fuse(config, {"b": B}) == pytest.approx(B)
    assert fuse(config, {"a": A, "b": B})[0] == pytest.approx(
        0.4 * 0.8 + 0.2 * 0.4 + 0.1 * 0.6 + 0.2 * 4 / 7 + 0.1 * 2 / 3
    )


def test_a_fusion_learns_to_sharpen_members_that_are_too_flat():
    examples = read_data(SAMPLE).train
    predictions = [{"flat": normalize((e.shares + 1e-4) ** 0.5)} for e in examples]
    recipe = FusionRecipe(sharpen=True, epochs=200)
    config = fit_fusion(predictions, examples, recipe, seed=0)
    assert config.sharpness == pytest.approx(2, abs=0.3)
    assert fuse(config, predictions[0]) == pytest.approx(normalize(examples[0].shares), abs=0.02)
    assert fit_fusion(predictions, examples, FusionRecipe(), seed=0).sharpness == 1
