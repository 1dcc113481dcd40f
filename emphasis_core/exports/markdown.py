"""CommonMark that reads back as the text itself, with exactly the selection in bold.

Only what a parser would read as syntax is escaped, so `first_name` and `#sale` stay as they are.
GitHub's tables and strikethrough count as syntax. A template's tag or an address keeps its
underscores even where they pair up, since with a backslash it would no longer work.
"""

import re
import string
import unicodedata
from collections.abc import Iterator

from emphasis_core.document import Document
from emphasis_core.exports.segments import phrases, without_controls
from emphasis_core.text.templates import TAG_OR_ADDRESS

# In a draft, control characters stand for our own markup, so that it is not escaped with the text.
_STARS, _AMPERSAND, _BACKSLASH = "\x01", "\x02", "\x03"
_OUR_MARKUP = str.maketrans({_STARS: "**", _AMPERSAND: "&", _BACKSLASH: "\\"})
_PUNCTUATION = string.punctuation + _STARS + _AMPERSAND + _BACKSLASH

# White space that a parser would trim, or would take for a line end.
_LOST_SPACE = re.compile(r"^[^\S\n]|[^\S\n]$|\r|\A\n+|(?<!\n)\n+\Z", re.MULTILINE)
_LINE_BREAKS = re.compile(r"\n+")
_SYNTAX = re.compile(
    rf"""\\(?=[\n{re.escape(_PUNCTUATION)}]) | &(?=\#?\w+;)
      | ^[-+*](?=[ \t]|$) | ^\#(?=\#{{0,5}}(?:[ \t]|$)) | ^> | ^~{{3,}}  # Blocks
      | ^\d{{1,9}}(?P<number_end>[.)])(?=[ \t]|$)
      | ^(?=[-=:|_ \t]+$)(?:_+|.)  # A rule, a heading's underline or a table's
      | ^<(?=[A-Za-z/!?])
      | \*{{2,}} | \*(?={_STARS}) | (?<={_STARS})\*""",
    re.MULTILINE | re.VERBOSE,
)
# `<<First name>>` is a mail merge's field.
_TAG_START = re.compile(r"(?!(?<=<)<[\w ]+>>)<(?=[A-Za-z/!?]|[^\s<>]*@[\w.-]+>)")
# Mailchimp's tag would read as italics, but escaped it would no longer be filled in.
_MERGE_TAG = re.compile(r"(?<!\*)\*\|[\w:]+\|\*(?!\*)")


def to_markdown(document: Document) -> str:
    draft = _draft(document)
    written = list(draft)
    for place in set(_syntax(draft)):
        written[place] = "\\" + draft[place]
    return "".join(written).translate(_OUR_MARKUP)


def _draft(document: Document) -> str:
    """The text with its bold, its hard breaks and its entities, but with nothing escaped."""
    text = without_controls(document.text)
    written = list(text)
    for breaks in _LINE_BREAKS.finditer(text):
        if len(breaks[0]) != 2:  # Two make a new paragraph; any other number needs hard breaks.
            written[breaks.start() : breaks.end()] = [f"{_BACKSLASH}\n"] * len(breaks[0])
    for space in _LOST_SPACE.finditer(text):
        written[space.start() : space.end()] = map(_entity, space[0])
    spans = phrases(document)
    for start, end in spans:
        for inside, outside in ((start, start - 1), (end - 1, end)):
            if 0 <= outside < len(text) and _blocks_bold(written[inside][-1], text[outside]):
                written[outside] = _entity(text[outside])
    for start, end in spans:
        written[start] = _STARS + written[start]
        written[end - 1] += _STARS
    return "".join(written)


def _syntax(draft: str) -> Iterator[int]:
    """The places of the signs that must be escaped."""

    def places(pattern: str, start: int = 0) -> list[int]:
        return [found.start() for found in re.compile(pattern, re.M).finditer(draft, start)]

    for found in _SYNTAX.finditer(draft):
        yield from range(*found.span("number_end" if found["number_end"] else 0))
    if draft.count("`") > 1:
        yield from places("`")
    if "[" in draft:
        yield from places(r"\](?=\()", draft.index("["))
    if "]:" in draft:  # It could define a link.
        yield from places(r"^\[")
    # An HTML tag needs an end, but one with an attribute might find it in a text that follows.
    last_end = max(draft.rfind(">"), draft.rfind("="))
    yield from (tag.start() for tag in _TAG_START.finditer(draft) if tag.start() < last_end)
    for bold in re.finditer(f"{_STARS}.*?{_STARS}", draft):
        yield from (place for place in range(*bold.span()) if draft[place] == "*")
    for sign, kept_in in (("*", _MERGE_TAG), ("_", TAG_OR_ADDRESS)):
        verbatim = {place for found in kept_in.finditer(draft) for place in range(*found.span())}
        yield from set(_paired(draft, sign)) - verbatim
    yield from _paired(draft, "~")


def _paired(draft: str, sign: str) -> Iterator[int]:
    """The places of the delimiter runs that could open or close emphasis with another."""
    padded = f" {draft} "
    runs = [range(*run.span()) for run in re.finditer(f"[{sign}]+", draft)]
    opening = [run for run in runs if _flanks(padded[run.stop + 1], padded[run.start], sign)]
    closing = [run for run in runs if _flanks(padded[run.start], padded[run.stop + 1], sign)]
    if opening and closing:
        yield from (place for run in opening if run.start < closing[-1].start for place in run)
        yield from (place for run in closing if run.start > opening[0].start for place in run)


def _flanks(inside: str, outside: str, sign: str) -> bool:
    """CommonMark's flanking rule, given the characters on the two sides of a delimiter run."""
    if inside in " \t\n":
        return False
    is_word_edge = outside.isspace() or _is_punctuation(outside)
    return is_word_edge or (sign != "_" and inside not in _PUNCTUATION)


def _blocks_bold(inside: str, outside: str) -> bool:
    """`**50%**today` is not bold: a mark inside the stars needs a mark or a space outside them.

    An entity starts and ends with a mark, so writing the outer character as one mends it.
    """
    # Older parsers, such as GitHub's, take no symbol beyond ASCII for punctuation.
    is_word_edge = outside in string.punctuation + string.whitespace
    is_word_edge |= unicodedata.category(outside).startswith(("P", "Zs"))
    return _is_punctuation(inside) and not is_word_edge


def _is_punctuation(character: str) -> bool:
    """To CommonMark, symbols are punctuation too. A combining mark is not."""
    return character in _PUNCTUATION or unicodedata.category(character)[0] in "PS"


def _entity(character: str) -> str:
    return f"{_AMPERSAND}#{ord(character)};"
