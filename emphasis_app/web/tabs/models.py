"""The Models tab: what a model's own report says about it."""

from typing import Any

import gradio as gr

from emphasis_app.web.handlers import LIVE, errors_as_toasts, markup, model_picker
from emphasis_app.web.shelf import Shelf
from emphasis_app.web.views import reports
from emphasis_app.web.views.markup import heading, hint
from emphasis_app.web.views.mistakes import mistakes
from training.data.corpus import read_corpus
from training.data.download import corpus_file, has_corpus
from training.data.example import fingerprint
from training.results.report import Report, read_report

_FIGURES = (reports.fusion_figure, reports.layer_figure, reports.landscape_figure)


def build(shelf: Shelf, page: gr.Blocks, tab: gr.Tab) -> None:
    with gr.Row():
        model = model_picker(shelf, page, tab, label="Model to inspect", preferred="distfuse")
        split = gr.Radio(
            [("Dev", "dev"), ("Out of fold on train", "out_of_fold")],
            value="dev",
            label="Scores on",
        )
    scores = markup(elem_id="scores")
    with gr.Row():
        panels = [
            _panel(
                "Fusion weights",
                "Each bar is the mean over a backbone's top sets; the whisker is their range.",
            ),
            _panel("Layer weights", "How much each head attends to each of its backbone's layers."),
        ]
    panels.append(
        _panel(
            "Learning rates",
            "Each point is a trial. Darker scored higher out of fold; a cross was pruned.",
        )
    )
    markup(heading("Dev texts, worst first"))
    browser = markup(elem_id="mistakes")
    number = gr.Slider(1, 49, 1, step=1, label="Page")

    def report_of(name: str) -> Report | None:
        with errors_as_toasts():
            return read_report(shelf.entry(name).folder)

    def show_scores(name: str, chosen: str) -> str:
        report = report_of(name)
        if report is None:
            return hint("This model's folder has no report.")
        about = f"Trained on {report.texts:,} texts: {report.data}."
        return heading("Scores", about) + reports.score_table(report, chosen)

    def show_figures(name: str) -> list[Any]:
        report = report_of(name)
        figures = [draw(report) if report else None for draw in _FIGURES]
        return [
            part for figure in figures for part in (gr.update(visible=figure is not None), figure)
        ]

    def browse(name: str, page_number: float) -> str:
        report = report_of(name)
        if not report or not report.dev_predictions:
            return hint("This model was not scored on dev.")
        if not has_corpus():
            return hint(
                "Download the corpus in the Train tab, or with `emphasis data`, to browse its "
                "dev texts."
            )
        with errors_as_toasts():
            dev = read_corpus(corpus_file("dev.txt"))
        if fingerprint(dev) != report.dev_fingerprint:
            return hint("This model was scored on other dev texts than the corpus's.")
        return mistakes(dev, report.dev_predictions, int(page_number))

    opened = [tab.select, model.change]
    gr.on([*opened, split.change], show_scores, [model, split], scores, **LIVE)
    gr.on(opened, show_figures, model, [part for panel in panels for part in panel], **LIVE)
    gr.on([*opened, number.change], browse, [model, number], browser, **LIVE)


def _panel(title: str, explanation: str) -> tuple[gr.Column, gr.Plot]:
    with gr.Column(min_width=320) as column:
        markup(heading(title, explanation))
        return column, gr.Plot(show_label=False, container=False)
