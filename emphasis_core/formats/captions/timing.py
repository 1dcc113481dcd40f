"""Give every word a time, from those that some pieces of the text have. Times are milliseconds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from emphasis_core.errors import EmphasisError
from emphasis_core.exports.segments import without_controls
from emphasis_core.text.breaks import find_breaks
from emphasis_core.text.words import find_words

_MAX_HOURS = 10  # An ASS file's clock has one digit for them.
_LETTER_MS = 70
_LONGEST_STEP_BACK_MS = 5000
# Parts a word's start from the end of the word before, which is at the same count of letters.
_INSET = 1e-4


@dataclass(frozen=True, slots=True)
class Piece:
    """Part of a word, a word or a whole segment, with the white space before it."""

    text: str
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True, slots=True)
class TimedWord:
    """What no line break may divide: a word with its punctuation."""

    space: str
    """What parts it from the word before: a space, a line break, or nothing, as in Chinese."""
    text: str
    start: int
    end: int
    is_estimated: bool = False


def time_words(pieces: Sequence[Piece]) -> list[TimedWord]:
    """In order and with no overlap. The time between two known ones is shared out by letters."""
    words = list(_unbreakable(without_controls("".join(piece.text for piece in pieces))))
    if not words:
        return []
    counts = np.cumsum([0, *(_length(text) for _, text in words)]).tolist()
    known = _known_times(pieces)
    (first, earliest), (last, latest) = min(known.items()), max(known.items())
    outermost = {
        0: max(earliest - first * _LETTER_MS, 0),
        counts[-1]: latest + (counts[-1] - last) * _LETTER_MS,
    }
    edges = [(start + _INSET, end - _INSET) for start, end in pairwise(counts)]
    places, times = zip(*sorted((known | outermost).items()), strict=True)
    # In ASS's hundredths of a second, so that every format gets the same cues.
    shared = np.interp(edges, places, times).round(-1).astype(int).tolist()
    estimated = _estimated(words, [(start in known, end in known) for start, end in edges])
    return [
        TimedWord(space, text, start, end, is_estimated)
        for (space, text), (start, end), is_estimated in zip(words, shared, estimated, strict=True)
    ]


def clock(milliseconds: float) -> str:
    """As a video player shows it."""
    minutes, seconds = divmod(int(milliseconds // 1000), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _known_times(pieces: Sequence[Piece]) -> dict[float, float]:
    """By the count of letters before them. They never fall: an end gives way to the next start."""
    starts, ends, letters = dict[float, float](), dict[float, float](), 0
    latest = 0.0
    for piece in pieces:
        if not (length := _length(piece.text)):
            continue
        _check(piece, latest)
        if piece.start is not None:
            starts[letters + _INSET] = latest = max(latest, piece.start)
        letters += length
        if piece.end is not None:
            ends[letters - _INSET] = max(latest, piece.end)
    known, following = {}, np.inf
    for place, time in sorted((starts | ends).items(), reverse=True):
        known[place] = following = min(time, following)
    return known


def _estimated(
    words: Sequence[tuple[str, str]], known: Sequence[tuple[bool, bool]]
) -> Iterator[bool]:
    """`known` is for each word's start and end. A sign shares its word's time, as in "- Oui"."""
    signs = {n for n, (_, text) in enumerate(words) if not any(map(str.isalnum, text))}
    for n, (has_start, has_end) in enumerate(known):
        has_start = has_start or (n - 1 in signs and known[n - 1][0])
        has_end = has_end or (n + 1 in signs and known[n + 1][1])
        yield n not in signs and not (has_start and has_end)


def _check(piece: Piece, latest: float) -> None:
    said = f"“{piece.text.strip()[:30]}”"
    if not all(abs(time or 0) < _MAX_HOURS * 3_600_000 for time in (piece.start, piece.end)):
        raise EmphasisError(
            f"{said} is timed beyond {_MAX_HOURS} hours. Split the recording, or mend its times."
        )
    if piece.start is not None and piece.start < latest - _LONGEST_STEP_BACK_MS:
        raise EmphasisError(
            f"the times go back from {clock(latest)} to {clock(max(piece.start, 0))} at {said}. "
            "They must count from the recording's start, which old versions of transformers do "
            "not. Transcribe it again."
        )


def _length(text: str) -> int:
    return len("".join(text.split()))


def _unbreakable(text: str) -> Iterator[tuple[str, str]]:
    """Each with the space before it. Scripts without spaces are cut between their words."""
    breaks = {word.start for word in find_words(text)}.intersection(find_breaks(text))
    cuts = (at for at in breaks if text[at - 1].isspace() or not text[at - 1 : at + 1].isascii())
    space = " "
    for start, end in pairwise([0, *sorted(cuts), len(text)]):
        if word := text[start:end].strip():
            yield space, word
            gap = text[start:end].rpartition(word)[2]
            space = "\n" if "\n" in gap else gap and " "
