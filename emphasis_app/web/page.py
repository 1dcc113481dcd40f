"""The whole page."""

import gradio as gr

from emphasis_app.web.access import Access
from emphasis_app.web.components import markup
from emphasis_app.web.downloads import Downloads
from emphasis_app.web.endpoints import add_endpoints
from emphasis_app.web.events import LIVE
from emphasis_app.web.kit_files import KitFiles
from emphasis_app.web.model_cache import ModelCache
from emphasis_app.web.tabs import batch, compare, models, studio, train
from emphasis_core.models.catalog import DEFAULT_MODEL

MAX_WAITING_REQUESTS = 64

_HOUR = 3600
_MASTHEAD = (
    '<header class="masthead"><h1><mark>Emphasis</mark> Studio</h1>'
    "<p>See which words deserve it, as you type.</p></header>"
)


def build_page(access: Access) -> gr.Blocks:
    model_cache = ModelCache()
    model_cache.emphasizer(DEFAULT_MODEL)("La primera tecla no espera.")  # Loads the detector too.

    downloads, kit_files = Downloads(), KitFiles()
    page = gr.Blocks(title="Emphasis Studio", analytics_enabled=False, delete_cache=(_HOUR, _HOUR))
    with page:
        markup(_MASTHEAD)
        with gr.Tabs(elem_id="tabs") as tabs:
            with gr.Tab("Studio") as tab:
                text, to_compare = studio.build(model_cache, downloads, kit_files, page, tab)
            with gr.Tab("Batch") as tab:
                batch.build(model_cache, kit_files, page, tab, access)
            with gr.Tab("Compare", id="compare") as tab:
                compare.build(model_cache, downloads, page, tab, text)
            with gr.Tab("Models") as tab:
                models.build(model_cache, page, tab)
            with gr.Tab("Train") as tab:
                train.build(model_cache, tab, access)
        to_compare.click(lambda: gr.Tabs(selected="compare"), None, tabs, **LIVE)
        add_endpoints(model_cache)
    page.queue(max_size=MAX_WAITING_REQUESTS, api_open=False)
    return page
