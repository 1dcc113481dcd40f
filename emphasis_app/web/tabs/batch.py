"""The Batch tab: a file of texts in, the same file with emphasis out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr

from emphasis_app.web.access import Access
from emphasis_app.web.components import markup, model_picker
from emphasis_app.web.events import LIVE, PRIVATE
from emphasis_app.web.model_cache import ModelCache
from emphasis_app.web.served_files import serve_file
from emphasis_app.web.tabs.studio import MOST_WORDS
from emphasis_app.web.views.heatmap import still_heatmap
from emphasis_app.web.views.markup import heading, hint, notice, table
from emphasis_core import Document, EmphasisError
from emphasis_core.batch.job import FORMATS, Batch

PUBLIC_CHARACTERS = 1_000_000
_PREVIEW_ROWS = 8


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
            amount = gr.Slider(
                0,
                MOST_WORDS,
                0,
                step=1,
                label="Words for each text",
                info="At 0, the scores decide",
            )
            wanted = gr.Dropdown(
                [("Like the input", ""), *((e, e) for e in extensions)],
                value="",
                label="Output",
                filterable=False,
            )
            start = gr.Button("Emphasise the file", variant="primary")
        with gr.Column(scale=3, min_width=300):
            result = gr.File(
                label="Result", visible=False, interactive=False, elem_id="batch-result"
            )
            preview = markup(_EMPTY, elem_id="batch-preview", min_height=160)

    def read(path: str | None, name: str | None) -> Batch:
        if not path:
            raise EmphasisError("There is no file yet. Upload one first.")
        batch = Batch.read(Path(path), (name or "").strip() or None)
        if access.public and sum(map(len, batch.table.texts)) > PUBLIC_CHARACTERS:
            raise EmphasisError(
                f"This server takes {PUBLIC_CHARACTERS:,} characters of text a file. "
                "Split it, or use `emphasis batch`."
            )
        return batch

    def look(path: str | None, name: str | None) -> tuple[str, dict[str, Any]]:
        try:
            shown = _as_read(read(path, name)) if path else _EMPTY
        except EmphasisError as error:
            shown = notice(str(error), problem=True)
        return shown, gr.update(value=None, visible=False)

    def run(
        path: str | None,
        name: str | None,
        chosen: str,
        count: float,
        extension: str,
        progress: gr.Progress = gr.Progress(),  # noqa: B008 - This is how Gradio hands it over.
    ) -> tuple[str, dict[str, Any]]:
        first: list[Document] = []
        notices: list[str] = []

        def documents(batch: Batch) -> Iterator[Document]:
            for done, document in enumerate(
                batch.score(model_cache.emphasizer(chosen), int(count) or None)
            ):
                if done < _PREVIEW_ROWS:
                    first.append(document)
                if done % 256 == 0:
                    progress((done, len(batch.table.rows)), unit="texts")
                yield document

        def write(folder: Path) -> Path:
            output = folder / f"{batch.path.stem[:100]}-emphasised{extension or batch.path.suffix}"
            notices.extend(batch.write(documents(batch), output))
            return output

        try:
            batch = read(path, name)
            served = serve_file(write, result)
        except EmphasisError as error:
            return notice(str(error), problem=True), gr.update(value=None, visible=False)
        title = heading(f"Emphasised {len(batch.table.rows):,} text(s)")
        title += "".join(map(notice, notices))
        return title + "".join(map(still_heatmap, first)), gr.update(value=served, visible=True)

    gr.on([upload.change, column.submit], look, [upload, column], [preview, result], **LIVE)
    start.click(
        run,
        [upload, column, model, amount, wanted],
        [preview, result],
        show_progress_on=preview,
        **PRIVATE,
    )


_EMPTY = '<p class="empty">Upload captions, a spreadsheet or subtitles to see a preview here.</p>'


def _as_read(batch: Batch) -> str:
    found = batch.table
    about = " ".join(
        [f"The texts are in the column “{found.header[found.column]}”.", *found.notices]
    )
    rows = ([cell[:200] for cell in row.cells[:12]] for row in found.rows[:_PREVIEW_ROWS])
    return heading(f"Read {len(found.rows):,} text(s)", about) + table(found.header[:12], rows)
