"""Compare words as a reader does, whatever their letter case, style or invisible characters."""

import unicodedata

import regex

from emphasis_core.text.words import straighten

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_GREEK_ACCENTS = regex.compile(r"(?<=\p{Greek})\p{M}+")


def caseless(word: str) -> str:
    """Unicode's NFKC_Casefold. Turkish pairs I with ı and İ with i, so all four become i."""
    if word.isascii():
        return word.lower()
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", straighten(word))).casefold()
    return unicodedata.normalize("NFKC", folded.replace("i\u0307", "i").replace("ı", "i"))


def search_key(word: str) -> str:
    """Greek capitals drop their accents, so those do not count either. Only ή, "or", keeps its."""
    spelt = caseless(word)
    if spelt.isascii() or spelt == "ή":
        return spelt
    return unicodedata.normalize("NFC", _GREEK_ACCENTS.sub("", unicodedata.normalize("NFD", spelt)))
