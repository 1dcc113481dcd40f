"""HTML and SSML."""

import html

from emphasis_core.document import Document
from emphasis_core.exports.segments import segments, without_controls


def escape(text: str) -> str:
    """For HTML and XML text alike. Both would read a bare carriage return as a line feed."""
    return html.escape(without_controls(text), quote=False).replace("\r", "&#13;")


def to_html(document: Document) -> str:
    text = _wrap(document, "<strong>", "</strong>")
    return f'<p style="white-space: pre-wrap" lang="{document.language}">{text}</p>'


def to_ssml(document: Document) -> str:
    return (
        _speak(document) + _wrap(document, '<emphasis level="strong">', "</emphasis>") + "</speak>"
    )


def to_ssml_prosody(document: Document) -> str:
    """For voices without `<emphasis>`. They often lack pitch too, so this is slower and louder."""
    return (
        _speak(document)
        + _wrap(document, '<prosody rate="85%" volume="loud">', "</prosody>")
        + "</speak>"
    )


def _wrap(document: Document, opening: str, closing: str) -> str:
    return "".join(
        opening + escape(segment.text) + closing if segment.emphasised else escape(segment.text)
        for segment in segments(document)
    )


def _speak(document: Document) -> str:
    language = "en-US" if document.language == "en" else document.language
    return (
        f'<speak version="1.1" xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="{language}">'
    )
