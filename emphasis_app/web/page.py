"""The whole page, and its one public endpoint."""

from typing import Any

import gradio as gr
from gradio.events import api

from emphasis_app.web.access import Access
from emphasis_app.web.handlers import markup
from emphasis_app.web.shelf import Shelf
from emphasis_app.web.tabs import batch, compare, models, studio, train
from emphasis_core import EmphasisError
from emphasis_core.exports.record import to_record
from emphasis_core.models.catalog import DEFAULT_MODEL

MAX_WAITING_REQUESTS = 64

_HOUR = 3600
_MASTHEAD = (
    '<header class="masthead"><h1><mark>Emphasis</mark> Studio</h1>'
    "<p>See which words deserve it, as you type.</p></header>"
)


def build_page(access: Access) -> gr.Blocks:
    shelf = Shelf()
    shelf.emphasizer(DEFAULT_MODEL)("Warm up, so that the first keystroke isn't slow.")

    def suggest(text: str, model: str = DEFAULT_MODEL, top: int = 0) -> dict[str, Any]:
        """Score the words of a text, and select the `top` best; at 0 the scores decide how many."""
        try:
            if not isinstance(top, int) or not isinstance(model, str):
                raise EmphasisError(
                    "The arguments have the wrong types. Send a model's name and a whole number."
                )
            return to_record(shelf.emphasizer(model)(text, top=top or None))
        except EmphasisError as error:
            raise gr.Error(str(error), print_exception=False) from None

    page = gr.Blocks(title="Emphasis Studio", analytics_enabled=False, delete_cache=(_HOUR, _HOUR))
    with page:
        markup(_MASTHEAD)
        with gr.Tabs(elem_id="tabs"):
            with gr.Tab("Studio") as tab:
                text = studio.build(shelf, page, tab)
            with gr.Tab("Batch") as tab:
                batch.build(shelf, page, tab, access)
            with gr.Tab("Compare") as tab:
                compare.build(shelf, page, tab, text)
            with gr.Tab("Models") as tab:
                models.build(shelf, page, tab)
            with gr.Tab("Train") as tab:
                train.build(shelf, tab, access)
        api(suggest, api_name="suggest", concurrency_limit=4)
    page.queue(max_size=MAX_WAITING_REQUESTS, api_open=False)
    return page
