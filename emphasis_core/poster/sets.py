"""Several posters in one file: a zip of PNGs, or the pages of a PDF."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

import regex

from emphasis_core.errors import EmphasisError
from emphasis_core.poster.poster import Poster

SET_FORMATS = ("zip", "pdf")
MAX_POSTERS = 200


def set_format(path: Path) -> str | None:
    format = path.suffix.lower().removeprefix(".")
    return format if format in SET_FORMATS else None


def write_set(posters: Iterable[tuple[str, Poster]], format: str) -> bytes:
    """Each poster comes with its text, whose first words name its PNG."""
    file = io.BytesIO()
    if format == "pdf":
        for _, poster in posters:
            poster.add_page(file)
    else:
        with zipfile.ZipFile(file, "w") as archive:
            for number, (text, poster) in enumerate(posters, start=1):
                words = regex.findall(r"[\p{L}\p{M}\d]+", text[:40].lower())[:4]
                archive.writestr("-".join([f"{number:03}", *words]) + ".png", poster.png())
    if not file.getbuffer().nbytes:
        raise EmphasisError("Every text is empty, so there are no pages. Choose another column.")
    return file.getvalue()
