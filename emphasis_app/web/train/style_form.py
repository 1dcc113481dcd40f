"""The Train tab's form for a house style: a file, a name and one button."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import gradio as gr

from emphasis_app.web.gradio_events import LIVE, QUIET
from emphasis_app.web.gradio_scripts import markup
from emphasis_app.web.markup import hint, notice
from emphasis_app.web.services.access import Access
from emphasis_app.web.train import runs
from emphasis_app.web.train.form import UPLOAD_HELP, JobForm
from emphasis_app.web.widgets.table_pickers import TablePickers, offering
from emphasis_app.web.widgets.table_question import question
from emphasis_core import EmphasisError
from emphasis_core.formats.tables.table import AmbiguousError

_COST = "About 80 lines will do. It takes a few minutes, and the first time downloads 500 MB."


def build(access: Access, password: gr.Textbox) -> Callable[[gr.Dropdown], None]:
    """Lays the form out. What it returns makes a new job the run that is watched."""
    upload = gr.File(label="Your texts, with their bold", height=140, elem_id="style-file")
    pickers = TablePickers()
    markup(hint(f"{UPLOAD_HELP} {_COST}"))
    title = gr.Textbox(label="Name of the style", placeholder="Optional", max_lines=1)
    teach = gr.Button("Learn from this file", variant="primary")
    problem = markup(elem_id="style-problem", elem_classes="collapsing")

    def teach_style(request: gr.Request, given: str, name: str, *choices: Any) -> list[Any]:
        chosen, unchanged = JobForm.for_style(*choices), [gr.skip() for _ in pickers.outputs]
        try:
            access.require_owner(given, request.headers)
            job = chosen.start((name or "").strip() or Path(chosen.upload or "").stem)
        except AmbiguousError as error:
            offered = offering(error.header, error.sheets, chosen.options)
            return [gr.skip(), question(error), *offered]
        except EmphasisError as error:
            return [gr.skip(), notice(str(error), problem=True), *unchanged]
        return [runs.run_choices(job.name), "", *unchanged]

    def connect(watched: gr.Dropdown) -> None:
        inputs = [password, title, upload, *pickers.fields]
        teach.click(teach_style, inputs, [watched, problem, *pickers.outputs], **QUIET)

    pickers.forget_on(upload)
    upload.change(lambda: "", None, problem, **LIVE)
    return connect
