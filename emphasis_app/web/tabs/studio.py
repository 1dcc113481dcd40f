"""The Studio tab: type a text, see its heatmap, pin words, and take the result away."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from emphasis_app.web.downloads import ask_to_download, download
from emphasis_app.web.draft import Draft
from emphasis_app.web.handlers import (
    EVERY,
    KEYSTROKE,
    LIVE,
    QUIET,
    errors_as_toasts,
    markup,
    model_picker,
    static,
)
from emphasis_app.web.shelf import Shelf, missing_backbones
from emphasis_app.web.tabs import outputs
from emphasis_app.web.views.heatmap import LEGEND, heatmap
from emphasis_app.web.views.markup import notice
from emphasis_core import EmphasisError
from emphasis_core.locations import ASSETS
from emphasis_core.pins import Pins

MOST_WORDS = 20


def build(shelf: Shelf, page: gr.Blocks, tab: gr.Tab) -> gr.Textbox:
    examples = (ASSETS / "examples.txt").read_text(encoding="utf-8").strip().split("\n\n")
    draft = gr.State(Draft())
    changes = gr.Number(0, visible="hidden")  # Counts what else calls for a new heatmap.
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
            with gr.Row(elem_id="examples"):
                for example in examples:
                    button = gr.Button(
                        " ".join(example.split()[:2]).rstrip(",") + "…",
                        size="sm",
                        min_width=0,
                        scale=0,
                    )
                    button.click(lambda chosen=example: chosen, None, text, **LIVE)
            with gr.Column(elem_classes="card"):
                heat = markup(elem_id="heatmap", js_on_load=static("heatmap.js"))
                markup(LEGEND)
            with gr.Row(equal_height=True):
                amount = gr.Slider(
                    0,
                    MOST_WORDS,
                    0,
                    step=1,
                    label="Words to emphasise",
                    info="At 0, the scores decide",
                    elem_id="amount",
                    scale=2,
                    min_width=240,
                )
                model = model_picker(shelf, page, tab)
            asking = markup(elem_classes="collapsing")
            agree = gr.Button("Download", variant="primary", visible=False)
            unpin = gr.Button("Clear pins", size="sm", elem_id="unpin")
        with gr.Column(scale=5, min_width=320):
            outputs.build(draft, heat)

    def show_heatmap(typed: str | None, name: str, count: float | None, own: Draft) -> str:
        try:
            suggested = shelf.emphasizer(name)(typed or "", top=int(count or 0) or None)
        except EmphasisError as error:
            own.suggested = Draft().suggested
            return notice(str(error), problem=True)
        own.suggested, own.pins = suggested, own.pins.follow(suggested)
        return heatmap(own.document, own.pins.states)

    def pin(own: Draft, click: gr.EventData) -> None:
        words = own.suggested.words
        if click.index in range(len(words)):
            own.pins = own.pins.toggle(click.index, own.suggested)

    def clear_pins(own: Draft) -> None:
        own.pins = Pins()

    def ask(name: str) -> tuple[str, dict[str, Any]]:
        with errors_as_toasts():
            missing = missing_backbones(shelf.entry(name))
        return ask_to_download(missing), gr.update(visible=bool(missing))

    def fetch(name: str) -> Iterator[tuple[str, dict[str, Any]]]:
        with errors_as_toasts():
            entry = shelf.entry(name)
        shown = ""
        for shown in download(missing_backbones(entry)):
            yield shown, gr.update(visible=False)
        yield shown, gr.update(visible=bool(missing_backbones(entry)))

    # One event draws every heatmap, so answers cannot overtake each other.
    triggers = [page.load, text.change, amount.change, model.change, changes.change]
    gr.on(triggers, show_heatmap, [text, model, amount, draft], heat, **KEYSTROKE)
    model.change(ask, model, [asking, agree], **LIVE)
    for change in (
        heat.click(pin, draft, **EVERY),
        unpin.click(clear_pins, draft, **LIVE),
        agree.click(fetch, model, [asking, agree], concurrency_id="download", **QUIET),
    ):
        change.then(None, changes, changes, js="(count) => count + 1", **QUIET)
    return text
