"""Fit a selection to a document's structure: its lists, its navigation and its placeholders."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from statistics import median

import regex

from emphasis_core.document import Document
from emphasis_core.formats.paragraph import Paragraph, overlaps
from emphasis_core.formats.text import Text
from emphasis_core.selection.pins import stranded, with_reasons, with_signs
from emphasis_core.selection.spans import Links
from emphasis_core.text.words import Span

# A template's prompt, as in `[Your name]`, and the filler that stands in for a paragraph.
_PLACEHOLDER = regex.compile(r"(?is)\[[^\[\]]*+\]|<\p{L}[^<>]*+>|\blorem ipsum dolor\b.*")
# A list is emphasised if its median item is at least this strong, as a share of its best item.
_EVEN_LIST = 0.5


def fit_to_structure(
    text: Text, document: Document, evens_lists: bool, bar_scale: float = 1.0
) -> Document:
    """Navigation and placeholders get nothing. With `evens_lists`, all items get bold or none do.

    Words that the user has named with `always` stay.
    """
    words, quiet = document.words, set[int]()
    lists: dict[object, list[list[int]]] = {}
    for paragraph, indices, offset in _paragraphs(text, document):
        spans = _not_prose(paragraph)
        for index in indices if spans else ():
            if overlaps(spans, words[index].start - offset, words[index].end - offset):
                quiet.add(index)
        body = [i for i in indices if words[i].role == "body" and not words[i].is_punctuation]
        if paragraph.in_list and (item := [i for i in body if i not in quiet]):
            lists.setdefault(paragraph.in_list, []).append(item)
    before = {index: word.reason for index, word in enumerate(words) if word.selected}
    lists = {key: items for key, items in lists.items() if evens_lists and items[1:]}
    if not lists and quiet.isdisjoint(before):
        return document
    links, reasons = Links.of(document), dict(before)
    for items in () if document.literal else lists.values():
        if (added := _for_plain_items(items, links, before, _EVEN_LIST * bar_scale)) is None:
            quiet.update(index for item in items for index in item)
        reasons |= added or {}
    pinned = {index for index in before if words[index].pinned}
    kept = pinned.union(*(links.companions(index, pinned, whole=False) for index in pinned))
    reasons = {i: reason for i, reason in reasons.items() if i not in quiet or i in kept}
    # A negation that heads a list, as in `Do not:`, does not stay bold without its items.
    for negation in stranded(links, before.keys() - reasons.keys(), reasons) - kept:
        del reasons[negation]
    return with_signs(with_reasons(document, reasons), links, before.keys() ^ reasons.keys())


def _for_plain_items(
    items: Sequence[Sequence[int]], links: Links, selected: dict[int, str], evenness: float
) -> dict[int, str] | None:
    """The best span of each item that has no bold yet, or None if the list is to have none."""
    words, added = links.document.words, dict[int, str]()
    plain = [item for item in items if selected.keys().isdisjoint(item)]
    bests = [max(words[index].message for index in item) for item in items]
    if len(plain) == len(items) or median(bests) < evenness * max(bests):
        return None if plain else added
    for item in plain:
        if free := [index for index in item if not words[index].barred]:
            added |= links.companions(max(free, key=lambda i: words[i].message), selected)
    # Bold from end to end makes nothing stand out.
    is_all_bold = all(index in selected or index in added for item in items for index in item)
    return None if is_all_bold else added


def _not_prose(paragraph: Paragraph) -> Sequence[Span]:
    if paragraph.is_prompt or paragraph.is_only_links:
        return [Span(0, len(paragraph.text))]
    return [Span(*found.span()) for found in _PLACEHOLDER.finditer(paragraph.text)]


def _paragraphs(text: Text, document: Document) -> Iterator[tuple[Paragraph, range, int]]:
    """Each with the indices of its words, and its offset in the text."""
    starts, offset = [word.start for word in document.words], 0
    for paragraph in text.paragraphs:
        end = offset + len(paragraph.text)
        yield paragraph, range(bisect_left(starts, offset), bisect_left(starts, end)), offset
        offset = end + len(text.separator)
