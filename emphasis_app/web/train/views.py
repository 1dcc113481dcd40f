"""The Train tab's views of data and of jobs."""

from collections.abc import Sequence
from contextlib import suppress

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from emphasis_app.web.markup import (
    duration,
    escape,
    hint,
    notice,
    progress_bar,
    table,
    without_paths,
)
from emphasis_app.web.train.result import result
from emphasis_app.web.widgets.figures import COLOURS, Figure, label, styled
from emphasis_app.web.widgets.heatmap import still_heatmap
from emphasis_core import EmphasisError
from emphasis_core.text.plurals import counted
from training.data.sources import Data
from training.data.typed import TypedText, typed_documents
from training.evaluation.report import read_report
from training.jobs.job import Job
from training.jobs.progress import Cell, fold_grid, seconds_left
from training.runs.events import Event

_CURVES_SHOWN = 5
_FOLD_KEY = (
    "A fold is a part of the texts that is held out. ✓ is finished and ▸ is under way; 2/4 counts "
    "its trials. The number is the score there of the trial that is kept, or of the best so far."
)


def data_summary(data: Data, seconds: float) -> str:
    annotators = sorted({len(example.labels[0]) for example in data.train})
    most = counted(annotators[-1], "time")
    times = f"{annotators[0]} to {most}" if annotators[1:] else most
    tokens = sum(len(example.tokens) for example in data.train)
    shown = data.train[:4]
    marks = [example.shares.astype("float32") for example in shown]
    first = typed_documents(list(map(TypedText.of, shown)), marks, "paragraph")
    return (
        hint(
            f"Read {len(data.train):,} texts and {tokens:,} tokens, each text marked {times}: "
            f"{data.credit}."
        )
        + "".join(map(still_heatmap, first))
        + "".join(map(notice, data.warnings))
        + f'<p class="estimate">About {duration(seconds)}</p>'
        + hint("Timed on this machine just now, without downloads. Pruning may shorten a search.")
    )


def job_status(job: Job, events: Sequence[Event], public: bool, is_owner: bool) -> str:
    state, recipe, record = job.state, job.recipe, job.record
    grid = fold_grid(recipe, events)
    parts = [
        f'<p class="state" data-state="{state}"><b>{state.capitalize()}</b> {escape(job.name)}</p>'
    ]
    if state == "running":
        cells = [cell for row in grid.values() for cell in row]
        left = seconds_left(recipe, events, record.estimate_seconds if record else None)
        now = f"{events[-1]}." if events else "Starting."
        said = f"{now} About {duration(left)} left." if left else now
        parts.append(
            progress_bar(said, sum(c.settled for c in cells), sum(c.trials for c in cells))
        )
    elif state == "failed":
        parts.append(notice(job.failure, problem=True))
    elif state == "finished":
        parts.append(result(job, is_owner))
    if not any(event.epoch for event in events):
        parts.append(hint("The curves will appear here after the first epoch."))
    header = ["Backbone", *(f"Fold {fold}" for fold in range(1, recipe.folds_trained + 1))]
    rows = (
        [escape(name), *(_cell(c, state == "running") for c in row)] for name, row in grid.items()
    )
    parts.append(table(header, rows, escaped=True) + hint(_FOLD_KEY))
    if job.command and not public:
        command = f'<pre class="code">{escape(job.command)}</pre>'
        parts.append(f"<details><summary>The same job from a terminal</summary>{command}</details>")
    return "".join(parts)


def curves(events: Sequence[Event]) -> Figure:
    """Training loss and held-out score by epoch, for the latest few folds."""
    folds: dict[str, dict[int | None, Event]] = {}
    for event in events:
        if event.kind == "epoch":
            fold = f"fold {event.fold}" if event.fold else "refit"
            name = f"{event.backbone}, trial {event.trial}, {fold}"
            folds.setdefault(name, {})[event.epoch] = event
    figure = make_subplots(1, 2, horizontal_spacing=0.12)
    for colour, name in zip(COLOURS, list(folds)[-_CURVES_SHOWN:], strict=False):
        for column, measure in enumerate(("loss", "match"), start=1):
            values = [getattr(event, measure) for event in folds[name].values()]
            line = go.Scatter(
                x=list(folds[name]),
                y=values,
                name=label(name),
                line_color=colour,
                showlegend=column == 1,
            )
            figure.add_trace(line, row=1, col=column)
    figure.update_xaxes(title="Epoch", tickformat="d")
    figure.update_yaxes(title="Training loss", col=1).update_yaxes(title="Held-out score", col=2)
    return styled(figure)


def trials_table(events: Sequence[Event]) -> str:
    trials = {(event.backbone, event.trial): event for event in events if event.kind == "trial"}
    rows = [
        [
            str(event.backbone),
            str(event.trial),
            str(event.message),
            "" if event.match is None else f"{event.match:.1f}",
            ", ".join(f"{name} {value:.2g}" for name, value in (event.parameters or {}).items()),
        ]
        for event in trials.values()
    ]
    return (
        table(["Backbone", "Trial", "Outcome", "Score", "Parameters"], rows, folds=True)
        if rows
        else hint("No trial has ended yet.")
    )


def log_view(job: Job, public: bool) -> str:
    log = without_paths(job.log) if public else job.log
    return f'<div class="log" tabindex="0"><pre class="code">{escape(log)}</pre></div>'


def runs_table(jobs: Sequence[Job]) -> str:
    if not jobs:
        return hint("No runs yet. Yours will be listed here, with their scores.")
    header = ["Run", "Data", "State", "Verdict", "Match, dev"]
    return table(header, map(_run_cells, jobs), folds=True)


def _run_cells(job: Job) -> list[str]:
    data, scores = (record.data if (record := job.record) else ""), ["not yet", "not yet"]
    with suppress(EmphasisError):
        if report := read_report(job.model_folder):
            dev, data = report.results[0].dev, f"{data} ({report.texts:,} texts)".strip()
            scores = [
                report.verdict.in_short if report.verdict else "not judged",
                str(dev["mean"]) if dev else "no dev set",
            ]
    return [job.name, data or "not recorded", job.state, *scores]


def _cell(cell: Cell, running: bool) -> str:
    state = "active" if cell.active and running else "done" if cell.settled == cell.trials else ""
    score = "" if cell.score is None else f" · {cell.score:.1f}"
    symbol = {"active": "▸ ", "done": "✓ ", "": ""}[state]
    return f'<span class="chip fold {state}">{symbol}{cell.settled}/{cell.trials}{score}</span>'
