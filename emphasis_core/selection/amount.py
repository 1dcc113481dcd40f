"""Choose the spans to emphasise, the strongest first. A span is as strong as its best word."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from emphasis_core.document import Document
from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.choices import Choices, occurrences
from emphasis_core.selection.literal import likeliest_bold
from emphasis_core.selection.pins import with_pins, with_reasons, with_signs
from emphasis_core.selection.spans import Links
from emphasis_core.text.splitting import MAX_WHOLE_WORDS, line_breaks
from emphasis_core.text.words import fold

_MOST_SPANS = 3
_MOST_OF_A_PARAGRAPH = 2 / 3
# Up to this many words, a text may repeat itself for effect.
_SLOGAN_WORDS = 30


def select(
    document: Document, rule: SelectionRule, choices: Choices, links: Links | None = None
) -> Document:
    """`links` saves finding the document's spans again."""
    document = replace(document, literal=rule.literal)
    links = Links.of(document) if rule.literal else links or Links.of(document)
    never = occurrences(document, choices.never)
    barred, suggestible = _depending_on(never, links), document.ranking()
    ranked = [index for index in suggestible if index not in barred and document.is_understood]
    is_learnt = rule.own_joins and choices.top is None and choices.density is None
    reasons: dict[int, str] = {}
    if choices.keep_bold:
        reasons = {index: "" for index, word in enumerate(document.words) if word.selected}
    elif choices.top is not None:
        _take(ranked[: choices.top], links, reasons)
    elif choices.density is not None:
        wanted = max(round(choices.density * len(suggestible)), choices.density > 0)
        _take((index for index in ranked if len(reasons) < wanted), links, reasons)
    elif is_learnt:
        reasons = {i: "" for i in likeliest_bold(document, rule.floor) if i not in barred}
    elif rule.literal:
        _take((i for i in ranked if document.words[i].message >= rule.floor), links, reasons)
    else:
        ranked.sort(key=lambda index: -document.words[index].message)
        reasons = _standing_out(ranked, links, rule.threshold, rule.floor * choices.bar_scale)
        if not reasons and not choices.may_be_empty:
            _take(ranked[:1], links, reasons)
    if barred:
        words = (replace(w, barred=i in barred) for i, w in enumerate(document.words))
        document = replace(document, words=tuple(words))
    document = with_reasons(document, reasons)
    if not (choices.keep_bold or is_learnt):
        document = with_signs(document, links, reasons)
    always = occurrences(document, choices.always)
    return with_pins(document, dict.fromkeys(always, True) | dict.fromkeys(never, False), links)


def _take(indices: Iterable[int], links: Links, reasons: dict[int, str]) -> None:
    for index in indices:
        reasons |= {index: ""} if index in reasons else links.companions(index, reasons)


def _standing_out(
    ranked: Sequence[int], links: Links, threshold: float, floor: float
) -> dict[int, str]:
    document, reasons = links.document, dict[int, str]()
    words, paragraphs = document.words, _paragraph_numbers(document)
    sizes = Counter(paragraphs[index] for index in ranked)
    spans_in, words_in, said = Counter[int](), Counter[int](), Counter[str]()
    best: dict[int, float] = {}
    for index in ranked:
        word, paragraph = words[index], paragraphs[index]
        bar = max(floor, threshold * best.setdefault(word.passage, word.message))
        most_spans = _MOST_SPANS * math.ceil(sizes[paragraph] / MAX_WHOLE_WORDS)
        if word.message < bar or index in reasons or spans_in[paragraph] == most_spans:
            continue
        spelt = [fold(words[own].text) for own in links.span(index)]
        is_repeat = all(said[each] for each in spelt) or said[fold(word.text)] > 1
        if is_repeat and len(ranked) > _SLOGAN_WORDS:
            continue
        arrivals = links.companions(index, reasons)
        room = _MOST_OF_A_PARAGRAPH * sizes[paragraph] - words_in[paragraph]
        if not spans_in[paragraph] or len(arrivals) <= room:
            reasons |= arrivals
            spans_in[paragraph] += 1
            words_in[paragraph] += len(arrivals)
            said.update(spelt)
    return reasons


def _paragraph_numbers(document: Document) -> list[int]:
    pairs = pairwise(document.words)
    return [0, *accumulate(line_breaks(document.text, *pair) > 1 for pair in pairs)]


def _depending_on(never: Collection[int], links: Links) -> set[int]:
    """These words, and those that could not be selected without them."""
    dependants: dict[int, list[int]] = {}
    for index, negation in links.negations.items() if never else ():
        dependants.setdefault(negation, []).append(index)
    for negation in links.scopes if never else ():
        for index in links.negated(negation):
            dependants.setdefault(index, []).append(negation)
    barred, waiting = set[int](), list(never)
    while waiting:
        for index in set(links.span(waiting.pop())) - barred:
            barred.add(index)
            waiting += dependants.get(index, ())
    return barred
