"""Plain text files, with one text a line, and any file's texts as lines or paragraphs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from emphasis_core.document import Document
from emphasis_core.exports.markdown import to_markdown
from emphasis_core.files import read_text
from emphasis_core.formats.marks import as_result
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import ReadOptions, SaveOptions, SourceFile
from emphasis_core.formats.text import Text

# How our own output writes a line break. A typed one would have its bracket escaped.
_WRITTEN_BREAKS = re.compile(r"(?<!\\)((?:\\\\)*+)((?:<br>)+)")


class PlainLines(SourceFile):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.notices, self.header, self.text_column = [], ["text"], 0
        text = read_text(path, options.encoding, self.notices)
        self.texts = [_text(f"line {number}", line) for number, line in filled_lines(text)]

    def rows(self, documents: Iterable[Document]) -> Iterator[tuple[Sequence[str], Document]]:
        return (([document.text], document) for document in documents)

    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        return as_lines(self, documents, options)


def as_lines(source: SourceFile, documents: Iterable[Document], _: SaveOptions) -> bytes:
    marked = (to_markdown(document) for _, document in source.rows(documents))
    lines = (text.replace("\n\n", "<br><br>").replace("\\\n", "<br>") for text in marked)
    return "".join(f"{line}\n" for line in lines).encode()


def as_markdown(source: SourceFile, documents: Iterable[Document], _: SaveOptions) -> bytes:
    return "\n".join(f"{to_markdown(own)}\n" for _, own in source.rows(documents)).encode()


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip())


def _text(place: str, line: str) -> Text:
    """A line that an earlier run wrote is read as the text that it stands for, with its bold."""

    def markdown_breaks(found: re.Match[str]) -> str:
        count = found[2].count("<br>")
        return found[1] + ("\n\n" if count == 2 else "\\\n" * count)

    marked = _WRITTEN_BREAKS.sub(markdown_breaks, line)
    return Text(place, [as_result(marked) or Paragraph.of_text(line)], marked=marked)
