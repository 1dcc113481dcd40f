"""The unit that a model reads, and the rules that fit its selection to the file."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from emphasis_core.document import Document, Word
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.selection.pins import is_sign, with_pins
from emphasis_core.text.roles import Role
from emphasis_core.text.words import Span, find_words

# What a model reads in the place of code or a tag. It is no word, so it draws no emphasis.
_PLACEHOLDER = "▢"


@dataclass(frozen=True)
class Text:
    """What is scored and selected as a whole: a cell, a slide, a section or a spoken sentence."""

    place: str
    """Where it is, for messages, as in "line 3"."""
    paragraphs: Sequence[Paragraph]
    separator: str = "\n"
    title: str = ""
    """Its slide's title, or the heading above it. It is shown, and never read by a model."""
    marked: str | None = None
    """In a format with no bold of its own, the text in which `**marks**` may stand."""
    earlier_result: str = ""
    """In a table, the marked copy that an earlier run added."""
    locked_role: Role = "detail"

    @cached_property
    def whole(self) -> Paragraph:
        """Its paragraphs as one."""
        if len(self.paragraphs) == 1:
            return self.paragraphs[0]
        bold, locked, links = list[Span](), list[Span](), list[Span]()
        for offset, each in self._placed():
            for spans, own in ((bold, each.bold), (locked, each.locked), (links, each.links)):
                spans += [Span(start + offset, end + offset) for start, end in own]
        text = self.separator.join(paragraph.text for paragraph in self.paragraphs)
        return Paragraph(text, bold, locked, links)

    @property
    def content(self) -> str:
        return self.whole.text

    @property
    def masked(self) -> str:
        """The content for a model: of the same length, but without what is locked."""
        if not self.whole.locked:
            return self.content
        characters = list(self.content + self.separator)
        for start, end in self.whole.locked:
            characters[start:end] = _PLACEHOLDER.ljust(end - start)
        for offset, paragraph in self._placed():
            if paragraph.locked and not paragraph.has_free_words:
                length = len(paragraph.text) + len(self.separator)
                characters[offset : offset + length] = " " * length
        return "".join(characters[: len(self.content)])

    def unmasked(self, document: Document) -> Document:
        """The document of `masked` with the real text. Locked words have no score."""
        if not self.whole.locked:
            return document
        words = [word for word in document.words if not self.whole.is_locked(word)]
        starts = [word.start for word in words]
        for offset, end in self.whole.locked:
            before = bisect_left(starts, offset)
            passage, text = words[before - 1].passage if before else 0, self.content[offset:end]
            words += [
                Word(
                    text[left:right],
                    offset + left,
                    offset + right,
                    0.0,
                    passage,
                    role=self.locked_role,
                )
                for left, right in find_words(text)
            ]
        words.sort(key=lambda word: word.start)
        return replace(document, text=self.content, words=tuple(words))

    def split(self, document: Document) -> list[Document]:
        """Its document, cut into one for each paragraph."""
        if len(self.paragraphs) == 1:
            return [document]
        starts, parts = [word.start for word in document.words], []
        for start, paragraph in self._placed():
            end = start + len(paragraph.text)
            inside = document.words[bisect_left(starts, start) : bisect_left(starts, end)]
            words = tuple(replace(w, start=w.start - start, end=w.end - start) for w in inside)
            parts.append(replace(document, text=paragraph.text, words=words))
        return parts

    def with_authors_bold(self, document: Document) -> Document:
        """A paragraph that has bold already keeps just that, so a second run changes nothing."""
        if not self.whole.bold:
            return document
        chosen = (
            paragraph.is_bold(word)
            and (word.selected or not word.is_punctuation or is_sign(word.text))
            if paragraph.bold
            else word.selected
            for paragraph, own in zip(self.paragraphs, self.split(document), strict=True)
            for word in own.words
        )
        return document.with_selection(
            w for w, on in zip(document.words, chosen, strict=True) if on
        )

    def with_pins(
        self, document: Document, pins: Mapping[int, bool], never: Collection[int] = ()
    ) -> Document:
        """Apply pins, by word index. A link follows any word of it, unless one is in `never`."""
        if not pins and not self.whole.links:
            return document
        units = self.units(document)
        on_units = {i: pins[own] for unit in units for own in unit if own in pins for i in unit}
        document = with_pins(document, on_units)
        words, chosen = document.words, dict[int, bool]()
        for unit in units:
            pinned = [pins[index] for index in unit if index in pins]
            is_new = any(words[i].selected and not self.whole.is_bold(words[i]) for i in unit)
            if pinned or is_new:
                is_on = all(pinned) if pinned else not any(index in never for index in unit)
                chosen |= dict.fromkeys(unit, is_on)
        return document.with_selection(w for i, w in enumerate(words) if chosen.get(i, w.selected))

    def units(self, document: Document) -> list[list[int]]:
        """The indices of the words that can change, with those of one link together."""
        units: list[list[int]] = []
        links, link_end = self.whole.links, 0
        for index, word in enumerate(document.words):
            if word.is_punctuation or self.whole.is_locked(word):
                continue
            if word.start >= link_end:
                units.append([])
            units[-1].append(index)
            if begun := bisect_left(links, (word.end,)):
                link_end = links[begun - 1].end
        return units

    def _placed(self) -> Iterator[tuple[int, Paragraph]]:
        offset = 0
        for paragraph in self.paragraphs:
            yield offset, paragraph
            offset += len(paragraph.text) + len(self.separator)
