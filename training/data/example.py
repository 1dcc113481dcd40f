"""A labelled text."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from emphasis_core.text.passage import Passage
from emphasis_core.text.splitting import MAX_WHOLE_WORDS
from emphasis_core.text.tokens import treebank_token
from emphasis_core.text.words import Span


@dataclass(frozen=True)
class Example:
    """One entry for each token in every field; unlabelled texts have only ids and tokens."""

    ids: tuple[str, ...]
    tokens: tuple[str, ...]
    labels: tuple[str, ...] = ()
    """Each token's labels as one letter for each annotator, as in `OBBIO`."""
    tags: tuple[str, ...] = ()
    corpus: str = "texts"
    slide: str | None = None
    """For a line of a slide, the slide's id. `place` then holds its index and the line count.

    Ids start again in each file, so a slide is a run of lines with one id.
    """
    place: tuple[int, int] = (0, 1)
    agreement: float = 1.0
    """The share of a crowd that a mark stands for, where the labels are not a crowd's."""
    line_starts: tuple[int, ...] = ()
    roles: tuple[int, ...] = ()
    """Indices into `ROLE_NAMES`. With none, every token is body."""
    joined: tuple[int, ...] = ()
    """The tokens that continue a name, a date or a quantity that nobody marked."""
    author: str | None = None
    text: str = ""
    """As it was typed, if that is known. `offsets` then has each token's word in it."""
    offsets: tuple[Span, ...] = ()

    @cached_property
    def passage(self) -> Passage:
        tokens = [treebank_token(token) for token in self.tokens]
        return Passage.from_tokens(tokens, self.place, self.line_starts)

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        """The fraction of annotators who marked each token."""
        marked = [(len(marks) - marks.count("O")) / len(marks) for marks in self.labels]
        return np.array([self.agreement * share for share in marked])

    @property
    def key(self) -> str:
        """Equal for repeats of a text, whatever their case, spacing and punctuation."""
        letters = "".join(filter(str.isalnum, self.passage.text.casefold()))
        return letters or self.passage.text

    @property
    def group(self) -> str:
        """The examples of one group share a fold."""
        return self.author or self.slide or self.key


def fingerprint(examples: Sequence[Example]) -> str:
    """Changes with any token or label, and not with how the file was saved."""
    content = ascii(
        [
            (e.tokens, e.labels, *filter(None, (e.line_starts, e.roles, e.joined, e.author)))
            for e in examples
        ]
    )
    return hashlib.sha256(content.encode()).hexdigest()


def is_crowd_labelled(examples: Sequence[Example]) -> bool:
    """With fewer than three people a text, most words tie at the top or the bottom."""
    first = (example for example in examples if example.corpus == examples[0].corpus)
    return bool(np.median([len(example.labels[0]) for example in first]) >= 3)


def read_together(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """A span model reads a slide's lines at once, as many as fit, and any other text alone."""
    lines: list[Example] = []
    for example in examples:
        size = sum(len(line.tokens) for line in (*lines, example))
        if lines and (
            not example.slide or example.slide != lines[0].slide or size > MAX_WHOLE_WORDS
        ):
            yield lines
            lines = []
        lines.append(example)
    if lines:
        yield lines


def as_one(lines: Sequence[Example]) -> Example:
    if len(lines) == 1 and not lines[0].slide:
        return lines[0]
    return replace(
        lines[0],
        tokens=tuple(token for line in lines for token in line.tokens),
        labels=tuple(label for line in lines for label in line.labels),
        line_starts=tuple(accumulate(len(line.tokens) for line in lines[:-1])),
        place=(0, 1),
    )
