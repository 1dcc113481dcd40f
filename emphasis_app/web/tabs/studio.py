"""The Studio tab: type a text, see its heatmap, pin words, and take the result away."""

from typing import Any

import gradio as gr

from emphasis_app.web.components import example_chips, markup, model_picker, static
from emphasis_app.web.downloads import Downloads
from emphasis_app.web.draft import Draft
from emphasis_app.web.events import EVERY, KEYSTROKE, LIVE, QUIET, errors_as_toasts
from emphasis_app.web.model_cache import ModelCache, missing_backbones
from emphasis_app.web.tabs import outputs
from emphasis_app.web.views.downloads import sizes, status
from emphasis_app.web.views.heatmap import LEGEND, heatmap
from emphasis_app.web.views.markup import notice
from emphasis_core import EmphasisError
from emphasis_core.comparison.stored import example_texts
from emphasis_core.selection.pins import Pins

MOST_WORDS = 20
_EXAMPLES_SHOWN = 6


def build(
    model_cache: ModelCache, downloads: Downloads, page: gr.Blocks, tab: gr.Tab
) -> tuple[gr.Textbox, gr.Button]:
    """Gives the text, which Compare shares, and the button that leads there."""
    examples = example_texts()[:_EXAMPLES_SHOWN]
    draft = gr.State(Draft())
    changes = gr.Number(0, visible="hidden")  # Counts what else calls for a new heatmap.
    timer, lacking = gr.Timer(0.5, active=False), gr.Number(0, visible="hidden")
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
            example_chips(examples, text)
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
                model = model_picker(model_cache, page, tab)
            asking = markup(elem_id="studio-download", elem_classes="collapsing")
            agree = gr.Button("Download", variant="primary", visible=False)
            cancel = gr.Button("Cancel the download", visible=False)
            to_compare = gr.Button("See how seven backbones vote on this text →", size="md")
            unpin = gr.Button("Clear pins", size="sm", elem_id="unpin")
        with gr.Column(scale=5, min_width=320):
            outputs.build(draft, heat)

    def show_heatmap(typed: str | None, name: str, count: float | None, own: Draft) -> str:
        try:
            suggested = model_cache.emphasizer(name)(typed or "", top=int(count or 0) or None)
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

    # One event draws every heatmap, so answers cannot overtake each other.
    triggers = [page.load, text.change, amount.change, model.change, changes.change, lacking.change]
    gr.on(triggers, show_heatmap, [text, model, amount, draft], heat, **KEYSTROKE)
    download_view = [asking, agree, cancel, timer, lacking]
    gr.on([model.change, tab.select, timer.tick], show_download, model, download_view, **LIVE)
    agree.click(fetch, model, download_view, **LIVE)
    cancel.click(stop_fetching, model, download_view, **LIVE)
    for change in (heat.click(pin, draft, **EVERY), unpin.click(clear_pins, draft, **LIVE)):
        change.then(None, changes, changes, js="(count) => count + 1", **QUIET)
    return text, to_compare
