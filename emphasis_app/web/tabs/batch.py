"""The Batch tab: a file of texts in, the same file with emphasis out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr

from emphasis_app.web.access import Access
from emphasis_app.web.batch_run import BatchRun
from emphasis_app.web.components import amount_control, markup, model_picker
from emphasis_app.web.draft import amount_choices
from emphasis_app.web.events import LIVE, QUIET
from emphasis_app.web.model_cache import ModelCache
from emphasis_app.web.served_files import serve_file
from emphasis_app.web.views.heatmap import still_heatmap
from emphasis_app.web.views.markup import heading, hint, notice, progress_bar, table
from emphasis_core import Document, EmphasisError
from emphasis_core.batch.job import FORMATS, Batch

PUBLIC_CHARACTERS = 1_000_000
PUBLIC_TEXTS = 10_000
_PREVIEW_ROWS = 8
# Few enough that a cancelled run soon ends, and that keystrokes get their turn at a backbone.
_TEXTS_AT_ONCE = 32
_FILES_AT_ONCE = 8


def build(model_cache: ModelCache, page: gr.Blocks, tab: gr.Tab, access: Access) -> None:
    extensions = [f".{format}" for format in FORMATS]
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            upload = gr.File(
                label="Your file", file_types=extensions, height=170, elem_id="batch-file"
            )
            markup(hint(f"{', '.join(extensions)}; up to 50 MB."))
            column = gr.Textbox(
                label="Column with the texts",
                placeholder="Found by itself if left empty",
                max_lines=1,
            )
            model = model_picker(model_cache, page, tab, label="Model for the file")
            amount = amount_control("batch-amount")
            wanted = gr.Dropdown(
                [("Like the input", ""), *((e, e) for e in extensions)],
                value="",
                label="Output",
                filterable=False,
            )
            start = gr.Button("Emphasise the file", variant="primary")
            cancel = gr.Button("Cancel", visible=False)
        with gr.Column(scale=3, min_width=300):
            result = gr.File(
                label="Result", visible=False, interactive=False, elem_id="batch-result"
            )
            preview = markup(_EMPTY, elem_id="batch-preview", min_height=160)

    def read(path: str | None, name: str | None) -> Batch:
        if not path:
            raise EmphasisError("There is no file yet. Upload one first.")
        batch = Batch.read(Path(path), (name or "").strip() or None)
        too_much = len(batch.table.rows) > PUBLIC_TEXTS or batch.characters > PUBLIC_CHARACTERS
        if access.public and too_much:
            raise EmphasisError(
                f"This server takes {PUBLIC_TEXTS:,} texts and {PUBLIC_CHARACTERS:,} characters a "
                "file. Split it, or use `emphasis batch`."
            )
        return batch

    def look(path: str | None, name: str | None) -> tuple[str, dict[str, Any]]:
        try:
            shown = _as_read(read(path, name)) if path else _EMPTY
        except EmphasisError as error:
            shown = notice(str(error), problem=True)
        return shown, gr.update(value=None, visible=False)

    def run(
        path: str | None, name: str | None, chosen: str, extension: str, *settings: Any
    ) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
        first: list[Document] = []
        notices: list[str] = []
        hidden, running = gr.update(visible=False), BatchRun[str]()

        def documents() -> Iterator[Document]:
            emphasizer, choices = model_cache.emphasizer(chosen), amount_choices(*settings)
            for document in running.counted(batch.score(emphasizer, choices, _TEXTS_AT_ONCE)):
                first.extend([document][: _PREVIEW_ROWS - len(first)])
                yield document

        def write(folder: Path) -> Path:
            output = folder / f"{batch.path.stem[:100]}-emphasised{extension or batch.path.suffix}"
            notices.extend(batch.write(documents(), output))
            return output

        try:
            batch = read(path, name)
            total = len(batch.table.rows)
            for done in running.progress(lambda: serve_file(write, result), batch.characters):
                bar = progress_bar(f"{done:,} of {total:,} texts", done, total)
                yield bar, gr.update(visible=False), gr.update(visible=True)
        except EmphasisError as error:
            yield notice(str(error), problem=True), gr.update(value=None, visible=False), hidden
            return
        shown = [heading(f"Emphasised {total:,} text(s)"), *map(notice, notices)]
        served = gr.update(value=running.result, visible=True)
        yield "".join([*shown, *map(still_heatmap, first)]), served, hidden

    gr.on([upload.change, column.submit], look, [upload, column], [preview, result], **LIVE)
    started = start.click(
        run,
        [upload, column, model, wanted, *amount],
        [preview, result, cancel],
        concurrency_limit=_FILES_AT_ONCE,
        **QUIET,
    )
    cancel.click(
        lambda: (hint("Cancelled."), gr.update(visible=False)),
        None,
        [preview, cancel],
        cancels=started,
        **QUIET,
    )


_EMPTY = '<p class="empty">Upload captions, a spreadsheet or subtitles to see a preview here.</p>'


def _as_read(batch: Batch) -> str:
    found = batch.table
    about = " ".join(
        [f"The texts are in the column “{found.header[found.column]}”.", *found.notices]
    )
    rows = ([cell[:200] for cell in found.padded(row)[:12]] for row in found.rows[:_PREVIEW_ROWS])
    return heading(f"Read {len(found.rows):,} text(s)", about) + table(found.header[:12], rows)
