"""Right-to-left text, by Unicode's bidirectional algorithm. An odd level runs from the right."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import TypeVar

import regex

Item = TypeVar("Item")

RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\u2067\u202b\u202e]")


def levels_of(line: str) -> tuple[int, list[int]]:
    """The level of a typed line, and of each of its characters."""
    if not RIGHT_TO_LEFT.search(line):
        return 0, [0] * len(line)
    from bidi import get_base_level, get_display  # Most posters never need it.

    # The library gives levels only in its report, which has one for each byte of UTF-8.
    levels = regex.findall(r"Level\(\s*(\d+)", get_display(line, debug=True).split("\n", 2)[2])
    ends = accumulate(len(character.encode()) for character in line)
    return get_base_level(line), [int(levels[end - 1]) for end in ends]


def left_to_right(items: Sequence[tuple[int, Item]]) -> list[Item]:
    """Put a line's items, which come with their levels, into the order in which they stand."""
    for level in range(max((level for level, _ in items), default=0), 0, -1):
        runs = groupby(items, key=lambda item: item[0] >= level)
        items = [item for turns, run in runs for item in list(run)[:: -1 if turns else 1]]
    return [item for _, item in items]
