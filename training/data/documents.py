"""Paragraphs of openly licensed Markdown pages, with the bold that their authors gave them."""

import hashlib
import json
import random
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Literal

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token

from emphasis_core.files import write_whole
from emphasis_core.locations import ASSETS
from emphasis_core.text.words import Span
from training.data.repositories import Repository

Paragraph = tuple[str, list[Span]]

BOLD_PER_PLAIN = 4
_BLOCKS = MarkdownIt().enable("table").disable("inline")
_INLINE = MarkdownIt()
_FRONT_MATTER = regex.compile(r"\A(---|\+\+\+)\n.*?\n\1\n", regex.DOTALL)
_ATTRIBUTES = regex.compile(r"\{:[^{}]*\}")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_WORD = regex.compile(rf"[{_UNSPACED}]{{1,2}}|[^\W{_UNSPACED}][^\s{_UNSPACED}]*")
"""Chinese and Japanese have no spaces, and about two characters to a word."""
_DEBRIS = regex.compile(r"[{}<>|\\*`\[\]^\ufffd]|\$\S*\$|\$\$|__|:::|!!!|://|\B@\w|:\w+:|^import ")
_SENTENCE_START = regex.compile(r"(?:^|[.!?:。！？：])[^\p{L}\p{N}]*$")
_HEADING_END = regex.compile(
    r"[.!?:。！？：]\W*\0|\0\s*(?:\(.*?\)\s*)?(?:[.!?:。！？：–—]|--? |(?!I\b)\p{Lu}|$)"
)
_CONTROL_BEFORE = regex.compile(
    r"\b(?:click|press|tap|select|choose|hit|cli[cq]|klick|нажм)\w*(?: \w+){0,2}\W+$|[点单]击\W*$",
    regex.IGNORECASE,
)
_CONTROL_AFTER = regex.compile(
    r"\W*(?:button|tab|menu|field|checkbox|icon|pane|dialog|drop-?down)\b"
)


class DocumentSource(Repository):
    author: str
    """Sources that share an author are held out together."""
    kind: Literal["prose", "textbook"] = "prose"
    """A textbook's bold marks its key terms rather than its point."""
    language: str = "en"
    most: int = 400
    """The cap on its paragraphs with bold."""


def read_documents() -> list[DocumentSource]:
    listed = tomllib.loads((ASSETS / "sources" / "documents.toml").read_text("utf-8"))
    return [DocumentSource(**source) for source in listed["source"]]


def paragraphs(source: DocumentSource) -> list[Paragraph]:
    """A fixed sample of the paragraphs with bold, then some plain ones from the same pages.

    Parsing every source takes minutes, so the sample is kept until the source or this file changes.
    """
    key = hashlib.sha256(source.model_dump_json().encode() + Path(__file__).read_bytes())
    cached = source.checkout().with_name(f"{key.hexdigest()[:16]}.json")
    if not cached.exists():
        write_whole(cached, json.dumps(_sample(source)))
    rows = json.loads(cached.read_bytes())
    return [(text, [Span(*span) for span in spans]) for text, spans in rows]


def _sample(source: DocumentSource) -> list[Paragraph]:
    folder = source.checkout()
    bold: dict[str, list[Span]] = {}
    plain: set[str] = set()
    for path in sorted(folder.rglob("*"), key=lambda path: path.parts):
        if path.is_file() and ".git" not in path.relative_to(folder).parts:
            page = list(read_page(path.read_text("utf-8-sig", errors="replace")))
            if any(spans for _, spans in page):
                bold |= {text: spans for text, spans in page if spans}
                plain |= {text for text, spans in page if not spans}
    brand = source.repository.partition("/")[2].lower()  # Some set their own name in bold.
    unbranded = [
        (text, spans)
        for text, spans in sorted(bold.items())
        if all(text[start:end].lower() != brand for start, end in spans)
    ]
    rng = random.Random(0)
    marked = rng.sample(unbranded, min(source.most, len(unbranded)))
    others = sorted(plain - bold.keys())
    unmarked = rng.sample(others, min(len(marked) // BOLD_PER_PLAIN, len(others)))
    return marked + [(text, []) for text in unmarked]


def read_page(markdown: str) -> Iterator[Paragraph]:
    """The paragraphs and list items that are prose, and whose bold, if any, is all emphasis."""
    if "**" not in markdown and "__" not in markdown and "<strong>" not in markdown:
        return
    references: dict[str, object] = {}
    blocks = _BLOCKS.parse(_FRONT_MATTER.sub("", markdown), references)
    for opening, block in pairwise(blocks):
        if opening.type == "paragraph_open":
            (line,) = _INLINE.parseInline(_ATTRIBUTES.sub("", block.content), references)
            text, spans = _flatten(line.children or [])
            is_prose = 8 <= len(_WORD.findall(text)) <= 120 and not _DEBRIS.search(text)
            if is_prose and len(spans) <= 3 and all(_is_emphasis(text, span) for span in spans):
                yield text, spans


def _flatten(tokens: list[Token]) -> Paragraph:
    """Plain text and its bold. It is empty if there is an image, or bold on code or a link."""
    text, spans, start, in_link = "", [], None, False
    for token in tokens:
        tag = token.content if token.type == "html_inline" else token.type
        if tag in ("strong_open", "<strong>", "<b>"):
            start = len(text)
        elif tag in ("strong_close", "</strong>", "</b>") and start is not None:
            spans.append(Span(start, len(text.rstrip())))
            start = None
        elif tag in ("link_open", "link_close"):
            in_link = tag == "link_open"
        elif token.type in ("text", "code_inline", "softbreak", "hardbreak"):
            words = regex.sub(r"\s+", " ", " " if "break" in tag else token.content)
            text += words if text[-1:].strip() else words.lstrip()
        if tag == "image" or (start is not None and (in_link or tag == "code_inline")):
            return "", []
    return text.rstrip(), spans


def _is_emphasis(text: str, span: Span) -> bool:
    """Not a run-in heading, a whole sentence, part of a word or the name of a button."""
    before, bold, after = text[: span.start], text[span.start : span.end], text[span.end :]
    if _SENTENCE_START.search(before) and _HEADING_END.search(f"{bold}\0{after}"):
        return False
    edges = (before[-1:] + bold[:1], bold[-1:] + after[:1])
    if any(regex.fullmatch(r"[\p{Latin}\p{Cyrillic}]{2}", edge) for edge in edges):
        return False
    is_control = _CONTROL_BEFORE.search(before) or _CONTROL_AFTER.match(after)
    return 1 <= len(_WORD.findall(bold)) <= 8 and not is_control
