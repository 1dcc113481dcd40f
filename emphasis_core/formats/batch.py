"""Read a file of texts, score them, and write the result whole or not at all."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from emphasis_core.document import Document
from emphasis_core.emphasizer import BATCH_SIZE, Emphasizer
from emphasis_core.errors import EmphasisError
from emphasis_core.files import link_target, refuse_overwrite, write_whole
from emphasis_core.formats.captions.burning import how_to_burn
from emphasis_core.formats.catalog import Format, format_of
from emphasis_core.formats.protocol import ReadOptions, SaveOptions, SourceFile, at_places
from emphasis_core.formats.structure import fit_to_structure
from emphasis_core.formats.tables.results import replacement_notice
from emphasis_core.formats.tables.source import TableFile
from emphasis_core.formats.text import Text
from emphasis_core.poster.canvas import DEFAULT_SHAPE
from emphasis_core.poster.colours import parse_colour
from emphasis_core.poster.looks import DEFAULT_LOOK
from emphasis_core.poster.poster import Poster, load_design, set_poster
from emphasis_core.poster.sets import MAX_POSTERS, set_format, write_set
from emphasis_core.selection.choices import Choices, occurrences
from emphasis_core.text.bold import read_bold
from emphasis_core.text.splitting import check_length

if TYPE_CHECKING:
    from emphasis_core.poster.design import Design

ALL_TEXTS = slice(None)

_NO_POSTER = "There is no text, so there is no poster."


def emphasize_file(
    file: str | Path,
    output: str | Path,
    *,
    model: str | Path | None = None,
    top: int | None = None,
    density: float | None = None,
    keep_bold: bool = False,
    always: Iterable[str] = (),
    never: Iterable[str] = (),
    colour: str | None = None,
    track_changes: bool = False,
    column: str | Sequence[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    look: str = DEFAULT_LOOK,
    shape: str = DEFAULT_SHAPE,
    kit: str | Path | None = None,
) -> list[str]:
    """Write a file again with its emphasis, as `emphasis batch` does. Gives the notices."""
    choices = Choices.of(top, density, keep_bold, always, never)
    batch = Batch.read(Path(file), ReadOptions.of(column, sheet, encoding, separator, header))
    design = design_for(batch.path, Path(output), look, shape, kit)
    documents = batch.score(batch.emphasizer(model), choices)
    notices = batch.write(documents, Path(output), colour, design, track_changes)
    return [*notices, *next_step(Path(output), design)]


def needs_design(source: Path, output: Path) -> bool:
    return bool(set_format(output)) or format_of(output).needs_design_for(format_of(source))


def design_for(
    source: Path, output: Path, look: str, shape: str, kit: str | Path | None
) -> "Design | None":
    if kit and not (set_format(output) or format_of(output).has_look):
        raise EmphasisError("A kit is for posters and styled captions. Write .zip, .pdf or .ass.")
    return load_design(look, shape, kit) if needs_design(source, output) else None


def next_step(output: Path, design: "Design | None") -> tuple[str, ...]:
    """For styled captions: a sentence, and the command that it introduces."""
    is_styled = not set_format(output) and format_of(output).has_look
    return how_to_burn(output, design.canvas) if design and is_styled else ()


@dataclass(frozen=True)
class Batch:
    """A file that has been read and checked, and is ready to be scored."""

    path: Path
    file: SourceFile

    @classmethod
    def read(cls, path: Path, options: ReadOptions | None = None) -> "Batch":
        if options and options.other_columns and format_of(path).name != "xlsx":
            raise EmphasisError(f"{path.name} has no sheets, and so one column of texts. Name one.")
        batch = cls(path, format_of(path).open(path, options or ReadOptions()))
        if not batch.file.texts:
            if batch.format.genre != "document":
                raise EmphasisError(f"{path.name} holds no texts. Choose a file with at least one.")
            batch.file.notices.append(f"{path.name} holds no prose, so nothing is emphasised.")
        batch.check_each(lambda text: check_length(text.content))
        return batch

    @property
    def format(self) -> Format:
        return format_of(self.path)

    @property
    def characters(self) -> int:
        """A text costs something even when it is empty."""
        return sum(len(text.content) + 1 for text in self.file.texts)

    def emphasizer(self, model: str | Path | None) -> Emphasizer:
        """The model that the user has named, or else the one for this kind of file."""
        return Emphasizer.load(model) if model else Emphasizer.unnamed(self.format.default_model)

    def check_each(self, check: Callable[[Text], object]) -> None:
        """An error names the text's place."""
        for text in self.file.texts:
            try:
                check(text)
            except EmphasisError as error:
                raise EmphasisError(f"{self.path.name}, {text.place}: {error}") from error

    def check_output(
        self, output: Path, colour: str | None = None, track_changes: bool = False
    ) -> None:
        """What would fail after the scoring should fail before it."""
        refuse_overwrite(self.path, output)
        if track_changes and (set_format(output) or not format_of(output).has_revisions):
            raise EmphasisError(
                "Only a Word file can track changes. Write a .docx, or leave that off."
            )
        if not set_format(output):
            if format_of(output) != self.format or self.format.is_transcript:
                format_of(output).writer_for(self.format)
        elif len(self.file.texts) > MAX_POSTERS:
            raise EmphasisError(
                f"{self.path.name} has {len(self.file.texts):,} texts, and a set holds "
                f"{MAX_POSTERS} posters at most. Split the file."
            )
        elif colour:
            raise EmphasisError("Posters take their colours from a kit. Give it as its accent.")
        if not os.access(link_target(output).parent, os.W_OK):
            raise EmphasisError(
                f"Cannot write {output}. Choose a folder that exists and is writable."
            )
        if colour:
            parse_colour(colour)

    def score(
        self,
        emphasizer: Emphasizer,
        choices: Choices | None = None,
        batch_size: int = BATCH_SIZE,
        pins: Mapping[int, Mapping[int, bool]] | None = None,
        part: slice = ALL_TEXTS,
    ) -> Iterator[Document]:
        """One document for each text in `part`, lazily, with the selection that the file will get.

        `pins` turns words on or off, by the index of the text and then of the word.
        """
        choices, texts, pins = choices or Choices(), self.file.texts[part], pins or {}
        if choices.keep_bold and any(text.marked is not None for text in texts):
            self.check_each(lambda text: read_bold(text.marked or ""))
            marked = (text.marked or "" for text in texts)
            return emphasizer.documents(marked, choices, batch_size=batch_size)
        if choices.keep_bold:  # The format's own bold is then the whole selection.
            choices = replace(choices, keep_bold=False, top=0)

        def fitted(number: int, document: Document) -> Document:
            text = self.file.texts[number]
            document = text.unmasked(self._spoken_only(document))
            if self.format.genre == "document":
                is_default_amount = choices.top is None and choices.density is None
                document = fit_to_structure(
                    text, document, is_default_amount, self.format.bar_scale
                )
            document = text.with_authors_bold(document)
            never = occurrences(document, choices.never)
            return self.file.attainable(
                number, text.with_pins(document, pins.get(number, {}), never)
            )

        masked = (text.masked for text in texts)
        scored = emphasizer.documents(
            masked,
            replace(choices, bar_scale=self.format.bar_scale),
            genre=self.format.genre,
            batch_size=batch_size,
        )
        return map(fitted, range(len(self.file.texts))[part], scored)

    def write(
        self,
        documents: Iterable[Document],
        output: Path,
        colour: str | None = None,
        design: "Design | None" = None,
        track_changes: bool = False,
    ) -> list[str]:
        """Gives the notices: about reading the file, about its texts, and about what was lost."""
        self.check_output(output, colour, track_changes)
        places: dict[str, list[str]] = defaultdict(list)
        digits = parse_colour(colour)[1:].upper() if colour else None
        options = SaveOptions(digits, track_changes, design)
        writes_cells = not set_format(output) and format_of(output).writes_cells

        def noting() -> Iterator[Document]:
            for text, document in zip(self.file.texts, documents, strict=True):
                for notice in document.notices:
                    places[notice].append(text.place)
                earlier = text.earlier_result if writes_cells else ""
                if earlier and (replaced := replacement_notice(earlier, document)):
                    places[replaced].append(text.place)
                yield document

        def posters(design: "Design", format: str) -> Iterator[Poster]:
            options.notices += design.notices
            for text, document in zip(self.file.texts, noting(), strict=True):
                try:
                    poster = set_poster(document, replace(design, notices=()))
                except EmphasisError as error:
                    raise EmphasisError(f"{self.path.name}, {text.place}: {error}") from error
                for notice in poster.notices_for(format) if document.words else [_NO_POSTER]:
                    places[notice].append(text.place)
                if document.words:
                    yield poster

        if design and (format := set_format(output)):
            write_whole(output, write_set(posters(design, format), format))
        else:
            write_whole(output, self._content(noting(), format_of(output), options))
        about_texts = [at_places(own, notice) for notice, own in places.items()]
        return self.file.notices + about_texts + options.notices

    def _content(
        self, documents: Iterable[Document], wanted: Format, options: SaveOptions
    ) -> bytes:
        ours = self.format
        if options.colour and not wanted.takes_colour_from(ours):
            options.notices.append("This output cannot hold a colour, so it has only the bold.")
            options.colour = None
        if wanted == ours:
            return self.file.save(documents, options)
        if not wanted.keeps_all_of(ours) and not ours.is_transcript:
            keeps_cells = isinstance(self.file, TableFile) and wanted.writes_cells
            options.notices.append(
                f"Converting .{ours.name} to .{wanted.name} keeps only the texts"
                f"{', their other cells' if keeps_cells else ''} and their emphasis. "
                f"Write .{ours.name} to keep everything."
            )
        return wanted.writer_for(ours)(self.file, documents, options)

    def _spoken_only(self, document: Document) -> Document:
        """A caption that only describes a sound has no emphasis, though it has nothing else."""
        if self.format.genre != "captions":
            return document
        return document.with_selection(word for word in document.selection if word.role != "label")
