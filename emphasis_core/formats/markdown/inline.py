"""One paragraph of Markdown: its prose apart from its syntax, and where stars can go."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markdown_it.token import Token

from emphasis_core.formats.markdown.characters import Character, Reading
from emphasis_core.formats.markdown.syntax import syntax_in_text
from emphasis_core.formats.paragraph import Change, Paragraph, Run, merged, overlaps
from emphasis_core.text.words import Span

_STRONG = re.compile("</?strong>")


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


class InlineMarkdown:
    def __init__(
        self, token: Token, is_syntax: Callable[[int], bool], render: Callable[[str], str]
    ) -> None:
        """`is_syntax` tells, by offset in the token's content, what is a template's or the like."""
        self._source, self._render = token.content, render
        reading = Reading(token.content, token.children or [])
        self._strongs = reading.strongs
        self._characters = _with_syntax_locked(reading.characters, is_syntax)
        self.paragraph = Paragraph.of_runs(
            Run(each.shown, each.bold, each.locked, each.link) for each in self._characters
        )

    def sift(self, changes: Sequence[Change]) -> tuple[list[Change], list[Change]]:
        """Those that Markdown can make, and those that would alter more, such as a link's label."""
        if self._parses_as_bold(changes):
            return list(changes), []
        edges = sorted({edge for link in self.paragraph.links for edge in link})
        parts = [
            Change(left, right, bold)
            for start, end, bold in changes
            for left, right in pairwise(
                [start, *edges[bisect(edges, start) : bisect(edges, end - 1)], end]
            )
        ]
        verdicts = {part: self._parses_as_bold([part], self._surroundings(part)) for part in parts}
        possible = [part for part in parts if verdicts[part]]
        if not self._parses_as_bold(possible):
            return [], parts
        return possible, [part for part in parts if not verdicts[part]]

    def edits(self, changes: Sequence[Change]) -> list[Edit]:
        """Bold that loses a word loses its marks, and what is left of it is marked anew."""
        lost = merged(s for change in changes if not change.bold for s in self._sources(change))
        opened = [s for s in self._strongs if overlaps(lost, s.opening.start, s.closing.end)]
        insides = merged(Span(strong.opening.end, strong.closing.start) for strong in opened)
        places = [each.place for each in self._characters if each.place] if insides else []
        kept = [
            place for place in places if overlaps(insides, *place) and not overlaps(lost, *place)
        ]
        gained = [place for change in changes if change.bold for place in self._sources(change)]
        stars = (Edit(at, at, "**") for span in self._trimmed(merged(kept + gained)) for at in span)
        removals = (Edit(*mark, "") for each in opened for mark in (each.opening, each.closing))
        return sorted([*stars, *removals])

    def _sources(self, change: Change) -> Iterator[Span]:
        """Bold stops at every mark and starts again after it, so that marks always nest."""
        return (each.place for each in self._characters[change.start : change.end] if each.place)

    def _trimmed(self, spans: Sequence[Span]) -> Iterator[Span]:
        for start, end in spans:
            if (text := self._source[start:end]).strip():
                yield Span(end - len(text.lstrip()), start + len(text.rstrip()))

    def _surroundings(self, change: Change) -> Span | None:
        """The source from the character before new bold to the one after, which decide its fate."""
        characters, whole = self._characters, Span(0, len(self._source))
        before = (characters[index].place for index in reversed(range(change.start)))
        after = (characters[index].place for index in range(change.end, len(characters)))
        first, last = (next(filter(None, places), whole) for places in (before, after))
        return Span(first.start, last.end) if change.bold else None

    def _parses_as_bold(self, changes: Sequence[Change], within: Span | None = None) -> bool:
        if not changes:
            return True
        start, end = within or (0, len(self._source))
        edits = [Edit(e.start - start, e.end - start, e.replacement) for e in self.edits(changes)]
        source = self._source[start:end]
        before, after = map(self._render, (source, edited(source, edits)))
        return bool(edits) and _STRONG.sub("", before) == _STRONG.sub("", after)


def edited(source: str, edits: Sequence[Edit]) -> str:
    """The edits are in order."""
    parts, cursor = [], 0
    for start, end, replacement in edits:
        parts += [source[cursor:start], replacement]
        cursor = end
    return "".join([*parts, source[cursor:]])


def _with_syntax_locked(
    characters: Sequence[Character], is_syntax: Callable[[int], bool]
) -> list[Character]:
    """A line that holds nothing but syntax, such as `::: warning`, is no part of the text."""
    lines: list[list[tuple[Character, bool]]] = [[]]
    for each in characters:
        lines[-1].append((each, each.place is not None and is_syntax(each.place.start)))
        if each.place is None:
            lines.append([])
    kept = [
        each._replace(locked=True, is_literal=False) if is_marked else each
        for line in lines
        if not all(is_marked or each.shown.isspace() for each, is_marked in line)
        for each, is_marked in line
    ]
    while kept and kept[-1].place is None:
        kept.pop()
    literal = "".join(c.shown if c.is_literal or c.shown.isspace() else "\0" for c in kept)
    for start, end in syntax_in_text(literal):
        kept[start:end] = [each._replace(locked=True) for each in kept[start:end]]
    return kept
