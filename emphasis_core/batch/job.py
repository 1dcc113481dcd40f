"""Read a file of texts, score them, and write the results whole or not at all."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from emphasis_core.batch.delimited import parse_separator, read_delimited, write_delimited
from emphasis_core.batch.lines import read_json_lines, read_lines
from emphasis_core.batch.subtitles import Subtitles
from emphasis_core.batch.table import Table, fold
from emphasis_core.batch.workbook import read_workbook, write_workbook
from emphasis_core.document import Document
from emphasis_core.emphasizer import BATCH_SIZE, Emphasizer
from emphasis_core.errors import EmphasisError
from emphasis_core.exports.markdown import to_markdown
from emphasis_core.exports.record import to_json
from emphasis_core.files import (
    explaining_write_errors,
    read_bytes,
    read_text,
    refuse_overwrite,
    replacing,
)
from emphasis_core.selection.choices import Choices
from emphasis_core.text.bold import read_bold
from emphasis_core.text.splitting import check_length

FORMATS = ("txt", "csv", "tsv", "xlsx", "jsonl", "srt", "vtt")
SUBTITLE_FORMATS = ("srt", "vtt")

_OUR_COLUMN = re.compile(r"emphasised(_\d+)?")


@dataclass(frozen=True)
class Batch:
    """A file that has been read and checked, and is ready to be scored."""

    path: Path
    table: Table
    subtitles: Subtitles | None = None
    marked: Sequence[str] = ()

    @classmethod
    def read(
        cls,
        path: Path,
        column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        separator: str | None = None,
    ) -> "Batch":
        format, subtitles = format_of(path), None
        notices: list[str] = []
        if format == "xlsx":
            table = read_workbook(read_bytes(path), path.name, column, sheet)
        else:
            text = read_text(path, encoding, notices)
            if format in SUBTITLE_FORMATS:
                subtitles = Subtitles(text, path.name, format)
                table = subtitles.table
            elif format == "txt":
                table = read_lines(text)
            elif format == "jsonl":
                table = read_json_lines(text, path.name, column)
            else:
                given = None if separator is None else parse_separator(separator)
                table = read_delimited(text, path.name, column, given)
        table.notices[:0] = notices
        if not table.rows:
            raise EmphasisError(f"{path.name} holds no texts. Choose a file with at least one.")
        for row in table.rows:
            try:
                check_length(row.cell(table.column))
            except EmphasisError as error:
                raise EmphasisError(f"{path.name}, line {row.number}: {error}") from error
        return cls(path, table, subtitles)

    def check_output(self, output: Path) -> None:
        refuse_overwrite(self.path, output)
        if format_of(output) in SUBTITLE_FORMATS and not self.subtitles:
            raise EmphasisError(
                f"{self.path.name} has no timings for subtitles. Write .csv or .jsonl instead."
            )

    def with_marks(self, column: str | None) -> "Batch":
        """The same file, to be read for its own **marks**, as our output holds them.

        Unless a `column` was named, a table's marks are in the `emphasised` column written last.
        """
        if self.subtitles:
            raise EmphasisError("Subtitles keep their own <b> tags anyway. Leave out --keep-bold.")
        ours = [i for i, name in enumerate(self.table.header) if _OUR_COLUMN.fullmatch(name)]
        source = ours[-1] if ours and column is None else self.table.column
        marked = [_as_marked(row.cell(source)) for row in self.table.rows]
        for row, text in zip(self.table.rows, marked, strict=True):
            try:
                read_bold(text)
            except EmphasisError as error:
                raise EmphasisError(f"{self.path.name}, line {row.number}: {error}") from error
        return replace(self, marked=marked)

    @property
    def characters(self) -> int:
        """A row costs something even when it is empty."""
        return sum(len(text) + 1 for text in self.table.texts)

    def score(
        self, emphasizer: Emphasizer, choices: Choices | None = None, batch_size: int = BATCH_SIZE
    ) -> Iterator[Document]:
        """One document for each row, lazily."""
        read = partial(emphasizer.documents, choices=choices or Choices(), batch_size=batch_size)
        if self.subtitles:
            return self.subtitles.score(partial(read, captions=True))
        return read(self.marked or self.table.texts)

    def write(self, documents: Iterable[Document], output: Path) -> list[str]:
        """Gives the notices: those from reading the file, then those about its texts."""
        self.check_output(output)
        lines: dict[str, list[int]] = defaultdict(list)

        def noting() -> Iterator[Document]:
            for row, document in zip(self.table.rows, documents, strict=True):
                for notice in document.notices:
                    lines[notice].append(row.number)
                yield document

        with explaining_write_errors(output), replacing(output) as scratch:
            self._write(noting(), scratch, format_of(output))
        return self.table.notices + [
            f"Line {first}{f' and {len(more):,} more' if more else ''}: {notice}"
            for notice, (first, *more) in lines.items()
        ]

    def _write(self, documents: Iterable[Document], path: Path, format: str) -> None:
        path.touch()  # A folder that cannot be written to should fail before the scoring.
        if self.subtitles and format in SUBTITLE_FORMATS:
            path.write_text(self.subtitles.render(documents, format), encoding="utf-8")
        elif format == "xlsx":
            write_workbook(path, self._rows(documents))
        elif format in ("csv", "tsv"):
            write_delimited(path, self._rows(documents), "," if format == "csv" else "\t")
        else:
            line: Callable[[Document], str] = to_json if format == "jsonl" else _markdown_line
            with path.open("w", encoding="utf-8") as file:
                file.writelines(line(document) + "\n" for document in documents)

    def _rows(self, documents: Iterable[Document]) -> Iterator[list[str]]:
        taken = set(map(fold, self.table.header))
        yield [*self.table.header, *(_unused(name, taken) for name in ("emphasised", "top_words"))]
        for row, document in zip(self.table.rows, documents, strict=True):
            best_first = sorted(document.selection, key=lambda word: (-word.strength, -word.score))
            yield [
                *self.table.padded(row),
                to_markdown(document),
                ", ".join(word.text for word in best_first),
            ]


def format_of(path: Path) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        known = ", ".join(f".{name}" for name in FORMATS)
        raise EmphasisError(f"The format of {path.name} is not supported. Use one of {known}.")
    return format


def _markdown_line(document: Document) -> str:
    return to_markdown(document).replace("\n\n", "<br><br>").replace("\\\n", "<br>")


def _as_marked(cell: str) -> str:
    """Undo what writing did: `<br>` for a line break, and the guard against formulas."""
    return re.sub(r"(?<!\\)((?:\\\\)*)<br>", "\\1\n", re.sub(r"^'(?=@)", "", cell))


def _unused(name: str, taken: set[str]) -> str:
    options = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 3)))
    return next(option for option in options if option not in taken)
