"""Tokens are what models score: words, cut where the corpus cuts them (`do` + `n't`).

Typed words and the corpus's Treebank tokens are both brought to one spelling here. In that
spelling a quotation mark is curly, which records whether it opens or closes.
"""

import unicodedata
from functools import lru_cache

import regex

from emphasis_core.text.words import Span, straighten

# A model reads this much of a token. The rest of a longer one is an address or a held-down key.
_LONGEST_TOKEN = 48

CLITIC = r"(?:n't|'s|'re|'ve|'ll|'d|'m)"
_CUT = regex.compile(
    rf"""(?<=\w)(?={CLITIC}+$) | (?<=^can)(?=not$) | (?<=^got)(?=ta$) | (?<=^(?:gon|wan))(?=na$)
       | (?<=^\p{{Sc}})(?=\d) | (?<=\d)(?=%$)""",
    regex.VERBOSE | regex.IGNORECASE,
)
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cc}\s]")
_DASHES = str.maketrans({"—": "--", "–": "--", "‐": "-"})
_TREEBANK = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": "“",
    "''": "”",
    "`": "‘",
    "'": "’",
    **{quote: quote for quote in "“”‘’"},
}
_OPENING = {'"': "“", "'": "‘"}
_CLOSING = {'"': "”", "'": "’"}


def typed_tokens(text: str, word: Span) -> list[str]:
    """The tokens of one word of a typed text."""
    spelling = _respell(text[word.start : word.end])
    if spelling in _OPENING:
        before = text[max(word.start - 1, 0) : word.start]
        opens = not before or before.isspace() or before in "([{“‘—"
        return [(_OPENING if opens else _CLOSING)[spelling]]
    return list(_cut(spelling))


def treebank_token(token: str) -> str:
    """A token of a corpus file, in the spelling that `typed_tokens` gives."""
    return _TREEBANK.get(token) or _respell(token)


@lru_cache(maxsize=50_000)
def _cut(spelling: str) -> tuple[str, ...]:
    return tuple(_CUT.split(spelling))


def _respell(word: str) -> str:
    word = straighten(word[:_LONGEST_TOKEN])
    if not word.isascii():
        word = _INVISIBLE.sub("", unicodedata.normalize("NFKC", word)).translate(_DASHES)
    return word[:_LONGEST_TOKEN] or "\ufffd"
