"""The Models tab's figures, all drawn from a model's own report."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from emphasis_app.web.views.figures import COLOURS, SYMBOLS, Figure, label, styled
from emphasis_app.web.views.markup import hint, table
from training.metric import MEASURES, Estimate
from training.results.report import Report

# Match_1…4 and their mean on dev, from the two papers.
PUBLISHED = {
    "Published: DistFuse": (71.7, 82.0, 85.4, 88.0, 81.8),
    "Published: its plain average": (71.7, 81.8, 85.6, 87.8, 81.7),
    "Published: two-stage ranker": (68.4, 78.0, 83.2, 85.0, 78.6),
    "Published: task baseline": (59.7, 75.6, 80.9, 82.9, 74.8),
}
_HOW_TO_READ = "Brackets hold 95% bootstrap intervals. Published scores are on the SemEval dev set."


def score_table(report: Report, split: str) -> str:
    """`split` is "dev" or "out_of_fold"."""
    rows = [
        [result.name, *(str(scores[measure]) for measure in MEASURES)]
        for result in report.results
        if result.role != "member" and (scores := getattr(result, split))
    ]
    if not rows:
        return hint("This model was trained without a dev file. See its out-of-fold scores.")
    if split == "dev":
        rows += [
            [name, *(f"{value:.1f}" for value in values)] for name, values in PUBLISHED.items()
        ]
    verdicts = (_verdict(report, gain.over, getattr(gain, split)) for gain in report.gains)
    header = ["Model", "Match 1", "Match 2", "Match 3", "Match 4", "Mean"]
    return table(header, rows) + hint(" ".join([_HOW_TO_READ, *verdicts]))


def fusion_figure(report: Report) -> Figure | None:
    """The paper's Figure 4. A bar is the mean over a backbone's sets, a whisker their range."""
    if not report.fusion_weights:
        return None
    backbones = {member.name: member.backbone for member in report.members}
    weights = pd.Series(report.fusion_weights)
    groups = weights.groupby(lambda name: backbones.get(name, f"{name} pool"), sort=False)
    spread = groups.agg(["mean", "min", "max"])
    bars = go.Bar(
        x=[label(name) for name in spread.index],
        y=spread["mean"],
        error_y={
            "array": spread["max"] - spread["mean"],
            "arrayminus": spread["mean"] - spread["min"],
            "color": COLOURS[-1],
        },
        marker_color=[COLOURS[name not in backbones.values()] for name in spread.index],
    )
    return styled(go.Figure(bars).update_yaxes(title="Fusion weight"))


def layer_figure(report: Report) -> Figure | None:
    """The paper's Figure 3, averaged over each backbone's sets and folds."""
    if not report.members:
        return None
    weights = pd.DataFrame([member.layer_weights for member in report.members]).sort_index(axis=1)
    by_backbone = weights.groupby(
        pd.Series([member.backbone for member in report.members]), sort=False
    ).mean()
    lines = [
        go.Scatter(
            x=row.index,
            y=row,
            name=label(name),
            marker={"symbol": SYMBOLS[n % len(SYMBOLS)], "size": 8},
        )
        for n, (name, row) in enumerate(by_backbone.iterrows())
    ]
    figure = go.Figure(lines).update_xaxes(title="Layer", dtick=1)
    return styled(figure.update_yaxes(title="Attention weight", rangemode="tozero"))


def landscape_figure(report: Report) -> Figure | None:
    """The paper's Figure 5. A frozen backbone has no rate, so its layer attention's stands in."""
    trials = pd.DataFrame([{**trial.model_dump(), **trial.parameters} for trial in report.trials])
    if "head_lr" not in trials:
        return None
    names = list(trials["backbone"].unique())
    columns, rows = min(len(names), 3), (len(names) + 2) // 3
    figure = make_subplots(
        rows, columns, subplot_titles=[label(name) for name in names], horizontal_spacing=0.09
    )
    for number, name in enumerate(names):
        own = trials[trials["backbone"] == name].dropna(axis=1, how="all")
        y = next((key for key in ("backbone_lr", "attention_lr") if key in own), "number")
        place = {"row": number // columns + 1, "col": number % columns + 1}
        for pruned, group in own.groupby("pruned"):
            shade = {"color": group.get("score"), "colorscale": [[0, "#fbd38d"], [1, "#b23c0b"]]}
            marker = {"symbol": "x-thin", "size": 8} if pruned else {"size": 14, **shade}
            points = go.Scatter(
                x=group["head_lr"],
                y=group[y],
                mode="markers",
                marker={**marker, "line": {"width": 1.5, "color": COLOURS[-1]}},
                customdata=group.reindex(columns=["number", "score", "folds"]),
                hovertemplate="Trial %{customdata[0]}: %{customdata[1]:.2f} "
                "over %{customdata[2]} fold(s)<extra></extra>",
                showlegend=False,
            )
            figure.add_trace(points, **place)
        figure.update_xaxes(type="log", title="head_lr", dtick="D2", exponentformat="e", **place)
        figure.update_yaxes(type="log", title=y, dtick="D2", exponentformat="e", **place)
    return styled(figure, height=300 * rows)


def _verdict(report: Report, baseline: str, gain: Estimate | None) -> str:
    if gain is None:
        return ""
    reading = "better" if gain.low > 0 else "worse" if gain.high < 0 else "no clear difference"
    return (
        f"{report.results[0].name} minus {baseline}: {gain.value:+.2f} "
        f"({gain.low:+.2f} to {gain.high:+.2f}), {reading}."
    )
