"""A Whisper transcript. Its sentences are scored whole, and only then cut into captions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pysubs2.formats.subrip import SubripFormat

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.formats.captions.caption import Caption, TimedFile, caption_words
from emphasis_core.formats.captions.cutting import cut
from emphasis_core.formats.captions.speech import ends_utterance, with_labels_locked
from emphasis_core.formats.captions.timing import TimedWord, clock, time_words
from emphasis_core.formats.captions.whisper import read_pieces
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import ReadOptions, SaveOptions
from emphasis_core.formats.text import Text
from emphasis_core.text.plurals import counted
from emphasis_core.text.splitting import MAX_PASSAGE_WORDS


class Transcript(TimedFile):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.notices = []
        pieces = read_pieces(path, options.encoding, self.notices)
        try:
            words = time_words([replace(p, text=p.text.replace("\n", " ")) for p in pieces])
        except EmphasisError as error:
            raise EmphasisError(f"{path.name}: {error}") from error
        if estimated := sum(word.is_estimated for word in words):
            self.notices.append(
                f"Times are missing for {estimated:,} of {counted(len(words), 'word')}, and were "
                "shared out by length."
                + (" Transcribe with word timestamps." if estimated > len(words) / 2 else "")
            )
        self._sentences = list(_sentences(words))
        said = ("".join(word.space + word.text for word in own) for own in self._sentences)
        lines = with_labels_locked([Paragraph.of_text(text.lstrip()) for text in said])
        self.texts = [
            Text(f"at {clock(own[0].start)}", [line], locked_role="label")
            for own, line in zip(self._sentences, lines, strict=True)
        ]

    def rows(self, documents: Iterable[Document]) -> Iterator[tuple[Sequence[str], Document]]:
        """One for each sentence."""
        stamp = SubripFormat.ms_to_timestamp
        for words, document in zip(self._sentences, documents, strict=True):
            yield [stamp(words[0].start), stamp(words[-1].end), document.text], document

    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        raise NotImplementedError("The table of formats gives a transcript no writer.")

    def captions(self, documents: Iterable[Document], options: SaveOptions) -> list[Caption]:
        assert options.design
        sentences = zip(documents, self._sentences, strict=True)
        words = [word for sentence in sentences for word in caption_words(*sentence)]
        return cut(words, options.design.canvas)


def _sentences(words: Sequence[TimedWord]) -> Iterator[Sequence[TimedWord]]:
    """Speech that runs on without a stop is parted at its longest pause."""

    def pause(place: int) -> int:
        return words[place].start - words[place - 1].end

    start = 0
    for end in range(1, len(words) + 1):
        if end == len(words) or ends_utterance(words[end - 1].text, words[end].text, pause(end)):
            yield words[start:end]
            start = end
        elif end - start == MAX_PASSAGE_WORDS:
            place = max(range(end, (start + end) // 2, -1), key=pause)
            yield words[start:place]
            start = place
