"""Compare's components, and the functions that its board calls."""

from collections.abc import Callable
from typing import Any

import gradio as gr

from emphasis_app.web.compare.board import CompareDraft, Comparer, Request
from emphasis_app.web.compare.view import comparison_view
from emphasis_app.web.gradio_events import QUIET, Answer, server_function
from emphasis_app.web.gradio_scripts import call, connect, markup, scripted
from emphasis_app.web.markup import hint
from emphasis_app.web.services.downloads import Downloads
from emphasis_app.web.services.loader import Loader
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.widgets.draft_bar import draft_bar, draft_fields
from emphasis_app.web.widgets.model_picker import model_picker
from emphasis_core.comparison.stored import example_texts

_INTRODUCTION = (
    '<p class="lead"><b>DistFuse</b> asks several language models, its <i>backbones</i>, which '
    "words deserve emphasis, and takes a weighted mean of their answers. The weights were learnt "
    "from what people marked. Untick a backbone to see the fusion do without it.</p>"
)
_SCRIPT = "compare/board.js"


def build(
    model_cache: ModelCache, downloads: Downloads, loader: Loader, page: gr.Blocks, tab: gr.Tab
) -> None:
    first = CompareDraft(text=example_texts()[0], model=model_cache.best_ensemble())
    with gr.Column(elem_id="compare"):
        markup(_INTRODUCTION, elem_id="compare-introduction")
        with gr.Row(equal_height=True):
            with gr.Column(scale=2, min_width=280):
                text = gr.Textbox(label="Text to compare on", max_lines=5, elem_id="compare-text")
            with gr.Column(min_width=300, elem_id="compare-settings"):
                ensemble = model_picker(
                    model_cache,
                    page,
                    tab,
                    label="Ensemble",
                    preferred=first.model,
                    offers=lambda entry: bool(entry.members),
                )
        draft_bar("compare")
        functions = server_functions(Comparer(model_cache, downloads, loader))
        view = scripted(
            _SCRIPT, hint("Loading…"), functions, elem_id="comparison", fields=draft_fields(first)
        )
    connect(view, _SCRIPT, {"text": text, "model": ensemble})
    text.submit(None, js=call(_SCRIPT, "retryFailedRows"), **QUIET)


def server_functions(comparer: Comparer) -> list[Callable[[Any], Answer]]:
    """What board.js calls. Each takes its request, and perhaps the key of a row."""

    def draw(request: Request, _key: str | None) -> Answer:
        board, next_steps = comparer.advance(request)
        return comparison_view(board) | next_steps

    def download(request: Request, key: str | None) -> Answer:
        comparer.download(request, key)
        return {}

    def cancel(request: Request, key: str | None) -> Answer:
        comparer.cancel(request, key)
        return {}

    return [server_function(each, Request) for each in (draw, download, cancel)]
