"""A workbook as a file of texts. All the visible sheets that plainly have texts are done."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.files import read_bytes
from emphasis_core.formats.office.colouring import Colouring
from emphasis_core.formats.office.package import Package
from emphasis_core.formats.office.xml import attribute, find_all
from emphasis_core.formats.protocol import ReadOptions, SaveOptions
from emphasis_core.formats.tables.headings import fold
from emphasis_core.formats.tables.source import TableFile, stacked
from emphasis_core.formats.tables.table import AmbiguousError
from emphasis_core.formats.tables.workbook.book import Book
from emphasis_core.formats.tables.workbook.sheet import Sheet
from emphasis_core.formats.tables.workbook.worksheet import Worksheet
from emphasis_core.text.plurals import counted, plural


class Workbook(TableFile):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._name = path.name
        self._package = package = Package(read_bytes(path), path.name, "workbook")
        with package.explaining_damage():
            self._book = Book(package)
            parts = package.targets(package.main, "worksheet")
            entries = [
                (entry.get("name"), parts[reference], entry.get("state", "visible"))
                for entry in find_all(self._book.root, "sheets/sheet")
                if (reference := attribute(entry, "", "id")) in parts
            ]
            self._parts = {title: part for title, part, _ in entries}
            self.sheet_names = [title for title, _, state in entries if state == "visible"]
            try:
                self._sheets = self._choose_sheets(options)
            except AmbiguousError as error:
                error.sheets = self.sheet_names
                raise
            self.texts = [text for sheet in self._sheets for text in sheet.texts()]
            super().__init__(stacked({sheet.title: sheet.table for sheet in self._sheets}))
            self.notices = list(self._reading_notices())
        self.column_names = [name for sheet in self._sheets for name in sheet.table.header]
        self.converting_notices = [
            f"The sheets became one table, with the {plural(len(sheet.table.titles), 'title row')} "
            f"of “{sheet.title}” above its header. Convert one sheet at a time to keep them apart."
            for sheet in self._sheets[1:]
            if sheet.table.titles
        ]

    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        scored, colouring = zip(self.texts, documents, strict=True), Colouring(options)
        for sheet in self._sheets:
            own = list(islice(scored, len(sheet.table.rows)))
            with self._package.explaining_damage():
                sheet.write(own, options, colouring)
        colouring.report()
        return self._package.save(options.notices)

    def _choose_sheets(self, options: ReadOptions) -> list[Sheet]:
        """Those where a heading stands over the texts. If none has one, just one may have texts."""
        titles = self.sheet_names
        if options.sheet:
            titles = [title for title in self._parts if fold(title) == fold(options.sheet)]
        if not titles:
            known = ", ".join(map(repr, self._parts))
            raise EmphasisError(
                f"{self._name} has no sheet {options.sheet!r}. Name one of {known}."
            )
        sheets, errors = [], []
        for title in titles:
            try:
                sheets.append(self._read_sheet(title, options))
            except EmphasisError as error:
                errors.append(error)
        unclear = [error for error in errors if isinstance(error, AmbiguousError)]
        sheets = [sheet for sheet in sheets if sheet.table.rows] or sheets
        if doubt := next((error for error in unclear if error.is_named), None):
            raise doubt
        if not sheets:
            raise (unclear or errors)[0]
        plain = [sheet for sheet in sheets if sheet.table.is_named or sheet.table.is_headed_prose]
        if plain or len(sheets) + len(unclear) == 1:
            return plain or sheets
        raise AmbiguousError(
            f"The texts in {self._name} could be in any of the sheets "
            f"{', '.join(map(repr, titles))}. Name the one to use",
            "--sheet",
            sheets[0].table.header,
            sheets[0].table.rows,
        )

    def _read_sheet(self, title: str, options: ReadOptions) -> Sheet:
        """By the first of the columns asked for that it has."""
        worksheet = Worksheet(self._book, self._parts[title])
        where = f"{self._name}, sheet {title!r}," if self.sheet_names[1:] else self._name
        *firsts, last = (options.column, *options.other_columns)
        for column in firsts:
            try:
                return Sheet(worksheet, title, where, replace(options, column=column))
            except AmbiguousError as error:
                if error.is_named:
                    raise
        return Sheet(worksheet, title, where, replace(options, column=last))

    def _reading_notices(self) -> Iterator[str]:
        for sheet in self._sheets:
            said = " ".join(sheet.table.notices)
            if len(self._parts) > 1:
                yield f"Sheet “{sheet.title}”: {said or 'It was read.'}"
            elif said:
                yield said
        done = {sheet.title for sheet in self._sheets}
        if others := [f"“{title}”" for title in self._parts if title not in done]:
            yield (
                f"Not emphasised: the {plural(len(others), 'sheet')} {', '.join(others)}. "
                "To include one, name it or its column."
            )
        if empty := sum(sheet.formulas_without_values for sheet in self._sheets):
            yield f"Read as empty: {counted(empty, 'formula')} with no stored value."
