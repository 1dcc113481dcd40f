"""Other selections that a user may prefer to the one suggested."""

import math
from collections.abc import Iterator

from emphasis_core.document import Document, Word
from emphasis_core.selection.pins import with_reasons, with_signs
from emphasis_core.selection.spans import Links
from emphasis_core.text.caseless import caseless

_MOST = 3
# Small words are short in any language, and few readers would mark them. So a span is a real choice
# if its strength reaches a bar that is higher the shorter its longest word is, in UTF-8 bytes.
_BAR_BY_LENGTH = {0: math.inf, 4: 0.4, 5: 0.1, 7: 0.06}

Selection = frozenset[int]


def alternatives(document: Document) -> list[Selection]:
    """Up to three, as indices of words: another span, then less or more, then yet another."""
    if not document.is_understood:
        return []
    words, links = document.words, Links.of(document)
    suggested = frozenset(i for i, w in enumerate(words) if w.selected and not w.is_punctuation)
    pinned = frozenset(index for index in suggested if words[index].pinned)
    kept = pinned.union(*(links.companions(index, pinned, whole=False) for index in pinned))
    chosen, others = list[Selection](), list[Selection]()
    for index in _candidates(document, links):
        if index in suggested or len(others) < _MOST:
            (chosen if index in suggested else others).append(
                frozenset(links.companions(index, ()))
            )
    fewer = [frozenset().union(*chosen[: len(chosen) // 2])] if chosen[1:] else []
    # In a long text, one span is no substitute for many.
    instead = others if len(chosen) <= _MOST else []
    more = [suggested.union(*others[: 1 if instead else _MOST])]
    offered = dict.fromkeys(
        each | kept & suggested
        for each in (*instead[:1], *fewer, *more, *instead[1:], *chosen[1:2])
    )
    whole_text = frozenset(document.ranking())
    real = [each for each in offered if each and each != suggested and not each >= whole_text]
    return [_with_signs(links, each) for each in real[:_MOST]]


def _candidates(document: Document, links: Links) -> Iterator[int]:
    """The best word of each span of the body that is worth offering, the strongest first."""
    words = document.words
    selected, seen = {caseless(word.text) for word in document.selection}, set[str]()
    done: set[int] = set()
    for index in document.ranking():
        word, spelt = words[index], caseless(words[index].text)
        if index in done:
            continue
        span = [words[own] for own in links.span(index)]
        is_repeat = spelt in seen or (spelt in selected and not word.selected)
        is_small = word.strength < min(map(_bar, span))
        if word.role == "body" and not (word.barred or is_repeat or is_small):
            seen.update(caseless(own.text) for own in span)
            yield index
        done.update(links.span(index))


def _bar(word: Word) -> float:
    """A number is never a small word, and `you're` is as short as `you`."""
    stem = caseless(word.text).partition("'")[0]
    length = math.inf if any(map(str.isdigit, stem)) else len(stem.encode())
    return min(bar for least, bar in _BAR_BY_LENGTH.items() if length >= least)


def _with_signs(links: Links, selection: Selection) -> Selection:
    document = with_reasons(links.document, dict.fromkeys(selection, ""))
    words = with_signs(document, links, selection).words
    return frozenset(index for index, word in enumerate(words) if word.selected)
