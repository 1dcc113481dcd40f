"""Training texts with their emphasis in bold. Repeats of a text are its annotators."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from emphasis_core.errors import EmphasisError
from emphasis_core.files import read_text
from emphasis_core.formats.batch import Batch
from emphasis_core.formats.lines import PlainLines
from emphasis_core.formats.protocol import ReadOptions
from emphasis_core.formats.text import Text
from emphasis_core.text.bold import read_bold
from emphasis_core.text.splitting import TypedPassage, check_length, split_text
from emphasis_core.text.words import Span
from training.data.example import Example

_MARKUP = re.compile(r"[\\*_&<]")

Splitter = Callable[[str], Sequence[TypedPassage]]
Markings = Mapping[str, list[list[bool]]]
"""By text: for each of its repeats, whether each character is bold."""


def read_bold_texts(path: Path, split: Splitter = split_text) -> tuple[list[Example], list[str]]:
    """The examples in any file that Batch reads, and the notices from reading it.

    A text with no bold is kept: it teaches that some texts have nothing to emphasise.
    """
    batch = _open(path)
    return list(to_examples(_markings(batch), split)), batch.file.notices


def as_bold_lines(path: Path, options: ReadOptions) -> str:
    """A table's texts as lines with stars, which can be read again with no options."""

    def line(text: str, bold: Sequence[bool]) -> str:
        runs = groupby(zip(text, bold, strict=True), key=lambda pair: pair[1])
        spelt = ((_MARKUP.sub(r"\\\g<0>", "".join(c for c, _ in run)), on) for on, run in runs)
        return "".join(f"**{run}**" if on else run for run, on in spelt) + "\n"

    markings = _markings(Batch.read(path, options))
    return "".join(line(text, bold) for text, repeats in markings.items() for bold in repeats)


def _markings(batch: Batch) -> Markings:
    markings = defaultdict(list)

    def read(text: Text) -> None:
        for paragraph in text.paragraphs:
            has_marks = text.marked is not None and not paragraph.bold
            plain, spans = (
                read_bold(text.marked or "") if has_marks else (paragraph.text, paragraph.bold)
            )
            bold = [False] * len(plain)
            for start, end in spans:
                bold[start:end] = [True] * (end - start)
            plain, bold = single_spaced(plain, bold)
            if plain:
                markings[plain].append(bold)

    batch.check_each(read)
    if not any(any(bold) for repeats in markings.values() for bold in repeats):
        raise EmphasisError(
            f"{batch.path.name} has no **bold** words and is not in the corpus format. "
            "Make the words to emphasise bold, or put two stars on each side of them."
        )
    return markings


def _open(path: Path) -> Batch:
    """A list of lines may have no extension, or be named as Markdown for the sake of its stars."""
    if path.suffix.lower() not in ("", ".txt", ".md"):
        return Batch.read(path)
    text = read_text(path)
    if text.startswith("{\\rtf"):
        raise EmphasisError(f"{path.name} is RTF. Save it as .docx, or as plain text.")
    if path.suffix.lower() == ".md" and ("\n\n" in text.strip() or text.startswith(("#", "-"))):
        return Batch.read(path)
    batch = Batch(path, PlainLines(path, ReadOptions()))
    batch.check_each(lambda line: check_length(line.content))
    return batch


def to_examples(markings: Markings, split: Splitter) -> Iterator[Example]:
    for number, (text, repeats) in enumerate(markings.items()):
        for part, typed in enumerate(split(text)):
            by_word = zip(typed.words, typed.tokens, strict=True)
            tokens = [(token, word) for word, own in by_word for token in own]
            marks = [[any(bold[slice(*word)]) for _, word in tokens] for bold in repeats]
            labels = (
                "".join("O" if not row[i] else "I" if i and row[i - 1] else "B" for row in marks)
                for i in range(len(tokens))
            )
            ids = tuple(f"U_{number}.{part}_{index}" for index in range(len(tokens)))
            start, end = typed.words[0].start, typed.words[-1].end
            yield Example(
                ids,
                tuple(token for token, _ in tokens),
                tuple(labels),
                text=text[start:end],
                offsets=tuple(Span(word.start - start, word.end - start) for _, word in tokens),
            )


def single_spaced(text: str, bold: Sequence[bool]) -> tuple[str, list[bool]]:
    """Repeats of a line should meet, however they are spaced."""
    kept = [i for i, c in enumerate(text.rstrip()) if not c.isspace() or text[i - 1 : i].strip()]
    spaced = "".join(" " if text[i].isspace() else text[i] for i in kept)
    return spaced, [bold[i] and not text[i].isspace() for i in kept]
