"""What all the tabs' handlers and components share."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict

import gradio as gr
from gradio.events import Dependency
from gradio.processing_utils import save_file_to_cache

from emphasis_app.web.shelf import Shelf
from emphasis_app.web.views.markup import escape
from emphasis_core import EmphasisError
from emphasis_core.models.catalog import DEFAULT_MODEL, Entry

STATIC = Path(__file__).parent / "static"


class _EventOptions(TypedDict, total=False):
    api_visibility: Any
    show_progress: Any
    queue: bool
    trigger_mode: Any
    preprocess: bool
    postprocess: bool


PRIVATE: _EventOptions = {"api_visibility": "private"}
QUIET: _EventOptions = {**PRIVATE, "show_progress": "hidden"}
# A direct request saves the queue's polling, and `always_last` lets the last keystroke win.
LIVE: _EventOptions = {**QUIET, "queue": False, "trigger_mode": "always_last"}
# Gradio converts each input and output on a worker thread. Plain values can skip those round trips.
KEYSTROKE: _EventOptions = {**LIVE, "preprocess": False, "postprocess": False}
EVERY: _EventOptions = {**LIVE, "trigger_mode": "multiple"}


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def markup(value: str = "", **options: Any) -> gr.HTML:
    """A place for our own markup, without Gradio's prose styles or its click handler."""
    return gr.HTML(value, **{"apply_default_css": False, "js_on_load": None, **options})


@contextmanager
def errors_as_toasts() -> Iterator[None]:
    try:
        yield
    except EmphasisError as error:
        raise gr.Error(escape(str(error)), print_exception=False) from None


def serve_file(write: Callable[[Path], Path], component: gr.File) -> str:
    """`write` makes a file in a scratch folder. It moves to Gradio's cache, which expires it."""
    with tempfile.TemporaryDirectory() as scratch:
        cached: str = save_file_to_cache(write(Path(scratch)), component.GRADIO_CACHE)
    component.temp_files.add(cached)
    return cached


def example_chips(examples: Sequence[str], text: gr.Textbox) -> list[Dependency]:
    """Buttons that put an example into `text`. Gives their clicks."""
    with gr.Row(elem_classes="examples"):
        return [
            gr.Button(
                " ".join(example.split()[:2]).rstrip(",") + "…", size="sm", min_width=0, scale=0
            ).click(None, None, text, js=f"() => {json.dumps(example)}", **QUIET)
            for example in examples
        ]


def model_picker(
    shelf: Shelf,
    page: gr.Blocks,
    tab: gr.Tab,
    *,
    label: str = "Model",
    preferred: str = DEFAULT_MODEL,
    offers: Callable[[Entry], bool] = lambda _: True,
) -> gr.Dropdown:
    """A list of models that is read anew whenever its tab opens, so new runs need no restart."""

    def choices(chosen: str | None) -> dict[str, Any]:
        names = [entry.name for entry in shelf.refresh() if offers(entry)]
        value = next((name for name in (chosen, preferred, *names) if name in names), None)
        return {"choices": names, "value": value}

    def refresh(chosen: str | None) -> dict[str, Any]:
        return gr.update(**choices(chosen))

    picker = gr.Dropdown(**choices(None), label=label, filterable=False, interactive=True)
    gr.on([page.load, tab.select], refresh, picker, picker, preprocess=False, **LIVE)
    return picker
