"""Write SubRip and WebVTT: the other's own cues, or those that are cut from a transcript."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby

from emphasis_core.document import Document
from emphasis_core.exports.segments import Segment
from emphasis_core.formats.captions.caption import Caption, TimedFile
from emphasis_core.formats.captions.cue_text import escaped, in_bold
from emphasis_core.formats.captions.cues import write_cues
from emphasis_core.formats.captions.subtitles import Subtitles
from emphasis_core.formats.protocol import SaveOptions


def _written(
    source: TimedFile, documents: Iterable[Document], options: SaveOptions, format: str
) -> bytes:
    if isinstance(source, Subtitles):
        return source.converted(documents, options, format)
    captions = source.captions(documents, options)
    cues = ((each.start, each.end, _text(each, format, options.colour)) for each in captions)
    return write_cues(cues, format)


as_srt, as_vtt = partial(_written, format="srt"), partial(_written, format="vtt")


def _text(caption: Caption, format: str, colour: str | None) -> str:
    segments = [
        segment
        for word in caption.words
        for segment in (Segment(word.timed.space, word.in_phrase), *word.segments)
    ]
    marked = ""
    for emphasised, own in groupby(segments[1:], key=lambda segment: segment.emphasised):
        text = escaped("".join(segment.text for segment in own), format)
        marked += in_bold(text, colour) if emphasised else text
    return marked
