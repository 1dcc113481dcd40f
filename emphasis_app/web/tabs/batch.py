"""The Batch tab: a file in, and the same file with its emphasis out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from emphasis_app.web.access import Access
from emphasis_app.web.batch_form import BatchForm, poster_design
from emphasis_app.web.batch_run import POSTER_CHARACTERS, BatchRun
from emphasis_app.web.components import amount_control, markup, model_picker, static
from emphasis_app.web.events import LIVE, QUIET
from emphasis_app.web.kit_files import KitFiles
from emphasis_app.web.model_cache import ModelCache
from emphasis_app.web.served_files import serve_file
from emphasis_app.web.views import batch as views
from emphasis_app.web.views.markup import hint, notice, progress_bar
from emphasis_core.documents.conversion import CONVERSIONS
from emphasis_core.documents.formats import FORMATS, default_model
from emphasis_core.documents.table import AmbiguousError
from emphasis_core.errors import EmphasisError, brief

_FILES_AT_ONCE = 8
_FOUND = ("Find it", "")


def build(
    model_cache: ModelCache, kit_files: KitFiles, page: gr.Blocks, tab: gr.Tab, access: Access
) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            upload = gr.File(label="Your file", height=170, elem_id="batch-file")
            markup(hint(f"{', '.join(f'.{format}' for format in FORMATS)}; up to 50 MB."))
            with gr.Column(visible=False) as pickers:
                sheet, column = (
                    gr.Dropdown([_FOUND], value="", label=label, allow_custom_value=True)
                    for label in ("Sheet", "Column with the texts")
                )
                answers = [_FOUND, ("Headings", "yes"), ("A text", "no")]
                header = gr.Radio(answers, value="", label="The first row holds")
            model = model_picker(model_cache, page, tab, label="Model for the file")
            amount = amount_control("batch-amount")
            with gr.Row():
                others = [(f".{name}", f".{name}") for name in (*CONVERSIONS, "srt", "vtt")]
                others += [("Posters (.zip)", ".zip"), ("Carousel (.pdf)", ".pdf")]
                wanted = gr.Dropdown(
                    [("Like the input", ""), *others], value="", label="Output", filterable=False
                )
                colour = gr.Textbox(label="Colour", placeholder="None, or #rrggbb", max_lines=1)
            markup(hint("Posters take their look, shape and kit from the Studio tab."))
            start = gr.Button("Emphasise the file", variant="primary")
            cancel = gr.Button("Cancel", visible=False)
        with gr.Column(scale=3, min_width=300):
            outcome = markup(elem_id="batch-outcome", elem_classes="collapsing")
            result = gr.File(
                label="Result", visible=False, interactive=False, elem_id="batch-result"
            )
            preview = markup(views.EMPTY, elem_id="batch-preview", js_on_load=static("batch.js"))
    pins, poster = gr.Textbox("{}", visible="hidden"), gr.Textbox("{}", visible="hidden")
    form: list[Any] = [upload, sheet, header, column, model, *amount, pins]

    def take_file(path: str | None, chosen: str) -> list[str]:
        """A new file starts afresh, with its kind's own model unless the visitor chose another."""
        is_default = path and chosen in ("fast", "prose")
        return ["", "", "", default_model(Path(path or "")) if is_default else chosen]

    def look(*choices: Any) -> list[Any]:
        chosen = BatchForm(*choices)
        columns: Sequence[str] = ()
        sheets: Sequence[str] = ()
        try:
            batch = chosen.read(access.public)
            columns, sheets = batch.file.column_names, batch.file.sheet_names
            shown = views.preview(batch, chosen.documents(batch, model_cache), chosen.pinned())
        except AmbiguousError as error:
            shown, columns, sheets = views.question(error), error.header, error.sheets
        except EmphasisError as error:
            shown = notice(str(error), problem=True) if chosen.path else views.EMPTY
        return [
            shown,
            gr.update(visible=bool(columns or chosen.sheet or chosen.column)),
            _options(sheets) | {"visible": len(sheets) > 1 or bool(chosen.sheet)},
            _options(columns),
            gr.update(value=None, visible=False),
            "",
        ]

    def run(poster_choice: str, extension: str, tint: str, *choices: Any) -> Iterator[list[Any]]:
        chosen, running, notices = BatchForm(*choices), BatchRun[str](), list[str]()

        def write(folder: Path) -> Path:
            output = folder / f"{batch.path.stem[:100]}-emphasised{extension or batch.path.suffix}"
            documents = running.counted(chosen.documents(batch, model_cache))
            notices.extend(
                batch.write(documents, output, (tint or "").strip() or None, design=design)
            )
            return output

        try:
            batch = chosen.read(access.public)
            total = len(batch.file.texts)
            design = poster_design(poster_choice, extension, kit_files, total, access.public)
            cost = batch.characters + (total * POSTER_CHARACTERS if design else 0)
            for done in running.progress(lambda: serve_file(write, result), cost):
                bar = progress_bar(f"{done:,} of {total:,} texts", done, total)
                yield [bar, gr.update(visible=False), gr.update(visible=True)]
            said = views.outcome(total, [n for n in notices if n not in batch.file.notices])
            served = gr.update(value=running.result, visible=True)
        except (EmphasisError, OSError) as error:
            problem = f"The server failed: {brief(error)}." if isinstance(error, OSError) else error
            said, served = notice(str(problem), problem=True), gr.update(visible=False)
        yield [said, served, gr.update(visible=False)]

    looked = [preview, pickers, sheet, column, result, outcome]
    forget_pins = "() => JSON.stringify((window.batchPins = {}))"
    gr.on([field.change for field in form[:4]], None, None, pins, js=forget_pins, **QUIET)
    preview.pinned(None, None, pins, js="() => JSON.stringify(batchPins)", **QUIET)
    upload.change(take_file, [upload, model], [sheet, header, column, model], **LIVE)
    gr.on([field.change for field in form], look, form, looked, **LIVE)
    started = start.click(
        run,
        [poster, wanted, colour, *form],
        [outcome, result, cancel],
        js=f"async (_, ...rest) => [await studio.design(), ...rest.slice(0, {len(form) + 2})]",
        concurrency_limit=_FILES_AT_ONCE,
        **QUIET,
    )
    cancel.click(
        lambda: (hint("Cancelled."), gr.update(visible=False)),
        None,
        [outcome, cancel],
        cancels=started,
        **QUIET,
    )


def _options(names: Sequence[str]) -> dict[str, Any]:
    return gr.update(choices=[_FOUND, *((name, name) for name in dict.fromkeys(names) if name)])
