"""What a head reads about tokens besides the backbone's vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from emphasis_core.models.shapes import span_shapes, word_shapes
from emphasis_core.networks.tagger import Tagger
from emphasis_core.text.passage import Passage

ALPHABET_SIZE = 128
_LONGEST_SPELLING = 16


@dataclass(frozen=True)
class TokenFeatures:
    """The tokens of one or more passages, end to end."""

    lengths: Tensor
    """[passages]: how many tokens each has."""
    shapes: Tensor
    """[tokens, SHAPE_SIZE + PLACE_SIZE]"""
    tags: Tensor
    """[tokens]"""
    characters: Tensor
    """[tokens, 16]: ASCII codes, with 127 for other characters and 0 after the end."""

    @classmethod
    def join(cls, parts: Sequence["TokenFeatures"], device: torch.device) -> "TokenFeatures":
        columns = zip(*((p.lengths, p.shapes, p.tags, p.characters) for p in parts), strict=True)
        return cls(*(torch.cat(column).to(device) for column in columns))


def token_features(passages: Sequence[Passage], tagger: Tagger | None) -> list[TokenFeatures]:
    tags = tagger.tag(passages) if tagger else [[0] * len(passage) for passage in passages]
    return [
        TokenFeatures(
            lengths=torch.tensor([len(passage)]),
            shapes=torch.from_numpy(word_shapes(passage)),
            tags=torch.tensor(passage_tags),
            characters=torch.tensor([_spell(token) for token in passage.tokens]),
        )
        for passage, passage_tags in zip(passages, tags, strict=True)
    ]


def span_features(passage: Passage) -> TokenFeatures:
    """A span model reads no tags and no spelling."""
    nothing = torch.zeros(len(passage), 0)
    shapes = torch.from_numpy(span_shapes(passage))
    return TokenFeatures(torch.tensor([len(passage)]), shapes, nothing, nothing)


def _spell(token: str) -> list[int]:
    padded = token[:_LONGEST_SPELLING].ljust(_LONGEST_SPELLING, "\0")
    return [min(ord(character), ALPHABET_SIZE - 1) for character in padded]
