"""Find names of several words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from emphasis_core.errors import explaining_missing_packages
from emphasis_core.text.grammar import FUNCTION_WORDS, NAME_PARTICLES, fold, word_set
from emphasis_core.text.letter_case import SENTENCE_ENDS

_LONGEST_NAME = 5
# Each word is written as a letter: C is capitalised, and p is a particle such as `of`.
_CAPITALISED = re.compile(r"C(?:p{0,2}C)+")

# Where capitals say nothing, as in a title, these still mark a name.
_FIRST_PARTS = word_set("san santa los las cape united saint st. mt. mr. mrs. ms. dr. prof.")
_NAMED_DAY = re.compile(
    r"(black|cyber|good|easter|palm) (mon|fri|sun)day|(christmas|year's) (eve|day)|new year('s)?"
    r"|(\w+'s|boxing|labou?r|memorial|independence|earth) day"
)
# A sentence's first word has a capital anyway. These are not part of a name that follows them.
_OPENING_VERBS = word_set("""
    ask book bring buy call celebrate come dear discover enjoy explore find follow get happy hear
    hello join love make meet read see shop take tell thank thanks try use visit watch welcome win
""")


def find_names(line: Sequence[str], capitals_tell: bool) -> Iterator[range]:
    """Ranges of indices into one line's words. Capitals do not tell in a text that is all title."""
    folded, places = list(map(fold, line)), _places()
    for index in range(len(line) - 1):
        first, second = folded[index], folded[index + 1]
        if _NAMED_DAY.fullmatch(f"{first} {second}") or (
            first in _FIRST_PARTS and second.isalpha() and second not in FUNCTION_WORDS
        ):
            yield range(index, index + 2)
        for place in places.get(first, ()):
            if [word.removesuffix("'s") for word in folded[index : index + len(place)]] == place:
                yield range(index, index + len(place))
    if capitals_tell:
        letters = "".join(_letter(line, folded, index) for index in range(len(line)))
        for run in _CAPITALISED.finditer(letters):
            if run[0].count("C") <= _LONGEST_NAME:
                yield range(*run.span())


def _letter(line: Sequence[str], folded: Sequence[str], index: int) -> str:
    word = line[index]
    if word in NAME_PARTICLES or word == "&":
        return "p"
    if not word[0].isupper():
        return "."
    opens = index == 0 or line[index - 1] in SENTENCE_ENDS or not line[index - 1][0].isalnum()
    is_plain = folded[index] in FUNCTION_WORDS or folded[index] in _OPENING_VERBS
    if folded[index].split("'")[0] == "i" or (opens and is_plain):
        return "."
    # `Secrets of Paris` is no name, but `Bank of England` in mid-sentence is.
    return "." if opens and "".join(line[index + 1 : index + 2]) in ("of", "the") else "C"


@cache
def _places() -> dict[str, list[list[str]]]:
    """The time zone database's cities and countries of several words, by their first word."""
    with explaining_missing_packages("Selection"):
        data = files("tzdata")
    zones = (zone.rpartition("/")[2] for zone in data.joinpath("zones").read_text("utf-8").split())
    countries = re.findall(
        r"^[A-Z]{2}\t(.*)", data.joinpath("zoneinfo/iso3166.tab").read_text("utf-8"), re.MULTILINE
    )
    places: dict[str, list[list[str]]] = {}
    for name in {*zones, *countries}:
        if (words := fold(name).replace("_", " ").split())[1:]:
            places.setdefault(words[0], []).append(words)
    return places
