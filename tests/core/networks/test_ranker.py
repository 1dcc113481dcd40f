import numpy as np
import pytest
import torch

from emphasis_core import Emphasizer
from emphasis_core.models.settings import RankerSettings
from emphasis_core.networks import ranker
from emphasis_core.networks.two_stage import Stages, rank
from training.learning.two_stage import pair_labels

VECTORS = torch.tensor([[1.0, -9], [2, -1], [7, -5], [4, -3], [5, -8], [-6, -2]])


def test_contexts_are_max_pooled_and_empty_ones_are_zero():
    found = {
        name: torch.stack(rows).tolist()
        for name, rows in ranker.contexts(VECTORS, [0, 1, 4]).items()
    }
    assert found["before"] == [[0, 0], [1, -9], [7, -1]]
    assert found["between"] == [[0, 0], [7, -1], [7, -3]]  # 0 and 1 are adjacent.
    assert found["after"] == [[7, -1], [7, -2], [-6, -2]]


@pytest.mark.parametrize(
    "switches", [(True, True, True), (True, False, True), (False, True, False), (False,) * 3]
)
def test_the_split_first_layer_equals_the_papers_concatenation(switches):
    torch.manual_seed(0)
    before, between, after = switches
    model = ranker.Reranker(
        RankerSettings(before=before, between=between, after=after, hidden_sizes=(8, 4)), 2
    )
    names = [
        name for name in ("before", "first", "between", "second", "after") if name in model.slots
    ]
    weight = torch.cat([model.slots[name].weight for name in names], dim=1)
    passages, candidates, expected = (
        [VECTORS[:1], VECTORS[:2], VECTORS],
        [[0], [0, 1], [0, 2, 3, 5]],
        [],
    )

    def pool(rows):
        return rows.amax(dim=0) if len(rows) else torch.zeros(2)

    for vectors, chosen in zip(passages, candidates, strict=True):
        for i, j in ((i, j) for i in chosen for j in chosen if i != j):
            left, right = sorted((i, j))
            parts = {
                "before": pool(vectors[:left]),
                "first": vectors[i],
                "between": pool(vectors[left + 1 : right]),
                "second": vectors[j],
                "after": pool(vectors[right + 1 :]),
            }
            expected.append(
                model.rest(
                    weight @ torch.cat([parts[n] for n in names]) + model.slots["first"].bias
                )
            )
    torch.testing.assert_close(model(passages, candidates), torch.stack(expected))


def test_the_papers_first_layer_has_42_million_weights():
    with torch.device("meta"):
        model = ranker.Reranker(RankerSettings(), 8 * 1024)
    assert sum(slot.weight.numel() for slot in model.slots.values()) == 5 * 8192 * 1024


def test_the_final_score_counts_wins_in_both_orders():
    # More, same and less, for the pairs (0,1) (0,2) (1,0) (1,2) (2,0) (2,1).
    verdicts = torch.tensor(
        [
            [0.1, 0.2, 0.7],
            [0.5, 0.1, 0.4],
            [0.6, 0.1, 0.3],
            [0.8, 0.1, 0.1],
            [0.2, 0.6, 0.2],
            [0.3, 0.2, 0.5],
        ]
    )
    preferences = ranker.preference_matrix(verdicts, 3)
    expected = [0.1 + 0.5 + 0.3 + 0.2, 0.6 + 0.8 + 0.7 + 0.5, 0.2 + 0.3 + 0.4 + 0.1]
    assert preferences.sum(dim=1).tolist() == pytest.approx(expected)
    final = ranker.reorder(torch.tensor([0.2, 0.05, 0.25, 0.1, 0.4]), [0, 2, 4], preferences)
    assert final.tolist() == pytest.approx([0.25, 0.05, 0.4, 0.1, 0.2])


def test_pairs_are_labelled_more_same_or_less():
    more, same, less = ranker.MORE, ranker.SAME, ranker.LESS
    assert pair_labels([0.5, 0.0, 0.5, 1.0], [0, 2, 3]) == [same, less, same, less, more, more]


@pytest.mark.parametrize("length", [1, 2, 4, 5, 6])
def test_words_outside_the_top_k_keep_their_order_below_it(length):
    torch.manual_seed(length)
    (ranking,) = rank(
        [Stages(RankerSettings(hidden_sizes=(8,)), 2).eval()], [VECTORS[:length] / 20]
    )
    k = min(length, 5)
    first, final = np.argsort(-ranking.first), np.argsort(-ranking.final)
    assert ranking.preferences.shape == (k, k)
    assert sorted(final[:k]) == sorted(first[:k]) == ranking.candidates
    assert list(final[k:]) == list(first[k:])
    assert ranking.final.mean() == pytest.approx(0.28)


def test_a_trained_ranker_loads_and_scores_texts_of_any_length(two_stage_run):
    emphasizer = Emphasizer.load(two_stage_run.folder)
    texts = ["Go", "Go now", "Small habits build tall houses over many years"]
    for text, piped in zip(texts, emphasizer.pipe(texts), strict=True):
        alone = [word.score for word in emphasizer(text).words]
        assert [word.score for word in piped.words] == pytest.approx(alone, abs=1e-4)
        assert sum(alone) == pytest.approx(1)
