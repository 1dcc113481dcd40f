"""Spans, the runs of words that cannot stand apart, and the negations that come along with them."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from emphasis_core.document import Document
from emphasis_core.selection.negation import find_negations

_LONGEST_SPAN = 8
# What a negation bears on is the first of its next three words to have over two letters and this
# share of their best strength: `absence` in `not the absence`, and `quit` in `don't quit now`.
_NEGATED_WORDS = 3
_WEIGHT_OF_A_HEAD = 0.3


@dataclass(frozen=True)
class Links:
    """By a word's index: the words of its span, and the negation that governs it."""

    document: Document
    spans: dict[int, tuple[int, ...]]
    negations: dict[int, int]

    @classmethod
    def of(cls, document: Document) -> "Links":
        if document.literal:
            return cls(document, {}, {})
        spans = {index: span for span in find_spans(document) for index in span}
        return cls(document, spans, find_negations(document))

    def span(self, index: int) -> tuple[int, ...]:
        return self.spans.get(index, (index,))

    @cached_property
    def scopes(self) -> dict[int, list[int]]:
        """By a negation's index, the words that it governs."""
        scopes: dict[int, list[int]] = {}
        for index, negation in sorted(self.negations.items()):
            scopes.setdefault(negation, []).append(index)
        return scopes

    def negated(self, negation: int) -> list[int]:
        """The words right after a negation, through the span of the first that has any weight.

        Without them, `Never give up on a dream` could come out as `Never … dream`.
        """
        words, after = self.document.words, range(negation + 1, negation + 1 + _NEGATED_WORDS)
        near = list(takewhile(lambda index: self._is_negated_by(index, negation), after))
        if not near:
            return []
        least = _WEIGHT_OF_A_HEAD * max(words[index].strength for index in near)
        heads = (i for i in near if words[i].strength >= least and len(words[i].text) > 2)
        head = next(heads, near[-1])
        return sorted({*range(negation + 1, head), *(i for i in self.span(head) if i >= head)})

    def companions(self, index: int, taken: Container[int], whole: bool = True) -> dict[int, str]:
        """The word and all that must come with it, each with why. Those `taken` are settled.

        A negation comes with the words that it governs, and they with it. With `whole`, so do
        their spans.
        """
        found, waiting = dict[int, str](), [(index, "")]

        def is_settled(other: int) -> bool:
            return other in found or (other in taken and other != index)

        while waiting:
            head, reason = waiting.pop()
            if is_settled(head):
                continue
            span = self.span(head) if whole else (head,)
            found |= dict.fromkeys(span, "") | {head: reason}
            # The word itself goes last, so that it is the first to give a reason.
            for own in (*span, head):
                waiting += self._needs(own, is_settled)
        return found

    def _needs(self, index: int, is_settled: Callable[[int], bool]) -> Iterator[tuple[int, str]]:
        words = self.document.words
        if scope := self.scopes.get(index):
            needed = list(takewhile(lambda other: not is_settled(other), self.negated(index)))
            # `allowed` governs `Dogs` in `Dogs are not allowed`, but says enough without them.
            if not (needed or index in self.negations or any(map(is_settled, scope))):
                needed = [max(scope, key=lambda other: words[other].strength)]
            why = f"comes along, as what “{words[index].text}” negates"
            yield from ((other, why if other == needed[-1] else "") for other in needed)
        if index in self.negations:
            why = f"comes along, or “{words[index].text}” would lose its negation"
            yield self.negations[index], why

    def _is_negated_by(self, index: int, negation: int) -> bool:
        return self.negations.get(index) == negation and self.document.words[index].role != "detail"


def find_spans(document: Document) -> Iterator[tuple[int, ...]]:
    """The indices of each span's words, in order and without its punctuation."""
    words = document.words
    cuts = (
        index
        for index, (before, word) in enumerate(pairwise(words), start=1)
        if word.join < 0.5 or word.role != before.role or word.passage != before.passage
    )
    waiting = [range(*ends) for ends in pairwise([0, *cuts, len(words)])][::-1]
    while waiting:
        run = waiting.pop()
        if len(run) > _LONGEST_SPAN:  # Too long to take in at a glance: cut at the weakest join.
            weakest = min(run[1 : _LONGEST_SPAN + 1], key=lambda index: words[index].join)
            waiting += [range(weakest, run.stop), range(run.start, weakest)]
        elif span := tuple(index for index in run if not words[index].is_punctuation):
            yield span
