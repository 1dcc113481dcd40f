"""What a user can say about a selection: how much, and which words always or never."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from operator import contains

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.text.caseless import search_key
from emphasis_core.text.words import find_words

Words = tuple[str, ...]


@dataclass(frozen=True)
class Choices:
    """With neither `top` nor `density`, the strengths decide how many words are selected."""

    top: int | None = None
    density: float | None = None
    keep_bold: bool = False
    always: frozenset[Words] = frozenset()
    never: frozenset[Words] = frozenset()
    may_be_empty: bool = False
    """For part of a document or of a talk. A text that stands alone gets at least its best span."""
    bar_scale: float = 1.0
    """A factor on the rule's floor."""

    @classmethod
    def of(
        cls,
        top: int | None = None,
        density: float | None = None,
        keep_bold: bool = False,
        always: Iterable[str] = (),
        never: Iterable[str] = (),
    ) -> "Choices":
        """From a user's own arguments, which are checked."""
        if top is not None and (not isinstance(top, Integral) or top < 0):
            raise EmphasisError(f"Cannot take the top {top} words. Ask for 0 or more.")
        if density is not None and (not isinstance(density, Real) or not 0 <= density <= 1):
            raise EmphasisError(f"The density is {density}. Give a share from 0 to 1, such as 0.1.")
        if (top is not None) + (density is not None) + keep_bold > 1:
            raise EmphasisError("top, density and keep-bold each set the amount. Use one of them.")
        choices = cls(top, density, keep_bold, _phrases(always), _phrases(never))
        if both := choices.always & choices.never:
            raise EmphasisError(f"“{' '.join(min(both))}” is in both always and never. Choose one.")
        return choices


def occurrences(document: Document, phrases: frozenset[Words]) -> set[int]:
    """The indices of the words that spell any of these phrases, in any letter case."""
    spellings = [_spellings(word.text) for word in document.words] if phrases else []
    by_first_word: dict[str, list[Words]] = {}
    for phrase in phrases:
        by_first_word.setdefault(phrase[0], []).append(phrase)
    found: set[int] = set()
    for start, own in enumerate(spellings):
        for phrase in (phrase for first in own for phrase in by_first_word.get(first, ())):
            there = spellings[start : start + len(phrase)]
            if len(there) == len(phrase) and all(map(contains, there, phrase)):
                found.update(range(start, start + len(phrase)))
    return found


def _spellings(word: str) -> set[str]:
    """`Acme's` spells `Acme` too, and `l'atelier` spells `atelier`. But `can't` is not `can`."""
    spelt = search_key(word)
    parts = [] if spelt.endswith("n't") else spelt.split("'")
    return {spelt, *(part for part in parts if len(part) > 1)}


def _phrases(given: Iterable[str]) -> frozenset[Words]:
    texts: Sequence[str] = [given] if isinstance(given, str) else list(given)
    if not all(isinstance(text, str) and find_words(text) for text in texts):
        raise EmphasisError("An entry of always or never has no word. Give words or phrases.")
    return frozenset(tuple(search_key(text[a:b]) for a, b in find_words(text)) for text in texts)
