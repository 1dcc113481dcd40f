"""A caption: the words that are on screen together, with their times and their emphasis."""

from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from emphasis_core.document import Document, Word
from emphasis_core.exports.segments import Segment, phrases, without_controls
from emphasis_core.formats.captions.timing import TimedWord
from emphasis_core.formats.protocol import SaveOptions, SourceFile
from emphasis_core.poster.canvas import Canvas
from emphasis_core.selection.spans import find_spans


@dataclass(frozen=True, slots=True)
class CaptionWord:
    timed: TimedWord
    segments: tuple[Segment, ...]
    """Its text. The punctuation around an emphasised word is plain."""
    in_span: bool = False
    """Whether it belongs to one span with the word before it."""
    in_phrase: bool = False
    """Whether it carries on the emphasis of the word before it."""
    starts_sentence: bool = False
    words: tuple[Word, ...] = ()
    """The scored words in it, with their offsets in its own text."""


@dataclass(frozen=True, slots=True)
class Caption:
    start: int
    end: int
    words: Sequence[CaptionWord]


class TimedFile(SourceFile):
    """A file that knows when its texts are spoken."""

    header, text_column = ("start", "end", "text"), 2

    @abstractmethod
    def captions(self, documents: Iterable[Document], options: SaveOptions) -> list[Caption]:
        """In order. There is one document for each text."""


def type_size(canvas: Canvas) -> float:
    """The em of a caption's plain words, in pixels."""
    return 74 * canvas.unit


def caption_words(document: Document, timed: Sequence[TimedWord]) -> Iterator[CaptionWord]:
    """`timed` holds all the document's text but its white space."""
    text, words = without_controls(document.text), document.words
    emphasised = {place for phrase in phrases(document) for place in range(*phrase)}
    spans = (range(words[own[0]].start + 1, words[own[-1]].end) for own in find_spans(document))
    inside_spans = {place for span in spans for place in span}
    end = 0
    for word in timed:
        start = text.index(word.text, end)
        is_first, before, end = not end, end - 1, start + len(word.text)
        runs = groupby(range(start, end), key=emphasised.__contains__)
        yield CaptionWord(
            word,
            tuple(Segment("".join(text[place] for place in own), on) for on, own in runs),
            in_span=start in inside_spans,
            in_phrase={before, start} <= emphasised,
            starts_sentence=is_first,
            words=tuple(_words_within(document, start, end)),
        )


def _words_within(document: Document, start: int, end: int) -> Iterator[Word]:
    first = bisect_right(document.words, start, key=lambda word: word.end)
    last = bisect_left(document.words, end, key=lambda word: word.start)
    for word in document.words[first:last]:
        left, right = max(word.start, start), min(word.end, end)
        yield replace(word, text=document.text[left:right], start=left - start, end=right - start)
