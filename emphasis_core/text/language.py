"""Tell the user when a text is plainly not what the models were trained on."""

import regex

_LETTER = regex.compile(r"\p{L}")
_LATIN = regex.compile(r"\p{Latin}")

ENGLISH = "en"
ENGLISH_ONLY = "The models were trained on English, so scores for this text may mean little."


def language_notices(text: str) -> tuple[str, ...]:
    """Judged by script alone: a few words are too few to tell French from English."""
    if text.isascii() or len(_LATIN.findall(text)) >= 0.7 * len(_LETTER.findall(text)):
        return ()
    return (ENGLISH_ONLY,)
