"""Capitals as a language writes them. These are ICU's rules, which icu4py does not expose."""

import unicodedata

import regex

_GREEK_WORD = regex.compile(r"(?:\p{Greek}\p{M}*)+")
# An accent that parted two vowels leaves a diaeresis on the second, as in τσάι, ΤΣΑΪ.
_PARTED_VOWELS = regex.compile(r"(?i)([αεηιουω]\p{M}*[\u0300\u0301\u0342]\p{M}*[ιυ])(?!\p{M})")
_GREEK_ACCENTS = regex.compile(r"[\u0300\u0301\u0304\u0306\u0313\u0314\u0342]")
_KEPT_DOT = regex.compile(r"(?<=\p{Soft_Dotted}\p{M}*)\u0307")


def in_capitals(text: str, language: str) -> str:
    if language in ("tr", "az"):
        text = text.replace("i", "İ")
    elif language == "hy":
        text = text.replace("և", "եվ")
    elif language == "lt":
        text = _KEPT_DOT.sub("", text)
    return _GREEK_WORD.sub(_unaccented, text).upper()


def _unaccented(word: regex.Match[str]) -> str:
    """Only ή, which means "or", keeps its accent."""
    letters = unicodedata.normalize("NFD", word[0])
    if letters.lower() != "η\u0301":
        letters = _GREEK_ACCENTS.sub("", _PARTED_VOWELS.sub("\\1\u0308", letters))
    return unicodedata.normalize("NFC", letters)
