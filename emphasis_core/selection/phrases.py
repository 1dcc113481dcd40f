"""The words that must come along with a selected word, if the emphasis is to keep the meaning."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from emphasis_core.document import Document
from emphasis_core.selection.names import find_names
from emphasis_core.selection.negation import find_negations
from emphasis_core.selection.quantities import find_quantities
from emphasis_core.text.grammar import MINOR_WORDS
from emphasis_core.text.sentences import LINE_BREAK

_LONGEST_PHRASE = 24


@dataclass(frozen=True)
class Phrase:
    """A name, a date, a time or a quantity: selected whole or not at all."""

    kind: str
    words: tuple[int, ...]


@dataclass(frozen=True)
class Links:
    """By a word's index: the phrase that it is part of, and the negation that governs it."""

    document: Document
    phrases: dict[int, Phrase]
    negations: dict[int, int]

    @classmethod
    def of(cls, document: Document) -> "Links":
        phrases = {index: phrase for phrase in find_phrases(document) for index in phrase.words}
        return cls(document, phrases, find_negations(document))

    def companions(self, index: int, taken: Container[int]) -> Iterator[tuple[int, str]]:
        """The word and all that come with it, each with the reason. Those `taken` have come."""
        waiting, seen, opened = [(index, "")], {index}, set()
        while waiting:
            current, reason = waiting.pop()
            if current in taken:
                continue
            yield current, reason
            spelt, linked = self.document.words[current].text, []
            if (phrase := self.phrases.get(current)) and phrase.words[0] not in opened:
                opened.add(phrase.words[0])
                reason = f"is part of one {phrase.kind} with “{spelt}”"
                linked = [(other, reason) for other in phrase.words]
            if current in self.negations:
                linked.append(
                    (self.negations[current], f"comes along, or “{spelt}” would lose its negation")
                )
            waiting += [link for link in linked if link[0] not in seen]
            seen.update(other for other, _ in linked)


def find_phrases(document: Document) -> list[Phrase]:
    """In order. Those that overlap are joined into one."""
    words = document.words
    capitals_tell = any(word.text.islower() and word.text not in MINOR_WORDS for word in words)
    found = []
    for line in _lines(document):
        spelt = [words[index].text for index in line]
        names = (("name", name) for name in find_names(spelt, capitals_tell))
        for kind, own in (*find_quantities(spelt), *names):
            found.append((line.start + own.start, line.start + own.stop, kind))
    joined: list[tuple[int, int, str]] = []
    for start, stop, kind in sorted(found):
        if joined and start < joined[-1][1] and stop - joined[-1][0] <= _LONGEST_PHRASE:
            start, last, kind = joined.pop()
            stop = max(stop, last)
        joined.append((max(start, joined[-1][1]) if joined else start, stop, kind))
    return [
        Phrase(kind, tuple(i for i in range(start, stop) if not words[i].is_punctuation))
        for start, stop, kind in joined
        if stop - start > 1
    ]


def _lines(document: Document) -> Iterator[range]:
    """Runs of words with one role and no line break."""
    words, start = document.words, 0
    for index in range(1, len(words)):
        before, word = words[index - 1], words[index]
        if before.role != word.role or LINE_BREAK.search(document.text, before.end, word.start):
            yield range(start, index)
            start = index
    yield range(start, len(words))
