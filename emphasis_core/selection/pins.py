"""Change a selection word by word, and keep its negations and its signs right."""

from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import replace

import regex

from emphasis_core.document import Document
from emphasis_core.selection.spans import Links
from emphasis_core.text.splitting import line_breaks

_LINKING_SIGN = regex.compile(r"[&＆+/×=]")
# These belong to a phrase only where the model joins the words on both sides of them.
_JOINING_MARK = regex.compile(r"[,.:'’\p{Pd}]")
_UNIT_SIGN = regex.compile(r"[%％‰\p{Sc}]")


def with_pins(document: Document, pins: Mapping[int, bool], links: Links | None = None) -> Document:
    """`pins` turns words on or off, by their index.

    A word that is on brings its negation, unless that is pinned off. A negation goes with the last
    of the words that it governs, unless it is pinned on.
    """
    if not pins:
        return document
    links, words = links or Links.of(document), document.words
    before = {index: word.reason for index, word in enumerate(words) if word.selected}
    reasons = {index: reason for index, reason in before.items() if index not in pins}
    reasons |= {index: "" for index, is_on in pins.items() if is_on}
    settled = {*reasons, *pins}
    for index in sorted(index for index, is_on in pins.items() if is_on):
        arrivals = links.companions(index, settled, whole=False)
        reasons |= arrivals
        settled.update(arrivals)
    for negation in stranded(links, before.keys() - reasons.keys(), reasons) - pins.keys():
        del reasons[negation]
    marked = (replace(w, pinned=pins[i]) if i in pins else w for i, w in enumerate(words))
    document = with_reasons(replace(document, words=tuple(marked)), reasons)
    return with_signs(document, links, before.keys() ^ reasons.keys())


def stranded(links: Links, lost: Set[int], selected: Collection[int]) -> set[int]:
    """The selected negations that have lost the last of their words, in chains too: `ne pas`."""
    found: set[int] = set()
    while lost:
        bereft = {links.negations[index] for index in lost if index in links.negations} - found
        lost = {
            negation
            for negation in bereft
            if negation in selected
            and not any(i in selected and i not in found for i in links.scopes[negation])
        }
        found |= lost
    return found


def with_reasons(document: Document, reasons: Mapping[int, str]) -> Document:
    """`reasons` holds the words to select, each with why it came along, if it did."""
    words = (
        replace(word, selected=index in reasons, reason=reasons.get(index, ""))
        if word.selected or index in reasons
        else word
        for index, word in enumerate(document.words)
    )
    return replace(document, words=tuple(words))


def with_signs(document: Document, links: Links, changed: Iterable[int]) -> Document:
    """A sign inside a phrase is bold with it. Only those beside a `changed` word are decided."""
    words = list(document.words)
    for index in {each + step for each in changed for step in (-1, 1)}:
        if 0 <= index < len(words) and words[index].is_punctuation and not words[index].pinned:
            is_inside = not words[index].barred and _is_inside_phrase(document, links, index)
            words[index] = replace(words[index], selected=is_inside)
    return replace(document, words=tuple(words))


def is_sign(word: str) -> bool:
    """Whether it is read as a word, as `&` and `%` are."""
    return bool(_LINKING_SIGN.fullmatch(word) or _UNIT_SIGN.fullmatch(word))


def _is_inside_phrase(document: Document, links: Links, index: int) -> bool:
    words, sign = document.words, document.words[index]
    beside = [
        words[other].text
        for other in (index - 1, index + 1)
        if 0 <= other < len(words)
        and words[other].selected
        and not words[other].is_punctuation
        and not line_breaks(document.text, words[min(index, other)], words[max(index, other)])
    ]
    if _UNIT_SIGN.fullmatch(sign.text):
        return any(text[0].isdigit() for text in beside)
    is_joined = index + 1 in links.span(index - 1) and _JOINING_MARK.fullmatch(sign.text)
    return len(beside) == 2 and bool(is_joined or _LINKING_SIGN.fullmatch(sign.text))
