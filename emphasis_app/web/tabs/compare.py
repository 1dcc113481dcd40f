"""The Compare tab: each backbone's scores for one text, and how the fusion joins them."""

from collections.abc import Callable
from typing import Any

import gradio as gr

from emphasis_app.web.comparison import Comparer, Request, next_steps
from emphasis_app.web.components import example_chips, markup, model_picker, static
from emphasis_app.web.downloads import Downloads
from emphasis_app.web.events import QUIET, Answer, server_function
from emphasis_app.web.model_cache import ModelCache
from emphasis_app.web.views.comparison import comparison_view
from emphasis_app.web.views.markup import hint
from emphasis_core.comparison.scoring import DEFAULT_ENSEMBLE
from emphasis_core.comparison.stored import example_texts

_INTRODUCTION = (
    '<p class="lead"><b>DistFuse</b> asks several language models, its <i>backbones</i>, which '
    "words deserve emphasis, and takes a weighted mean of their answers. The weights were learnt "
    "from what people marked. A backbone answers through one or more <i>sets</i>, small "
    "networks trained on top of it. Untick a backbone to see the fusion do without it.</p>"
)
# The view may be mounted after this runs, so the subject also waits for it in a global.
_ANNOUNCE = """(text, model) => {{
  window.compared = {{ text, model }};
  dispatchEvent(new CustomEvent("compare", {{ detail: {{ pause: {pause} }} }}));
}}"""
_PAUSE_MS = 600


def build(
    model_cache: ModelCache, downloads: Downloads, page: gr.Blocks, tab: gr.Tab, typed: gr.Textbox
) -> None:
    markup(_INTRODUCTION)
    with gr.Row(equal_height=True):
        text = gr.Textbox(
            label="Text to compare on", max_lines=5, scale=2, min_width=280, elem_id="compare-text"
        )
        ensemble = model_picker(
            model_cache,
            page,
            tab,
            label="Ensemble",
            preferred=DEFAULT_ENSEMBLE,
            offers=lambda entry: bool(entry.members),
        )
    chips = example_chips(example_texts(), text)
    markup(
        hint("Loading…"),
        elem_id="comparison",
        js_on_load=static("compare.js"),
        server_functions=server_functions(Comparer(model_cache, downloads)),
    )
    opened = tab.select(None, typed, text, js="(text) => text", **QUIET)
    text.change(None, text, typed, js="(text) => text", **QUIET)
    subject, at_once = [text, ensemble], _ANNOUNCE.format(pause=0)
    text.change(None, subject, js=_ANNOUNCE.format(pause=_PAUSE_MS), **QUIET)
    gr.on([text.submit, ensemble.change], None, subject, js=at_once, **QUIET)
    for event in (opened, *chips):
        event.then(None, subject, js=at_once, **QUIET)


def server_functions(comparer: Comparer) -> list[Callable[[Any], Answer]]:
    """What compare.js calls. Each takes its request, and perhaps the key of a row."""

    def draw(request: Request, _key: str | None) -> Answer:
        board = comparer.board(request)
        return {"html": comparison_view(board), **next_steps(board)}

    def score(request: Request, key: str | None) -> Answer:
        return {"findings": comparer.score(request, key or "").model_dump()}

    def download(request: Request, key: str | None) -> Answer:
        comparer.download(request, key)
        return {}

    def cancel(request: Request, key: str | None) -> Answer:
        comparer.cancel(request, key)
        return {}

    return [server_function(each, Request) for each in (draw, score, download, cancel)]
