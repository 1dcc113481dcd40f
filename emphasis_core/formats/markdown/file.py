"""Markdown files. The source stays as it is, but for the `**` that are added."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it.token import Token

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.files import decode, read_bytes
from emphasis_core.formats.markdown.inline import Edit, InlineMarkdown, edited
from emphasis_core.formats.markdown.parser import MAX_NESTING, blanked, for_parsing, parser
from emphasis_core.formats.markdown.syntax import syntax_in_source
from emphasis_core.formats.paragraph import Paragraph, merged, overlaps
from emphasis_core.formats.protocol import ReadOptions, SaveOptions, SourceFile, at_places
from emphasis_core.formats.sections import sections
from emphasis_core.text.plurals import counted
from emphasis_core.text.words import Span

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
# An indented block is not among them, since a tag of several lines may run through one.
_CODE_BLOCKS = ("fence", "math_block", "math_block_label")
_NOT_SHOWN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|pre)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.S | re.I
)
_FIVE_WORDS = re.compile(r"(?<!\S)(?:[^\W\d_]+[,.;:!?'’]*\s+){4}[^\W\d_]+")
_STAYS_AS_IT_IS = "Markdown cannot change the bold of some words here, so they stay as they are."


class _Placed(NamedTuple):
    inline: InlineMarkdown
    places: list[int]
    """The place in the source of every character of its content, and of its end."""


class MarkdownFile(SourceFile):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._data, self.notices = read_bytes(path), []
        self._source = decode(self._data, path.name, options.encoding, self.notices)
        is_mdx = path.suffix.lower() == ".mdx"
        self._starts = [0, *accumulate(map(len, _LINE.findall(self._source)))]
        self._parser, self._references = parser(is_mdx), dict[str, Any]()
        self._placed: list[_Placed] = []
        self._skipped: list[int] = []
        """The first line of each stretch of prose that cannot be emphasised."""
        source = for_parsing(self._source)
        tokens = self._parser.parse(source, self._references)
        if deep := next((t for t in tokens if t.level >= MAX_NESTING - 1 and t.map), None):
            raise EmphasisError(
                f"{path.name}, line {_lines_of(deep)[0] + 1}: lists or quotes are nested too "
                f"deeply. Keep them under {MAX_NESTING // 2} levels."
            )
        self._syntax, self._enclosed = syntax_in_source(self._without_code(source, tokens), is_mdx)
        self.texts = list(sections(self._paragraphs(tokens)))
        self._firsts = [0, *accumulate(len(text.paragraphs) for text in self.texts)]
        if self._skipped:
            self.notices.append(
                at_places(
                    (f"line {line + 1}" for line in self._skipped),
                    f"{counted(len(self._skipped), 'passage of prose is', 'passages of prose are')}"
                    " left alone, for lying in HTML, in a template's tags or in an indented block.",
                )
            )

    def attainable(self, number: int, document: Document) -> Document:
        text, chosen = self.texts[number], list[bool]()
        own_placed = self._placed[self._firsts[number] : self._firsts[number + 1]]
        for (inline, _), own in zip(own_placed, text.split(document), strict=True):
            _, impossible = inline.sift(inline.paragraph.changes(own))
            failed = [Span(start, end) for start, end, _ in impossible]
            chosen += [
                inline.paragraph.is_bold(w) if overlaps(failed, w.start, w.end) else w.selected
                for w in own.words
            ]
        if chosen == [word.selected for word in document.words]:
            return document
        selection = (word for word, is_on in zip(document.words, chosen, strict=True) if is_on)
        return replace(
            document.with_selection(selection), notices=(*document.notices, _STAYS_AS_IT_IS)
        )

    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        pairs = zip(self._placed, self._paragraph_documents(documents), strict=True)
        edits = [
            Edit(places[start], places[end], replacement)
            for (inline, places), (paragraph, own) in pairs
            for start, end, replacement in inline.edits(inline.sift(paragraph.changes(own))[0])
        ]
        encoding = "utf-8-sig" if self._data.startswith(codecs.BOM_UTF8) else "utf-8"
        return edited(self._source, sorted(edits)).encode(encoding) if edits else self._data

    def _paragraphs(self, tokens: Sequence[Token]) -> Iterator[tuple[str, Paragraph | str]]:
        cursor, lists = 0, list[object]()
        padded = [Token("start", "", 0)] * 2 + [*tokens]
        for outer, opening, token in zip(padded, padded[1:], tokens, strict=False):
            if token.type.endswith("_list_open"):
                lists.append(object())
            elif token.type.endswith("_list_close"):
                lists.pop()
            elif opening.type == "heading_open":
                shown = (c.content for c in token.children or () if c.type != "html_inline")
                yield "", "".join(shown)
            elif token.type in ("html_block", "code_block"):
                self._note_skipped(token, _NOT_SHOWN.sub(" ", token.content))
            elif token.type == "inline" and opening.type in ("paragraph_open", "td_open"):
                places = self._places(token, cursor, is_cell=opening.type == "td_open")
                cursor = places[-1] if places else cursor
                if inline := self._read_inline(token, places):
                    self._placed.append(_Placed(inline, places))
                    in_list = lists[-1] if lists and outer.type == "list_item_open" else None
                    place = f"line {_lines_of(token)[0] + 1}"
                    yield place, replace(inline.paragraph, in_list=in_list)

    def _read_inline(self, token: Token, places: Sequence[int]) -> InlineMarkdown | None:
        """None if it has no prose that we can reach."""
        if not places:
            self._note_skipped(token, token.content)
            return None

        def lies_in(spans: Sequence[Span], offset: int) -> bool:
            place = places[min(offset, len(places) - 1)]
            return overlaps(spans, place, place + 1)

        inline = InlineMarkdown(
            token,
            lambda offset: lies_in(self._syntax, offset) or lies_in(self._enclosed, offset),
            lambda source: str(self._parser.renderInline(source, self._references)),
        )
        paragraph = inline.paragraph
        if overlaps(self._enclosed, places[0], places[-1]):
            inside = (c for at, c in enumerate(token.content) if lies_in(self._enclosed, at))
            self._note_skipped(token, "".join(inside))
        elif any(child.type == "html_inline" for child in token.children or ()):
            locked = (paragraph.text[slice(*span)] for span in paragraph.locked)
            self._note_skipped(
                token, " | ".join(_NOT_SHOWN.sub(" ", t) for t in locked if "</" in t)
            )
        return inline if paragraph.has_free_words else None

    def _places(self, token: Token, cursor: int, is_cell: bool) -> list[int]:
        """Empty if it cannot be found. Cells follow each other, and paragraphs end their lines."""
        places: list[int] = []
        find = self._source.find if is_cell else self._source.rfind
        for number, line in enumerate(token.content.split("\n"), start=_lines_of(token)[0]):
            # In a cell, the parser has taken the backslash off each bar.
            widths = [1 + (is_cell and character == "|") for character in line]
            written = (line.replace("|", "\\|") if is_cell else line).strip()
            start = find(written, max(cursor, self._starts[number]), self._starts[number + 1])
            if start < 0:
                return []
            cursor = start + len(written)
            places += accumulate(widths, initial=start - len(line) + len(line.lstrip()))
        return places

    def _without_code(self, source: str, tokens: Sequence[Token]) -> str:
        blocks = (_lines_of(token) for token in tokens if token.type in _CODE_BLOCKS)
        spans = merged(Span(self._starts[first], self._starts[end]) for first, end in blocks)
        return edited(source, [Edit(*span, blanked(source[slice(*span)])) for span in spans])

    def _note_skipped(self, token: Token, text: str) -> None:
        if _FIVE_WORDS.search(text):
            self._skipped.append(_lines_of(token)[0])


def _lines_of(token: Token) -> list[int]:
    """The index of its first line, and of the one after its last."""
    return token.map or [0, 0]
