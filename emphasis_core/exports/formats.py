"""Every export by name."""

from collections.abc import Callable

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError
from emphasis_core.exports.ansi import to_ansi
from emphasis_core.exports.markdown import to_markdown
from emphasis_core.exports.markup import to_html
from emphasis_core.exports.record import to_json
from emphasis_core.exports.ssml import to_ssml, to_ssml_prosody

_SPOKEN = {"ssml": to_ssml, "ssml-prosody": to_ssml_prosody}
TEXT_FORMATS: dict[str, Callable[[Document], str]] = {
    "ansi": to_ansi,
    "json": to_json,
    "markdown": to_markdown,
    "html": to_html,
    **_SPOKEN,
}


def export(document: Document, format: str, *, voice: str | None = None) -> str:
    """The text with its selection as markdown, html, ssml, ssml-prosody, json or ansi."""
    if format not in TEXT_FORMATS:
        raise EmphasisError(f"There is no format {format!r}. Use one of {', '.join(TEXT_FORMATS)}.")
    if voice and format not in _SPOKEN:
        raise EmphasisError(f"A voice is for speech. Use the format {' or '.join(_SPOKEN)}.")
    return _SPOKEN[format](document, voice) if voice else TEXT_FORMATS[format](document)
