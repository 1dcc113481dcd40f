"""The costly endpoints' work, as a worker does it."""

from pathlib import Path
from typing import Any

from emphasis_app.web.services.worker_models import worker_emphasizer
from emphasis_core import EmphasisError, make_poster
from emphasis_core.exports.record import to_record
from emphasis_core.models.catalog import DEFAULT_MODEL


def suggest_many(texts: list[str], model: str, top: int | None) -> list[dict[str, Any]]:
    emphasizer = worker_emphasizer(model or DEFAULT_MODEL, is_default=not model)
    return list(map(to_record, emphasizer.pipe(texts, top=top)))


def write_poster(text: str, look: str, shape: str, output: Path) -> None:
    document = worker_emphasizer(DEFAULT_MODEL, is_default=True)(text)
    if not document.words:
        raise EmphasisError("There is no text to make a poster of. Send one.")
    output.write_bytes(make_poster(document, look=look, shape=shape).file("png"))
