"""Studio's components. A control has the name of the draft's field that it sets."""

from collections.abc import Iterable
from typing import Any

import gradio as gr

from emphasis_app.web.gradio_events import QUIET, server_function
from emphasis_app.web.gradio_scripts import call, connect, markup, scripted
from emphasis_app.web.services.kit_files import KitChoice, KitFiles
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.studio.draft import Draft
from emphasis_app.web.studio.handlers import EXPORTS, Studio
from emphasis_app.web.studio.kit_form import kit_form
from emphasis_app.web.studio.parts import PARTS_FORM
from emphasis_app.web.widgets.amount import amount_controls
from emphasis_app.web.widgets.draft_bar import draft_bar, draft_fields
from emphasis_app.web.widgets.heatmap import LEGEND
from emphasis_app.web.widgets.model_picker import model_picker
from emphasis_core.comparison.stored import example_texts
from emphasis_core.poster.canvas import SHAPES
from emphasis_core.poster.looks import LOOKS
from emphasis_core.poster.poster import EDITABLE_SVG

_SCRIPT = "studio/view.js"
_EXAMPLES_SHOWN = 6
_DOWNLOADS = {
    "png": "Download PNG",
    "jpg": "JPEG",
    "pdf": "PDF",
    "svg": "SVG",
    EDITABLE_SVG: "Editable SVG",
}
_FRAME = (
    '<div class="offer" id="studio-download"></div><p class="heatmap" dir="auto"></p>'
    '<div class="notes"></div><p class="status" role="status"></p>'
)


def build(
    studio: Studio, model_cache: ModelCache, kit_files: KitFiles, page: gr.Blocks, tab: gr.Tab
) -> gr.Button:
    """Gives the button that leads to Compare."""
    first, controls, outputs = Draft(text=example_texts()[0]), dict[str, Any](), dict[str, Any]()
    with gr.Row(elem_id="studio"):
        with gr.Column(min_width=0):
            controls["text"] = gr.Textbox(
                first.text,
                label="Your text",
                placeholder="Type a quote, a poster line or a caption",
                lines=2,
                max_lines=8,
                elem_id="text",
            )
            draft_bar("studio", _EXAMPLES_SHOWN)
            with gr.Column(elem_classes="card"):
                view = _heatmap(studio, first)
                markup(LEGEND)
            unpin = gr.Button("Clear pins", size="sm", elem_id="unpin")
            with gr.Column(elem_id="studio-votes", elem_classes="card"):
                outputs["votes"] = markup(elem_id="votes")
                to_compare = gr.Button("See how the backbones vote, word by word →", size="sm")
        with gr.Column(min_width=0, elem_id="studio-poster"):
            outputs["poster"] = markup(elem_id="poster")
            outputs |= _download_buttons()
            controls["look"] = _pills("Look", LOOKS, first.look)
            controls["shape"] = _pills("Shape", [*SHAPES, "custom"], first.shape)
            controls["size"] = gr.Textbox(
                first.size, label="Width x height in pixels", elem_id="size"
            )
            scripted("studio/parts.js", PARTS_FORM, elem_id="parts")
            _kit_form(kit_files)
            outputs |= _export_boxes()
        # It shows under the heatmap, but comes last so that the Tab key reaches the poster first.
        with gr.Column(min_width=0, elem_id="studio-settings"):
            controls |= amount_controls("amount")
            controls["model"] = model_picker(model_cache, page, tab)
    connect(view, _SCRIPT, controls, outputs)
    unpin.click(None, js=call(_SCRIPT, "clearPins"), **QUIET)
    return to_compare


def _heatmap(studio: Studio, first: Draft) -> gr.HTML:
    functions = (studio.heatmap, studio.outputs, studio.votes, studio.fetch, studio.cancel)
    return scripted(
        _SCRIPT,
        _FRAME,
        [server_function(function, Draft) for function in functions],
        elem_id="heatmap",
        fields=draft_fields(first, of_text=["pins", "placements"], unshared=["kit"]),
        exports=list(EXPORTS),
        downloads=list(_DOWNLOADS),
    )


def _pills(label: str, names: Iterable[str], default: str) -> gr.Radio:
    choices = [(name.title(), name) for name in names]
    return gr.Radio(choices, value=default, label=label, container=False, elem_classes="pills")


def _kit_form(files: KitFiles) -> None:
    functions = [server_function(files.missing, KitChoice)]
    scripted("studio/kit.js", kit_form(), functions, elem_id="kit")


def _download_buttons() -> dict[str, Any]:
    buttons, main = dict[str, Any](), {"variant": "primary", "min_width": 480, "scale": 3}
    with gr.Row(elem_id="poster-downloads"):
        for format, label in _DOWNLOADS.items():
            name = f"download-{format}"
            style: Any = {"min_width": 20 + 10 * len(label)} if buttons else main
            buttons[name] = gr.Button(label, elem_id=name, **style)
            buttons[name].click(None, js=call(_SCRIPT, "download", format), **QUIET)
    status = markup(elem_id="download-status", elem_classes="collapsing")
    return {**buttons, "download-status": status}


def _export_boxes() -> dict[str, Any]:
    boxes = {}
    with gr.Tabs(elem_id="exports"):
        for format, title in EXPORTS.items():
            with gr.Tab(title):
                boxes[f"export-{format}"] = gr.Textbox(
                    label=title,
                    lines=2,
                    max_lines=6,
                    buttons=["copy"],
                    interactive=False,
                    autoscroll=False,
                    elem_id=f"export-{format}",
                )
    return boxes
