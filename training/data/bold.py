"""Training texts as plain lines with `**bold**` words. Repeats of a line are its annotators."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from emphasis_core.errors import EmphasisError
from emphasis_core.files import read_text
from emphasis_core.text.splitting import check_length, split_text
from training.data.example import Example

_ITEM = re.compile(r"(?P<bold>\*\*)|\\(?P<escaped>[^\w\s]|_)|(?P<space>\s+)|.")


def read_bold_lines(path: Path) -> tuple[list[Example], list[str]]:
    """The examples, and warnings about what was left out."""
    markings: dict[str, list[list[bool]]] = defaultdict(list)
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            check_length(line)
            text, bold = _parse(line)
        except EmphasisError as error:
            raise EmphasisError(f"{path.name}, line {number}: {error}") from error
        if text:
            markings[text].append(bold)
    marked = {text: marks for text, marks in markings.items() if any(map(any, marks))}
    if not marked:
        raise EmphasisError(
            f"{path.name} has no **bold** words and is not in the corpus format. "
            "Put two stars on each side of the words to emphasise."
        )
    examples = [
        e for n, (text, marks) in enumerate(marked.items()) for e in _examples(n, text, marks)
    ]
    unmarked = len(markings) - len(marked)
    return examples, [f"Left out {unmarked} text(s) with no bold word."] if unmarked else []


def _parse(line: str) -> tuple[str, list[bool]]:
    """The line with single spaces and no stars, and whether each character is bold."""
    text, flags, bold = "", [], False
    for item in _ITEM.finditer(line):
        if item["bold"]:
            bold = not bold
        elif not item["space"] or text[-1:].strip():
            text += " " if item["space"] else item["escaped"] or item[0]
            flags.append(bold and not item["space"])
    if bold:
        raise EmphasisError("a ** is never closed. Add the closing stars.")
    return text.rstrip(), flags


def _examples(number: int, text: str, markings: list[list[bool]]) -> Iterator[Example]:
    for part, stretch in enumerate(split_text(text)):
        by_word = zip(stretch.words, stretch.tokens, strict=True)
        tokens = [(token, word) for word, own in by_word for token in own]
        marks = [[any(bold[word.start : word.end]) for _, word in tokens] for bold in markings]
        labels = (
            "".join("O" if not row[i] else "I" if i and row[i - 1] else "B" for row in marks)
            for i in range(len(tokens))
        )
        ids = tuple(f"U_{number}.{part}_{index}" for index in range(len(tokens)))
        yield Example(ids, tuple(token for token, _ in tokens), tuple(labels))
