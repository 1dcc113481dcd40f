"""Losses over padded batches. Logits, gold shares and the mask are all [passages, longest]."""

import torch
from torch import Tensor
from torch.nn import functional

from emphasis_core.models.spans import JOIN, ROLES

SHORT_TEXT = 16
"""The length of a typical quote, in tokens or in pieces."""

_SPAN_WEIGHTS = (4.0, 1.0, 2.0, 2.0)  # The quotes' crowd, the slides', the message and the join.
_ORDER_WEIGHT = 0.4


def softmax_loss(logits: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
    """The paper's loss: KL(gold ‖ softmax over a passage's tokens), with gold normalised.

    A text that nobody marked costs nothing.
    """
    log_predicted = logits.masked_fill(~mask, -torch.inf).log_softmax(dim=1)
    target = gold / gold.sum(dim=1, keepdim=True).clamp_min(1e-9)
    terms = torch.xlogy(target, target) - target * log_predicted.masked_fill(target == 0, 0)
    return terms.sum(dim=1).mean()


def sigmoid_loss(logits: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
    """Binary cross-entropy on each token's share of annotators."""
    return functional.binary_cross_entropy_with_logits(logits[mask], gold[mask])


def ranking_loss(logits: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
    """A logistic loss on each pair of tokens, weighted by the gap between their gold shares."""
    gaps = (gold[:, :, None] - gold[:, None, :]).clamp_min(0) * (
        mask[:, :, None] & mask[:, None, :]
    )
    mistakes = functional.softplus(logits[:, None, :] - logits[:, :, None])
    per_passage = (gaps * mistakes).sum(dim=(1, 2)) / gaps.sum(dim=(1, 2)).clamp_min(1e-9)
    return per_passage.mean()


def span_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Both are [passages, longest, outputs]. A target of NaN costs nothing, and padding is NaN.

    A long text has more to teach than a short one, but not in proportion to its length, so it
    weighs as the square root of that. The outputs that rank words share a text's weight.
    """
    known, values = ~targets.isnan(), targets.nan_to_num()
    lengths = known.any(dim=2).sum(dim=1).clamp_min(1)
    ranks = known[..., :JOIN].any(dim=1)
    weights = logits.new_tensor(_SPAN_WEIGHTS).repeat(len(logits), 1)
    weights[:, :JOIN] /= ranks.sum(dim=1, keepdim=True).clamp_min(1)
    binary = functional.binary_cross_entropy_with_logits(
        logits[..., : ROLES.start],
        values[..., : ROLES.start].clamp(0, 1),
        known[..., : ROLES.start] * weights[:, None],
        reduction="none",
    )
    roles = -values[..., ROLES] * logits[..., ROLES].log_softmax(dim=-1)
    order = _order_loss(logits[..., :JOIN], values[..., :JOIN], known[..., :JOIN])
    by_text = (binary.sum(dim=(1, 2)) + roles.sum(dim=(1, 2))) / lengths
    by_text = by_text + _ORDER_WEIGHT * (weights[:, :JOIN] * order).sum(dim=1)
    return (by_text * (lengths / SHORT_TEXT).sqrt()).sum()


def _order_loss(logits: Tensor, targets: Tensor, known: Tensor) -> Tensor:
    """KL between the tokens' shares of a text's emphasis. A text with little of it counts less."""
    log_shares = functional.logsigmoid(logits).masked_fill(~known, -1e4).log_softmax(dim=1)
    total = targets.sum(dim=1, keepdim=True)
    shares = targets / total.clamp_min(1e-6)
    return (shares.xlogy(shares) - shares * log_shares).sum(dim=1) * total[:, 0].clamp_max(1)
