"""The Batch tab's work, as a worker process does it. Preview and result share their choices.

All that goes in or out is pickled. Nothing here imports Gradio, which a worker has no use for.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from emphasis_app.web.batch.cues import cue_list
from emphasis_app.web.batch.pinning import placed
from emphasis_app.web.batch.preview import TEXTS_A_PAGE, outcome, page_of, text_list, texts_on
from emphasis_app.web.markup import notice
from emphasis_app.web.services.kit_tasks import DesignOrder
from emphasis_app.web.services.worker import report_progress
from emphasis_app.web.services.worker_models import worker_emphasizer
from emphasis_app.web.widgets.table_question import question
from emphasis_core import Document, EmphasisError
from emphasis_core.formats.batch import ALL_TEXTS, Batch, needs_design, next_step
from emphasis_core.formats.captions.caption import TimedFile
from emphasis_core.formats.catalog import FORMATS
from emphasis_core.formats.protocol import ReadOptions, SaveOptions
from emphasis_core.formats.summary import Summary
from emphasis_core.formats.tables.table import AmbiguousError
from emphasis_core.poster.colours import BLACK, Ground, parse_colour
from emphasis_core.poster.design import Design, make_design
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

    @property
    def has_default_model(self) -> bool:
        return self.model in (each.default_model for each in FORMATS)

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
        emphasizer = worker_emphasizer(self.model, is_default=self.has_default_model)
        scored = batch.score(emphasizer, self.choices, TEXTS_A_PAGE, self.pinned, part)
        for number, document in enumerate(scored):
            report_progress(number, len(batch.file.texts))
            yield document

    def pinnable(self, batch: Batch, part: slice) -> list[Document]:
        numbered = enumerate(self.documents(batch, part), start=part.start)
        return [placed(n, batch.file.texts[n], own, self.pinned.get(n, {})) for n, own in numbered]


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
    markup: str
    has_design: bool


def make_preview(job: BatchJob, output: Output, page: int, cue: int | None) -> Preview:
    try:
        batch = job.read()
    except AmbiguousError as error:
        return Preview(question(error), error.header, error.sheets)
    try:
        part = texts_on(page, len(batch.file.texts))
        if isinstance(batch.file, TimedFile):
            content = _cues(job, batch, output, part, cue)
        else:
            content = text_list(batch.file.texts[part], job.pinnable(batch, part))
        shown = page_of(batch, part, content)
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
    order = output.design if needs_design(job.path, file) else None
    design = _design(order, posters, job.public) if order else None
    cost = batch.characters + posters * _POSTER_CHARACTERS
    if only_if_small and cost > SMALL_FILE_CHARACTERS:
        return None
    report_progress(0, count)
    summary = Summary(batch)
    documents = summary.counting(job.documents(batch))
    notices = batch.write(documents, file, output.colour, design, output.track_changes)
    new = [each for each in notices if each not in batch.file.notices]
    said = outcome(str(summary), new, next_step(Path(output.name), design))
    return Outcome(file, said, has_design=bool(design))


def _cues(job: BatchJob, batch: Batch, output: Output, shown: slice, cue: int | None) -> str:
    """A cue may run over a page's edge, so the pages on both sides are scored too."""
    assert isinstance(batch.file, TimedFile) and output.design
    around = slice(max(shown.start - TEXTS_A_PAGE, 0), shown.stop + TEXTS_A_PAGE)
    documents = [Document(text.content, (), job.model) for text in batch.file.texts]
    documents[around] = job.pinnable(batch, around)
    order, black = output.design, Ground(BLACK, BLACK)
    # Captions show no pictures, so the photo need not be fitted.
    design = make_design(order.look, order.shape, order.kit, lambda photo, _: (photo, black))
    digits = parse_colour(output.colour)[1:] if output.colour else None
    options, is_styled = SaveOptions(digits, design=design), output.name.endswith(".ass")
    doubts = dict.fromkeys(each for document in documents[shown] for each in document.notices)
    cues = cue_list(batch.file, documents, shown, options, is_styled=is_styled, chosen=cue)
    return "".join(map(notice, doubts)) + cues


def _design(order: DesignOrder, posters: int, public: bool) -> Design:
    design = order.design()
    most = PUBLIC_SET_PIXELS // (design.canvas.width * design.canvas.height)
    if public and posters > most:
        raise EmphasisError(
            f"This server makes {most} posters of this size at a time. Split the file, or use "
            "`emphasis batch`."
        )
    return design
