"""What it costs to end a line between two boxes. A line with nothing in it would cost 0.6."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import regex

from emphasis_core.poster.boxes import Box
from emphasis_core.poster.hierarchy import BULLET, LEADS_ON

# A tie gives way only where no measure could hold it.
_TIED = 20.0
# A reader may take a hyphen at a line's end for one that is no part of the address.
_AT_AN_ADDRESSES_HYPHEN = 4.0
# A name or an offer is worth much size. That falls quickly past some width, which is in ems.
_IN_A_NAME, _WIDEST_NAME = 5.0, 7.5
# A long span must break somewhere, but its first word is often half of a name.
_CUTTING_A_SPAN, _AFTER_ITS_FIRST_WORD = 0.3, 0.7
_PAUSE = regex.compile(r"[\p{Terminal_Punctuation}—–…][\p{Pf}\p{Pe}]*$")
_SIGN = regex.compile(r"[\p{P}\p{Sm}]+")
_WORD = regex.compile(r"[\p{L}\p{N}]")
_NUMBER = regex.compile(r"\p{P}*\p{Sc}?\d[\d\W]*(?:\p{Latin}{1,2}\p{P}*)?")
_BARE_NUMBER = regex.compile(r"[\p{P}\p{Cf}+]*\d(?:[\d.,:]*\d)?")
_LAST_NUMBER = regex.compile(r"\d+[,;:]")
_DIGIT = regex.compile(r"\d")


def break_penalties(boxes: Sequence[Box]) -> list[float]:
    """For a break before each box, and after the last."""
    penalties = [0.0, *(_break_penalty(*pair) for pair in pairwise(boxes)), 0.0]
    for index in _ties(boxes):
        if 0 < index < len(boxes) and not boxes[index].follows_separator:
            penalties[index] += _TIED
    in_names = dict(enumerate(_name_penalties(boxes), start=1))
    # Where a line has no better place to break, the least of them is waived.
    usable = (n for n in in_names if penalties[n] < _TIED and _WORD.search(boxes[n].text))
    least = min((in_names[index] for index in usable), default=0)
    for index, cost in in_names.items():
        penalties[index] += max(cost - least, 0)
    return penalties


def ending_penalty(before: Box | None, last: Box) -> float:
    """For a line's last two boxes: a number alone, or the first word of a sentence left behind."""
    if before is None:
        return _TIED if _NUMBER.fullmatch(last.text) else 0.0
    return 0.8 if before.text[-1] in ".!?" and last.text[-1] not in ".!?" else 0.0


def _name_penalties(boxes: Sequence[Box]) -> Iterator[float]:
    """For each break. A name or an offer is words that the model joins, with capitals or figures.

    One word in it may be in lower case, as in Isle of Wight.
    """
    capital = [box.text != box.text.lower() for box in boxes]

    def continues_a_name(index: int) -> bool:
        before, box = boxes[index - 1 : index + 1]
        around = any(capital[max(index - 2, 0) : index]) and any(capital[index : index + 2])
        is_named = around and (capital[index - 1] or capital[index])
        return box.join > 0.5 and (is_named or bool(_DIGIT.search(before.text + box.text)))

    for is_name, group in groupby(range(1, len(boxes)), key=continues_a_name):
        first, *others = group
        name = boxes[first - 1 : first + len(others) + 1]
        width = sum(box.width / box.size for box in name)
        penalty = _IN_A_NAME * (_WIDEST_NAME / max(width, _WIDEST_NAME)) ** 4 if is_name else 0.0
        yield from (penalty * box.join**2 for box in name[1:])


def _ties(boxes: Sequence[Box]) -> Iterator[int]:
    """The boxes that must stay on one line with the box before them."""
    for index, box in enumerate(boxes):
        following = boxes[index + 1] if index + 1 < len(boxes) else None
        if not index and (_SIGN.fullmatch(box.text) or BULLET.match(f"{box.text} ")):
            yield 1
            continue
        if _SIGN.fullmatch(box.text):
            yield index
        if following and _opens_a_range(boxes[max(index - 2, 0) : index + 1], following):
            yield index + 1
        if following and _counts(box, following):
            yield index + 1
        if following and _is_numbered(box, following):
            yield index + 1
        if index and following and _links_numbers(boxes[index - 1], box, following):
            yield from (index, index + 1)


def _links_numbers(before: Box, box: Box, after: Box) -> bool:
    """As in "2 for 1" and "9 to 5"."""
    is_link = box.text.isalpha() and len(box.text) <= 4
    return is_link and bool(_BARE_NUMBER.fullmatch(before.text) and _NUMBER.fullmatch(after.text))


def _opens_a_range(before: Sequence[Box], after: Box) -> bool:
    """As in Mon–Fri, 10am-4pm and 7 pm – 9 pm."""
    if before[-1].text.endswith("–") and not after.gap:
        return True
    has_digits = any(_DIGIT.search(box.text) for box in before) and _DIGIT.search(after.text)
    return bool(has_digits) and before[-1].text[-1] in "-–~〜"


def _counts(box: Box, following: Box) -> bool:
    """Whether it is a number that needs the next word, as in "3 March" and not in "Room 4 is"."""
    belongs_on = not following.gap or following.join + 0.5 > box.join
    return belongs_on and bool(_BARE_NUMBER.fullmatch(box.text))


def _is_numbered(box: Box, following: Box) -> bool:
    """Whether the next is a number that can belong to nothing else, as in "March 3, 2027"."""
    return (
        box.text.istitle() and box.text.isalpha() and bool(_LAST_NUMBER.fullmatch(following.text))
    )


def _break_penalty(before: Box, after: Box) -> float:
    if not _WORD.search(unicodedata.normalize("NFKC", after.text)):
        return 1.0
    if _PAUSE.search(before.text) or after.follows_separator:
        return 0.0
    if not after.gap and before.text[-1] in "-/":
        if any("." in box.text[:-1] for box in (before, after)):
            return _AT_AN_ADDRESSES_HYPHEN if before.text[-1] == "-" else 0.3
        return 1.2
    leads_on = before.text.lower() in LEADS_ON
    # Words that a user has marked side by side are a phrase too, whatever the model makes of them.
    join = 1.0 if before.is_strong and after.is_strong else after.join
    cutting = _AFTER_ITS_FIRST_WORD if before.join < 0.5 else _CUTTING_A_SPAN
    return 0.35 + cutting * join**2 + 0.3 * leads_on + 0.15 * (not after.gap)
