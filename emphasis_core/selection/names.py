"""Find names of several words, which a selection must not cut in half."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from emphasis_core.text.letter_case import SENTENCE_ENDS
from emphasis_core.text.sentences import LINE_BREAK

_LONGEST_NAME = 4

# Where capitals say nothing (a title, a sentence's first word), these still mark a name.
_NAME_STARTS = frozenset({"san", "los", "las", "st.", "saint", "mt.", "mr.", "mrs.", "ms.", "dr."})
_KNOWN_NAMES = frozenset(
    tuple(name.split())
    for name in (
        *(
            f"new {place}"
            for place in ("york", "zealand", "orleans", "jersey", "mexico", "delhi", "england")
        ),
        *(f"united {place}" for place in ("states", "kingdom", "nations")),
        *(f"south {place}" for place in ("africa", "america", "korea")),
        "north america",
        "hong kong",
        "buenos aires",
        "cape town",
        "costa rica",
        "puerto rico",
        "sri lanka",
        "tel aviv",
        "black friday",
    )
)
_NEVER_IN_A_NAME = frozenset({"I", "I'm", "I'll", "I've", "I'd", "I’m", "I’ll", "I’ve", "I’d"})
# A title leaves these in lower case, so they do not show that capitals are meaningful.
_MINOR_WORDS = frozenset(
    {
        "a",
        "an",
        "and",
        "as",
        "at",
        "but",
        "by",
        "for",
        "from",
        "in",
        "of",
        "on",
        "or",
        "the",
        "to",
        "with",
    }
)


def find_names(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[range]:
    """Ranges of indices into one passage's words. Capitals find most names; a short list helps."""
    words = [text[start:end] for start, end in spans]
    lowered = [word.lower().removesuffix("'s").removesuffix("’s") for word in words]
    for index in range(len(words) - 1):
        pair = (lowered[index], lowered[index + 1])
        if pair in _KNOWN_NAMES or (pair[0] in _NAME_STARTS and pair[1].isalpha()):
            yield range(index, index + 2)
    if not any(word.islower() and word not in _MINOR_WORDS for word in words):
        return

    def is_capitalised_by_choice(index: int) -> bool:
        word = words[index]
        if not word[0].isupper() or word in _NEVER_IN_A_NAME or index == 0:
            return False
        gap = text[spans[index - 1][1] : spans[index][0]]
        return words[index - 1] not in SENTENCE_ENDS and not LINE_BREAK.search(gap)

    for capitalised, group in groupby(range(len(words)), key=is_capitalised_by_choice):
        run = list(group)
        if capitalised and 2 <= len(run) <= _LONGEST_NAME:
            yield range(run[0], run[-1] + 1)
