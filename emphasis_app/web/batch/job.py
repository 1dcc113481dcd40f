"""The Batch tab's work, as a worker process does it. Preview and result share their choices.

All that goes in or out is pickled. Nothing here imports Gradio, which a worker has no use for.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from emphasis_app.web.batch.preview import TEXTS_A_PAGE, preview, texts_on
from emphasis_app.web.markup import notice
from emphasis_app.web.services.kit_tasks import DesignOrder
from emphasis_app.web.services.worker import report_progress
from emphasis_app.web.services.worker_models import worker_emphasizer
from emphasis_app.web.widgets.table_question import question
from emphasis_core import Document, EmphasisError
from emphasis_core.formats.batch import ALL_TEXTS, Batch, next_step
from emphasis_core.formats.protocol import ReadOptions
from emphasis_core.formats.tables.table import AmbiguousError
from emphasis_core.poster.design import Design
from emphasis_core.poster.sets import set_format
from emphasis_core.selection.choices import Choices

PUBLIC_CHARACTERS = 1_000_000
PUBLIC_TEXTS = 10_000
PUBLIC_SET_PIXELS = 100_000_000
SMALL_FILE_CHARACTERS = 20_000

# A poster costs about as much as scoring this many characters.
_POSTER_CHARACTERS = 3000


@dataclass(frozen=True)
class BatchJob:
    path: Path
    options: ReadOptions
    model: str
    choices: Choices
    pinned: Mapping[int, Mapping[int, bool]]
    """By text and word, both as indices, whether it is on or off."""
    public: bool

    def read(self) -> Batch:
        batch = Batch.read(self.path, self.options)
        if self.public and (
            len(batch.file.texts) > PUBLIC_TEXTS or batch.characters > PUBLIC_CHARACTERS
        ):
            raise EmphasisError(
                f"This server takes {PUBLIC_TEXTS:,} texts and {PUBLIC_CHARACTERS:,} characters a "
                "file. Split it, or use `emphasis batch`."
            )
        return batch

    def documents(self, batch: Batch, part: slice = ALL_TEXTS) -> Iterator[Document]:
        """They are scored a page at a time, so that the file gets just what its preview showed."""
        emphasizer = worker_emphasizer(self.model)
        scored = batch.score(emphasizer, self.choices, TEXTS_A_PAGE, self.pinned, part)
        for number, document in enumerate(scored):
            report_progress(number, len(batch.file.texts))
            yield document


@dataclass(frozen=True)
class Preview:
    markup: str
    columns: Sequence[str] = ()
    sheets: Sequence[str] = ()


@dataclass(frozen=True)
class Output:
    name: str
    colour: str | None
    design: DesignOrder | None
    track_changes: bool = False


@dataclass(frozen=True)
class Outcome:
    file: Path
    count: int
    notices: Sequence[str]
    next_step: Sequence[str]
    """Nothing, or a sentence and a command."""


def make_preview(job: BatchJob, page: int) -> Preview:
    try:
        batch = job.read()
    except AmbiguousError as error:
        return Preview(question(error), error.header, error.sheets)
    try:
        part = texts_on(page, len(batch.file.texts))
        shown = preview(batch, part, job.documents(batch, part), job.pinned)
    except EmphasisError as error:
        shown = notice(str(error), problem=True)
    return Preview(shown, batch.file.column_names, batch.file.sheet_names)


def emphasise(job: BatchJob, output: Output, folder: Path, only_if_small: bool) -> Outcome | None:
    """Only reading a file tells whether it is small."""
    try:
        batch = job.read()
    except AmbiguousError as error:  # Its own message names the command line's flags.
        raise EmphasisError(error.question) from error
    count, file = len(batch.file.texts), folder / output.name
    posters = count if set_format(file) else 0
    design = _design(output.design, posters, job.public) if output.design else None
    cost = batch.characters + posters * _POSTER_CHARACTERS
    if only_if_small and cost > SMALL_FILE_CHARACTERS:
        return None
    report_progress(0, count)
    notices = batch.write(job.documents(batch), file, output.colour, design, output.track_changes)
    new = [each for each in notices if each not in batch.file.notices]
    return Outcome(file, count, new, next_step(Path(output.name), design))


def _design(order: DesignOrder, posters: int, public: bool) -> Design:
    design = order.design()
    most = PUBLIC_SET_PIXELS // (design.canvas.width * design.canvas.height)
    if public and posters > most:
        raise EmphasisError(
            f"This server makes {most} posters of this size at a time. Split the file, or use "
            "`emphasis batch`."
        )
    return design
