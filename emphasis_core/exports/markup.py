"""HTML, and the escaping that all markup shares."""

import html

from emphasis_core.document import Document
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
