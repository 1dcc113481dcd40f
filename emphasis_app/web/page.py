"""The whole page. page.js is its side in the browser."""

import gradio as gr
from starlette.routing import Route

from emphasis_app.web.api.endpoints import add_endpoints
from emphasis_app.web.batch import tab as batch
from emphasis_app.web.batch.routes import batch_routes
from emphasis_app.web.batch.run import BatchRuns
from emphasis_app.web.compare import tab as compare
from emphasis_app.web.gradio_events import QUIET, rest_when_idle
from emphasis_app.web.gradio_scripts import call, markup, script_routes
from emphasis_app.web.gradio_visitors import has_left, is_owner
from emphasis_app.web.models import tab as models
from emphasis_app.web.services.access import Access
from emphasis_app.web.services.downloads import Downloads
from emphasis_app.web.services.kit_files import KitFiles
from emphasis_app.web.services.loader import Loader
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.services.workers import Workers
from emphasis_app.web.sign_in import sign_in_route
from emphasis_app.web.studio import tab as studio
from emphasis_app.web.studio.file_routes import file_routes
from emphasis_app.web.studio.handlers import Studio
from emphasis_app.web.train import tab as train
from emphasis_core.models.catalog import DEFAULT_MODEL, LARGE_ENSEMBLE, SMALL_ENSEMBLE

MAX_WAITING_REQUESTS = 64

_HOUR = 3600
_SCRIPT = "page.js"
_MASTHEAD = (
    '<header class="masthead"><h1><mark>Emphasis</mark> Studio</h1>'
    "<p>See which words deserve it, as you type.</p></header>"
)


def build_page(access: Access, *, preload: bool = False) -> tuple[gr.Blocks, list[Route]]:
    """With it, the routes that its scripts need beside Gradio's.

    With `preload`, the ensemble's backbones that are at hand start to load in the background.
    """
    model_cache = ModelCache(is_owner)
    # This loads the language detector and the finder of addresses too.
    model_cache.emphasizer(DEFAULT_MODEL)("La primera tecla no espera: example.org")
    model_cache.model(model_cache.entry(SMALL_ENSEMBLE))
    loader = Loader(model_cache)
    if preload:
        loader.load([model_cache.entry(LARGE_ENSEMBLE)])
    workers = Workers(has_left)
    downloads, kit_files = Downloads(is_owner), KitFiles(workers)
    handlers = Studio(model_cache, downloads, loader, kit_files, workers)
    page = gr.Blocks(title="Emphasis Studio", analytics_enabled=False, delete_cache=(_HOUR, _HOUR))
    with page:
        markup(_MASTHEAD)
        names = list[str]()

        def new_tab(label: str, is_always_there: bool = False) -> gr.Tab:
            names.append(label.lower())
            tab = gr.Tab(label, id=names[-1], render_children=is_always_there)
            tab.select(None, js=call(_SCRIPT, "opened", names[-1]), **QUIET)
            return tab

        with gr.Tabs(elem_id="tabs") as tabs:
            with new_tab("Studio", is_always_there=True) as tab:  # Batch and Compare use its draft.
                to_compare = studio.build(handlers, model_cache, kit_files, page, tab)
            with new_tab("Batch") as tab:
                batch.build(model_cache, page, tab)
            with new_tab("Compare") as tab:
                compare.build(model_cache, downloads, loader, page, tab)
            with new_tab("Models") as tab:
                models.build(model_cache, page, tab, tabs)
            with new_tab("Train") as tab:
                train.build(model_cache, workers, tab, access)
        page.load(None, None, tabs, js=call(_SCRIPT, "start", names), **QUIET)
        to_compare.click(None, None, tabs, js=call(_SCRIPT, "compareStudiosText"), **QUIET)
        add_endpoints(model_cache, workers)
    page.queue(max_size=MAX_WAITING_REQUESTS, api_open=False)
    rest_when_idle(page)
    return page, [
        *script_routes(),
        sign_in_route(access),
        *file_routes(handlers, kit_files),
        *batch_routes(BatchRuns(workers, model_cache), kit_files),
    ]
