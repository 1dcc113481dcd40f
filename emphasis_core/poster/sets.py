"""Several posters in one file: a zip of PNGs, or the pages of a PDF."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from emphasis_core.errors import EmphasisError
from emphasis_core.poster.poster import Poster, pdf_of

SET_FORMATS = ("zip", "pdf")
MAX_POSTERS = 200


def set_format(path: Path) -> str | None:
    format = path.suffix.lower().removeprefix(".")
    return format if format in SET_FORMATS else None


def write_set(posters: Iterable[tuple[str, Poster]], format: str) -> bytes:
    """Each poster comes with its text, whose first words name its PNG."""
    if format == "pdf":
        return pdf_of(poster for _, poster in _finished(posters))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, (text, poster) in enumerate(_finished(posters), start=1):
            words = regex.findall(r"[\p{L}\p{M}\d]+", text[:40].lower())[:4]
            archive.writestr("-".join([f"{number:03}", *words]) + ".png", poster.png())
    return file.getvalue()


def _finished(posters: Iterable[tuple[str, Poster]]) -> Iterator[tuple[str, Poster]]:
    number = 0
    for number, (text, poster) in enumerate(posters, start=1):
        if poster.flaw:
            raise EmphasisError(f"Poster {number}: {poster.flaw}")
        yield text, poster
    if not number:
        raise EmphasisError("Every text is empty, so there are no posters. Choose another column.")
