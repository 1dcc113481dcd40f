"""The Batch tab's choices, as the browser sends them with each request."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from emphasis_app.web.batch.job import BatchJob, Output
from emphasis_app.web.services.kit_files import KitFiles, PosterChoice
from emphasis_app.web.widgets.amount import Amount, amount_choices
from emphasis_app.web.widgets.table_pickers import read_options
from emphasis_core.formats.batch import needs_design
from emphasis_core.formats.catalog import format_of
from emphasis_core.formats.protocol import ReadOptions
from emphasis_core.models.catalog import DEFAULT_MODEL

Place = Annotated[str, Field(pattern=r"^\d{1,9}:\d{1,9}$")]
"""A word, as the index of its text and its own index there."""


class Settings(Amount):
    """Each is set by the control of its name, and is kept with its file."""

    sheet: str = ""
    header: str = ""
    column: str = ""
    separator: str = ""
    model: str = DEFAULT_MODEL
    output: Annotated[str, Field(pattern=r"^(\.[a-z]{2,5})?$")] = ""
    colour: str = ""
    tracked: bool = False
    heat: bool = False


class BatchForm(Settings):
    upload: str
    """What the server answered to the file's upload."""
    pins: dict[Place, bool] = {}
    design: PosterChoice = PosterChoice()
    page: int = 1
    cue: int | None = None
    """Which of the page's cues is shown as a frame."""

    @property
    def options(self) -> ReadOptions:
        return read_options(self.sheet, self.header, self.column, self.separator)

    def job(self, source: Path, public: bool) -> BatchJob:
        pinned: dict[int, dict[int, bool]] = {}
        for place, on in self.pins.items():
            text, word = map(int, place.split(":"))
            pinned.setdefault(text, {})[word] = on
        choices = amount_choices(self.mode, self.count, self.percent)
        return BatchJob(source, self.options, self.model, choices, pinned, public)

    def has_design(self, source: Path) -> bool:
        """Captions always have, since their preview shows a styled frame."""
        is_captions = format_of(source).genre == "captions"
        return is_captions or needs_design(source, Path(self._output_name(source)))

    def wanted(self, source: Path, kit_files: KitFiles) -> Output:
        design = kit_files.order(self.design) if self.has_design(source) else None
        return Output(self._output_name(source), self.colour.strip() or None, design, self.tracked)

    def _output_name(self, source: Path) -> str:
        ours = format_of(source)
        extension = self.output or (f".{ours.saved_as}" if ours.is_transcript else source.suffix)
        return f"{source.stem[:100]}-emphasised{extension}"
