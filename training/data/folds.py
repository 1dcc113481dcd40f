"""Cross-validation folds, fixed by a seed and the texts."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from emphasis_core.errors import EmphasisError
from training.data.example import Example


@dataclass(frozen=True)
class Split:
    """Indices of the texts to learn from, and of those held out. A refit holds out none."""

    train: list[int]
    held_out: list[int]


def make_folds(examples: Sequence[Example], count: int, seed: int) -> list[Split]:
    """Repeats of a text share a fold, as do a slide's lines and an author's paragraphs.

    The texts' order does not matter. Authors are few and large, so each corpus's are dealt apart.
    """
    keys = [example.group for example in examples]
    strata = {e.author: e.corpus for e in reversed(examples) if e.author}
    repeats = Counter(keys)
    if len(repeats) < count:
        raise EmphasisError(
            f"{count} folds need {count} different texts and there are {len(repeats)}. "
            "Add texts or use fewer folds."
        )
    by_stratum, fold_of = defaultdict[str | None, list[int]](lambda: [0] * count), {}
    for key in sorted(repeats, key=lambda key: hashlib.sha256(f"{seed} {key}".encode()).digest()):
        sizes = by_stratum[strata.get(key)]
        fold_of[key] = sizes.index(min(sizes))
        sizes[fold_of[key]] += repeats[key]
    return [
        Split(
            train=[index for index, key in enumerate(keys) if fold_of[key] != fold],
            held_out=[index for index, key in enumerate(keys) if fold_of[key] == fold],
        )
        for fold in range(count)
    ]
