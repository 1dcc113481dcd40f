"""The Studio tab's second column: the poster and the exports."""

import base64
from collections.abc import Iterable
from functools import partial

import gradio as gr

from emphasis_app.web.components import markup, static
from emphasis_app.web.draft import Draft
from emphasis_app.web.events import LIVE, QUIET, errors_as_toasts
from emphasis_app.web.views.markup import escape, notice
from emphasis_core import export, make_poster
from emphasis_core.poster.looks import DEFAULT_LOOK, DEFAULT_SHAPE, LOOKS, SHAPES

EXPORTS = {
    "markdown": "Markdown",
    "html": "HTML",
    "ssml": "SSML",
    "ssml-prosody": "SSML prosody",
    "json": "JSON",
}


def build(draft: gr.State, heatmap: gr.HTML) -> None:
    """They follow the heatmap in a request of their own, so that it never waits for them."""
    preview = markup(elem_id="poster")
    look, shape = _pills("Look", LOOKS, DEFAULT_LOOK), _pills("Shape", SHAPES, DEFAULT_SHAPE)
    with gr.Row():
        buttons = {
            "png": gr.Button("Download PNG", variant="primary", min_width=120),
            "svg": gr.Button("Download SVG", min_width=120),
        }
    boxes = []
    with gr.Tabs(elem_id="exports"):
        for format, title in EXPORTS.items():
            with gr.Tab(title):
                boxes.append(
                    gr.Textbox(
                        label=title,
                        lines=2,
                        max_lines=6,
                        buttons=["copy"],
                        interactive=False,
                        autoscroll=False,
                        elem_id=f"export-{format}",
                    )
                )
    inputs = [draft, look, shape]
    gr.on(
        [heatmap.change, look.change, shape.change], show_outputs, inputs, [preview, *boxes], **LIVE
    )
    # The file goes straight to the browser, so no visitor's poster is ever kept on the server.
    payload = gr.Textbox(visible="hidden")
    for format, button in buttons.items():
        made = button.click(partial(_download, format), inputs, payload, **QUIET)
        made.success(None, payload, js=static("download.js"), **QUIET)


def _pills(label: str, names: Iterable[str], default: str) -> gr.Radio:
    choices = [(name.title(), name) for name in names]
    return gr.Radio(choices, value=default, label=label, container=False, elem_classes="pills")


def show_outputs(draft: Draft, look: str, shape: str) -> list[str]:
    document = draft.document
    with errors_as_toasts():
        poster = make_poster(document, look=look, shape=shape)
    source = _data_address("svg", poster.svg.encode())
    picture = (
        f'<div class="stage"><img src="{source}" alt="Poster: {escape(document.text[:200])}"></div>'
    )
    exports = (export(document, format) if document.words else "" for format in EXPORTS)
    return [picture + "".join(map(notice, poster.notices)), *exports]


def _download(format: str, draft: Draft, look: str, shape: str) -> str:
    with errors_as_toasts():
        poster = make_poster(draft.document, look=look, shape=shape)
    return _data_address(format, poster.png() if format == "png" else poster.svg.encode())


def _data_address(format: str, content: bytes) -> str:
    kind = "image/png" if format == "png" else "image/svg+xml"
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
