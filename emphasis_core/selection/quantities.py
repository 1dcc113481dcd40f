"""Find dates, times, and quantities with their units."""

import re
from collections.abc import Iterator, Sequence

import regex

from emphasis_core.text.grammar import FUNCTION_WORDS, fold, word_set

_MONTHS = word_set("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
""")
_WEEKDAYS = word_set("""
    monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thurs fri sat sun
""")
# Each word is written as a letter, so that a pattern of words is a regular expression.
_LETTERS = {
    "M": _MONTHS,
    "W": _WEEKDAYS,
    "T": word_set("am pm a.m p.m o'clock noon midnight sharp gmt utc est pst cet"),
    "S": word_set("hundred thousand million billion trillion dozen bn"),
    "s": word_set("""
        two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
        sixty seventy eighty ninety
    """),
    "1": word_set("one half"),
    "D": word_set("second minute hour day week month year price"),
    "Q": word_set("square sq cubic business working calendar fl fluid metric degrees percentage °"),
    "%": word_set("% percent $ € £ ¥"),
    "O": word_set("off"),
    "r": word_set("to - – x ×"),
    "o": word_set("of"),
    "p": word_set("per /"),
    ",": word_set(","),
}
_BY_WORD = {word: letter for letter, words in _LETTERS.items() for word in words}
# A is an amount that holds its unit, as $5 does, and P a percentage: `up 23% to $4M` is no range.
# N is any other number, Y a year, and G a group of three digits. w is a word that a number may
# count, and C is a capitalised one.
_NUMBER = r"(?:%?[NYGAP]G{0,5}|s{1,2})S{0,2}"
_DATE = r"(?:W,?)?(?:MN(?:rN)?|N(?:rN)?o?M)(?:,?Y)?|MY|WN(?![wCDT])"
_TIME = r"[NAs]T{0,2}r[NAs]T{1,2}|[NAs1]T{1,2}"
_AMOUNT = r"(?:A(?:rA)?|P(?:rP)?|%[NYG]G{0,5})S{0,2}(?:p[wD]|O)?"
_COUNT = rf"{_NUMBER}(?:r{_NUMBER})?(?:%|Q{{0,2}}[wCDQ])?(?:p[wD]|O)?|1(?:[DO]|S[wD]?)"
_PATTERNS = [
    ("date", re.compile(_DATE)),
    ("time", re.compile(_TIME)),
    ("quantity", re.compile(rf"{_AMOUNT}|Y(?![DS%])|{_COUNT}")),
    ("name", re.compile(r"(?<=.)C[NG](?![wDMT%])")),  # Gate 12
]
_BARE_NUMBER = regex.compile(r"\d[\d.,:/–-]*(?:st|nd|rd|th|k|m)?")
_AMOUNT_WITH_UNIT = regex.compile(r"\p{Sc}\d.*|\d.*")


def find_quantities(line: Sequence[str]) -> Iterator[tuple[str, range]]:
    """What each is, and its range of indices into one line's words."""
    letters = "".join(map(_letter, line))
    for kind, pattern in _PATTERNS:
        for found in pattern.finditer(letters):
            if len(found[0]) > 1:
                yield kind, range(*found.span())
        if kind != "quantity":  # In `May 5 brings rain`, the 5 counts nothing.
            letters = pattern.sub(lambda found: "." * len(found[0]), letters)


def _letter(word: str) -> str:
    folded = fold(word).removesuffix(".") or "."
    if letter := _BY_WORD.get(folded):
        return letter
    if word.isalpha() or not _AMOUNT_WITH_UNIT.fullmatch(folded):
        counts = word[0].isalpha() and folded not in FUNCTION_WORDS
        return ("C" if word[0].isupper() else "w") if counts else "."
    if not _BARE_NUMBER.fullmatch(folded):
        return "P" if folded.endswith("%") else "A"
    is_year = len(word) == 4 and word.isdigit() and word[:2] in ("19", "20")
    return "Y" if is_year else "G" if len(word) == 3 and word.isdigit() else "N"
