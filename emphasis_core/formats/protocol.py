"""What every format of file has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from emphasis_core.document import Document
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.text import Text

if TYPE_CHECKING:
    from emphasis_core.poster.design import Design


@dataclass(frozen=True)
class ReadOptions:
    """What a user can say where a file is ambiguous. None leaves it to be found."""

    column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    other_columns: tuple[str, ...] = ()
    """For the sheets of a workbook that do not have `column`."""

    @classmethod
    def of(
        cls,
        columns: str | Sequence[str] | None,
        sheet: str | None,
        encoding: str | None,
        separator: str | None,
        header: bool | None,
    ) -> "ReadOptions":
        """From a user's own arguments, which may name several columns."""
        named = [columns] if isinstance(columns, str) else list(columns or ())
        return cls(
            named[0] if named else None, sheet, encoding, separator, header, tuple(named[1:])
        )


@dataclass
class SaveOptions:
    """`notices` collects whatever the saved file could not keep."""

    colour: str | None = None
    """Six hexadecimal digits."""
    track_changes: bool = False
    design: "Design | None" = None
    """For captions that are cut to a shape, or set in a look."""
    notices: list[str] = field(default_factory=list)


class SourceFile(ABC):
    """A file that has been read. It is edited in place, and so can be saved only once."""

    sheet_names: Sequence[str] = ()
    column_names: Sequence[str] = ()
    """What the user may choose the texts from, in a table."""
    titles: Sequence[Sequence[str]] = ()
    header: Sequence[str] = ("place", "text")
    """For converting it to a table. `titles` are the rows above the header."""
    text_column: int = 1
    earlier_results: int | None = None
    """Where in `header` the texts are, and where the columns start that an earlier run added."""
    converting_notices: Sequence[str] = ()
    """What `titles`, `header` and `rows` put in another place than the file has it."""

    texts: Sequence[Text]
    notices: list[str]
    """What was chosen or left out in reading it."""

    @abstractmethod
    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        """The same file with its emphasis. There is one document for each text."""

    def attainable(self, number: int, document: Document) -> Document:
        """The document of the text at an index, with the selection that saving would give it."""
        return document

    def rows(self, documents: Iterable[Document]) -> Iterator[tuple[Sequence[str], Document]]:
        """For converting it: each row's cells under `header`, and the row's document."""
        for text, document in zip(self.texts, documents, strict=True):
            yield [text.place, text.content], document

    def _paragraph_documents(
        self, documents: Iterable[Document]
    ) -> Iterator[tuple[Paragraph, Document]]:
        for text, document in zip(self.texts, documents, strict=True):
            yield from zip(text.paragraphs, text.split(document), strict=True)


def at_places(places: Iterable[str], notice: str) -> str:
    """As in "Slide 3 and 2 more: …"."""
    first, *more = dict.fromkeys(places)
    return f"{first[0].upper()}{first[1:]}{f' and {len(more):,} more' if more else ''}: {notice}"
