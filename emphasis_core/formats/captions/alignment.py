"""Join timed words into running text, with the spaces and marks that stand between them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import regex

from emphasis_core.formats.captions.timing import Piece
from emphasis_core.text.passage import space_between
from emphasis_core.text.words import find_words

# After a difference, a word is sought this many characters ahead.
_REACH = 500
_NO_LETTER = r"[^\p{L}\p{N}\p{M}]"
# The end of a gap, which goes with the next word. The rest, such as a stop, goes with the last.
_OPENING = regex.compile(r"(?:\s+«\s*|\s\S*|[\p{Ps}\p{Pi}]*)\Z")


def aligned(words: Sequence[Piece], text: str, lack_marks: bool) -> tuple[list[Piece], list[int]]:
    """The words with the gaps that the text has, and the places in it where the two differ.

    A gap holds white space, and also punctuation if the words lack theirs, but never a letter.
    """
    gap = rf"{_NO_LETTER}{{0,40}}" if lack_marks else r"\s{0,40}"
    after, before = (regex.compile(f"{way}{gap}").match for way in ("", "(?r)"))

    def next_is(word: str, at: int) -> int:
        return text.find(word, at, at + len(_found(after(text, at))) + len(word))

    pieces, differences, done, is_lost = [Piece(" ")], [], 0, False
    words = [word for word in words if word.text.strip()]
    for word, following in zip_longest(words, words[1:], fillvalue=Piece("")):
        own, starts_word = word.text.strip(), word.text[0].isspace()
        start = next_is(own, done)
        lead = text[done:start]
        if start < 0 or (starts_word and start == done > 0 and not is_lost):
            is_lost, lead = True, _found(after(text, done))
            done, start = done + len(lead), text.find(own, done, done + _REACH)
            differences.append(min(done, len(text) - 1))
            if start >= 0 and next_is(following.text.strip(), start + len(own)) >= 0:
                lead = _found(before(text, 0, start))
            else:
                start = -1
        if is_lost and " " not in lead and (starts_word or _is_spaced(pieces[-1].text, own)):
            lead = " "
        closing = _OPENING.sub("", lead) if pieces[1:] else ""
        pieces[-1] = replace(pieces[-1], text=pieces[-1].text + closing)
        pieces.append(replace(word, text=lead.removeprefix(closing) + own))
        done, is_lost = (done, True) if start < 0 else (start + len(own), False)
    end = _found(before(text, done)).rstrip()
    pieces[-1] = replace(pieces[-1], text=pieces[-1].text + end)
    return pieces[1:], differences if text[done:].rstrip() == end else [*differences, done]


def spaced(groups: Sequence[Sequence[Piece]], are_segments: bool = False) -> list[Piece]:
    """With a space before each group that starts a word, and between segments in any script.

    A tool that cuts inside words tells their starts by a leading space, unless it gives none.
    """
    groups = [own for own in groups if own and own[0].text]
    has_spaces = not are_segments and any(own[0].text[0].isspace() for own in groups[1:])
    words = sum(len(find_words(piece.text)) for own in groups for piece in own)
    are_phrases = are_segments or words >= 2 * len(groups)
    pieces: list[Piece] = []
    for first, *rest in groups:
        last = pieces[-1].text if pieces else " "
        goes_on = has_spaces and not rest and " " not in first.text
        is_parted = are_phrases and not regex.match(_NO_LETTER, last[-1])
        if not goes_on and (is_parted or _is_spaced(last, first.text)):
            first = replace(first, text=f" {first.text}")
        pieces += [first, *rest]
    return pieces


def _found(match: regex.Match[str] | None) -> str:
    return match[0] if match else ""


def _is_spaced(before: str, after: str) -> bool:
    return (before[-1] + after[0]).isascii() or space_between(before[-1], after[0])
