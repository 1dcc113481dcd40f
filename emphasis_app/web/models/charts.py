"""The Models tab's charts, all drawn from a model's own report."""

from collections import defaultdict
from typing import Any

import numpy as np
import plotly.graph_objects as go

from emphasis_app.web.widgets.figures import COLOURS, SCALE, Figure, label, styled
from emphasis_core.models.fusion import POOLS
from emphasis_core.text.plurals import counted
from training.evaluation.report import MemberRecord, Report

# A chart of the search shows the first two of these that the trials differ in.
SEARCHED = {
    "head_lr": "Head's learning rate",
    "backbone_lr": "Backbone's learning rate",
    "attention_lr": "Layer attention's learning rate",
    "input_dropout": "Input dropout",
    "hidden_dropout": "Hidden dropout",
    "layer_dropout": "Layer dropout",
}
_MEMBER, _POOL = COLOURS[:2]
_SCORE = "Held-out score"


class NoChartError(Exception):
    """A chart does not apply to this model. The message says why."""


def fusion_shares(report: Report) -> dict[str, float]:
    """Each backbone's part of the weight, and each pool's."""
    totals: dict[str, float] = defaultdict(float)
    for name, bar in _bars(report).items():
        totals[bar] += report.fusion_weights[name]
    return totals


def _bars(report: Report) -> dict[str, str]:
    backbones = {member.name: member.backbone for member in report.members}
    return {name: backbones.get(name, f"{name} pool") for name in report.fusion_weights}


def fusion_chart(report: Report) -> Figure:
    """After the paper's Figure 4, with a backbone's members stacked into one bar."""
    if not report.fusion_weights:
        raise NoChartError("This is a single model, so it has no fusion weights.")
    bars, totals = _bars(report), fusion_shares(report)
    figure = go.Figure(
        go.Bar(
            x=list(report.fusion_weights.values()),
            y=[label(bar) for bar in bars.values()],
            orientation="h",
            customdata=[label(name) for name in bars],
            hovertemplate="%{customdata}: %{x:.1%}<extra></extra>",
            marker_color=[_POOL if name in POOLS else _MEMBER for name in bars],
            marker_line={"color": "rgba(255,255,255,0.8)", "width": 1},
        )
    )
    for bar, total in totals.items():
        figure.add_annotation(
            x=total, y=label(bar), text=f"{total:.0%}", xanchor="left", showarrow=False
        )
    figure.update_xaxes(
        title="Share of the weight", tickformat=".0%", range=[0, 1.2 * max(totals.values())]
    )
    figure.update_yaxes(autorange="reversed", type="category")
    return styled(figure, height=110 + 28 * len(totals))


def layer_chart(report: Report) -> Figure:
    """After the paper's Figure 3, averaged over each backbone's sets and folds."""
    if not report.members:
        raise NoChartError("This model joins its layers end to end, so it has no layer weights.")
    sets: dict[str, list[MemberRecord]] = defaultdict(list)
    for member in report.members:
        sets[member.backbone].append(member)
    read = [layer for member in report.members for layer in member.layer_weights]
    layers = list(range(min(read), max(read) + 1))
    weights = [
        [np.mean([member.layer_weights.get(layer, np.nan) for member in own]) for layer in layers]
        for own in sets.values()
    ]
    cells = go.Heatmap(
        x=layers,
        y=[label(backbone) for backbone in sets],
        z=weights,
        zmin=0,
        zmax=np.nanmax(weights),  # Plotly ignores one end without the other.
        xgap=1,
        ygap=2,
        colorscale=SCALE,
        colorbar=_colour_bar("Attention", ".0%"),
        hoverongaps=False,
        hovertemplate="%{y}, layer %{x}: %{z:.0%}<extra></extra>",
    )
    figure = go.Figure(cells)
    figure.update_xaxes(title="Layer", dtick=1 + len(layers) // 9, tickangle=0, showgrid=False)
    figure.update_yaxes(autorange="reversed", type="category", showgrid=False)
    return styled(figure, height=170 + 32 * len(sets))


def searched_backbones(report: Report) -> list[str]:
    return list(dict.fromkeys(trial.backbone for trial in report.trials if trial.parameters))


def search_chart(report: Report, backbone: str | None) -> Figure:
    """After the paper's Figure 5: one backbone's trials, by two of the settings searched."""
    if not (searched := searched_backbones(report)):
        raise NoChartError("This model's settings were fixed, so there was no search to show.")
    backbone = backbone if backbone in searched else searched[0]
    trials = [trial for trial in report.trials if trial.backbone == backbone]
    axes = [name for name in SEARCHED if name in trials[0].parameters][:2]
    kept = {member.trial for member in report.members if member.backbone == backbone}
    figure = go.Figure()
    for pruned in (False, True):
        group = [trial for trial in trials if trial.pruned == pruned]
        scores = [trial.score for trial in group]
        x, y, *_ = [*([trial.parameters[name] for trial in group] for name in axes), scores]
        shaded = {"color": scores, "colorscale": SCALE, "colorbar": _colour_bar(_SCORE, ".1f")}
        shapes = {
            "symbol": ["star" if trial.number in kept else "circle" for trial in group],
            "size": [24 if trial.number in kept else 14 for trial in group],
        }
        marker = {"symbol": "x-thin", "size": 9} if pruned else shapes | shaded
        figure.add_scatter(
            x=x,
            y=y,
            mode="markers",
            marker={**marker, "line": {"width": 1.5, "color": COLOURS[-1]}},
            customdata=[[t.number, t.score, counted(t.folds, "fold")] for t in group],
            hovertemplate="Trial %{customdata[0]}: %{customdata[1]:.2f} "
            "over %{customdata[2]}<extra></extra>",
            showlegend=False,
        )
    figure.update_xaxes(_axis(axes[0]))
    figure.update_yaxes(_axis(axes[1]) if axes[1:] else {"title": _SCORE})
    return styled(figure, height=400)


def _axis(setting: str) -> dict[str, Any]:
    logarithmic = {"type": "log", "dtick": "D2", "tickformat": ".1~g"}
    return {"title": SEARCHED[setting], **(logarithmic if setting.endswith("_lr") else {})}


def _colour_bar(title: str, tick_format: str) -> dict[str, Any]:
    """Above the chart, where it takes none of a phone's width."""
    return {
        "title": {"text": title, "side": "top"},
        "tickformat": tick_format,
        "orientation": "h",
        "thickness": 10,
        "outlinewidth": 0,
        "nticks": 5,
        "tickangle": 0,
    }
