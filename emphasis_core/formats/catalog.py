"""The table of formats, and what each can do. A new format is a file and a row."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.formats.protocol import ReadOptions, SaveOptions, SourceFile
from emphasis_core.models.catalog import DEFAULT_MODEL
from emphasis_core.reading.reader import Genre

Writer = Callable[[SourceFile, Iterable[Document], SaveOptions], bytes]


@dataclass(frozen=True)
class Format:
    """Its code is named, not imported, so that a library is loaded only when a file needs it."""

    name: str
    reader: str | None
    """A `SourceFile`, which takes a path and `ReadOptions`."""
    writer: str | None = None
    """A `Writer`, which puts another format's texts into this one."""
    genre: Genre = "typed"
    bar_scale: float = 1.0
    """A crowd spreads its marks over all of a slide, so there a word stands out with less."""
    holds: Literal["texts", "cells", "more"] = "more"
    """All that a file of it can hold, and so what a conversion may lose."""
    writes_cells: bool = False
    has_colour: bool = False
    has_revisions: bool = False
    has_look: bool = False
    is_transcript: bool = False
    """It has no place for emphasis, and no cues until it is cut into them."""
    is_binary: bool = False
    other_extensions: tuple[str, ...] = ()
    old_extension: str | None = None
    """That of the binary format which it replaced, and which we cannot read."""

    @property
    def default_model(self) -> str:
        return "prose" if self.genre == "document" else DEFAULT_MODEL

    @property
    def saved_as(self) -> str:
        """The format that suits its result."""
        return "ass" if self.is_transcript else self.name

    def open(self, path: Path, options: ReadOptions) -> SourceFile:
        if not self.reader:
            raise EmphasisError(
                f"{path.name} cannot be read: .{self.name} is only written. Give the transcript, "
                "or subtitles as .srt or .vtt."
            )
        file: SourceFile = resolve_name(f"{__package__}.{self.reader}")(path, options)
        return file

    def writer_for(self, source: "Format") -> Writer:
        if self.is_transcript:
            raise EmphasisError(
                f"A .{self.name} file is a transcript, and is only read. "
                "Write .ass, .srt or .vtt for captions, or .jsonl for data."
            )
        if self.genre == "captions" and source.genre != "captions":
            raise EmphasisError(
                f"A .{source.name} file has no timings for subtitles. Write .csv or .jsonl instead."
            )
        if not self.writer:
            raise EmphasisError(
                f"Only a .{self.name} file can become one. Write .{source.saved_as} instead."
            )
        writer: Writer = resolve_name(f"{__package__}.{self.writer}")
        return writer

    def needs_design_for(self, source: "Format") -> bool:
        return self.has_look or (source.is_transcript and self.genre == "captions")

    def takes_colour_from(self, source: "Format") -> bool:
        is_written_anew = self.writes_cells or self.needs_design_for(source)
        return self.has_colour and (self == source or is_written_anew)

    def keeps_all_of(self, source: "Format") -> bool:
        """Subtitles name their own losses."""
        keeps_cells = source.holds == "cells" and self.writes_cells
        return source.holds == "texts" or keeps_cells or self.genre == "captions"


# fmt: off
FORMATS = (
    Format("pptx", "office.deck.file:Deck", genre="document", has_colour=True, is_binary=True,
           old_extension="ppt", bar_scale=0.5),
    Format("docx", "office.word.file:WordFile", genre="document", has_colour=True, is_binary=True,
           has_revisions=True, old_extension="doc"),
    Format("md", "markdown.file:MarkdownFile", "lines:as_markdown", genre="document",
           other_extensions=("markdown", "mdx")),
    Format("xlsx", "tables.workbook.file:Workbook", "tables.workbook.creation:as_workbook",
           writes_cells=True, has_colour=True, is_binary=True, old_extension="xls"),
    Format("csv", "tables.delimited:Delimited", "tables.csv_writing:as_csv", holds="cells",
           writes_cells=True),
    Format("tsv", "tables.delimited:Delimited", "tables.csv_writing:as_tsv", holds="cells",
           writes_cells=True),
    Format("jsonl", "tables.json_lines:JsonLines", "tables.json_lines:as_json_lines", holds="cells",
           writes_cells=True),
    Format("txt", "lines:PlainLines", "lines:as_lines", holds="texts"),
    Format("srt", "captions.subtitles:Subtitles", "captions.plain:as_srt", genre="captions",
           has_colour=True),
    Format("vtt", "captions.subtitles:Subtitles", "captions.plain:as_vtt", genre="captions"),
    Format("json", "captions.transcript:Transcript", genre="captions", is_transcript=True),
    Format("ass", None, "captions.ass:as_ass", genre="captions", has_colour=True, has_look=True),
)
# fmt: on
EXTENSIONS = ", ".join(f".{format.name}" for format in FORMATS if format.reader)
"""Those that can be read."""


def find_format(path: Path) -> Format | None:
    """Also that of a file in its old binary form."""
    extension = path.suffix.lower().removeprefix(".")
    known = (f for f in FORMATS if extension in (f.name, *f.other_extensions, f.old_extension))
    return next(known, None)


def format_of(path: Path) -> Format:
    if not (format := find_format(path)):
        known = ", ".join(f".{format.name}" for format in FORMATS)
        raise EmphasisError(f"The format of {path.name} is not supported. Use one of {known}.")
    if path.suffix.lower() == f".{format.old_extension}":
        raise EmphasisError(
            f"{path.name} is in Office's old binary format. Save it as .{format.name}."
        )
    return format
