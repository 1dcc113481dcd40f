import math

import numpy as np
import pytest
import torch

from emphasis_core.selection.spans import Links
from training.data.example import Example
from training.evaluation.metric import Matches, match
from training.evaluation.selection import SelectionTask
from training.learning.loop import Schedule
from training.learning.losses import ranking_loss, sigmoid_loss, softmax_loss


def test_gold_ties_all_count_and_short_texts_do_not():
    gold, predicted = np.array([0.9, 0.5, 0.5, 0.1]), np.array([0.2, 0.1, 0.4, 0.3])
    assert [match(gold, predicted, m) for m in (1, 2, 3)] == [0, 1 / 2, 2 / 3]
    assert math.isnan(match(gold, predicted, 4))
    assert Matches.of([gold], [predicted]).mean == pytest.approx(100 * (1 / 2 + 2 / 3) / 3)


def test_a_paired_bootstrap_sees_a_gain_that_separate_intervals_hide():
    base = np.random.default_rng(0).uniform(0, 0.9, (200, 1)).repeat(4, axis=1)
    worse, better = Matches(base), Matches(base + 0.01)
    assert better.estimates()["mean"].low < worse.mean
    gain = better.gain_over(worse)
    assert (gain.low, gain.value, gain.high) == (1, 1, 1)


def test_losses_match_worked_examples_and_ignore_padding():
    logits = torch.tensor([[0.0, math.log(3), 99.0]])
    batch = logits, torch.tensor([[0.5, 0.0, 0.0]]), torch.tensor([[True, True, False]])
    assert softmax_loss(*batch).item() == pytest.approx(math.log(4))
    assert ranking_loss(*batch).item() == pytest.approx(math.log(4))
    assert sigmoid_loss(*batch).item() == pytest.approx((math.log(2) + math.log(4)) / 2)


@pytest.mark.parametrize("loss", [softmax_loss, ranking_loss])
def test_a_text_that_nobody_marked_teaches_nothing(loss):
    logits = torch.ones(1, 3, requires_grad=True)
    loss(logits, torch.zeros(1, 3), torch.tensor([[True, True, False]])).backward()
    assert logits.grad.tolist() == [[0, 0, 0]]


def test_the_rate_warms_up_and_then_decays():
    assert [Schedule(1, warm_up=0.2).rate(p) for p in (0.1, 0.2, 0.6, 1)] == pytest.approx(
        [0.5, 1, 0.5, 0]
    )


def test_the_fitted_rule_finds_how_many_words_each_text_needs():
    tokens, rest = ("a", "b", "c", "d", "e", "f"), ("OO", "OO")
    examples = [
        Example(tokens, tokens, ("BB", "OO", "OO", "OO", *rest)),
        Example(tokens, tokens, ("BO", "OO", "BB", "II", *rest)),
    ]
    scores = [np.array([0.5, 0.1, 0.32, 0.08, 0, 0]), np.array([0.28, 0.02, 0.4, 0.3, 0, 0])]
    task = SelectionTask.of(examples, [2 * own for own in scores])
    task.links = [Links(each.document, {}, {}) for each in task.links]  # Each word stands alone.
    assert task.compare(task.best_rule()) == {"rule": 100, "top-1": 66.67, "top-2": 75, "top-3": 80}
