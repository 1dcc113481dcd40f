"""Read exports back with real parsers. Each gives the whole text, and its emphasised part."""

from xml.etree import ElementTree

import html5lib
from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark").enable(["strikethrough", "table"])


def read_markdown(source):
    paragraphs, bold = [], ""
    for block in _MARKDOWN.parse(source):
        assert block.type in ("paragraph_open", "inline", "paragraph_close")
        if block.type == "inline":
            text, strong = "", False
            for token in block.children:
                assert token.type in ("text", "hardbreak", "strong_open", "strong_close")
                strong = {"strong_open": True, "strong_close": False}.get(token.type, strong)
                content = "\n" if token.type == "hardbreak" else token.content
                text, bold = text + content, bold + content * strong
            paragraphs.append(text)
    return "\n\n".join(paragraphs), bold


def _read_tree(root, tag):
    assert all(child.tag.endswith(tag) and not len(child) for child in root)
    return "".join(root.itertext()), "".join(child.text for child in root)


def read_html(source):
    (paragraph,) = html5lib.parseFragment(source)
    return _read_tree(paragraph, "strong")


READERS = {
    "markdown": read_markdown,
    "html": read_html,
    "ssml": lambda source: _read_tree(ElementTree.fromstring(source), "emphasis"),
    "ssml-prosody": lambda source: _read_tree(ElementTree.fromstring(source), "prosody"),
}
