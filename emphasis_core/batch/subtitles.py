"""SubRip and WebVTT files. A sentence that spans cues is scored whole.

pysubs2 reads the timings and converts between the formats. Its writer drops cue settings, names
and notes, so a file that keeps its format is edited in place instead.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import pysubs2
from pysubs2.formats.subrip import SubripFormat

from emphasis_core.batch.cue_text import CueText, convert
from emphasis_core.batch.table import Table, TableRow
from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.text.splitting import MAX_CHARACTERS, MAX_PASSAGE_WORDS

_STAMP = r"(?:(\d{1,4}):)?(\d\d?):(\d\d)[.,](\d{1,3})"
_TIMING = re.compile(rf"\s*{_STAMP}\s*-->\s*{_STAMP}")
_MEANT_AS_TIMING = re.compile(r"\s*\d[\d:.,]*\s*-+>|.*-->\s*\d+:")
_ENDS_SENTENCE = re.compile(r"(?:[!?♪\])]|(?<!\.)\.)[\"”’'\s]*\Z")
_LONGEST_PAUSE_MS = 2000


@dataclass(frozen=True)
class Cue:
    start: int
    end: int
    lines: range
    """The indices of its text's lines in the file."""
    text: CueText


class Subtitles:
    def __init__(self, text: str, name: str, format: str) -> None:
        self._lines, self._format = text.split("\n"), format
        self.cues = list(self._find_cues(name))
        if not self.cues:
            raise EmphasisError(f"{name} has no cues. Choose a SubRip or WebVTT file with timings.")

    @property
    def table(self) -> Table:
        stamp = SubripFormat.ms_to_timestamp
        rows = [
            TableRow(c.lines.start + 1, [stamp(c.start), stamp(c.end), c.text.plain])
            for c in self.cues
        ]
        return Table(["start", "end", "text"], rows, 2)

    def score(self, read: Callable[[Iterable[str]], Iterable[Document]]) -> Iterator[Document]:
        """One document for each cue, cut out of its sentence's."""
        sentences = list(self._sentences())
        texts = (" ".join(cue.text.plain for cue in cues) for cues in sentences)
        for cues, whole in zip(sentences, read(texts), strict=True):
            start = 0
            for cue in cues:
                end = start + len(cue.text.plain)
                inside = (word for word in whole.words if start <= word.start < end)
                words = tuple(replace(w, start=w.start - start, end=w.end - start) for w in inside)
                yield replace(whole, text=cue.text.plain, words=words)
                start = end + 1

    def render(self, documents: Iterable[Document], format: str) -> str:
        marked = [
            (cue, cue.text.emphasised(d)) for cue, d in zip(self.cues, documents, strict=True)
        ]
        if format != self._format:
            file = pysubs2.SSAFile()
            file.events = [
                pysubs2.SSAEvent(c.start, c.end, convert(raw, self._format)) for c, raw in marked
            ]
            return file.to_string(format, keep_ssa_tags=True)
        lines = list(self._lines)
        for cue, raw in marked:
            if cue.lines:
                lines[cue.lines.start : cue.lines.stop] = raw.split("\n")
        return "\n".join(lines).strip() + "\n"

    def _find_cues(self, name: str) -> Iterator[Cue]:
        lines = self._lines
        timings = [index for index, line in enumerate(lines) if _MEANT_AS_TIMING.match(line)]
        for index, following in pairwise([*timings, len(lines)]):
            timing = _TIMING.match(lines[index])
            if timing is None:
                raise EmphasisError(
                    f"{name}, line {index + 1}: the timing cannot be read. "
                    "Write it as 00:00:01,000 --> 00:00:03,000."
                )
            start, end = (
                SubripFormat.timestamp_to_ms(timing.groups("0")[at : at + 4]) for at in (0, 4)
            )
            body = self._text_lines(index + 1, following)
            raw = "\n".join(lines[body.start : body.stop])
            if len(raw) > MAX_CHARACTERS:
                raise EmphasisError(
                    f"{name}, line {index + 1}: the cue is over {MAX_CHARACTERS:,} characters. "
                    "Split it."
                )
            yield Cue(start, end, body, CueText.parse(raw, self._format))

    def _text_lines(self, first: int, next_timing: int) -> range:
        """In WebVTT a blank line ends the text. In SubRip it runs up to the next cue's number."""
        filled = [index for index in range(first, next_timing) if self._lines[index].strip()]
        if self._format == "vtt":
            filled = [index for offset, index in enumerate(filled) if index == first + offset]
        elif (
            filled
            and next_timing < len(self._lines)
            and self._lines[filled[-1]].strip("\ufeff \t").isdigit()
        ):
            filled.pop()
        return range(filled[0], filled[-1] + 1) if filled else range(first, first)

    def _sentences(self) -> Iterator[Sequence[Cue]]:
        cues = self.cues[:1]
        for cue in self.cues[1:]:
            joined = " ".join(each.text.plain for each in (*cues, cue))
            too_long = (
                max(len(joined.split()), len(cues)) > MAX_PASSAGE_WORDS
                or len(joined) > MAX_CHARACTERS
            )
            paused = cue.start - cues[-1].end > _LONGEST_PAUSE_MS
            if too_long or paused or _ENDS_SENTENCE.search(cues[-1].text.plain):
                yield cues
                cues = []
            cues.append(cue)
        yield cues
