import os
import shutil
from contextlib import closing, contextmanager
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import WIDE, forget_draft, leave, load, watch
from tests.support.making import CORPUS, EMPHASIS, free_port, missing
from tests.support.servers import serving, tracebacks

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    # The address bar's hidden pages would cost each visit almost as much as our own.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,Translate,MediaRouter",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def app_home(tmp_path_factory, two_stage_run, fused_run):
    """Two finished runs on tiny backbones, which the page lists as runs/fused and runs/ranker."""
    home = tmp_path_factory.mktemp("app")
    for name, run in (("fused", fused_run), ("ranker", two_stage_run)):
        shutil.copytree(run.model_folder, home / "runs" / name / "model")
    return home


@pytest.fixture(scope="package")
def app(app_home):
    port = free_port()
    environment = os.environ | {
        "EMPHASIS_HOME": str(app_home),
        "GRADIO_TEMP_DIR": str(app_home / "gradio"),
        "EMPHASIS_CORPUS": str(CORPUS),
        "HF_HUB_CACHE": str(app_home / "hub"),
    }
    with serving([*EMPHASIS, "serve", "--port", str(port)], port, environment) as address:
        yield address


@pytest.fixture(scope="package")
def launching():
    """Playwright's options for starting the whole of Chromium."""
    names = (os.environ.get("EMPHASIS_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None) or missing("Chromium")
    return {"executable_path": program, "args": _QUIET}


@pytest.fixture(scope="package")
def browser(launching):
    """Chromium's headless shell, where it is installed, loads a page with less work."""
    shell = "EMPHASIS_CHROMIUM" not in os.environ and shutil.which("chromium-headless-shell")
    with sync_playwright() as playwright:
        program = shell or launching["executable_path"]
        yield playwright.chromium.launch(**launching | {"executable_path": program})


@pytest.fixture
def visit(browser):
    """Opens the page as a new visitor, or in another browser tab `beside` an open one."""
    faults, pages = [], []

    def open_page(
        address, query="", may_go_offline=False, beside=None, may_be_refused=False, **options
    ):
        context = beside.context if beside else browser.new_context(**{"viewport": WIDE} | options)
        pages.append(page := context.new_page())
        watch(page, address, faults, may_go_offline, may_be_refused)
        load(page, address + query)
        return page

    yield open_page
    for page in pages:
        page.close()
        if not page.context.pages:
            page.context.close()
    assert faults + tracebacks() == []


@pytest.fixture
def visiting(visit):
    """Runs an app as `serving` does, and gives its page.

    The page closes first: left open, it would report the scripts that it can no longer fetch.
    """

    @contextmanager
    def serve_and_visit(*arguments, **options):
        with serving(*arguments, **options) as address, closing(visit(address)) as page:
            yield page

    return serve_and_visit


@pytest.fixture(scope="package")
def browser_tabs(browser):
    """Gives the one browser tab for an app's address, whose cache makes each load cheaper."""

    @cache
    def tab_for(address):
        page, faults = browser.new_context(viewport=WIDE).new_page(), []
        watch(page, address, faults)
        return page, faults

    return tab_for


@pytest.fixture(scope="module")
def browser_tab(browser_tabs, app):
    page, faults = browser_tabs(app)
    yield page, faults
    leave(page)  # Gradio's page keeps a timer running, which takes a tenth of a core.
    faults.clear()


@pytest.fixture
def page(browser_tab, app, monkeypatch):
    """The page as a newcomer finds it.

    Loading it is most of a test's cost. So a file's tests share a browser tab, and where one has
    stayed in Studio, the next gets the same page with its draft forgotten.
    """
    (page, faults), listeners = browser_tab, []
    listen = page.on
    monkeypatch.setattr(page, "on", lambda *given: listeners.append(given) or listen(*given))
    if page.url == f"{app}/":
        forget_draft(page)
    else:
        load(page, app)
    yield page
    for given in listeners:
        page.remove_listener(*given)
    page.unroute_all(behavior="ignoreErrors")
    page.set_viewport_size(WIDE)
    page.emulate_media(color_scheme="light")
    found = faults + tracebacks()
    if page.url != f"{app}/":
        leave(page)
    faults.clear()
    assert found == []
