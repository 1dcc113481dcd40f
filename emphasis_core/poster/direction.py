"""Right-to-left text, by Unicode's bidirectional algorithm. An odd level runs from the right."""

from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

import regex
from bidi import algorithm

Item = TypeVar("Item")

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
# The library drops or refuses these, so each stands in as a mark that follows its neighbour.
_INVISIBLE = regex.compile(r"[^\P{Cf}\u200e\u200f\u061c]|\p{C}(?<!\p{Cf})|\p{Bidi_Class=BN}")


def levels_of(line: str) -> tuple[int, list[int]]:
    """The level of a typed line, and of each of its characters."""
    if not _RIGHT_TO_LEFT.search(line):
        return 0, [0] * len(line)
    line = "".join(
        c if algorithm.bidirectional(c) else "\u0301" for c in _INVISIBLE.sub("\u0301", line)
    )
    base = algorithm.get_base_level(line)
    storage = algorithm.get_empty_storage() | {"base_level": base, "base_dir": "LR"[base]}
    algorithm.get_embedding_levels(line, storage)
    algorithm.explicit_embed_and_overrides(storage, False)
    algorithm.resolve_weak_types(storage, False)
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)
    return base, [character["level"] for character in storage["chars"]]


def left_to_right(items: Sequence[tuple[int, Item]]) -> list[Item]:
    """Put a line's items, which come with their levels, into the order in which they stand."""
    for level in range(max((level for level, _ in items), default=0), 0, -1):
        runs = groupby(items, key=lambda item: item[0] >= level)
        items = [item for turns, run in runs for item in list(run)[:: -1 if turns else 1]]
    return [item for _, item in items]
