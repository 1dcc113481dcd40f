"""Look at the pages of a deck or a Word file, and lock what is not their running text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from statistics import median_high

from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.text.plurals import counted

# Neither format marks code, so it is told by its typeface.
MONOSPACED = re.compile(r"courier|consol|menlo|monaco|typewriter|\bmono\b|\bcode\b", re.IGNORECASE)

_PAGES_OF_A_REPEAT = 3
_ALWAYS_SMALL_POINTS = 8
_SMALL_SHARE = 0.82  # 9 points among 11 are small print, and 10 among 12 are not.


class LeftAlone(Enum):
    """Why a paragraph gets no emphasis. Each value follows a count of paragraphs."""

    REPEATED = "repeated from page to page"
    SMALL_PRINT = "of small print"
    TABLE_HEADER = "in table headers"
    INHERITS_BOLD = "in a bold style"
    LOCKED = "of code, tags, fields or form controls"
    HIDDEN = "hidden"
    TEXT_BOX = "in text boxes"
    EQUATION = "in a shape with equations"


@dataclass(frozen=True)
class PagedParagraph:
    """A paragraph on its page."""

    paragraph: Paragraph
    page: int
    points: float
    """The size of its largest type."""
    reason: LeftAlone | None = None


def running_text(
    printed: Sequence[PagedParagraph], counts: Counter[LeftAlone], body_points: float
) -> list[Paragraph]:
    """Every paragraph, with those locked that are to be left alone. `counts` gains the reasons.

    Type of `body_points` or more is never small print.
    """
    repeats = _repeats(printed)
    sizes = [each.points for each in printed if not each.reason and _wording(each) not in repeats]
    usual, largest = median_high(sizes or [0]), max(sizes, default=0)

    def reason_for(each: PagedParagraph) -> LeftAlone | None:
        if each.reason:
            return each.reason
        if each.paragraph.locked and not each.paragraph.has_free_words:
            return LeftAlone.LOCKED
        if _wording(each) in repeats:
            return LeftAlone.REPEATED
        is_tiny = each.points <= _ALWAYS_SMALL_POINTS < largest
        is_small = each.points < body_points and each.points <= _SMALL_SHARE * usual
        return LeftAlone.SMALL_PRINT if is_tiny or is_small else None

    reasons = list(map(reason_for, printed))
    counts.update(filter(None, reasons))
    return [
        each.paragraph.all_locked() if reason else each.paragraph
        for each, reason in zip(printed, reasons, strict=True)
    ]


def left_alone_notices(counts: Counter[LeftAlone], diagrams: int) -> Iterable[str]:
    if listed := "; ".join(f"{n:,} {reason.value}" for reason, n in counts.most_common() if n):
        yield f"Paragraphs left alone: {listed}."
    if diagrams:
        yield f"The text of {counted(diagrams, 'SmartArt graphic')} is left alone."


def _repeats(printed: Sequence[PagedParagraph]) -> set[str]:
    """What stands on three pages, or on both of two."""
    pages = defaultdict(set)
    for each in printed:
        pages[_wording(each)].add(each.page)
    enough = 2 if len({each.page for each in printed}) == 2 else _PAGES_OF_A_REPEAT
    return {wording for wording, own in pages.items() if len(own) >= enough}


def _wording(printed: PagedParagraph) -> str:
    """Without its fields, since a page's number differs from page to page."""
    return " ".join(printed.paragraph.free_text.casefold().split())
