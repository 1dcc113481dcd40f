"""A span model in torch: a tuned backbone under a head with several outputs."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from emphasis_core.models.configs import WEIGHTS_FILE, MemberConfig
from emphasis_core.models.settings import HeadSettings, SpanSettings
from emphasis_core.models.shapes import LINE_SIZE, SHAPE_SIZE
from emphasis_core.models.spans import OUTPUT_SIZE, ROLES, Outputs, SpanModel
from emphasis_core.networks.adapters import TunedWeights
from emphasis_core.networks.backbone import shared_backbone
from emphasis_core.networks.batching import in_batches
from emphasis_core.networks.devices import in_full_precision
from emphasis_core.networks.head import Head
from emphasis_core.networks.member import load_fold
from emphasis_core.networks.token_features import TokenFeatures, span_features
from emphasis_core.networks.weights import load_weights, split_folds
from emphasis_core.text.passage import Passage


class SpanHead(Head):
    """Its logits have a last axis, with the columns that `models.spans` names."""

    def __init__(self, settings: HeadSettings, layers: int, width: int) -> None:
        super().__init__(settings, layers, width)
        self.shape_size = SHAPE_SIZE + LINE_SIZE
        self.feed_forward = nn.Linear(width + self.shape_size, settings.hidden_size)
        self.scorer = nn.Linear(settings.hidden_size, OUTPUT_SIZE)


def probabilities(logits: Tensor) -> Tensor:
    return torch.cat([logits[..., : ROLES.start].sigmoid(), logits[..., ROLES].softmax(-1)], -1)


class SpanMember(SpanModel):
    def __init__(self, folder: Path, config: MemberConfig, settings: SpanSettings) -> None:
        self.config, self.settings = config, settings
        self.backbone = shared_backbone(config.backbone)
        layers, device = config.reading.layer_numbers(self.backbone.depth), self.backbone.device
        self.folds: list[tuple[Head, TunedWeights | None]] = []
        for weights in split_folds(load_weights(folder / WEIGHTS_FILE)):
            head = SpanHead(config.head, len(layers), self.backbone.width)
            self.folds.append(load_fold(head, weights, config.lora_scale, device))

    def outputs(self, passages: Sequence[Passage]) -> list[Outputs]:
        return in_batches(passages, lambda batch: self._run([passages[i] for i in batch]))

    @torch.inference_mode()
    def _run(self, passages: Sequence[Passage]) -> list[Outputs]:
        """The mean of the fold models."""
        backbone, by_fold = self.backbone, []
        pieces = [backbone.split(p.with_line_marks(), self.config.uncased) for p in passages]
        features = TokenFeatures.join(list(map(span_features, passages)), backbone.device)
        for head, changes in self.folds:
            vectors = backbone.read(pieces, self.config.reading, changes)
            with in_full_precision(backbone.device):
                by_fold.append(probabilities(head(vectors, features)))
        rows = torch.stack(by_fold).mean(dim=0).cpu().numpy()
        return [row[: len(passage)] for row, passage in zip(rows, passages, strict=True)]
