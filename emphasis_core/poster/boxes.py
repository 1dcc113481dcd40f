"""Turn a line into boxes: the stretches of text between the places where it may break."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import regex

from emphasis_core.poster.direction import left_to_right, levels_of
from emphasis_core.poster.hierarchy import BULLET, Mark, MarkedLine
from emphasis_core.poster.looks import Style
from emphasis_core.poster.typesetting import Run, typeset
from emphasis_core.text.breaks import find_breaks

# No word is this long. What is, is cut.
_BOX = regex.compile(r"\X{1,64}")
_SEPARATOR = regex.compile(r"(?<=\S)\s+[|·•]\s+(?=\S)")
_OPENING_QUOTES = regex.compile(r"[“‘„‚«‹「『]*")
_LEAST_AIR = 0.03
# A look's leading suits its own letters. Those of another script may fill it.
_STAND_INS_AIR = 0.12
_LONG_WORD = 18
_STRONG_SIZE = 1.4


@dataclass(frozen=True)
class StyledText:
    """A typed line, with the style and the bidirectional level of each character."""

    text: str = ""
    styles: Sequence[Style] = ()
    levels: Sequence[int] = ()

    def runs(self, start: int, end: int) -> list[Run]:
        """A part of it, shaped, from left to right."""
        parts = groupby(range(start, end), key=lambda n: (self.styles[n], self.levels[n]))
        texts = [
            (level, typeset("".join(self.text[n] for n in indices), style, level))
            for (style, level), indices in parts
        ]
        runs = [run for text in left_to_right(texts) for run in text.runs]
        return [*map(_clear_of, runs, runs[1:]), *runs[-1:]]

    def width(self, start: int, end: int) -> float:
        return sum(run.width for run in self.runs(start, end))


@dataclass(frozen=True)
class Box:
    text: str
    start: int
    gap: float
    """The width of what stands before it and vanishes at a break: spaces, or a separator."""
    follows_separator: bool
    width: float
    above: float
    below: float
    size: float
    is_strong: bool
    join: float
    """The chance that it belongs to one span with the box before it."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def least_width(self) -> float:
        """A wide word may be set smaller on a line of its own, so that the rest can stay large."""
        crowding = len(self.text) * min(self.size, _STRONG_SIZE) ** 2
        return self.width * min(1, _LONG_WORD / crowding)


@dataclass(frozen=True)
class TypedLine:
    source: StyledText
    boxes: list[Box]
    is_right_to_left: bool
    hang: float
    """The width of a list's marker or an opening quote, which stands outside the text's edge."""


def make_boxes(line: MarkedLine, styles: Mapping[Mark, Style]) -> TypedLine:
    text = line.text
    base, levels = levels_of(text)
    source = StyledText(text, _with_wide_spaces(text, [styles[m] for m in line.marks]), levels)

    def box(after: int, start: int, end: int) -> Box:
        runs, used = source.runs(start, end), set(source.styles[start:end])
        inks = [glyph.ink for run in runs for glyph in run.glyphs]
        stands_in = any(run.font in run.style.installed_fonts for run in runs)
        air = _STAND_INS_AIR * max(style.size for style in used) if stands_in else 0.0
        return Box(
            text=text[start:end],
            start=start,
            gap=source.width(after, start),
            follows_separator=bool(text[after:start].strip()),
            width=sum(run.width for run in runs),
            above=max([s.above * s.size for s in used] + [_LEAST_AIR - ink.top for ink in inks]),
            below=max([s.below * s.size for s in used] + [ink.bottom + air for ink in inks]),
            size=max(style.size for style in used),
            is_strong="strong" in line.marks[start:end],
            join=line.joins.get(start, 0.0),
        )

    first = len(text) - len(text.lstrip())
    hung = BULLET.match(text) or _OPENING_QUOTES.match(text, first)
    hang = source.width(first, hung.end()) if hung else 0.0
    return TypedLine(source, [box(*span) for span in _unbreakable(text)], bool(base), hang)


def _clear_of(run: Run, following: Run) -> Run:
    """Italic correction. Nothing kerns two typefaces, so a slanted letter could hit the next."""
    if run.font.family == following.font.family:
        return run
    right = max((glyph.ink.right for glyph in run.glyphs), default=0)
    left = min((glyph.ink.left for glyph in following.glyphs), default=_LEAST_AIR)
    return replace(run, width=max(run.width, right - left + _LEAST_AIR))


def _with_wide_spaces(text: str, styles: list[Style]) -> list[Style]:
    """A space between two styles takes the larger."""
    for space in regex.finditer(r"(?<=\S)\s+(?=\S)", text):
        start, end = space.span()
        larger = max(styles[start - 1], styles[end], key=lambda style: style.size)
        styles[start:end] = [larger] * (end - start)
    return styles


def _unbreakable(text: str) -> Iterator[tuple[int, int, int]]:
    """For each box, where the one before it ends, and its own start and end."""
    text = _SEPARATOR.sub(lambda found: " " * len(found[0]), text)
    last = 0
    for start, end in pairwise([0, *find_breaks(text)]):
        chunk = text[start:end]
        first = end - len(chunk.lstrip())
        for found in _BOX.finditer(text, first, first + len(chunk.strip())):
            yield last, found.start(), found.end()
            last = found.end()
