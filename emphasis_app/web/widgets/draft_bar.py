"""The markup of the bar under a text box, and the fields of the draft that it works on."""

from collections.abc import Sequence
from typing import Any

import gradio as gr
from pydantic import BaseModel

from emphasis_app.web.gradio_scripts import scripted
from emphasis_app.web.markup import escape
from emphasis_core.comparison.stored import example_texts

_ACTIONS = (
    '<div class="draft-actions"><button class="action" data-back hidden>↩ Back to my text</button>'
    '<button class="action" data-earlier aria-expanded="false" hidden></button>'
    '<button class="action" data-link>Copy link</button><span role="status"></span></div>'
)


def draft_bar(tab: str, shown: int | None = None) -> gr.HTML:
    """It has a button for each of the first `shown` examples."""
    examples = example_texts()
    chips = "".join(
        f'<button data-example="{number}">{escape(_first_words(text))}…</button>'
        for number, text in enumerate(examples[:shown])
    )
    bar = (
        f'<div role="toolbar" aria-label="Examples and drafts"><div class="examples">{chips}</div>'
        f'{_ACTIONS}</div><ol class="earlier" aria-label="Earlier drafts" hidden></ol>'
    )
    return scripted("widgets/draft_bar.js", bar, tab=tab, examples=examples)


def _first_words(text: str) -> str:
    return " ".join(text.split()[:2]).rstrip(",")


def draft_fields(
    first: BaseModel, of_text: Sequence[str] = (), unshared: Sequence[str] = ()
) -> dict[str, Any]:
    """`Fields` in draft_store.js. `first` is the draft of a first visit."""
    return {"defaults": first.model_dump(mode="json"), "ofText": of_text, "unshared": unshared}
