"""The Train tab: describe a job, check it, and start it. `runs` follows it from there."""

import time
from pathlib import Path
from typing import Any

import gradio as gr

from emphasis_app.web.gradio_events import LIVE, PRIVATE, QUIET, errors_as_toasts
from emphasis_app.web.gradio_scripts import markup
from emphasis_app.web.markup import heading, hint, notice
from emphasis_app.web.services.access import TRAINING_IS_OFF, Access
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.train import runs
from emphasis_app.web.train.form import (
    MAX_UPLOAD_BYTES,
    JobForm,
    is_fixed,
    missing_corpora,
    preset_recipe,
)
from emphasis_app.web.train.views import data_summary
from emphasis_app.web.widgets.sign_in import sign_in_form
from emphasis_app.web.widgets.table_pickers import TablePickers, offering
from emphasis_app.web.widgets.table_question import question
from emphasis_core import EmphasisError
from emphasis_core.formats.tables.table import AmbiguousError
from training.data.download import download_corpus
from training.data.folds import make_folds
from training.data.sources import Data, read_corpora, read_data
from training.jobs import queue
from training.recipes.loading import preset_names
from training.recipes.recipe import Recipe

_FIRST_PRESET = "quick"
_SOURCES = [
    ("Our small sample", "sample"),
    ("The preset's corpus", "corpus"),
    ("My own file", "upload"),
]
_FIXED = " To change more than its folds, copy its recipe file and use `emphasis train`."
_UPLOAD_HELP = (
    "Lines with **bold** words, or any file that Batch reads, with its bold. A line with no bold "
    "teaches the model to leave such lines alone, and a repeated line counts as several people's "
    f"choices. The corpus format works too. Up to {MAX_UPLOAD_BYTES / 1e6:g} MB."
)


def build(model_cache: ModelCache, tab: gr.Tab, access: Access) -> None:
    known = sorted({part.backbone for name in preset_names() for part in preset_recipe(name).parts})
    with gr.Row():
        with gr.Column(scale=2, min_width=320, elem_id="job-form"):
            markup(heading("A new job") + _who_may_train(access))
            password = sign_in_form(access, tab)
            preset = gr.Dropdown(
                preset_names(), value=_FIRST_PRESET, label="Preset", filterable=False
            )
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
                markup(hint(_UPLOAD_HELP))
            title = gr.Textbox(label="Name of the run", placeholder="Optional", max_lines=1)
            check = gr.Button("Check the data and time the job")
            summary = markup(elem_id="job-summary", elem_classes="collapsing")
            start = gr.Button("Start training", variant="primary", interactive=False)
        with gr.Column(scale=3, min_width=320):
            watched = runs.build(model_cache, tab, access, password)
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

    def check_job(request: gr.Request, given: str, *choices: Any) -> list[Any]:
        from training.jobs.estimate import estimate_seconds  # The page starts without torch.

        chosen, refused = JobForm(*choices), [gr.update(interactive=False), None]
        unchanged = [gr.skip() for _ in pickers.outputs]
        try:
            access.require_owner(given, request.headers)
            with chosen.data_file() as file:
                recipe, data = _read(chosen, file)
            seconds = estimate_seconds(recipe, data.train)
        except AmbiguousError as error:
            return [
                question(error),
                *refused,
                *offering(error.header, error.sheets, chosen.options),
            ]
        except EmphasisError as error:
            return [notice(str(error), problem=True), *refused, *unchanged]
        return [data_summary(data, seconds), gr.update(interactive=True), seconds, *unchanged]

    def forget_table() -> list[Any]:
        return [gr.update(visible=False), *("" for _ in pickers.fields)]

    def start_job(
        request: gr.Request, given: str, seconds: float | None, name: str, *choices: Any
    ) -> dict[str, Any]:
        """A second press finds the first one's job. The queue runs one of these at a time."""
        with errors_as_toasts():
            access.require_owner(given, request.headers)
            chosen = JobForm(*choices)
            name = (name or "").strip() or f"{time.strftime('%Y%m%d-%H%M')}-{chosen.preset}"
            with chosen.data_file() as file:
                recipe = _read(chosen, file)[0]
                job = queue.find_twin(recipe, file) or queue.submit(
                    name, recipe, file, runs.PROGRAM, seconds
                )
        return runs.run_choices(job.name)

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
    check.click(
        check_job, [password, *form], [summary, start, estimate, *pickers.outputs], **PRIVATE
    )
    upload.change(forget_table, None, [pickers.outputs[0], *pickers.fields], **LIVE)
    started = start.click(start_job, [password, estimate, title, *form], watched, **QUIET)
    started.success(_unchecked, None, [summary, start], **LIVE)


def _unchecked() -> tuple[str, dict[str, Any]]:
    """No summary, and no way to start until the job is checked again."""
    return "", gr.update(interactive=False)


def _read(form: JobForm, file: Path | None) -> tuple[Recipe, Data]:
    recipe = form.recipe()
    data = read_data(file) if file else read_corpora(recipe.corpora)
    make_folds(data.train, recipe.folds, recipe.seed)  # Too few texts should be said now.
    return recipe, data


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


def _who_may_train(access: Access) -> str:
    if not access.public:
        return ""
    if access.password:
        return notice("Only the owner can train, and see the runs that are not published.")
    return notice(TRAINING_IS_OFF)
