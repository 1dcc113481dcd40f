"""Tell a line that says when. The names of days and months come from ICU."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache

import regex
from icu4py.messageformat import MessageFormat

from emphasis_core.text.words import fold

_DAY_OR_TIME = regex.compile(
    r"\d++(?:st|nd|rd|th|h\d*|[ap]m|(?:[:./-]\d++)++(?:[ap]m)?)(?:[-–].+)?|[ap]\.?m|[年月日時时点]"
)
_RELATIVE = {"this", "next", "every", "today", "tonight", "tomorrow", "noon", "midnight"}


def is_date(words: Sequence[str], language: str) -> bool:
    """Half of its words at least are a date's. One alone may be a name's, as in Black Friday."""
    names = _calendar("en") | _calendar(language) | _RELATIVE
    folded = [fold(word).rstrip(".") for word in words]
    named = sum(word in names or bool(_DAY_OR_TIME.fullmatch(word)) for word in folded)
    count = named + sum(word.replace("–", "").isdigit() for word in folded)
    return named > 0 and (count == len(words) or count >= max(2, len(words) / 2))


@cache
def _calendar(language: str) -> frozenset[str]:
    # The firsts of a year's months fall on all seven days of the week.
    days = [datetime(2001, month, 1, 12) for month in range(1, 13)]
    names = MessageFormat("{day, date, EEEE EEE MMMM MMM}", language)
    spelt = (name for day in days for name in names.format({"day": day}).split())
    return frozenset(fold(name).rstrip(".") for name in spelt)
