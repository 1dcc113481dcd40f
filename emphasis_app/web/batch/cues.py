"""The preview of captions: a page's cues with their times, and one of them as a styled frame."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from emphasis_app.web.batch.pinning import PlacedWord, pinnable_text
from emphasis_app.web.markup import escape, hint, notice
from emphasis_core import Document, EmphasisError, Word
from emphasis_core.formats.captions.caption import Caption, TimedFile
from emphasis_core.formats.captions.frame import frame_svg
from emphasis_core.formats.captions.style import CaptionStyle
from emphasis_core.formats.captions.subtitles import Subtitles
from emphasis_core.formats.captions.timing import clock
from emphasis_core.formats.protocol import SaveOptions

_ONLY_AS_ASS = (
    hint("Only the .ass output has this look.")
    + '<button class="action" data-output=".ass">Write styled captions</button>'
)


class Cue(NamedTuple):
    start: int
    end: int
    document: Document


def cue_list(
    file: TimedFile,
    documents: Sequence[Document],
    shown: slice,
    options: SaveOptions,
    *,
    is_styled: bool,
    chosen: int | None,
) -> str:
    """The cues that start in the texts that are shown. There is a document for every text."""
    assert options.design
    captions = [each for each in file.captions(documents, options) if _starts_in(_cue(each), shown)]
    try:
        style, problem = CaptionStyle.of(options.design, options.colour, captions), ""
    except EmphasisError as error:
        style, problem = None, notice(str(error), problem=is_styled)
    if style and isinstance(file, Subtitles):
        captions = style.split(captions)
    cues = list(map(_cue, captions))
    if isinstance(file, Subtitles) and not is_styled:
        rows = zip(file.cues, file.rows(documents), strict=True)
        cues = [Cue(cue.start, cue.end, document) for cue, (_, document) in rows]
        cues = [cue for cue in cues if _starts_in(cue, shown)]
    if not cues:
        return hint("These sentences are in the last cue of the page before.")
    if chosen is None or chosen not in range(len(cues)):
        chosen = next((number for number, cue in enumerate(cues) if cue.document.selection), 0)
    figure = problem
    if style and captions:
        framed = min(captions, key=partial(_distance, cues[chosen]))
        figure = _frame(framed, style) + ("" if is_styled else _ONLY_AS_ASS)
    items = "".join(_item(number, cue, number == chosen) for number, cue in enumerate(cues))
    return f'<div class="cues"><figure>{figure}</figure><div>{items}</div></div>'


def _cue(caption: Caption) -> Cue:
    text, words = "", list[Word]()
    for each in caption.words:
        text += each.timed.space if text else ""
        words += [replace(w, start=w.start + len(text), end=w.end + len(text)) for w in each.words]
        text += each.timed.text
    return Cue(caption.start, caption.end, Document(text, tuple(words), ""))


def _distance(cue: Cue, caption: Caption) -> tuple[bool, int]:
    """Of the captions that a long cue is split into, one with bold shows the most."""
    has_its_bold = cue.start <= caption.start < cue.end and bool(_cue(caption).document.selection)
    return not has_its_bold, abs(caption.start - cue.start)


def _starts_in(cue: Cue, texts: slice) -> bool:
    first = next(iter(cue.document.words), None)
    return isinstance(first, PlacedWord) and texts.start <= first.text_index < texts.stop


def _item(number: int, cue: Cue, is_framed: bool) -> str:
    times = " – ".join(f"{clock(time)}.{time % 1000 // 10:02}" for time in (cue.start, cue.end))
    return (
        f'<div class="previewed" data-cue="{number}"><button class="times"'
        f"{' aria-current=true' if is_framed else ''}>{times}</button>"
        f"{pinnable_text(cue.document)}</div>"
    )


def _frame(caption: Caption, style: CaptionStyle) -> str:
    source = base64.b64encode(frame_svg(caption, style).encode()).decode()
    said = escape(_cue(caption).document.text)
    return f'<img src="data:image/svg+xml;base64,{source}" alt="Frame: {said}">'
