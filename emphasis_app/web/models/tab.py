"""The Models tab's components and their events."""

import logging
from collections.abc import Callable
from typing import Any, cast

import gradio as gr

from emphasis_app.web.gradio_events import LIVE, QUIET
from emphasis_app.web.gradio_scripts import call, connect, markup, scripted
from emphasis_app.web.markup import hint, notice, without_paths
from emphasis_app.web.models import charts
from emphasis_app.web.models.answers import server_functions
from emphasis_app.web.models.making import kept_trials, making_section, training_data
from emphasis_app.web.models.parts import subheading
from emphasis_app.web.models.scores import scores_section
from emphasis_app.web.services.measurements import measured
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.widgets.figures import Figure
from emphasis_app.web.widgets.model_picker import model_picker
from emphasis_core.errors import EmphasisError, brief
from emphasis_core.models.catalog import LARGE_ENSEMBLE
from training.evaluation.report import Report

_SCRIPT = "models/answers.js"
_ANSWERS = (
    f'<section data-part="subject">{hint("Loading…")}</section>'
    '<section data-part="ranking"></section>'
    '<section data-part="alike"></section><section data-part="gain"></section>'
    '<section><div data-part="verdict"></div><div data-part="controls"></div>'
    '<div data-part="list"></div></section>'
)
_FUSION = (
    "A head is the small network that we train on top of a backbone, and a bar has a segment for "
    "each of that backbone's heads. A pool is one more input: each word's mean, highest or lowest "
    "score among all the heads, rescaled to add up to 100%."
)
_LAYERS = (
    "A backbone is a stack of layers, each of which gives every word a vector. Its head reads a "
    "weighted mean of some of them, and these are the weights that it learnt."
)
_SEARCH = (
    "Each point is a trial: one choice of settings, trained and scored. A star was kept as a head "
    "of this model. A cross was stopped early, because it was behind the others."
)


def build(model_cache: ModelCache, page: gr.Blocks, tab: gr.Tab, tabs: gr.Tabs) -> None:
    model = model_picker(model_cache, page, tab, label="Model to inspect", preferred=LARGE_ENSEMBLE)
    functions = server_functions(model_cache)
    answers = scripted(_SCRIPT, _ANSWERS, functions, elem_id="answers", model=LARGE_ENSEMBLE)
    connect(answers, _SCRIPT, {}, {"tabs": cast(Any, tabs), "model": model})
    making = markup(elem_id="making")
    with gr.Accordion("Its data, its weights and its search", open=False) as details:
        data = markup()
        with gr.Row():
            with gr.Column(min_width=320, elem_id="fusion-chart"):
                fusion = _chart()
            with gr.Column(min_width=320, elem_id="layer-chart"):
                layers = _chart()
        with gr.Column(elem_id="search-chart"):
            search = _chart()
            searched = gr.Radio(label="Search of", container=False, elem_classes="pills")
            kept = markup(elem_id="kept-trials")
    with gr.Accordion("All its scores", open=False):
        scores = markup(elem_id="scores")

    def report_of(name: str) -> Report:
        if report := measured(model_cache.entry(name)).report:
            return report
        raise EmphasisError(f"{name} has no report.json, so there is nothing to show.")

    def show_report(name: str) -> list[str]:
        try:
            report = report_of(name)
        except EmphasisError as error:
            return [notice(str(error), problem=True), "", "", ""]
        return [
            making_section(name, report),
            training_data(report),
            kept_trials(report),
            scores_section(name, report),
        ]

    def show_weights(name: str) -> list[Any]:
        return [
            *_drawn("Fusion weights", _FUSION, lambda: charts.fusion_chart(report_of(name))),
            *_drawn("Layer weights", _LAYERS, lambda: charts.layer_chart(report_of(name))),
        ]

    def show_search(name: str, backbone: str | None) -> list[Any]:
        try:
            names = charts.searched_backbones(report_of(name))
        except EmphasisError:
            names = []
        backbone = backbone if backbone in names else next(iter(names), None)
        return [
            gr.update(choices=names, value=backbone, interactive=True, visible=bool(names)),
            *_drawn("The search", _SEARCH, lambda: charts.search_chart(report_of(name), backbone)),
        ]

    opened = [tab.select, model.change]
    gr.on(opened, None, model, js=call(_SCRIPT, "show"), **QUIET)
    # A name that a reload brings back may be newer than the list, so the model cache checks it.
    unchecked: dict[str, Any] = {"preprocess": False, **LIVE}
    gr.on(opened, show_report, model, [making, data, kept, scores], **unchecked)
    gr.on([*opened, details.expand], show_weights, model, [*fusion, *layers], **unchecked)
    gr.on(
        [*opened, details.expand, searched.input],
        show_search,
        [model, searched],
        [searched, *search],
        **unchecked,
    )


def _chart() -> tuple[gr.HTML, gr.Plot]:
    return markup(), gr.Plot(show_label=False, container=False, visible=False)


def _drawn(title: str, caption: str, draw: Callable[[], Figure]) -> tuple[str, dict[str, Any]]:
    """A chart with its caption, or in their place the reason why there is none."""
    try:
        return subheading(title) + hint(caption), gr.update(value=draw(), visible=True)
    except (charts.NoChartError, EmphasisError) as error:
        reason = notice(without_paths(str(error)))
    except Exception as error:  # A report can come from anywhere, and the other charts may be fine.
        logging.getLogger(__name__).warning("A chart could not be drawn: %r", error)
        reason = notice(f"This chart could not be drawn: {brief(error)}.", problem=True)
    return subheading(title) + reason, gr.update(value=None, visible=False)
