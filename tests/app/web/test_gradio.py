"""What the gradio_* files assume of Gradio. After an upgrade, these say what has changed."""

import re

import gradio as gr
import httpx
from gradio.utils import get_upload_folder
from playwright.sync_api import expect

from emphasis_app.web.gradio_events import rest_when_idle
from emphasis_app.web.gradio_files import serve_file
from emphasis_app.web.gradio_scripts import WEB
from tests.support.pages import open_tab
from tests.support.servers import call_studio

# What only a visitor's action, or a dark theme, brings about.
STATES = r"\.dark |:has\(:focus-visible\)|:focus-visible|:has\(input:disabled\)"


def test_the_page_has_what_the_styles_and_the_bridge_look_for(page):
    open_tab(page, "Train")
    page.get_by_label("Cross-validate backbones").check()
    expect(page.get_by_label("Epochs")).to_be_visible()
    styles = re.sub(r"/\*.*?\*/|@media[^{]*\{", "", (WEB / "gradio.css").read_text(), flags=re.S)
    selectors = [re.sub(STATES, "", found) for found in re.findall(r"([^{}]+)\{", styles)]
    selectors += ["fieldset input[type=radio]", "input[aria-expanded]"]
    selectors = [re.sub(r">\s*$", "> *", selector) for selector in selectors]
    assert page.evaluate("all => all.filter(s => !document.querySelector(s))", selectors) == []


def test_scripts_are_served_as_modules_and_nothing_else_is(app):
    assert "javascript" in httpx.get(f"{app}/scripts/studio/view.js").headers["content-type"]
    assert httpx.get(f"{app}/scripts/page.py").status_code == 404


def test_a_server_function_gets_its_two_arguments_as_one_list(app):
    assert "passages" in call_studio(app, "heatmap", {"text": "Go far"})


def test_an_upload_goes_to_the_route_and_the_folder_that_are_counted(app, app_home, monkeypatch):
    (stored,) = httpx.post(f"{app}/gradio_api/upload", files={"files": ("a.txt", b"Go")}).json()
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(app_home / "gradio"))
    assert stored.startswith(get_upload_folder())


def test_a_stored_file_that_a_handler_returns_is_among_those_that_gradio_expires(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))

    def write(folder):
        (folder / "a.txt").write_text("Go")
        return folder / "a.txt"

    with gr.Blocks() as page:
        component = gr.File()
    served = serve_file(write)
    assert component.move_resource_to_block_cache(served) == served
    assert any(served in files for files in page.temp_file_sets)


def test_the_queue_has_the_pauses_that_are_lengthened():
    page = gr.Blocks().queue()
    before = dict(vars(page._queue))
    rest_when_idle(page)
    changed = [name for name, value in vars(page._queue).items() if value is not before[name]]
    assert changed == ["sleep_when_free", "progress_update_sleep_when_free"]


def test_no_other_file_reaches_into_gradio():
    others = (path for path in WEB.rglob("*.*") if not path.name.startswith("gradio"))
    inside = re.compile(r"from gradio\.|__type__|js_on_load=|\.gradio-|\.svelte-")
    sources = (path for path in others if path.suffix in (".py", ".js", ".css"))
    assert [path.name for path in sources if inside.search(path.read_text())] == []
