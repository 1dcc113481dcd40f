"""The Train tab's form for researchers: describe a job, check it, and start it."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gradio as gr
from anyio import to_thread

from emphasis_app.web.gradio_events import LIVE, PRIVATE, QUIET, errors_as_toasts
from emphasis_app.web.gradio_scripts import markup
from emphasis_app.web.markup import hint, notice
from emphasis_app.web.services.access import Access
from emphasis_app.web.services.workers import Limits, Workers
from emphasis_app.web.train import runs
from emphasis_app.web.train.check import read_and_time
from emphasis_app.web.train.form import (
    UPLOAD_HELP,
    JobForm,
    is_fixed,
    missing_corpora,
    preset_recipe,
)
from emphasis_app.web.train.views import data_summary
from emphasis_app.web.widgets.table_pickers import TablePickers, offering
from emphasis_app.web.widgets.table_question import question
from emphasis_core import EmphasisError
from emphasis_core.formats.tables.table import AmbiguousError
from training.data.download import download_corpus
from training.recipes.loading import preset_names

_FIRST_PRESET = "quick"
_SOURCES = [
    ("Our small sample", "sample"),
    ("The preset's corpus", "corpus"),
    ("My own file", "upload"),
]
_FIXED = " To change more than its folds, copy its recipe file and use `emphasis train`."
_CHECK_LIMITS = Limits(seconds=900, memory_bytes=4_000_000_000)


def build(
    workers: Workers, tab: gr.Tab, access: Access, password: gr.Textbox
) -> Callable[[gr.Dropdown], None]:
    """Lays the form out. What it returns makes a new job the run that is watched."""
    known = sorted({part.backbone for name in preset_names() for part in preset_recipe(name).parts})
    preset = gr.Dropdown(preset_names(), value=_FIRST_PRESET, label="Preset", filterable=False)
    backbones = gr.Dropdown(
        known,
        multiselect=True,
        allow_custom_value=True,
        label="Backbones",
        info="Or type a Hub name and press Enter",
    )
    tuning = gr.Radio(
        [("Frozen", "frozen"), ("LoRA", "lora"), ("Full", "full")],
        label="Tuning",
        info="Frozen is by far the quickest",
    )
    with gr.Row():
        numbers = [
            gr.Number(label=name, precision=0, min_width=70)
            for name in ("Folds", "Trials", "Epochs")
        ]
    source = gr.Radio(
        _SOURCES,
        value="sample",
        label="Data",
        info="The sample is model-labelled, and only for trying this tab",
    )
    get_corpus = gr.Button("Download the corpus from its organisers", visible=False)
    with gr.Column(visible=False) as uploading:
        upload = gr.File(label="Training texts", height=140, elem_id="train-file")
        pickers = TablePickers()
        markup(hint(f"{UPLOAD_HELP} The corpus format works too."))
    title = gr.Textbox(label="Name of the run", placeholder="Optional", max_lines=1)
    check = gr.Button("Check the data and time the job")
    cancel = gr.Button("Cancel the check", visible=False)
    summary = markup(elem_id="job-summary", elem_classes="collapsing")
    start = gr.Button("Start training", variant="primary", interactive=False)
    settings = [backbones, tuning, *numbers]
    form: list[Any] = [preset, *settings, source, upload, *pickers.fields]
    estimate, filled = gr.State(None), gr.State(False)

    def show_source(chosen: str, name: str) -> list[dict[str, Any]]:
        return [
            gr.update(visible=chosen == "corpus" and bool(missing_corpora(name))),
            gr.update(visible=chosen == "upload"),
        ]

    def fetch_corpus(request: gr.Request, given: str, name: str) -> dict[str, Any]:
        with errors_as_toasts():
            access.require_owner(given, request.headers)
            for corpus in missing_corpora(name):
                download_corpus(corpus)
        return gr.update(visible=False)

    async def check_job(request: gr.Request, given: str, *choices: Any) -> list[Any]:
        chosen, refused = JobForm(*choices), [gr.update(interactive=False), None]
        unchanged = [gr.skip() for _ in pickers.outputs]
        try:
            await to_thread.run_sync(access.require_owner, given, request.headers)
            recipe, own = await to_thread.run_sync(chosen.read)
            data, seconds = await workers.run(read_and_time, recipe, own, limits=_CHECK_LIMITS)
        except AmbiguousError as error:
            return [
                question(error),
                *refused,
                *offering(error.header, error.sheets, chosen.options),
            ]
        except EmphasisError as error:
            return [notice(str(error), problem=True), *refused, *unchanged]
        return [data_summary(data, seconds), gr.update(interactive=True), seconds, *unchanged]

    def start_job(
        request: gr.Request, given: str, seconds: float | None, name: str, *choices: Any
    ) -> dict[str, Any]:
        with errors_as_toasts():
            access.require_owner(given, request.headers)
            chosen = JobForm(*choices)
            name = (name or "").strip() or f"{time.strftime('%Y%m%d-%H%M')}-{chosen.preset}"
            return runs.run_choices(chosen.start(name, seconds).name)

    def fill_once(done: bool) -> list[Any]:
        if done:
            return [True, *(gr.skip() for _ in (preset, *settings))]
        return [True, *_preset_values(_FIRST_PRESET)]

    tab.select(fill_once, filled, [filled, preset, *settings], **LIVE)
    preset.change(_preset_values, preset, [preset, *settings], **LIVE)
    gr.on(
        [source.change, preset.change],
        show_source,
        [source, preset],
        [get_corpus, uploading],
        **LIVE,
    )
    gr.on([field.change for field in form], _unchecked, None, [summary, start], **LIVE)
    get_corpus.click(fetch_corpus, [password, preset], get_corpus, **PRIVATE)
    check.click(partial(_checking, True), None, [check, cancel], **LIVE)
    checked = check.click(
        check_job, [password, *form], [summary, start, estimate, *pickers.outputs], **QUIET
    )
    checked.then(partial(_checking, False), None, [check, cancel], **LIVE)
    cancel.click(partial(_checking, False), None, [check, cancel], cancels=[checked], **LIVE)
    pickers.forget_on(upload)

    def connect(watched: gr.Dropdown) -> None:
        started = start.click(start_job, [password, estimate, title, *form], watched, **QUIET)
        started.success(_unchecked, None, [summary, start], **LIVE)

    return connect


def _checking(is_checking: bool) -> list[dict[str, Any]]:
    return [gr.update(visible=not is_checking), gr.update(visible=is_checking)]


def _unchecked() -> tuple[str, dict[str, Any]]:
    """No summary, and no way to start until the job is checked again."""
    return "", gr.update(interactive=False)


def _preset_values(name: str) -> list[Any]:
    with errors_as_toasts():
        recipe = preset_recipe(name)
    staged, free = recipe.two_stage, not is_fixed(recipe)
    tuning = "frozen" if staged else recipe.members[0].tuning
    epochs = staged.second_epochs if staged else recipe.members[0].epochs
    return [
        gr.update(info=recipe.description + ("" if free else _FIXED)),
        gr.update(value=list(dict.fromkeys(p.backbone for p in recipe.parts)), interactive=free),
        gr.update(value=tuning if free else None, interactive=free and not staged),
        recipe.folds,
        gr.update(value=recipe.search.trials, interactive=free and not staged),
        gr.update(value=epochs if free else None, interactive=free),
    ]
