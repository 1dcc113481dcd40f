import pytest
import torch

from tests.support.making import recipe
from training.data.sources import SAMPLE, read_data
from training.learning.encoding import EncodedCorpus
from training.learning.losses import label_loss
from training.learning.member import MemberLearner
from training.learning.tuning import averaging, by_learning_rate


def learner_of(backbone, **settings):
    (member,) = recipe(backbone, defaults={"frozen_epochs": 0, **settings}).members
    torch.manual_seed(0)
    return MemberLearner(member, EncodedCorpus(member, read_data(SAMPLE).train, "built-in"))


def test_each_layer_down_learns_more_slowly(tiny):
    learner = learner_of(tiny("bert"), tuning="full", backbone_lr=1.0, layer_decay=0.5)
    groups = by_learning_rate(learner.tuned, learner.backbone, learner.recipe)
    rates = {id(parameter): rate for rate, group in groups.items() for parameter in group}
    names = [f"encoder.layer.{n}.output.dense.weight" for n in (2, 1, 0)]
    names.append("embeddings.word_embeddings.weight")
    assert [rates[id(learner.tuned[name])] for name in names] == [1, 0.5, 0.25, 0.125]


@pytest.mark.parametrize(("everywhere", "maps"), [(False, 3), (True, 6)])
def test_adapters_go_only_into_the_layers_read(tiny, everywhere, maps):
    settings = {"lora_everywhere": everywhere, "reading": {"layers": [2, 2]}}
    tuned = learner_of(tiny("bert"), tuning="lora", **settings).tuned
    assert len(tuned) == 2 * maps
    assert all(name.startswith("encoder.layer.1.") for name in tuned)


@pytest.mark.parametrize(("averaged", "last"), [(1, 4), (2, 3.5), (9, 2.5)])
def test_averaging_ends_on_the_mean_of_the_last_epochs(averaged, last):
    weight = torch.nn.Parameter(torch.zeros(()))

    def epochs():
        for _ in range(4):
            weight.data += 1
            yield 0.0

    assert [weight.item() for _ in averaging([weight], epochs(), 4, averaged)] == [1, 2, 3, last]


def test_the_label_loss_is_the_cross_entropy_of_real_tokens():
    gold = torch.tensor([[[0.5, 0.5, 0], [0, 0, 0]]])
    logits = torch.tensor([[[0.25, 0.25, 0.5], [0.9, 0.05, 0.05]]]).log()
    assert label_loss(logits, gold, torch.tensor([[True, False]])).exp() == pytest.approx(4)


def test_the_second_target_is_learnt_and_not_stored(tiny):
    learner, plain = learner_of(tiny("bert"), label_weight=1), learner_of(tiny("bert"))
    before = learner.labeller.weight.clone()
    list(learner.fit(range(20)))
    assert not torch.equal(learner.labeller.weight, before)
    assert learner.weights().keys() == plain.weights().keys()
