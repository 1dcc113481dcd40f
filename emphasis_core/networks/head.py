"""The DistFuse paper's head: layer attention, tags, spelling, and a feed-forward scorer."""

import torch
from torch import Tensor, nn

from emphasis_core.models.protocol import Scores, estimate_strengths
from emphasis_core.models.settings import HeadSettings
from emphasis_core.models.shapes import PLACE_SIZE, SHAPE_SIZE
from emphasis_core.networks.tagger import TAGS
from emphasis_core.networks.token_features import ALPHABET_SIZE, TokenFeatures


def softmax_with_dropout(logits: Tensor, rate: float) -> Tensor:
    """Drop whole inputs before the softmax, so that the rest still sum to 1. Never drop all."""
    if rate:
        dropped = torch.rand_like(logits) < rate
        logits = logits.masked_fill(dropped & ~dropped.all(), -torch.inf)
    return logits.softmax(dim=-1)


def pad(values: Tensor, mask: Tensor) -> Tensor:
    """[tokens, ...] to [passages, longest, ...], with zeros where `mask` is false."""
    padded = values.new_zeros((*mask.shape, *values.shape[1:]))
    padded[mask] = values
    return padded


def length_mask(lengths: Tensor) -> Tensor:
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]


def reverse(values: Tensor, lengths: Tensor | None) -> Tensor:
    """[..., passages, longest, size], with each passage's tokens backwards and its padding last."""
    if lengths is None:
        return values.flip(1)
    steps = torch.arange(values.shape[-2], device=values.device)
    order = (lengths[:, None] - 1 - steps) % values.shape[-2]
    return values.gather(-2, order[:, :, None].expand_as(values))


class LayerAttention(nn.Module):
    def __init__(self, layers: int, dropout: float) -> None:
        super().__init__()
        self.logits = nn.Parameter(torch.zeros(layers))
        self.scale = nn.Parameter(torch.ones(()))
        self.dropout = dropout

    def forward(self, vectors: Tensor) -> Tensor:
        """[..., layers, width] to [..., width]."""
        weights = self.scale * softmax_with_dropout(self.logits, self.dropout * self.training)
        return (weights[None] @ vectors).squeeze(-2)


class CharacterLstm(nn.Module):
    """An LSTM's state after the last character of each token."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(ALPHABET_SIZE, size)
        self.lstm = nn.LSTM(size, size, batch_first=True)

    def forward(self, characters: Tensor) -> Tensor:
        lengths = (characters > 0).sum(dim=1).clamp_min(1)
        states: Tensor = self.lstm(self.embedding(characters[:, : int(lengths.max())]))[0]
        return states[torch.arange(len(states)), lengths - 1]


class BiLstm(nn.Module):
    """Two plain LSTMs. Packed sequences would do the same at a fraction of the speed on a CPU."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(size, size // 2, batch_first=True)
        self.backwards = nn.LSTM(size, size - size // 2, batch_first=True)

    def forward(self, hidden: Tensor, lengths: Tensor | None) -> Tensor:
        backwards = reverse(self.backwards(reverse(hidden, lengths))[0], lengths)
        return torch.cat([self.forwards(hidden)[0], backwards], dim=-1)


class Head(nn.Module):
    def __init__(self, settings: HeadSettings, layers: int, width: int) -> None:
        super().__init__()
        self.settings = settings
        self.layer_attention = LayerAttention(layers, settings.layer_dropout)
        self.tags = nn.Embedding(len(TAGS) + 1, settings.tag_size) if settings.tag_size else None
        # Stored weights are found by these names.
        self.speller = CharacterLstm(settings.character_size) if settings.character_size else None
        self.shape_size = (SHAPE_SIZE + PLACE_SIZE * settings.line_place) * settings.word_shapes
        extras = settings.tag_size + settings.character_size + self.shape_size
        self.input_dropout = nn.Dropout(settings.input_dropout)
        self.feed_forward = nn.Linear(width + extras, settings.hidden_size)
        self.hidden_dropout = nn.Dropout(settings.hidden_dropout)
        self.bilstm = BiLstm(settings.hidden_size) if settings.bilstm else None
        self.scorer = nn.Linear(settings.hidden_size, 1)

    def forward(self, vectors: Tensor, features: TokenFeatures) -> Tensor:
        """[tokens, layers, width] to logits, [passages, longest]."""
        return self.score(self.hidden_states(vectors, features))

    def hidden_states(self, vectors: Tensor, features: TokenFeatures) -> Tensor:
        """[tokens, layers, width] to [passages, longest, hidden]."""
        extras = []
        if self.tags:
            extras.append(self.tags(features.tags))
        if self.speller:
            extras.append(self.speller(features.characters))
        hidden = self.embed(vectors, features.shapes[:, : self.shape_size], *extras)
        return self.mix(pad(hidden, length_mask(features.lengths)), features.lengths)

    def embed(self, vectors: Tensor, shapes: Tensor, *extras: Tensor) -> Tensor:
        """Each token on its own: [..., layers, width] to [..., hidden]."""
        inputs = self.input_dropout(torch.cat([self.layer_attention(vectors), *extras], dim=-1))
        if self.settings.word_shapes:
            inputs = torch.cat([inputs, shapes], dim=-1)
        hidden: Tensor = self.hidden_dropout(self.feed_forward(inputs).relu())
        return hidden

    def mix(self, hidden: Tensor, lengths: Tensor | None = None) -> Tensor:
        """Tokens among their neighbours. The shape stays [passages, longest, hidden]."""
        if self.bilstm:
            hidden = hidden + self.hidden_dropout(self.bilstm(hidden, lengths))
        return hidden

    def score(self, hidden: Tensor) -> Tensor:
        logits: Tensor = self.scorer(hidden).squeeze(-1)
        return logits

    def log_weights(self, logits: Tensor) -> Tensor:
        """A softmax over these gives the tokens' shares, whichever output was trained."""
        return nn.functional.logsigmoid(logits) if self.settings.output == "sigmoid" else logits

    def predict(self, vectors: Tensor, features: TokenFeatures, calibrated: bool) -> list[Scores]:
        return self.strengths(self(vectors, features), features.lengths, calibrated)

    def strengths(self, logits: Tensor, lengths: Tensor, calibrated: bool) -> list[Scores]:
        """Each passage's: a `calibrated` sigmoid's own, or else an estimate."""
        padded = zip(logits.float().cpu(), lengths.tolist(), strict=True)
        rows = [row[:length] for row, length in padded]
        if calibrated and self.settings.output == "sigmoid":
            return [row.sigmoid().numpy() for row in rows]
        return [estimate_strengths(self.log_weights(row).softmax(dim=0).numpy()) for row in rows]
