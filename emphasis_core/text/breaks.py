"""Where a line of a poster or a caption may break."""

import regex
from icu4py.breakers import LineBreaker, WordBreaker

from emphasis_core.text.words import break_positions

_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_HANGUL = regex.compile(r"\p{Hangul}")
_BETWEEN_LOAN_WORDS = regex.compile(r"(?<=\p{scx=Katakana}{4})\p{Katakana}\p{scx=Katakana}{3}")
# ICU would break inside a range of numbers, and between a closing quote and its Korean particle.
_UNBROKEN = regex.compile(r"(?<=\d[-–/])\d|(?<=[\p{Pe}\p{Pf}])\p{Hangul}")


def find_breaks(text: str) -> list[int]:
    """Unicode lets a line break between any two Chinese characters; here it must also end a word.

    Japanese and Korean keep a word with its particles. A long compound in katakana may be parted.
    """
    phrased = "ko" if _HANGUL.search(text) else "ja" if _KANA.search(text) else None
    locale = f"{phrased}@lw=phrase" if phrased else "en"
    allowed = set(break_positions(LineBreaker(text, locale)))
    # To the word breaker, a mark of direction belongs to the space before it.
    after_spaces = (place for place in allowed if text[place - 1].isspace())
    return [
        place
        for place in sorted({*break_positions(WordBreaker(text, "en")), *after_spaces})
        if (place in allowed and not _UNBROKEN.match(text, place))
        or _BETWEEN_LOAN_WORDS.match(text, place)
    ]
