"""Sort a text by its roles: what leads, what supports it, who said it, and the small print."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import regex

from emphasis_core.document import Document, Word, typographic_language
from emphasis_core.exports.segments import phrases, without_controls
from emphasis_core.poster.dates import is_date
from emphasis_core.poster.placements import Part, Piece, Placement, placed
from emphasis_core.poster.quotes import with_curly_quotes
from emphasis_core.text.sentences import LINE_BREAK
from emphasis_core.text.words import fold

Mark = Literal["plain", "strong", "quiet"]

LEADS_ON = {*"a an the of to in on at for and or with by from via my your our i".split()}  # noqa: SIM905
BULLET = regex.compile(r"\s*(?:[-–•*·✓✔]|\d+[.)])\s+")

_BEFORE_AN_ADDRESS = LEADS_ON | {*": visit see email e-mail follow tag contact dm us".split()}  # noqa: SIM905
_LONGEST_CALL_TO_ACTION = 5
_LONG_ADDRESS = 16
_MOST_ITEMS = 9
_FIRST_LINES_ADVANTAGE = 2.0
_UNSELECTED = 0.1
_LINK = regex.compile(r"[-–/]| ?[&+] ?")
_OPENERS = tuple("“‘’«「")
_STOPS = regex.compile(r"""[\p{Terminal_Punctuation}"”’»」]*""")


@dataclass(frozen=True)
class MarkedLine:
    """There is one mark for each character."""

    text: str
    marks: Sequence[Mark]
    joins: Mapping[int, float] = field(default_factory=dict)
    """By the character at which a word starts: the chance that it continues a span."""
    start: int = 0
    """Its place in the text."""

    @property
    def is_bullet(self) -> bool:
        return bool(BULLET.match(self.text))


@dataclass(frozen=True)
class Hierarchy:
    lead: list[MarkedLine]
    above: list[MarkedLine] = field(default_factory=list)
    below: list[MarkedLine] = field(default_factory=list)
    attribution: list[MarkedLine] = field(default_factory=list)
    footer: list[MarkedLine] = field(default_factory=list)


def find_hierarchy(document: Document, placements: Sequence[Placement] = ()) -> Hierarchy:
    text = with_curly_quotes(without_controls(document.text), typographic_language(document))
    marks = _marks(document, text)

    def marked(piece: Piece) -> MarkedLine:
        own = marks[piece.start : piece.end]
        is_loud = piece.part == "headline" or not spoken
        joins = {word.start - piece.start: word.join for word in piece.words}
        return MarkedLine(
            piece.text, _with_quiet_as_plain(own) if is_loud else own, joins, piece.start
        )

    spoken = list(filter(_is_spoken, document.words))
    lines = _typed_lines(document, text)
    pieces = [piece for line in lines for piece in placed(line, _by_role(line, spoken), placements)]
    body, headline, attribution, footer = (
        [piece for piece in pieces if piece.part == part]
        for part in (None, "headline", "author", "small_print")
    )
    if headline:
        first = last = sum(piece.start < headline[0].start for piece in body)
    elif attribution or not spoken:
        first, last = 0, len(body)
    else:
        first, last = _lead(body, document.language)
        if body and last == len(body) and _ends_in_a_long_address(body[-1]):
            body[-1:] = body[-1].cut(len(body[-1].words) - 1)
    parts = (headline or body[first:last], body[:first], body[last:], attribution, footer)
    return Hierarchy(*([marked(piece) for piece in part] for part in parts))


def _by_role(line: Piece, spoken: Sequence[Word]) -> list[Piece]:
    """A line's body, author and small print, as the model reads them."""
    if not spoken or not line.words:
        return [line]
    rest, details = line.cut(_footer_start(line.words, spoken[0]))
    credited = (w.role == "attribution" and w.start > spoken[-1].start for w in rest.words)
    own, credit = rest.cut(next((n for n, is_so in enumerate(credited) if is_so), len(rest.words)))
    parts: dict[Part | None, Piece] = {None: own, "author": credit, "small_print": details}
    kept = (replace(piece, part=part) for part, piece in parts.items() if piece.text.strip())
    return [piece for piece in kept if piece.words] or [line]


def _is_spoken(word: Word) -> bool:
    return word.role == "body" and not word.is_punctuation


def _has_a_pin(words: Sequence[Word]) -> bool:
    return any(word.selected and word.pinned for word in words)


def _ends_in_a_long_address(line: Piece) -> bool:
    """As in "Book at" and a URL, which then supports the words instead of dwarfing them."""
    return any(w.role == "detail" and len(w.text) > _LONG_ADDRESS for w in line.words[1:][-1:])


