"""Texts with marked phrases, as examples. docs/labelling.md describes the marks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from emphasis_core.errors import EmphasisError
from emphasis_core.files import read_text
from emphasis_core.models.spans import ROLE_NAMES
from emphasis_core.text.splitting import TypedPassage, split_text
from emphasis_core.text.words import Span
from training.data.example import Example

Marks = Mapping[str, Sequence[Span]]
"""By kind: `bold`, `unit`, `attribution` or `label`."""

_MARK = re.compile(
    r"\*\*(?P<bold>.+?)\*\*|\{(?P<unit>.+?)\}|<by>(?P<attribution>.+?)</by>"
    r"|<label>(?P<label>.+?)</label>"
)
_STRAY_MARK = re.compile(r"\*\*|[{}]|</?(?:by|label)>")


def read_marked(paths: Iterable[Path]) -> Iterator[tuple[str, Marks]]:
    """One text a line. A line that starts with `## ` is a heading."""
    for path in sorted(paths):
        for number, line in enumerate(read_text(path).split("\n"), start=1):
            if line.strip() and not line.startswith("## "):
                text, marks = parse_marks(line)
                if stray := _STRAY_MARK.search(text):
                    raise EmphasisError(
                        f"{path.name}, line {number}: {stray[0]} is unpaired or nested. "
                        "Close each mark before the next one opens."
                    )
                yield text, marks


def parse_marks(line: str) -> tuple[str, Marks]:
    line, text, end = line.replace("\\n", "\n"), "", 0
    marks: dict[str, list[Span]] = defaultdict(list)
    for found in _MARK.finditer(line):
        text += line[end : found.start()]
        name = str(found.lastgroup)
        marks[name].append(Span(len(text), len(text) + len(found[name])))
        text, end = text + found[name], found.end()
    return text + line[end:], marks


def marked_examples(text: str, marks: Marks, author: str | None = None) -> Iterator[Example]:
    """The text as one example, blank lines and all, or none if it has no words."""
    if not (words := [word for passage in split_text(text, "whole") for word in passage.words]):
        return
    typed = TypedPassage.of(text, words)
    offsets = [word for word, own in zip(words, typed.tokens, strict=True) for _ in own]

    def covering(kind: str) -> list[Span | None]:
        spans = marks.get(kind, ())
        return [next((s for s in spans if s.start < e and b < s.end), None) for b, e in offsets]

    def labels(kind: str) -> list[str]:
        spans = covering(kind)
        pairs = zip([None, *spans], spans, strict=False)
        return ["O" if not span else "I" if span == before else "B" for before, span in pairs]

    roles = zip(*map(covering, ROLE_NAMES[1:]), strict=True)
    yield Example(
        ids=tuple(map(str, range(len(offsets)))),
        tokens=tuple(token for own in typed.tokens for token in own),
        labels=tuple(labels("bold")),
        line_starts=typed.passage.line_starts,
        roles=tuple(1 if attribution else 2 if label else 0 for attribution, label in roles),
        joined=tuple(index for index, label in enumerate(labels("unit")) if label == "I"),
        author=author,
        text=text,
        offsets=tuple(offsets),
    )
