"""Recognise a text that is a labelled one in light disguise."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

_SHARED_RUN = 5
_SHARED_WORDS = 0.6


class NearDuplicates:
    """Close texts share five words in a row, or 60% of all the words that either of them has.

    Letter case and punctuation do not count.
    """

    def __init__(self, known: Iterable[Sequence[str]]) -> None:
        texts = [_words(tokens) for tokens in known]
        self._runs = {run for words in texts for run in _runs(words)}
        self._sizes = np.array([len(set(words)) for words in texts])
        holders = defaultdict(list)
        for index, words in enumerate(texts):
            for word in set(words):
                holders[word].append(index)
        self._holders = {word: np.array(indices) for word, indices in holders.items()}

    def __contains__(self, tokens: Sequence[str]) -> bool:
        words = _words(tokens)
        if not self._runs.isdisjoint(_runs(words)):
            return True
        holders = [self._holders[word] for word in set(words) if word in self._holders]
        if not holders:
            return False
        shared = np.bincount(np.concatenate(holders), minlength=len(self._sizes))
        return bool((shared >= _SHARED_WORDS * (self._sizes + len(set(words)) - shared)).any())


def _words(tokens: Sequence[str]) -> list[str]:
    return [word for token in tokens if (word := re.sub(r"\W", "", token.casefold()))]


def _runs(words: list[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_SHARED_RUN)), strict=False)
