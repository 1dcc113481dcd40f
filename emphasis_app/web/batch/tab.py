"""The Batch tab's components and their events."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import gradio as gr

from emphasis_app.web.batch import preview as views
from emphasis_app.web.batch.form import BatchForm, wanted_output
from emphasis_app.web.batch.job import Outcome, Preview
from emphasis_app.web.batch.run import BatchRuns, CancelledError, Progress
from emphasis_app.web.gradio_events import LIVE, QUIET
from emphasis_app.web.gradio_files import store
from emphasis_app.web.gradio_scripts import call, connect, markup, scripted
from emphasis_app.web.gradio_visitors import is_owner
from emphasis_app.web.markup import hint, notice, progress_bar
from emphasis_app.web.services.kit_files import KitFiles, PosterChoice
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.services.workers import Workers
from emphasis_app.web.widgets.amount import amount_controls
from emphasis_app.web.widgets.model_picker import model_picker
from emphasis_app.web.widgets.table_pickers import TablePickers, offering
from emphasis_core.errors import EmphasisError, brief
from emphasis_core.formats.catalog import EXTENSIONS, FORMATS, find_format

_FILES_AT_ONCE = 8
_ABOUT_DESIGN = (
    "A Whisper transcript (.json) becomes .ass captions. Posters and captions take their look, "
    "shape and kit from the Studio tab."
)
_SCRIPT, _RESULT_SCRIPT = "batch/preview.js", "batch/result.js"


def build(
    model_cache: ModelCache,
    kit_files: KitFiles,
    workers: Workers,
    page: gr.Blocks,
    tab: gr.Tab,
) -> None:
    runs = BatchRuns(workers, model_cache, store())
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            upload = gr.File(label="Your file", height=170, elem_id="batch-file")
            markup(hint(f"{EXTENSIONS}; up to 50 MB."))
            pickers = TablePickers()
            model = model_picker(model_cache, page, tab, label="Model for the file")
            amount = amount_controls("batch-amount")
            with gr.Row():
                others = [(f".{each.name}",) * 2 for each in FORMATS if each.writer]
                others += [("Posters (.zip)", ".zip"), ("Carousel (.pdf)", ".pdf")]
                wanted = gr.Dropdown(
                    [("Like the input", ""), *others], value="", label="Output", filterable=False
                )
                colour = gr.Textbox(label="Colour", placeholder="None, or #rrggbb", max_lines=1)
            tracked = gr.Checkbox(
                label="Track changes",
                info="Accept or reject each emphasis in Word.",
                visible=False,
            )
            markup(hint(_ABOUT_DESIGN))
            start = gr.Button("Emphasise the file", variant="primary", elem_id="batch-start")
            cancel = gr.Button("Cancel", visible=False)
        with gr.Column(scale=3, min_width=300):
            outcome = markup(elem_id="batch-outcome", elem_classes="collapsing")
            result = gr.File(
                label="Result", visible=False, interactive=False, elem_id="batch-result"
            )
            preview = scripted(_SCRIPT, views.EMPTY, elem_id="batch-preview")
    pins, poster = gr.Textbox("{}", visible="hidden"), gr.Textbox("{}", visible="hidden")
    shown_page = gr.Textbox("1", visible="hidden")
    form: list[Any] = [upload, *pickers.fields, model, *amount.values(), pins]

    def take_file(path: str | None, chosen: str) -> list[Any]:
        """A new file starts afresh, with its kind's own model unless the visitor chose another."""
        format = find_format(Path(path)) if path else None
        name = format.default_model if format and chosen in ("fast", "prose") else chosen
        tracking = gr.update(value=False, visible=bool(format and format.has_revisions))
        return [*("" for _ in pickers.fields), name, tracking]

    async def look(request: gr.Request, number: str, *choices: Any) -> list[Any]:
        chosen = BatchForm(*choices)
        try:
            seen = await runs.preview(
                str(request.session_hash), chosen.job(not is_owner()), _page_number(number)
            )
        except EmphasisError as error:
            is_quiet = not chosen.path or isinstance(error, CancelledError)
            seen = Preview(views.EMPTY if is_quiet else notice(str(error), problem=True))
        return [seen.markup, *offering(seen.columns, seen.sheets, chosen.options)]

    async def run(
        request: gr.Request,
        poster_choice: str,
        extension: str,
        tint: str,
        track: bool,
        *choices: Any,
    ) -> AsyncIterator[list[Any]]:
        """It alone draws the outcome, so no late progress can undo a cancellation."""
        hidden, shown = gr.update(visible=False), gr.update(visible=True)
        try:
            job = BatchForm(*choices).job(not is_owner())
            output = wanted_output(job.path, extension, tint, bool(track), poster_choice, kit_files)
            others = [hidden, shown]
            async for step in runs.run(str(request.session_hash), job, output):
                if isinstance(step, Outcome):
                    served = gr.update(value=str(step.file), visible=True)
                    yield [views.outcome(step.count, step.notices, step.next_step), served, hidden]
                else:
                    yield [_progress(step), *others]
                    others = [gr.skip(), gr.skip()]  # A button that is redrawn can lose a click.
        except CancelledError as error:
            yield [hint(str(error)), hidden, hidden]
        except (EmphasisError, OSError) as error:
            problem = f"The server failed: {brief(error)}." if isinstance(error, OSError) else error
            yield [notice(str(problem), problem=True), hidden, hidden]

    async def stop(request: gr.Request) -> None:
        runs.cancel(str(request.session_hash))

    reread = [field.change for field in (upload, *pickers.fields)]
    gr.on(reread, None, None, [pins, shown_page], js=call(_SCRIPT, "startAfresh"), **QUIET)
    connect(preview, _SCRIPT, {}, {"pins": pins, "page": shown_page})
    upload.change(take_file, [upload, model], [*pickers.fields, model, tracked], **LIVE)
    viewed = [shown_page, *form]
    gr.on([field.change for field in viewed], look, viewed, [preview, *pickers.outputs], **LIVE)

    inputs: list[Any] = [poster, wanted, colour, tracked, *form]
    offer = [result, outcome]
    design_fields = list(PosterChoice.model_fields)
    changes = [field.change for field in inputs[1:]]
    gr.on(changes, None, None, offer, js=call(_RESULT_SCRIPT, "withdraw"), **QUIET)
    tab.select(None, wanted, offer, js=call(_RESULT_SCRIPT, "checkDesign", design_fields), **QUIET)
    start.click(
        run,
        inputs,
        [outcome, result, cancel],
        js=call(_RESULT_SCRIPT, "begin", design_fields, len(inputs)),
        concurrency_limit=_FILES_AT_ONCE,
        **QUIET,
    ).then(None, [result, upload], offer, js=call(_RESULT_SCRIPT, "finish"), **QUIET)
    gr.on([cancel.click, upload.clear], stop, **LIVE)


def _page_number(given: str | None) -> int:
    return int(given) if given and given.isdecimal() and len(given) < 9 else 1


def _progress(progress: Progress) -> str:
    done, total = progress
    return progress_bar(f"{done:,} of {total:,} texts" if total else "Reading the file…", *progress)
