"""Training texts as plain lines with `**bold**` words. Repeats of a line are its annotators."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from emphasis_core.errors import EmphasisError
from emphasis_core.files import read_text
from emphasis_core.text.bold import read_bold
from emphasis_core.text.splitting import TypedPassage, check_length, split_text
from training.data.example import Example

Markings = Mapping[str, list[list[bool]]]
"""By text: for each of its repeats, whether each character is bold."""


def read_bold_lines(path: Path, keep_unmarked: bool = False) -> tuple[list[Example], list[str]]:
    """The examples, and warnings about what was left out."""
    markings = read_markings(path, _parse)
    marked = {text: marks for text, marks in markings.items() if any(map(any, marks))}
    if not marked:
        raise EmphasisError(
            f"{path.name} has no **bold** words and is not in the corpus format. "
            "Put two stars on each side of the words to emphasise."
        )
    if keep_unmarked:
        return list(to_examples(markings, split_text)), []
    unmarked = len(markings) - len(marked)
    warnings = [f"Left out {unmarked} text(s) with no bold word."] if unmarked else []
    return list(to_examples(marked, split_text)), warnings


def read_markings(path: Path, parse: Callable[[str], tuple[str, list[bool]]]) -> Markings:
    markings: dict[str, list[list[bool]]] = defaultdict(list)
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            check_length(line)
            text, bold = parse(line)
        except EmphasisError as error:
            raise EmphasisError(f"{path.name}, line {number}: {error}") from error
        if text:
            markings[text].append(bold)
    return markings


def to_examples(
    markings: Markings, split: Callable[[str], Sequence[TypedPassage]]
) -> Iterator[Example]:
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
            yield Example(ids, tuple(token for token, _ in tokens), tuple(labels))


def single_spaced(text: str, bold: Sequence[bool]) -> tuple[str, list[bool]]:
    """Repeats of a line should meet, however they are spaced."""
    kept = [i for i, c in enumerate(text.rstrip()) if not c.isspace() or text[i - 1 : i].strip()]
    spaced = "".join(" " if text[i].isspace() else text[i] for i in kept)
    return spaced, [bold[i] and not text[i].isspace() for i in kept]


def _parse(line: str) -> tuple[str, list[bool]]:
    text, spans = read_bold(line)
    bold = [False] * len(text)
    for start, end in spans:
        bold[start:end] = [True] * (end - start)
    return single_spaced(text, bold)
