"""SubRip and WebVTT files. A sentence that spans cues is scored whole, and a repeated line once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pysubs2.formats.subrip import SubripFormat

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.exports.segments import phrases
from emphasis_core.files import read_text
from emphasis_core.formats.captions.caption import Caption, TimedFile, caption_words
from emphasis_core.formats.captions.cue_text import convert, has_own_tags, with_bold_shown
from emphasis_core.formats.captions.cues import Cue, find_cues, write_cues
from emphasis_core.formats.captions.speech import (
    LONGEST_PAUSE_MS,
    ends_utterance,
    with_labels_locked,
)
from emphasis_core.formats.captions.timing import Piece, time_words
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import ReadOptions, SaveOptions
from emphasis_core.formats.text import Text
from emphasis_core.text.plurals import counted
from emphasis_core.text.splitting import MAX_CHARACTERS, MAX_PASSAGE_WORDS
from emphasis_core.text.words import Span

_LINES_CARRIED = 4


class Subtitles(TimedFile):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        name, notices = path.name, list[str]()
        text = read_text(path, options.encoding, notices)
        format = path.suffix.lower().removeprefix(".")
        self._lines, self._format, self.notices = text.split("\n"), format, notices
        self.cues = list(find_cues(self._lines, name, format))
        if not self.cues:
            raise EmphasisError(f"{name} has no cues. Choose a SubRip or WebVTT file with timings.")
        self._shown: list[list[tuple[int, int]]] = []
        """For each cue's lines: where one starts in the cue, and which spoken line it shows."""
        self.texts = list(_sentences(self._spoken_lines()))

    def rows(self, documents: Iterable[Document]) -> Iterator[tuple[Sequence[str], Document]]:
        """One for each cue."""
        stamp = SubripFormat.ms_to_timestamp
        spoken = [own for _, own in self._paragraph_documents(documents)]
        for cue, shown in zip(self.cues, self._shown, strict=True):
            plain = cue.text.plain
            words = tuple(
                replace(word, start=word.start + start, end=word.end + start)
                for start, index in shown
                for word in spoken[index].words
                if plain.startswith(word.text, word.start + start)
            )
            like = spoken[shown[0][1]] if shown else Document("", (), "")
            yield [stamp(cue.start), stamp(cue.end), plain], replace(like, text=plain, words=words)

    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        lines = list(self._lines)
        for cue, raw in self._marked(documents, options.colour):
            if raw != cue.text.raw:
                shown = with_bold_shown(raw) if self._format == "srt" else raw
                lines[cue.lines.start : cue.lines.stop] = shown.split("\n")
        return ("\n".join(lines).strip("\n") + "\n").encode()

    def converted(self, documents: Iterable[Document], options: SaveOptions, target: str) -> bytes:
        lost = sum(bool(c.settings) or has_own_tags(c.text.raw, self._format) for c in self.cues)
        if lost:
            options.notices.append(
                f"{counted(lost, 'cue')} lost settings or tags: only <i>, <b> and <u> carry over."
            )
        marked = self._marked(documents, None)
        cues = ((cue.start, cue.end, convert(raw, self._format, target)) for cue, raw in marked)
        return write_cues(cues, target)

    def captions(self, documents: Iterable[Document], options: SaveOptions) -> list[Caption]:
        """Its own cues. Words that an earlier cue has shown take none of a later one's time."""
        options.notices.append(
            "Subtitles have no times for words, so each cue's time was shared out by length."
        )
        if any(cue.settings or cue.text.has_styling(self._format) for cue in self.cues):
            options.notices.append("The look takes the place of the cues' own settings and tags.")
        captions, said = [], dict[int, int]()
        for cue, shown, (_, own) in zip(self.cues, self._shown, self.rows(documents), strict=True):
            old = max((start + said[index] for start, index in shown if index in said), default=0)
            lengths = (len(line.text) for _, line in cue.text.lines())
            said.update(zip((index for _, index in shown), lengths, strict=True))
            pieces = [
                Piece(own.text[:old], cue.start, cue.start),
                Piece(own.text[old:], cue.start, cue.end),
            ]
            if words := list(caption_words(own, time_words(pieces))):
                captions.append(Caption(cue.start, cue.end, words))
        return captions

    def _marked(
        self, documents: Iterable[Document], colour: str | None
    ) -> Iterator[tuple[Cue, str]]:
        documents = list(documents)
        changes = [line.changes(own) for line, own in self._paragraph_documents(documents)]
        for cue, shown, (_, own) in zip(self.cues, self._shown, self.rows(documents), strict=True):
            losses = [
                Span(start + change.start, start + change.end)
                for start, index in shown
                for change in changes[index]
                if not change.bold
            ]
            yield cue, cue.text.without_bold(losses, self._format).emphasised(phrases(own), colour)

    def _spoken_lines(self) -> list[tuple[Paragraph, Cue, int]]:
        """Each with its first cue, and the time when it is last shown.

        Karaoke repeats a line, rolling captions carry it over, and some let it grow word by word.
        """
        spoken: list[tuple[Paragraph, Cue, int]] = []
        recent: list[int] = []
        for cue in self.cues:
            shown = []
            for start, line in cue.text.lines():
                same = (
                    index
                    for index in recent
                    if f"{line.text} ".startswith(f"{spoken[index][0].text} ")
                    and cue.start - spoken[index][2] <= LONGEST_PAUSE_MS
                )
                if (index := next(same, None)) is None:
                    index = len(spoken)
                    spoken.append((line, cue, cue.end))
                earlier, first_cue, _ = spoken[index]
                spoken[index] = (replace(line, bold=line.bold or earlier.bold), first_cue, cue.end)
                shown.append((start, index))
                recent = [other for other in recent if other != index]
            self._shown.append(shown)
            recent = [index for _, index in shown][-_LINES_CARRIED:] or recent
        return spoken


def _sentences(spoken: Sequence[tuple[Paragraph, Cue, int]]) -> Iterator[Text]:
    lines, start = with_labels_locked([line for line, _, _ in spoken]), 0
    for end in range(1, len(spoken) + 1):
        joined = " ".join(line.text for line in lines[start : end + 1])
        if (
            end == len(spoken)
            or len(joined.split()) > MAX_PASSAGE_WORDS
            or len(joined) > MAX_CHARACTERS
            or lines[end].locked != spoken[end][0].locked  # Another speaker or a sound is named.
            or ends_utterance(
                lines[end - 1].text, lines[end].text, spoken[end][1].start - spoken[end - 1][2]
            )
        ):
            place = f"line {spoken[start][1].lines.start + 1}"
            yield Text(place, lines[start:end], " ", locked_role="label")
            start = end
