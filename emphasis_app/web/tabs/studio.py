"""The Studio tab: type a text, see its heatmap, pin words, and take the result away.

Gradio draws the controls. studio.js keeps the draft that they add up to, and calls the server.
"""

from collections.abc import Iterable
from typing import Any

import gradio as gr

from emphasis_app.web.components import amount_control, example_chips, markup, model_picker, static
from emphasis_app.web.downloads import Downloads
from emphasis_app.web.draft import Draft, KitChoice
from emphasis_app.web.events import LIVE, QUIET, errors_as_toasts, server_function
from emphasis_app.web.kit_files import KitFiles, SentFile
from emphasis_app.web.model_cache import ModelCache, missing_backbones
from emphasis_app.web.studio import EXPORTS, Studio
from emphasis_app.web.views.downloads import sizes, status
from emphasis_app.web.views.heatmap import LEGEND
from emphasis_app.web.views.kit import kit_form
from emphasis_app.web.views.markup import notice
from emphasis_core.comparison.stored import example_texts
from emphasis_core.poster.canvas import DEFAULT_SHAPE, SHAPES
from emphasis_core.poster.looks import DEFAULT_LOOK, LOOKS

_EXAMPLES_SHOWN = 6
_FRAME = (
    '<p class="heatmap" dir="auto"></p><div class="notes"></div>'
    '<p class="status" role="status"></p>'
)


def build(
    model_cache: ModelCache, downloads: Downloads, kit_files: KitFiles, page: gr.Blocks, tab: gr.Tab
) -> tuple[gr.Textbox, gr.Button]:
    """Gives the text, which Compare shares, and the button that leads there."""
    examples, studio = example_texts(), Studio(model_cache, kit_files)
    with gr.Row(elem_id="studio"):
        with gr.Column(scale=7, min_width=320):
            text = gr.Textbox(
                examples[0],
                label="Your text",
                placeholder="Type a quote, a poster line or a caption",
                lines=2,
                max_lines=8,
                elem_id="text",
            )
            example_chips(examples[:_EXAMPLES_SHOWN], text)
            with gr.Column(elem_classes="card"):
                heat = markup(
                    _FRAME,
                    elem_id="heatmap",
                    js_on_load=static("pins.js") + static("studio.js"),
                    server_functions=[
                        server_function(function, Draft)
                        for function in (studio.heatmap, studio.outputs, studio.download)
                    ],
                    examples=examples,
                )
                markup(LEGEND)
            unpin = gr.Button("Clear pins", size="sm", elem_id="unpin")
            amount = amount_control("amount")
            model = model_picker(model_cache, page, tab)
            _download_offer(model_cache, downloads, model, tab)
            to_compare = gr.Button("See how seven backbones vote on this text →", size="md")
        with gr.Column(scale=5, min_width=320):
            preview = markup(elem_id="poster")
            look = _pills("Look", LOOKS, DEFAULT_LOOK)
            shape = _pills("Shape", [*SHAPES, "custom"], DEFAULT_SHAPE)
            size = gr.Textbox("1200x630", label="Width x height in pixels", elem_id="size")
            _kit_form(kit_files)
            outputs = [preview, *_download_buttons(), *_export_boxes()]
    controls: list[Any] = [text, model, *amount, look, shape, size]  # As FIELDS in studio.js.
    page.load(None, None, controls, js="async () => (await window.studioReady).restore()", **QUIET)
    changes = [control.change for control in controls]
    gr.on(changes, None, controls, js="(...values) => window.studio?.update(values)", **QUIET)
    heat.rendered(None, None, outputs, js="() => studio.outputs", **QUIET)
    heat.offered(None, None, model, js="() => studio.offered", **QUIET)
    unpin.click(None, js="() => studio.clearPins()", **QUIET)
    return text, to_compare


def _pills(label: str, names: Iterable[str], default: str) -> gr.Radio:
    choices = [(name.title(), name) for name in names]
    return gr.Radio(choices, value=default, label=label, container=False, elem_classes="pills")


def _kit_form(files: KitFiles) -> None:
    functions = [
        *(server_function(function, SentFile) for function in (files.add, files.from_toml)),
        *(server_function(function, KitChoice) for function in (files.missing, files.to_toml)),
    ]
    markup(kit_form(), elem_id="kit", js_on_load=static("kit.js"), server_functions=functions)


def _download_buttons() -> list[gr.Button]:
    with gr.Row(elem_id="poster-downloads"):
        buttons = {"png": gr.Button("Download PNG", variant="primary", min_width=140, scale=3)} | {
            format: gr.Button(label, min_width=60, elem_id=f"download-{format}")
            for format, label in (("svg", "SVG"), ("jpg", "JPEG"), ("pdf", "PDF"))
        }
    for format, button in buttons.items():
        button.click(None, js=f"() => studio.download('{format}')", **QUIET)
    return list(buttons.values())


def _export_boxes() -> list[gr.Textbox]:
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
    return boxes


def _download_offer(
    model_cache: ModelCache, downloads: Downloads, model: gr.Dropdown, tab: gr.Tab
) -> None:
    """States what a model's backbones cost, and fetches them only when asked."""
    asking = markup(elem_id="studio-download", elem_classes="collapsing")
    agree = gr.Button("Download", variant="primary", visible=False)
    cancel = gr.Button("Cancel the download", visible=False)
    timer, lacking = gr.Timer(0.5, active=False), gr.Number(0, visible="hidden")

    def show_download(name: str) -> list[Any]:
        with errors_as_toasts():
            missing = missing_backbones(model_cache.entry(name))
        active = any(map(downloads.is_active, missing))
        cost = notice(f"This needs a first download from huggingface.co: {sizes(missing)}.")
        return [
            cost + "".join(status(downloads.of(b)) for b in missing) if missing else "",
            gr.update(visible=bool(missing) and not active),
            gr.update(visible=active),
            gr.Timer(active=active),
            len(missing),
        ]

    def fetch(name: str) -> list[Any]:
        with errors_as_toasts():
            downloads.start(missing_backbones(model_cache.entry(name)))
        return show_download(name)

    def stop_fetching(name: str) -> list[Any]:
        with errors_as_toasts():
            downloads.cancel(missing_backbones(model_cache.entry(name)))
        return show_download(name)

    view = [asking, agree, cancel, timer, lacking]
    shown = [model.change, tab.select, timer.tick]
    gr.on(shown, show_download, model, view, preprocess=False, **LIVE)
    agree.click(fetch, model, view, preprocess=False, **LIVE)
    cancel.click(stop_fetching, model, view, preprocess=False, **LIVE)
    lacking.change(None, js="() => studio.redraw()", **QUIET)
