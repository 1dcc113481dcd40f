"""The roles of words. A model tells the others; details are syntax, and are found here."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Literal

import regex

from emphasis_core.text.sentences import LINE_BREAK
from emphasis_core.text.words import Span, is_punctuation

Role = Literal["body", "attribution", "detail", "label"]

_HANDLE = regex.compile(r"@\w[\w.]*")
_HASHTAG = regex.compile(r"#\p{L}\w*")
_MAY_BE_AN_ADDRESS = regex.compile(r"\w\.\p{L}{2}|://")


def find_details(text: str, words: Sequence[Span]) -> Iterator[int]:
    """The indices of addresses and handles anywhere, and of the hashtags that end a line."""
    ends_line, following = True, len(text)
    for index in reversed(range(len(words))):
        start, end = words[index]
        word = text[start:end]
        ends_line = ends_line or bool(LINE_BREAK.search(text, end, following))
        if word.isalnum():
            ends_line = False
        elif _is_address(word) or (ends_line and _HASHTAG.fullmatch(word)):
            yield index
        elif not is_punctuation(word):
            ends_line = False
        following = start


def _is_address(word: str) -> bool:
    if _HANDLE.fullmatch(word):
        return True
    return bool(_MAY_BE_AN_ADDRESS.search(word) and _link_finder().test(word))


@cache
def _link_finder() -> Any:
    from linkify_it import LinkifyIt
    from linkify_it.tlds import TLDS

    return LinkifyIt().tlds(TLDS)
