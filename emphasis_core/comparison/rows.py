"""From members' scores to a comparison. No backbone runs here, so any subset fuses at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from emphasis_core.comparison.ensemble import BackboneGroup, Ensemble
from emphasis_core.document import Document, Structure, build_document, with_language
from emphasis_core.models.fusion import POOLS, backbone_scores, fuse, fusion_weights, raw_pools
from emphasis_core.models.protocol import Scores
from emphasis_core.text.language import language_doubts
from emphasis_core.text.splitting import TypedPassage
from emphasis_core.text.words import occurrence

MemberScores = Mapping[str, Sequence[Scores]]
"""By member: the tokens' strengths in each passage."""

FUSED = "DistFuse"
TOP = 3


@dataclass(frozen=True)
class Row:
    """`weight` is the row's part of the fusion, and None for a row that is no input of it."""

    name: str
    weight: float | None
    document: Document
    totals: Sequence[float] = ()
    """For a pool: what each passage's scores added up to, before they were rescaled to 1."""

    @property
    def top(self) -> list[int]:
        """The indices of its best words, best first."""
        return self.document.ranking()[:TOP]

    def label(self, index: int) -> str:
        """A word as a list of top words gives it, as in "fear (2 of 2)" if it is repeated."""
        spelt = [word.text for word in self.document.words]
        return f"{spelt[index]} ({which})" if (which := occurrence(spelt, index)) else spelt[index]


@dataclass(frozen=True)
class Term:
    """One input's part in a word's fused score."""

    name: str
    weight: float
    share: float
    before_rescaling: float | None = None


@dataclass(frozen=True)
class Comparison:
    typed_passages: Sequence[TypedPassage]
    backbones: list[Row]
    pools: list[Row]
    average: Row
    fused: Row
    sharpness: float

    @property
    def rows(self) -> list[Row]:
        return [*self.backbones, *self.pools, self.average, self.fused]

    @property
    def pooled_weight(self) -> float:
        return sum(row.weight or 0 for row in self.pools)

    def terms(self, word: int) -> list[Term]:
        """Each share is the word's score in that row.

        Weights times shares add up to the fused score before sharpening and rescaling: exactly,
        unless the word's passage has a `split_word`.
        """
        scored = ((row, row.document.words[word]) for row in self.rows)
        return [
            Term(
                row.name,
                row.weight,
                own.score,
                own.score * row.totals[own.passage] if row.totals else None,
            )
            for row, own in scored
            if row.weight is not None
        ]

    def split_word(self, passage: int) -> str | None:
        """The first that is fused as several tokens, of which it then keeps only the best."""
        typed, text = self.typed_passages[passage], self.fused.document.text
        pairs = zip(typed.words, typed.token_counts, strict=True)
        return next((text[word.start : word.end] for word, tokens in pairs if tokens > 1), None)

    def to_record(self) -> dict[str, Any]:
        words = [word.text for word in self.fused.document.words]
        rows = [
            {
                "name": row.name,
                "weight": row.weight,
                "scores": [word.score for word in row.document.words],
                "top": [words[index] for index in row.top],
            }
            for row in self.rows
        ]
        return {"text": self.fused.document.text, "words": words, "rows": rows}


def compare_scores(
    ensemble: Ensemble,
    groups: Sequence[BackboneGroup],
    text: str,
    typed_passages: Sequence[TypedPassage],
    scores: MemberScores,
    structure: Structure,
) -> Comparison:
    """Fuse these groups alone. A backbone's row is the weighted mean of its sets."""
    present = [name for group in groups for name in group.members]
    weights = input_weights(ensemble, groups)
    passages = [{name: scores[name][n] for name in present} for n in range(len(typed_passages))]
    stacks = [np.stack(list(passage.values())) for passage in passages]
    pools = list(map(raw_pools, stacks))

    def row(name: str, token_scores: Sequence[Scores], totals: Sequence[float] = ()) -> Row:
        document = build_document(
            text, typed_passages, token_scores, ensemble.entry.name, structure
        )
        if name == FUSED:
            document = with_language(document)
            doubts = language_doubts(document.language, ensemble.config.languages)
            document = replace(document, notices=doubts)
        return Row(name, weights.get(name), document, totals)

    def strengths(pool: int) -> list[Scores]:
        """Not rescaled, so that the lowest is never above the highest."""
        return [
            own[pool] * stack.sum(axis=1).mean() for own, stack in zip(pools, stacks, strict=True)
        ]

    return Comparison(
        typed_passages,
        backbones=[row(group.name, group_scores(ensemble, group, scores)) for group in groups],
        pools=[
            row(f"{pool} pool", strengths(n), [float(own[n].sum()) for own in pools])
            for n, pool in enumerate(POOLS)
        ],
        average=row("plain average", strengths(POOLS.index("mean"))),
        fused=row(FUSED, [fuse(ensemble.config, passage) for passage in passages]),
        sharpness=ensemble.config.sharpness,
    )


def input_weights(ensemble: Ensemble, groups: Sequence[BackboneGroup]) -> dict[str, float]:
    """By row: each backbone's sets added up, then the pools. Together they make 1."""
    present = [name for group in groups for name in group.members]
    weights = iter(fusion_weights(ensemble.config, present).tolist())
    by_backbone = {group.name: sum(next(weights) for _ in group.members) for group in groups}
    return by_backbone | {f"{pool} pool": next(weights) for pool in POOLS}


def group_scores(ensemble: Ensemble, group: BackboneGroup, scores: MemberScores) -> list[Scores]:
    by_passage = zip(*(scores[name] for name in group.members), strict=True)
    return [
        backbone_scores(ensemble.config, dict(zip(group.members, sets, strict=True)))
        for sets in by_passage
    ]
