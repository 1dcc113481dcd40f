"""Components that several tabs use."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.events import Dependency

from emphasis_app.web.events import LIVE, QUIET
from emphasis_app.web.model_cache import ModelCache
from emphasis_core.models.catalog import DEFAULT_MODEL, SHIPPED_MODELS, Entry

STATIC = Path(__file__).parent / "static"


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def markup(value: str = "", **options: Any) -> gr.HTML:
    """A place for our own markup, without Gradio's prose styles or its click handler."""
    return gr.HTML(value, **{"apply_default_css": False, "js_on_load": None, **options})


def example_chips(examples: Sequence[str], text: gr.Textbox) -> list[Dependency]:
    """Buttons that put an example into `text`, and one that undoes that. Gives their clicks."""
    chips = {
        " ".join(example.split()[:2]).rstrip(",") + "…": f"() => {json.dumps(example)}"
        for example in examples
    } | {"↩ Back to my text": "() => studio.previousText()"}
    with gr.Row(elem_classes="examples"):
        return [
            gr.Button(label, size="sm", min_width=0, scale=0).click(
                None, None, text, js=js, **QUIET
            )
            for label, js in chips.items()
        ]


def amount_control(elem_id: str) -> list[gr.Radio | gr.Slider]:
    """The mode, the count and the percentage. A slider shows only in its own mode."""
    with gr.Column(elem_id=elem_id, elem_classes="amount"):
        modes = [("What stands out", "auto"), ("The best few", "count"), ("A share", "share")]
        mode = gr.Radio(modes, value="auto", label="Words to emphasise")
        count = gr.Slider(1, 20, 3, step=1, label="How many words", elem_classes="count")
        percent = gr.Slider(1, 60, 15, step=1, label="Percent of the words", elem_classes="share")
    return [mode, count, percent]


def model_title(name: str) -> str:
    return f"{SHIPPED_MODELS[name]} ({name})" if name in SHIPPED_MODELS else name


def model_picker(
    model_cache: ModelCache,
    page: gr.Blocks,
    tab: gr.Tab,
    *,
    label: str = "Model",
    preferred: str = DEFAULT_MODEL,
    offers: Callable[[Entry], bool] = lambda _: True,
) -> gr.Dropdown:
    """A list of models that is read anew whenever its tab opens, so new runs need no restart."""

    def choices(chosen: str | None) -> dict[str, Any]:
        names = [entry.name for entry in model_cache.refresh() if offers(entry)]
        value = next((name for name in (chosen, preferred, *names) if name in names), None)
        return {"choices": [(model_title(name), name) for name in names], "value": value}

    def refresh(chosen: str | None) -> dict[str, Any]:
        listed = choices(chosen)
        # A choice made while this request was under way must not be undone by its answer.
        return (
            gr.update(choices=listed["choices"])
            if listed["value"] == chosen
            else gr.update(**listed)
        )

    picker = gr.Dropdown(
        **choices(None), label=label, filterable=False, interactive=True, min_width=300
    )
    gr.on([page.load, tab.select], refresh, picker, picker, preprocess=False, **LIVE)
    return picker