def _with_quiet_as_plain(marks: Sequence[Mark]) -> list[Mark]:
    return ["plain" if mark == "quiet" else mark for mark in marks]


def _marks(document: Document, text: str) -> list[Mark]:
    marks: list[Mark] = ["plain"] * len(text)
    for word in document.words:
        if word.role in ("attribution", "label") or (
            word.role == "detail" and len(word.text) > _LONG_ADDRESS
        ):
            marks[word.start : word.end] = ["quiet"] * len(word.text)
    last = None
    for start, end in phrases(document):
        # A stop or a quote is set like the word that it touches, and a link like those around it.
        start -= text[start - 1 : start] in _OPENERS
        start = last if last and _LINK.fullmatch(text, last, start) else start
        last = stops.end() if (stops := _STOPS.match(text, end)) else end
        marks[start:last] = ["strong"] * (last - start)
    return marks


def _typed_lines(document: Document, text: str) -> Iterator[Piece]:
    edges = [0, *(edge for found in LINE_BREAK.finditer(text) for edge in found.span()), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        yield Piece(start, text[start:end], [w for w in document.words if start <= w.start < end])


def _footer_start(words: Sequence[Word], first_spoken: Word) -> int:
    """Details that end a line go to the footer. "Book at" goes with its address, or keeps it."""
    tail = max((n + 1 for n, word in enumerate(words) if _is_spoken(word)), default=0)
    for index in (n for n in range(tail, len(words)) if words[n].role == "detail"):
        is_led = index and fold(words[index - 1].text) in _BEFORE_AN_ADDRESS
        if not is_led or not tail or words[index].text.startswith("#"):
            return index if tail or words[0].role != "body" else 0
        stops = (n + 1 for n in range(tail) if words[n].text.strip(".!?…|·") == "")
        sentence = max(stops, default=0)
        if (
            index - sentence <= _LONGEST_CALL_TO_ACTION
            and words[sentence].start > first_spoken.start
            and not _has_a_pin(words[sentence:index])
        ):
            return sentence
    return len(words)


def _lead(body: Sequence[Piece], language: str) -> tuple[int, int]:
    """The range of lines that leads. In verse, or with nothing selected, that is all of them."""
    starts = [n for n, line in enumerate(body) if line.words and not _continues_sentence(body, n)]
    items = list(zip(starts, [*starts[1:], len(body)], strict=False))
    words = [[w for line in body[a:b] for w in line.words if _is_spoken(w)] for a, b in items]
    texts = ["".join(line.text for line in body[a:b]).strip() for a, b in items]
    if len(items) < 2:
        return 0, len(body)
    if all(map(BULLET.match, texts[1:])):  # A list is led by its heading, if it has one.
        return (0, len(body)) if BULLET.match(texts[0]) else items[0]
    pinned = [n for n, own in enumerate(words) if _has_a_pin(own)]
    selected = sum(any(word.selected for word in own) for own in words)
    is_verse = selected > 1 and all(regex.fullmatch(r"\D*\.", text) for text in texts)
    if len(pinned) != 1 and (is_verse or not selected or len(items) > _MOST_ITEMS):
        return 0, len(body)
    candidates = _names(words, pinned or range(len(items)), language)
    first, last = items[max(candidates, key=lambda n: _merit(words[n], n == candidates[0]))]
    if lines := [n for n in range(first, last) if _has_a_pin(body[n].words)]:
        return lines[0], last
    is_introduction = not any(word.selected for word in body[first].words)  # "Join us for"
    goes_on = any(line.words for line in body[first + 1 : last])
    return first + 1 if is_introduction and goes_on else first, last


def _names(items: Sequence[Sequence[Word]], among: Sequence[int], language: str) -> Sequence[int]:
    """The items that may name an event: those before its date, or else any but its date."""
    spelt = ([word.text for word in own if fold(word.text) not in LEADS_ON] for own in items)
    dates = [n for n, own in enumerate(spelt) if is_date(own, language)]
    others = [n for n in among if items[n] and n not in dates]
    return [n for n in others if dates and n < dates[0]] or others or among


def _merit(words: Sequence[Word], is_first: bool) -> float:
    weight = sum((w.strength + 0.01) * (1 if w.selected else _UNSELECTED) for w in words)
    return weight / math.sqrt(len(words) or 1) * (_FIRST_LINES_ADVANTAGE if is_first else 1)


def _continues_sentence(body: Sequence[Piece], number: int) -> bool:
    """Whether a line carries on the sentence of the line before it."""
    before = body[number - 1].words if number else ()
    return bool(before) and (
        (body[number].text.lstrip()[:1].islower() and before[-1].text not in ".!?")
        or fold(before[-1].text) in LEADS_ON | {",", ";"}
    )
