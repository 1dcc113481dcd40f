"""How the tabs' events are sent, and how their errors reach the visitor."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

import gradio as gr

from emphasis_app.web.views.markup import escape
from emphasis_core import EmphasisError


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


@contextmanager
def errors_as_toasts() -> Iterator[None]:
    try:
        yield
    except EmphasisError as error:
        raise gr.Error(escape(str(error)), print_exception=False) from None
