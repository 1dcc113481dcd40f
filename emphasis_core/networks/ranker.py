"""The two networks of the two-stage ranker, and the paper's rules for joining them."""

from collections.abc import Sequence
from itertools import combinations, pairwise, permutations

import torch
from torch import Tensor, nn

from emphasis_core.models.settings import RankerSettings

MORE, SAME, LESS = range(3)


class FirstStage(nn.Module):
    """Scores each token from its concatenated layers: [tokens, d] to [tokens]."""

    def __init__(self, settings: RankerSettings, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(width, settings.first_hidden_size),
            nn.LeakyReLU(0.3),  # The slope of Keras, which the paper used.
            nn.Linear(settings.first_hidden_size, 1),
            nn.LeakyReLU(0.3),
        )

    def forward(self, vectors: Tensor) -> Tensor:
        scores: Tensor = self.layers(vectors).squeeze(-1)
        return scores


def top_candidates(scores: Tensor, count: int) -> list[int]:
    """The positions of the best tokens, in reading order."""
    return sorted(scores.argsort(descending=True, stable=True)[:count].tolist())


def max_pool(vectors: Tensor, start: int, end: int) -> Tensor:
    """The context from `start` up to `end`. An empty one is a zero vector."""
    return vectors[start:end].amax(dim=0) if start < end else vectors.new_zeros(vectors.shape[1])


def contexts(vectors: Tensor, candidates: Sequence[int]) -> dict[str, list[Tensor]]:
    """Before and after each candidate, and between each pair in the order of `combinations`."""
    return {
        "before": [max_pool(vectors, 0, i) for i in candidates],
        "between": [max_pool(vectors, i + 1, j) for i, j in combinations(candidates, 2)],
        "after": [max_pool(vectors, j + 1, len(vectors)) for j in candidates],
    }


def ordered_pairs(count: int) -> list[tuple[int, int]]:
    return list(permutations(range(count), 2))


class Reranker(nn.Module):
    """Says of each ordered pair of candidates whether the first deserves more, the same or less.

    The paper's first layer reads [before, first, between, second, after] for all K(K-1) pairs.
    It is linear, so here it is five maps whose results are added, each applied to the few distinct
    vectors that it can meet: 30 products in place of 100 at K = 5.
    """

    def __init__(self, settings: RankerSettings, width: int) -> None:
        super().__init__()
        self.projection: nn.Module = nn.Dropout(settings.dropout)
        if settings.projection_size:
            self.projection = nn.Sequential(
                self.projection, nn.Linear(width, settings.projection_size)
            )
            width = settings.projection_size
        switches = {"before": settings.before, "between": settings.between, "after": settings.after}
        slots = ["first", "second", *(name for name, used in switches.items() if used)]
        sizes = settings.hidden_sizes
        self.slots = nn.ModuleDict(
            {name: nn.Linear(width, sizes[0], bias=name == "first") for name in slots}
        )
        self.rest = nn.Sequential()
        for inputs, outputs in pairwise((*sizes, 3)):
            self.rest.extend(
                [nn.LeakyReLU(0.3), nn.Dropout(settings.dropout), nn.Linear(inputs, outputs)]
            )

    def forward(self, passages: Sequence[Tensor], candidates: Sequence[Sequence[int]]) -> Tensor:
        """Logits [pairs, 3], by passage and then in the order of `ordered_pairs`.

        Each passage is [tokens, d]. At least one must have two candidates.
        """
        projected = self.projection(torch.cat(list(passages))).split([len(p) for p in passages])
        inputs: dict[str, list[Tensor]] = {name: [] for name in self.slots}
        rows: dict[str, list[int]] = {name: [] for name in self.slots}
        for vectors, positions in zip(projected, candidates, strict=True):
            words = list(vectors[list(positions)])
            distinct = {"first": words, "second": words, **contexts(vectors, positions)}
            for name, pair_rows in _rows_for_pairs(len(positions)).items():
                if name in inputs:
                    rows[name] += [len(inputs[name]) + row for row in pair_rows]
                    inputs[name] += distinct[name]
        parts = [layer(torch.stack(inputs[name]))[rows[name]] for name, layer in self.slots.items()]
        logits: Tensor = self.rest(torch.stack(parts).sum(dim=0))
        return logits


def _rows_for_pairs(count: int) -> dict[str, list[int]]:
    """Which distinct vector each pair puts in each slot. Contexts follow the reading order."""
    pairs = ordered_pairs(count)
    gaps = list(combinations(range(count), 2))
    return {
        "first": [i for i, _ in pairs],
        "second": [j for _, j in pairs],
        "before": [min(pair) for pair in pairs],
        "between": [gaps.index((min(pair), max(pair))) for pair in pairs],
        "after": [max(pair) for pair in pairs],
    }


def preference_matrix(probabilities: Tensor, count: int) -> Tensor:
    """[pairs, 3] to [K, K]: how much the row's word is preferred to the column's, from 0 to 2.

    A pair is judged in both orders, so a row's sum is the paper's final score for that word.
    """
    matrix = probabilities.new_zeros((count, count, 3))
    matrix[~torch.eye(count, dtype=torch.bool, device=matrix.device)] = probabilities
    return matrix[:, :, MORE] + matrix[:, :, LESS].T


def first_stage_shares(scores: Tensor) -> Tensor:
    """The scores estimate annotators' shares but can dip below 0; a softplus keeps their order."""
    weights = nn.functional.softplus(scores, beta=20) + 1e-12
    return weights / weights.sum()


def reorder(shares: Tensor, candidates: Sequence[int], preferences: Tensor) -> Tensor:
    """Deal the candidates' shares out again in their final order. The rest stay below them."""
    order = preferences.sum(dim=1).argsort(descending=True, stable=True).tolist()
    final = shares.clone()
    final[[candidates[rank] for rank in order]] = (
        shares[list(candidates)].sort(descending=True).values
    )
    return final
