"""From the Batch tab's choices to the job that a worker is given."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from emphasis_app.web.batch.job import BatchJob, Output
from emphasis_app.web.services.kit_files import KitFiles, PosterChoice
from emphasis_app.web.services.store import in_use
from emphasis_app.web.widgets.amount import amount_choices
from emphasis_app.web.widgets.table_pickers import read_options
from emphasis_core import EmphasisError
from emphasis_core.formats.batch import needs_design
from emphasis_core.formats.catalog import format_of
from emphasis_core.formats.protocol import ReadOptions

_PINS = TypeAdapter(dict[str, bool])


@dataclass(frozen=True)
class BatchForm:
    """`pins` is JSON: from "text:word", both as indices, to on or off."""

    path: str | None
    sheet: str | None
    header: str | None
    column: str | None
    separator: str | None
    model: str
    mode: str
    count: float
    percent: float
    pins: str

    @property
    def options(self) -> ReadOptions:
        return read_options(self.sheet, self.header, self.column, self.separator)

    def job(self, public: bool) -> BatchJob:
        if not self.path:
            raise EmphasisError("There is no file yet. Upload one first.")
        choices = amount_choices(self.mode, self.count, self.percent)
        path = in_use(Path(self.path))
        return BatchJob(path, self.options, self.model, choices, self._pinned(), public)

    def _pinned(self) -> dict[int, dict[int, bool]]:
        by_text: dict[int, dict[int, bool]] = {}
        try:
            for place, on in _PINS.validate_json(self.pins or "{}").items():
                text, word = map(int, place.split(":"))
                by_text.setdefault(text, {})[word] = on
        except ValueError as error:
            raise EmphasisError("The pins cannot be read. Reload the page.") from error
        return by_text


def wanted_output(
    source: Path,
    extension: str,
    colour: str,
    track_changes: bool,
    poster_choice: str,
    kit_files: KitFiles,
) -> Output:
    """`poster_choice` is a PosterChoice as JSON. Only posters and captions have use for it."""
    ours, design = format_of(source), None
    extension = extension or (f".{ours.saved_as}" if ours.is_transcript else source.suffix)
    name = f"{source.stem[:100]}-emphasised{extension}"
    if needs_design(source, Path(name)):
        try:
            design = kit_files.order(PosterChoice.model_validate_json(poster_choice))
        except ValidationError as error:
            raise EmphasisError("The poster's settings cannot be read. Reload the page.") from error
    return Output(name, (colour or "").strip() or None, design, track_changes)
