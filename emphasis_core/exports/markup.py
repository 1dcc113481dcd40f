"""HTML, and the escaping that all markup shares."""

import html

from emphasis_core.document import Document, heats
from emphasis_core.exports.segments import segments, without_controls


def escape(text: str) -> str:
    """For HTML and XML text alike. Both would read a bare carriage return as a line feed."""
    return html.escape(without_controls(text), quote=False).replace("\r", "&#13;")


def to_html(document: Document) -> str:
    text = "".join(
        f"<strong>{escape(text)}</strong>" if emphasised else escape(text)
        for text, emphasised in segments(document)
    )
    return f'<p style="white-space: pre-wrap" lang="{document.language}">{text}</p>'


def to_heatmap(document: Document) -> str:
    """For a notebook, which has none of our styles. The amber suits light and dark themes."""
    text, cursor, parts = document.text, 0, []
    for word, heat in zip(document.words, heats(document), strict=True):
        shown = f"<strong>{escape(word.text)}</strong>" if word.selected else escape(word.text)
        tint = f"rgba(255, 176, 0, {0 if word.is_punctuation else 0.6 * heat:.2f})"
        parts += [
            escape(text[cursor : word.start]),
            f'<span style="background: {tint}" title="{word.strength:.0%}">{shown}</span>',
        ]
        cursor = word.end
    notices = "".join(f"<p><em>{escape(notice)}</em></p>" for notice in document.notices)
    # The classes keep MathJax from setting what lies between two dollar signs.
    return (
        '<p class="tex2jax_ignore mathjax_ignore" dir="auto" style="white-space: pre-wrap">'
        f"{''.join(parts)}{escape(text[cursor:])}</p>{notices}"
    )
