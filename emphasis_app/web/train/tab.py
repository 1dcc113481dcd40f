"""The Train tab: a form for each of its two purposes, and beside them the runs."""

from typing import Any

import gradio as gr

from emphasis_app.web.gradio_events import LIVE
from emphasis_app.web.gradio_scripts import markup
from emphasis_app.web.markup import heading, notice
from emphasis_app.web.services.access import TRAINING_IS_OFF, Access
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.services.workers import Workers
from emphasis_app.web.train import backbones_form, runs, style_form
from emphasis_app.web.widgets.sign_in import sign_in_form
from emphasis_core.errors import has_torch, needs_extra

_PURPOSES = ("Teach my style", "Cross-validate backbones")


def build(model_cache: ModelCache, workers: Workers, tab: gr.Tab, access: Access) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=320, elem_id="job-form"):
            markup(heading("A new job") + _who_may_train(access))
            password = sign_in_form(access, tab)
            purpose = gr.Radio(_PURPOSES, value=_PURPOSES[0], label="What do you want to do?")
            with gr.Column() as style:
                connect_style = style_form.build(access, password)
            with gr.Column(visible=False) as backbones:
                connect_backbones = backbones_form.build(workers, tab, access, password)
        with gr.Column(scale=3, min_width=320):
            watched = runs.build(model_cache, tab, access, password)
    connect_style(watched)
    connect_backbones(watched)
    purpose.change(_show_form, purpose, [style, backbones], **LIVE)


def _show_form(chosen: str) -> list[dict[str, Any]]:
    return [gr.update(visible=purpose == chosen) for purpose in _PURPOSES]


def _who_may_train(access: Access) -> str:
    if not has_torch():
        return notice(needs_extra("Training"))
    if not access.public:
        return ""
    if access.password:
        return notice("Only the owner can train, and see the runs that are not published.")
    return notice(TRAINING_IS_OFF)
