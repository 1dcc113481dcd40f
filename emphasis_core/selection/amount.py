"""Choose the words to emphasise: the strongest first, each with the words that it brings along."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, islice, pairwise

from emphasis_core.document import Document, Word
from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.choices import Choices, occurrences
from emphasis_core.selection.phrases import Links
from emphasis_core.text.sentences import LINE_BREAK

# A paragraph gets a few words, or a tenth of them if that is more.
_FEW_WORDS = 5
_SHARE_OF_A_PARAGRAPH = 0.1
# A word with companions is taken only if, on average, they come this near to standing out.
_NEARLY = 0.85
_LONGEST_CHAIN = 32


def select(
    document: Document, rule: SelectionRule, choices: Choices, links: Links | None = None
) -> Document:
    """`links` saves finding the document's phrases again."""
    links = Links(document, {}, {}) if rule.literal else links or Links.of(document)
    never = occurrences(document, choices.never)
    selection = _Selection(links)
    barred = _depending_on(never, links) if never else never
    suggestible = document.ranking()
    ranked = [index for index in suggestible if index not in barred]
    if choices.keep_bold:
        selection.reasons = {i: "" for i, word in enumerate(document.words) if word.selected}
    elif choices.top is not None:
        selection.add(ranked[: choices.top])
    elif choices.density is not None:
        wanted = max(round(choices.density * len(suggestible)), choices.density > 0)
        for index in ranked:
            if len(selection.reasons) < wanted:
                selection.add([index])
    elif rule.literal:
        selection.add(index for index in ranked if document.words[index].strength >= rule.floor)
    else:
        _select_by_strength(selection, suggestible, ranked, rule)
    selection.add(sorted(occurrences(document, choices.always)))
    reasons = {index: reason for index, reason in selection.reasons.items() if index not in never}
    words = (
        replace(word, selected=index in reasons, reason=reasons.get(index, ""))
        if word.selected or index in reasons
        else word
        for index, word in enumerate(document.words)
    )
    return replace(document, words=tuple(words))


class _Selection:
    def __init__(self, links: Links) -> None:
        self.links = links
        self.reasons: dict[int, str] = {}
        """By selected word: why it came along, or nothing if it was chosen for itself."""

    def add(self, indices: Iterable[int]) -> None:
        for index in indices:
            self.reasons |= dict(self.links.companions(index, self.reasons))
            self.reasons[index] = ""

    def arrivals(self, index: int) -> list[int]:
        """The words that selecting this one would add. A longer chain is cut off."""
        return [i for i, _ in islice(self.links.companions(index, self.reasons), _LONGEST_CHAIN)]


def _select_by_strength(
    selection: _Selection, suggestible: Sequence[int], ranked: Sequence[int], rule: SelectionRule
) -> None:
    document = selection.links.document
    words, paragraphs = document.words, _paragraph_numbers(document)
    sizes = Counter(paragraphs[index] for index in suggestible)
    taken: Counter[int] = Counter()
    best: dict[int, Word] = {}
    for index in ranked:
        word, paragraph = words[index], paragraphs[index]
        # Scores, unlike estimated strengths, are not cut off at 1.
        bar = rule.threshold * best.setdefault(word.passage, word).score
        size = sizes[paragraph]
        if word.score < bar or word.strength < rule.floor or taken[paragraph] >= _most_words(size):
            continue
        arrivals = selection.arrivals(index)
        total = taken[paragraph] + len(arrivals)
        is_worth_it = sum(words[i].score for i in arrivals) >= _NEARLY * bar * len(arrivals)
        fits = total <= _most_words(size)
        if total < max(size, 2) and (not taken[paragraph] or (is_worth_it and fits)):
            selection.add([index])
            taken[paragraph] = total
    if ranked and not selection.reasons:
        leaving_some = (i for i in ranked if len(selection.arrivals(i)) < len(ranked))
        selection.add([next(leaving_some, ranked[0])])


def _most_words(size: int) -> int:
    """Half of a short line, but two words of three."""
    return min(max(2, size // 2), max(_FEW_WORDS, int(_SHARE_OF_A_PARAGRAPH * size)))


def _paragraph_numbers(document: Document) -> list[int]:
    gaps = (document.text[before.end : word.start] for before, word in pairwise(document.words))
    return [0, *accumulate(len(gap) > 1 and len(LINE_BREAK.findall(gap)) > 1 for gap in gaps)]


def _depending_on(never: set[int], links: Links) -> set[int]:
    """These words, and those that could not be selected without them."""
    barred, widened = set(never), set()
    for index in range(len(links.document.words)):
        if index in barred or links.negations.get(index) in barred:
            barred.add(index)
            if (phrase := links.phrases.get(index)) and phrase.words[0] not in widened:
                widened.add(phrase.words[0])
                barred.update(phrase.words)
    return barred
