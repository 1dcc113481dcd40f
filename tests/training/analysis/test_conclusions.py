"""The conclusions claim no more than the figures beside them show."""

from types import SimpleNamespace

from emphasis_app.web.models.fusion import _line
from training.analysis.conclusions import where_fusion_helps, which_is_best
from training.evaluation.metric import Estimate


def row(name, kind, mean):
    """A lead of more than a point is real."""

    def gain_over(other):
        gain = mean - other.mean
        return Estimate(value=gain, low=gain - 1, high=gain + 1)

    return SimpleNamespace(name=name, kind=kind, mean=mean, gain_over=gain_over)


def best_of(**backbones):
    rows = [row(name, "backbone", mean) for name, mean in backbones.items()]
    return which_is_best(SimpleNamespace(ranking=[row("fused", "run", 80.5), *rows]))


def test_a_backbone_is_called_best_only_if_its_lead_is_real():
    assert best_of(bert=79.9, t5=79.2, gpt2=70).endswith(
        "No backbone alone is clearly best: bert has 79.9, and 1 other could be as good."
    )
    assert best_of(bert=79.86, t5=78).endswith("The best backbone alone is bert, at 79.9.")


def test_a_lead_is_real_over_the_others():
    assert "bert could be chance; over the other 2 it is real." in best_of(bert=80, t5=71, gpt2=70)
    assert "bert could be chance; over the other one it is real." in best_of(bert=80, t5=71)


def test_a_gain_that_only_just_clears_zero_is_not_called_clear():
    gain = Estimate(value=1, low=0.01, high=2)
    nouns = SimpleNamespace(title="nouns", gain=gain, is_clear=True)
    fusion = SimpleNamespace(slices=[nouns, nouns], best_backbone="bert")
    leaderboard = SimpleNamespace(ensemble=SimpleNamespace(name="fused"), fusion=fusion)
    assert where_fusion_helps(leaderboard).endswith("It helps on nouns.")


def test_a_difference_that_rounds_to_zero_has_no_minus():
    difference = Estimate(value=-0.004, low=-0.5, high=-0.001)
    assert difference.signed == "+0.00 (-0.50 to +0.00)"
    assert _line("bert", "bert", difference, is_clear=False).figure == "+0.0 (-0.5 to +0.0)"
