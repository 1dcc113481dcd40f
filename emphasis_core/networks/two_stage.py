"""The two-stage ranker: score every token, then re-rank the best few in pairs."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from emphasis_core.models.configs import WEIGHTS_FILE, TwoStageConfig
from emphasis_core.models.protocol import Model, Ranking, Scores, estimate_strengths
from emphasis_core.models.settings import RankerSettings
from emphasis_core.networks import ranker
from emphasis_core.networks.backbone import shared_backbone
from emphasis_core.networks.batching import in_batches
from emphasis_core.networks.devices import explaining_device_errors, in_full_precision
from emphasis_core.networks.weights import load_weights, split_folds
from emphasis_core.text.passage import Passage


class Stages(nn.Module):
    def __init__(self, settings: RankerSettings, width: int) -> None:
        super().__init__()
        self.settings = settings
        self.first = ranker.FirstStage(settings, width)
        self.second = ranker.Reranker(settings, width)


@torch.inference_mode()
def rank(folds: Sequence[Stages], passages: Sequence[Tensor]) -> list[Ranking]:
    """Rank passages of [tokens, d]. Fold models are averaged at each stage."""
    tokens = torch.cat(list(passages))
    scores = torch.stack([fold.first(tokens) for fold in folds]).mean(dim=0)
    shares = [ranker.first_stage_shares(s) for s in scores.split([len(p) for p in passages])]
    candidates = [ranker.top_candidates(s, folds[0].settings.candidates) for s in shares]
    pair_counts = [len(chosen) * (len(chosen) - 1) for chosen in candidates]
    judged = scores.new_zeros((0, 3))
    if any(pair_counts):
        verdicts = [fold.second(passages, candidates).softmax(dim=-1) for fold in folds]
        judged = torch.stack(verdicts).mean(dim=0)
    rankings = []
    for first, chosen, pairs in zip(shares, candidates, judged.split(pair_counts), strict=True):
        preferences = ranker.preference_matrix(pairs, len(chosen))
        final = ranker.reorder(first, chosen, preferences)
        rankings.append(
            Ranking(_strengths(first), chosen, preferences.cpu().numpy(), _strengths(final))
        )
    return rankings


def _strengths(shares: Tensor) -> Scores:
    return estimate_strengths(shares.cpu().numpy())


class TwoStage(Model):
    def __init__(self, folder: Path, config: TwoStageConfig) -> None:
        self.config = config
        self.backbone = shared_backbone(config.backbone)
        width = self.backbone.width * len(config.reading.layer_numbers(self.backbone.depth))
        self.folds = []
        for weights in split_folds(load_weights(folder / WEIGHTS_FILE)):
            stages = Stages(config.ranker, width)
            stages.load_state_dict(weights)
            with explaining_device_errors(self.backbone.device):
                self.folds.append(stages.to(self.backbone.device).eval())

    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        return [ranking.final for ranking in self.explain(passages)]

    @torch.inference_mode()
    def explain(self, passages: Sequence[Passage]) -> list[Ranking]:
        def rank_batch(indices: list[int]) -> list[Ranking]:
            pieces = [self.backbone.split(passages[index]) for index in indices]
            vectors = self.backbone.read(pieces, self.config.reading).flatten(1)
            with in_full_precision(self.backbone.device):
                return rank(self.folds, vectors.split([len(passages[index]) for index in indices]))

        return in_batches(passages, rank_batch)
