"""The Compare tab's tables and its models × words heatmap."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from emphasis_app.web.comparison import Row
from emphasis_app.web.views.figures import SCALE, Figure, label, styled
from emphasis_app.web.views.heatmap import level, top_ranks
from emphasis_app.web.views.markup import escape, heading, hint, notice, table
from emphasis_core import Document
from emphasis_core.models.two_stage import Ranking


def top_three(rows: Sequence[Row]) -> str:
    """Like Table 7 of the DistFuse paper."""
    scored = [(row, row.document) for row in rows if row.document]
    problems = "".join(
        notice(f"{row.name} did not load. {row.problem}", problem=True)
        for row in rows
        if row.problem
    )
    if not scored:
        return problems
    body = [
        [f'<span class="{row.role}">{escape(row.name)}</span>', *_rank_cells(document)]
        for row, document in scored
    ]
    return (
        table(["Model", *(word.text for word in scored[0][1].words)], body, escaped=True) + problems
    )


def subset_note(rows: Sequence[Row], backbones_in_all: int) -> str:
    used = sum(row.role == "backbone" and row.document is not None for row in rows)
    if used in (0, backbones_in_all):
        return ""
    return notice(
        f"DistFuse is fusing {used} of its {backbones_in_all} backbones. "
        "The others' weights are dropped and "
        "the rest rescaled to sum to 1, and the mean, max and min are pooled over those present. "
        "The scores in the Models tab are for all of them."
    )


def score_heatmap(rows: Sequence[Row]) -> Figure:
    documents = {label(row.name): row.document for row in rows if row.document}
    shares = pd.DataFrame({name: [w.score for w in d.words] for name, d in documents.items()}).T
    words = [label(word.text) for word in next(iter(documents.values())).words]
    figure = go.Figure(
        go.Heatmap(
            z=shares.to_numpy(),
            y=shares.index,
            zmin=0,
            colorscale=SCALE,
            xgap=2,
            ygap=2,
            customdata=[words] * len(shares),
            texttemplate="%{z:.0%}",
            textfont={"color": "#241a0e"},
            hovertemplate="%{y}: %{customdata}, %{z:.1%}<extra></extra>",
            showscale=False,
        )
    )
    figure.update_xaxes(tickvals=list(shares.columns), ticktext=words, side="top", showgrid=False)
    figure.update_yaxes(autorange="reversed", showgrid=False, type="category")
    return styled(figure, height=90 + 36 * len(shares))


def second_stage(name: str, tokens: Sequence[str], ranking: Ranking) -> str:
    """The first-stage order, the K × K preferences, and the final order."""
    order = np.argsort(-ranking.first[ranking.candidates], kind="stable")
    words = [tokens[ranking.candidates[index]] for index in order]
    preferences = ranking.preferences[np.ix_(order, order)]
    totals = preferences.sum(axis=1)
    body = [
        [
            escape(word),
            *(
                "" if i == j else _heat_cell(f"{p:.2f}", p / 2)
                for j, p in enumerate(preferences[i])
            ),
            f"<b>{totals[i]:.2f}</b>",
        ]
        for i, word in enumerate(words)
    ]
    final = [tokens[p] for p in sorted(ranking.candidates, key=lambda p: -ranking.final[p])]
    return (
        heading(f"The second stage of {name}")
        + f'<div class="stages"><div>{hint("First-stage order")}{_ordered(words)}</div>'
        + f"<div>{hint('How much each row is preferred to each column, from 0 to 2')}"
        + table(["", *words, "Final score"], body, escaped=True)
        + f"</div><div>{hint('Final order')}{_ordered(final)}</div></div>"
    )


def _rank_cells(document: Document) -> list[str]:
    ranks = top_ranks(document)
    return [
        _heat_cell(str(ranks[w.start]), 1.1 - 0.22 * ranks[w.start]) if w.start in ranks else ""
        for w in document.words
    ]


def _heat_cell(text: str, strength: float) -> str:
    return f'<span class="chip heat-{level(strength)}">{text}</span>'


def _ordered(words: Sequence[str]) -> str:
    return f'<ol class="order">{"".join(f"<li>{escape(word)}</li>" for word in words)}</ol>'
