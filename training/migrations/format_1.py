"""Bold lines, read as they were for runs of format 1, whose words spaCy found.

A run is tied to its texts' tokens, and its finished folds hold a score for each. A file whose words
ICU finds differently would no longer fit its own run, so such a run resumes with this reader.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import regex

from emphasis_core.files import read_text
from emphasis_core.text.letter_case import SENTENCE_ENDS
from emphasis_core.text.passage import MAX_PASSAGE_BYTES
from emphasis_core.text.splitting import MAX_PASSAGE_WORDS, TypedPassage
from emphasis_core.text.tokens import typed_tokens
from emphasis_core.text.words import Span, straighten
from training.data.bold import single_spaced, to_examples
from training.data.example import Example

_ITEM = re.compile(r"(\*\*)|\\([^\w\s]|_)|(.)")
_RUN = regex.compile(r"[^\s\p{Cc}\u200b\ufeff]+")
_LONGEST_RUN_FOR_SPACY = 80
_PLAIN_WORDS = r"(?:https?://|www\.)\S+|\w+(?:['-]\w+)*|\W"
_INSIDE_A_WORD = r"""(?x) (?<=\w)(?=\w) | (?<=\w)(?=['-]\w) | (?<=\w['-])(?=\w)
  | (?<=(?<!\w)[\#@])(?=\w) | (?<=\p{Sc})(?=\d) | (?<=\d)(?=%)"""
_BETWEEN_WORDS = r"""(?x) (?<=[<>"()\[\]{}*…—。，、！？]) | (?=[<>"()\[\]{}*…—。，、！？])
  | (?<=\d%)(?=\p{L}) | (?<=\p{L})(?=[!;]) | (?<=[!;])(?=\p{L}) | (?=\p{Extended_Pictographic})"""


def read_bold_lines_as_format_1(path: Path) -> list[Example]:
    markings = defaultdict(list)
    for text, bold in map(_parse, read_text(path).split("\n")):
        markings[text].append(bold)
    return list(to_examples({t: m for t, m in markings.items() if any(map(any, m))}, _split))


def _parse(line: str) -> tuple[str, list[bool]]:
    text, flags, bold = "", [], False
    for stars, escaped, plain in _ITEM.findall(line):
        bold ^= bool(stars)
        text += escaped or plain
        if not stars:
            flags.append(bold)
    return single_spaced(text, flags)


def _split(text: str) -> list[TypedPassage]:
    words, passages = list(_find_words(text)), []
    while words:
        count = _words_to_take([typed_tokens(text, w) for w in words[: MAX_PASSAGE_WORDS + 1]])
        passages.append(TypedPassage.of(text, words[:count]))
        words = words[count:]
    return passages


def _words_to_take(words: list[list[str]]) -> int:
    sizes = accumulate(len(" ".join(word).encode()) + 1 for word in words[:MAX_PASSAGE_WORDS])
    fitting = max(1, sum(size <= MAX_PASSAGE_BYTES for size in sizes))
    last_end, ended = 0, False
    for count, word in enumerate(words[:fitting], start=1):
        ended = word[-1] in SENTENCE_ENDS or (ended and word[-1] in set("”’)]"))
        last_end = count if ended else last_end
    return last_end if last_end and fitting < len(words) else fitting


def _find_words(text: str) -> Iterator[Span]:
    for found in _RUN.finditer(straighten(text)):
        run, cuts = found[0], _starts(_PLAIN_WORDS, found[0])
        if len(run) <= _LONGEST_RUN_FOR_SPACY:
            cuts = {token.idx for token in _tokenizer()(run) if not run.isalnum()}
            cuts = (cuts | _starts(_BETWEEN_WORDS, run)) - _starts(_INSIDE_A_WORD, run)
        for start, end in pairwise(sorted(cuts & _starts(r"\X", run) | {0, len(run)})):
            yield Span(found.start() + start, found.start() + end)


def _starts(pattern: str, run: str) -> set[int]:
    return {match.start() for match in regex.finditer(pattern, run)}


@cache
def _tokenizer() -> Any:
    import spacy

    return spacy.blank("en").tokenizer
