"""New texts in the manner of the labelled ones, by swapping words (after Tang et al., 2019)."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from emphasis_core.locations import ASSETS
from emphasis_core.networks.tagger import BUILT_IN, open_tagger
from emphasis_core.text.passage import Passage

_SWAPPED = 0.35
_SHORTENED = 0.2
_SHOUTED = 0.05
_SHORTEST = 3


def vary(passages: Sequence[Passage], count: int, seed: int) -> Iterator[tuple[int, list[str]]]:
    """`count` variations of each passage, each with the index of its original.

    Words give way to others of their part of speech. Some variations are cut down to a fragment,
    as poster lines are, and some have one word in capitals.
    """
    chance = random.Random(seed)
    tags = open_tagger(BUILT_IN, ASSETS).tag(passages)
    by_tag = defaultdict(list)
    for passage, passage_tags in zip(passages, tags, strict=True):
        for token, tag in zip(passage.tokens, passage_tags, strict=True):
            if token.isalpha():
                by_tag[tag].append(token.lower())
    for index, passage in enumerate(passages):
        for _ in range(count):
            tokens = [
                _cased_like(token, chance.choice(by_tag[tag]))
                if token.isalpha() and chance.random() < _SWAPPED
                else token
                for token, tag in zip(passage.tokens, tags[index], strict=True)
            ]
            if len(tokens) > _SHORTEST and chance.random() < _SHORTENED:
                start = chance.randrange(len(tokens) - _SHORTEST)
                tokens = tokens[start : chance.randint(start + _SHORTEST, len(tokens))]
            if chance.random() < _SHOUTED:
                place = chance.randrange(len(tokens))
                tokens[place] = tokens[place].upper()
            yield index, tokens


def _cased_like(original: str, word: str) -> str:
    if len(original) > 1 and original.isupper():
        return word.upper()
    return word.capitalize() if word == "i" or (original.istitle() and original != "I") else word
