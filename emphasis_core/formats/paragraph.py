"""A paragraph as every format sees it, and what must change for it to show a selection."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from emphasis_core.document import Document, Word
from emphasis_core.exports.segments import phrases
from emphasis_core.text.templates import TEMPLATE_TAG
from emphasis_core.text.words import Span


class Run(NamedTuple):
    """A stretch of text in one style."""

    text: str
    bold: bool = False
    locked: bool = False
    link: object = None
    """Anything that is equal for all the runs of one link."""


class Change(NamedTuple):
    """A slice of a paragraph that is to gain bold, or to lose it."""

    start: int
    end: int
    bold: bool


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A paragraph, a cell or a subtitle's line. Each list of spans is in order, with no overlap."""

    text: str
    bold: Sequence[Span] = ()
    """What its author has made bold."""
    locked: Sequence[Span] = ()
    """What must stay as it is, such as code."""
    links: Sequence[Span] = ()
    """Each is bold whole or not at all."""
    in_list: object = None
    """For an item of a list: anything that is equal for all the items of that list."""
    is_prompt: bool = False
    """Whether it is a template's own wording, such as "Click to add text"."""

    @classmethod
    def of_text(cls, text: str, bold: Sequence[Span] = ()) -> "Paragraph":
        return cls(text, bold, [Span(*tag.span()) for tag in TEMPLATE_TAG.finditer(text)])

    @classmethod
    def of_runs(cls, runs: Iterable[Run]) -> "Paragraph":
        filled = [run for run in runs if run.text]
        plain = cls.of_text("".join(run.text for run in filled))
        locked = merged([*plain.locked, *_stretches(filled, (run.locked for run in filled))])
        links = list(_stretches(filled, (run.link for run in filled)))
        bold = _stretches(filled, (run.bold for run in filled))
        return cls(
            plain.text,
            [span for span in bold if plain.text[slice(*span)].strip()],
            merged([*locked, *(link for link in links if overlaps(locked, *link))]),
            links,
        )

    def all_locked(self) -> "Paragraph":
        return replace(self, locked=[Span(0, len(self.text))])

    @property
    def free_text(self) -> str:
        """All that is not locked."""
        edges = [0, *(edge for span in self.locked for edge in span), len(self.text)]
        pairs = zip(edges[::2], edges[1::2], strict=True)
        return " ".join(self.text[start:end] for start, end in pairs)

    @property
    def has_free_words(self) -> bool:
        return any(map(str.isalnum, self.free_text))

    @property
    def is_only_links(self) -> bool:
        """As a menu or a table of contents is."""
        rest = replace(self, locked=merged([*self.locked, *self.links]))
        return bool(self.links) and not any(map(str.isalpha, rest.free_text))

    def is_bold(self, word: Word) -> bool:
        index = bisect_left(self.bold, (word.start + 1,)) - 1
        return index >= 0 and word.end <= self.bold[index].end

    def is_locked(self, word: Word) -> bool:
        return overlaps(self.locked, word.start, word.end)

    def changes(self, own: Document) -> list[Change]:
        """What makes it show the selection of its own document."""
        new = (w for w in own.selection if not self.is_bold(w) and not self.is_locked(w))
        gains, losses = phrases(own.with_selection(new)), list(self._losses(own.words))
        if not gains and not losses:
            return []
        wanted: list[bool | None] = [None] * len(self.text)
        for spans, bold in ((losses, False), (gains, True)):
            for start, end in (*spans, *(link for link in self.links if overlaps(spans, *link))):
                wanted[start:end] = [bold] * (end - start)
        changes, start = [], 0
        for state, characters in groupby(wanted):
            end = start + len(list(characters))
            if state is not None:
                changes.append(Change(start, end, state))
            start = end
        return changes

    def _losses(self, words: Sequence[Word]) -> Iterator[Span]:
        """A bold word that is not selected takes the spaces and marks around it along."""
        starts = [word.start for word in words] if self.bold else []
        for span in self.bold:
            start, is_lost = span.start, False
            for word in words[bisect_left(starts, span.start) : bisect_left(starts, span.end)]:
                if word.selected or self.is_locked(word):
                    if is_lost:
                        yield Span(start, word.start)
                    start, is_lost = word.end, False
                elif not word.is_punctuation and self.is_bold(word):
                    is_lost = True
            if is_lost:
                yield Span(start, span.end)


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap made one."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def overlaps(spans: Sequence[Span], start: int, end: int) -> bool:
    """Whether any of these spans, which are in order and apart, reaches into a slice."""
    index = bisect_left(spans, (end,)) - 1
    return index >= 0 and spans[index].end > start


def _stretches(runs: Sequence[Run], values: Iterable[object]) -> Iterator[Span]:
    """The spans of neighbouring runs that have the same value, unless it is False or None."""
    start = 0
    for value, pairs in groupby(zip(runs, values, strict=True), key=lambda pair: pair[1]):
        end = start + sum(len(run.text) for run, _ in pairs)
        if value is not None and value is not False:
            yield Span(start, end)
        start = end
