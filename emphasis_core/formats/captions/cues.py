"""Find and write the cues of a SubRip or WebVTT file.

pysubs2 reads the timestamps. Its reader of whole files drops settings, notes and a cue's place in
the file, and takes `\\n` in a path for a line break, so the cues themselves are found here.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.webvtt import WebVTTFormat

from emphasis_core.errors import EmphasisError
from emphasis_core.formats.captions.cue_text import CueText
from emphasis_core.text.splitting import MAX_CHARACTERS

_STAMP = r"(?:(\d{1,4}):)?(\d\d?):(\d\d)[.,](\d{1,3})"
_TIMING = re.compile(rf"\s*{_STAMP}\s*-->\s*{_STAMP}(?P<settings>.*)")
_MEANT_AS_TIMING = re.compile(r"\s*\d+:[\d:]+[.,:]\d+\s*-+>|.*-->\s*\d+:\d\d[:.,]")


@dataclass(frozen=True)
class Cue:
    start: int
    end: int
    settings: str
    lines: range
    """The indices of its text's lines in the file."""
    text: CueText


def find_cues(lines: Sequence[str], name: str, format: str) -> Iterator[Cue]:
    timings = [index for index, line in enumerate(lines) if _MEANT_AS_TIMING.match(line)]
    for index, following in pairwise([*timings, len(lines)]):
        if not (timing := _TIMING.match(lines[index])):
            raise EmphasisError(
                f"{name}, line {index + 1}: the timing cannot be read. "
                "Write it as 00:00:01,000 --> 00:00:03,000."
            )
        start, end = (SubripFormat.timestamp_to_ms(timing.groups("0")[n : n + 4]) for n in (0, 4))
        body = _text_lines(lines, range(index + 1, following), format)
        raw = "\n".join(lines[body.start : body.stop])
        if len(raw) > MAX_CHARACTERS:
            raise EmphasisError(
                f"{name}, line {index + 1}: the cue is over {MAX_CHARACTERS:,} characters. "
                "Split it."
            )
        yield Cue(start, end, timing["settings"].strip(), body, CueText.parse(raw, format))


def write_cues(cues: Iterable[tuple[int, int, str]], format: str) -> bytes:
    """Each is its start, its end and its text with tags."""
    stamp = (WebVTTFormat if format == "vtt" else SubripFormat).ms_to_timestamp
    blocks = (["WEBVTT\n"] if format == "vtt" else []) + [
        f"{number}\n{stamp(start)} --> {stamp(end)}\n{raw}\n"
        for number, (start, end, raw) in enumerate(cues, start=1)
    ]
    return "\n".join(blocks).encode()


def _text_lines(lines: Sequence[str], between: range, format: str) -> range:
    """In WebVTT an empty line ends the text. In SubRip it runs up to the next cue's number."""
    own = takewhile(lambda index: lines[index], between) if format == "vtt" else between
    filled = [index for index in own if lines[index].strip()]
    is_followed = format == "srt" and between.stop < len(lines)
    if filled and is_followed and lines[filled[-1]].strip("\ufeff \t").isdigit():
        filled.pop()
    return range(filled[0], filled[-1] + 1) if filled else range(between.start, between.start)
