"""Losses over padded batches. Logits, gold shares and the mask are all [passages, longest]."""

import torch
from torch import Tensor
from torch.nn import functional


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


def label_loss(logits: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
    """Cross-entropy on the annotators' B, I and O, which are a last axis of `logits` and `gold`."""
    return -(gold * logits.log_softmax(dim=-1)).sum() / mask.sum()
