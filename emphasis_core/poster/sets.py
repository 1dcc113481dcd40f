"""Several posters in one file: a zip of PNGs, or the pages of a PDF."""

import io
import zipfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import regex

from emphasis_core.errors import EmphasisError
from emphasis_core.poster.poster import Poster, pdf_of

SET_FORMATS = ("zip", "pdf")
MAX_POSTERS = 200


def set_format(path: Path) -> str | None:
    format = path.suffix.lower().removeprefix(".")
    return format if format in SET_FORMATS else None


def write_set(posters: Iterable[Poster], format: str) -> bytes:
    """A text's first words name its PNG."""
    others = iter(posters)
    if not (first := next(others, None)):
        raise EmphasisError("Every text is empty, so there are no posters. Choose another column.")
    if format == "pdf":
        return pdf_of(chain([first], others))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, poster in enumerate(chain([first], others), start=1):
            words = regex.findall(r"[\p{L}\p{M}\d]+", poster.text[:40].lower())[:4]
            archive.writestr("-".join([f"{number:03}", *words]) + ".png", poster.png())
    return file.getvalue()
