"""Turn scores into the words that a person would mark."""

from collections.abc import Iterator, Sequence

from emphasis_core.document import Document, Word, passages_of, strengths
from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.names import find_names


def select(document: Document, rule: SelectionRule) -> Document:
    """Let the scores decide how many words to select, at least one in each passage."""
    return document.with_selection(
        word for words in passages_of(document) for word in _by_rule(document.text, words, rule)
    )


def select_top(document: Document, count: int) -> Document:
    """Select the best `count` words, and the rest of any name that they belong to."""
    best = {word.start for word in document.top(count)}
    return document.with_selection(
        word
        for words in passages_of(document)
        for word in _with_names(document.text, words, [word.start in best for word in words])
    )


def _by_rule(text: str, words: Sequence[Word], rule: SelectionRule) -> Iterator[Word]:
    levels = [
        -1.0 if word.is_punctuation else strength
        for word, strength in zip(words, strengths(words), strict=True)
    ]
    strong = [level >= rule.threshold for level in levels]
    chosen = [
        strong[index] or (level >= rule.beside and any(strong[max(index - 1, 0) : index + 2]))
        for index, level in enumerate(levels)
    ]
    return _with_names(text, words, chosen)


def _with_names(text: str, words: Sequence[Word], chosen: list[bool]) -> Iterator[Word]:
    for name in find_names(text, [(word.start, word.end) for word in words]):
        if any(chosen[index] for index in name):
            chosen[name.start : name.stop] = [True] * len(name)
    return (word for word, taken in zip(words, chosen, strict=True) if taken)
