"""The Batch tab's components. A control has the name of the setting that it changes."""

from typing import Any

import gradio as gr

from emphasis_app.web.batch.form import Settings
from emphasis_app.web.gradio_scripts import connect, markup, scripted
from emphasis_app.web.gradio_uploads import UPLOAD_ROUTE
from emphasis_app.web.markup import hint
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.widgets.amount import amount_controls
from emphasis_app.web.widgets.model_picker import model_picker
from emphasis_app.web.widgets.table_pickers import TablePickers
from emphasis_core.files import MAX_FILE_BYTES
from emphasis_core.formats.catalog import EXTENSIONS, FORMATS
from emphasis_core.poster.canvas import DEFAULT_SHAPE, SHAPES
from emphasis_core.poster.looks import DEFAULT_LOOK, LOOKS

_SCRIPT = "batch/preview.js"
_FILE_BOX = (
    '<label class="drop"><input type="file" aria-label="Your file"><b dir="auto"></b><span></span>'
    '</label><p class="kept"><span role="status"></span>'
    '<button class="action" data-do="clearPins" hidden>Clear pins</button>'
    '<button class="action" data-do="restorePins" hidden>Undo</button>'
    '<button class="action" data-do="close" aria-label="Clear" hidden>Clear the file</button></p>'
    '<p class="notice problem" role="alert" hidden></p>'
    + hint(f"{EXTENSIONS}; up to {MAX_FILE_BYTES / 1e6:.0f} MB.")
)
_RUN = (
    '<button id="batch-start">Emphasise the file</button><button data-cancel hidden>Cancel</button>'
    '<div id="batch-result" hidden><a download></a></div><div id="batch-outcome"></div>'
)


def build(model_cache: ModelCache, page: gr.Blocks, tab: gr.Tab) -> None:
    controls = dict[str, Any]()
    with gr.Row(elem_id="batch"):
        with gr.Column(scale=2, min_width=300):
            _file_box()
            pickers = TablePickers()
            controls |= zip(("sheet", "header", "column", "separator"), pickers.fields, strict=True)
            controls["model"] = model_picker(model_cache, page, tab, label="Model for the file")
            controls |= amount_controls("batch-amount") | _output_controls()
            scripted("batch/result.js", _RUN, elem_id="batch-run")
        with gr.Column(scale=3, min_width=300):
            controls |= _design_controls()
            controls["heat"] = gr.Checkbox(
                label="Show the heat", container=False, elem_id="batch-heat"
            )
            markup('<p role="status"></p>', elem_id="batch-status")
            view = scripted(_SCRIPT, "", elem_id="batch-preview")
    connect(view, _SCRIPT, controls, {"pickers": pickers.outputs[0]})


def _file_box() -> None:
    models = {
        extension: format.default_model
        for format in FORMATS
        for extension in (format.name, *format.other_extensions)
    }
    scripted(
        "batch/file_box.js",
        _FILE_BOX,
        elem_id="batch-file",
        defaults=Settings().model_dump(),
        models=models,
        upload_route=UPLOAD_ROUTE.removeprefix("/"),
        most_bytes=MAX_FILE_BYTES,
    )


def _output_controls() -> dict[str, Any]:
    outputs = [("Like the input", ""), *((f".{f.name}",) * 2 for f in FORMATS if f.writer)]
    outputs += [("Posters (.zip)", ".zip"), ("Carousel (.pdf)", ".pdf")]
    with gr.Row():
        output = gr.Dropdown(outputs, value="", label="Output", filterable=False, interactive=True)
        colour = gr.Textbox(label="Colour", placeholder="navy, or #c2410c", max_lines=1)
    with gr.Column(elem_id="batch-tracked"):
        tracked = gr.Checkbox(label="Track changes", info="Accept or reject each emphasis in Word.")
    return {"output": output, "colour": colour, "tracked": tracked}


def _design_controls() -> dict[str, Any]:
    def choice(label: str, names: list[str], first: str) -> gr.Dropdown:
        choices = [(name.title(), name) for name in names]
        return gr.Dropdown(choices, value=first, label=label, filterable=False, min_width=120)

    with gr.Column(elem_id="batch-design"), gr.Row():
        return {
            "look": choice("Look", list(LOOKS), DEFAULT_LOOK),
            "shape": choice("Shape", [*SHAPES, "custom"], DEFAULT_SHAPE),
            "size": gr.Textbox(label="Size in pixels", max_lines=1, min_width=120, visible=False),
        }
