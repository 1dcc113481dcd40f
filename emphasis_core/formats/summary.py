"""Count what a file's emphasis changes, and say it in a sentence."""

from collections.abc import Iterable, Iterator

from emphasis_core.document import Document
from emphasis_core.exports.segments import phrases
from emphasis_core.formats.batch import Batch
from emphasis_core.formats.paragraph import Paragraph, overlaps
from emphasis_core.text.plurals import counted
from emphasis_core.text.words import Span

_UNITS = {"pptx": "slide", "docx": "paragraph", "md": "paragraph", "txt": "line", "jsonl": "line"}


class Summary:
    """It counts the documents as they pass on their way to the file."""

    def __init__(self, batch: Batch) -> None:
        self._texts = batch.file.texts
        other = "sentence" if batch.format.genre == "captions" else "cell"
        self._unit = _UNITS.get(batch.format.name, other)
        self._made = self._kept = self._units = self._emphasised_units = 0

    def counting(self, documents: Iterable[Document]) -> Iterator[Document]:
        for text, document in zip(self._texts, documents, strict=True):
            if document.text != text.content:  # Its typed **marks** were read, and are gone.
                self._count(Paragraph(document.text), document)
            elif self._unit == "paragraph":
                for paragraph, own in zip(text.paragraphs, text.split(document), strict=True):
                    self._count(paragraph, own)
            else:
                self._count(text.whole, document)
            yield document

    def __str__(self) -> str:
        kept = counted(self._kept, "phrase was", "phrases were")
        return (
            f"Made {counted(self._made, 'phrase')} bold, {'on' if self._unit == 'slide' else 'in'} "
            f"{self._emphasised_units:,} of {counted(self._units, self._unit)}."
            + (f" {kept} bold already." if self._kept else "")
        )

    def _count(self, paragraph: Paragraph, document: Document) -> None:
        new = [Span(w.start, w.end) for w in document.selection if not paragraph.is_bold(w)]
        is_new = [overlaps(new, *phrase) for phrase in phrases(document)]
        self._made += is_new.count(True)
        self._kept += is_new.count(False)
        self._units += 1
        self._emphasised_units += any(is_new)
