"""Every export by name."""

from collections.abc import Callable

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.exports.ansi import to_ansi
from emphasis_core.exports.markdown import to_markdown
from emphasis_core.exports.markup import to_html, to_ssml, to_ssml_prosody
from emphasis_core.exports.record import to_json

TEXT_FORMATS: dict[str, Callable[[Document], str]] = {
    "ansi": to_ansi,
    "json": to_json,
    "markdown": to_markdown,
    "html": to_html,
    "ssml": to_ssml,
    "ssml-prosody": to_ssml_prosody,
}


def export(document: Document, format: str) -> str:
    """The text with its selection as markdown, html, ssml, ssml-prosody, json or ansi."""
    if format not in TEXT_FORMATS:
        raise EmphasisError(f"There is no format {format!r}. Use one of {', '.join(TEXT_FORMATS)}.")
    return TEXT_FORMATS[format](document)
