"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from emphasis_core.errors import EmphasisError, brief

MAX_FILE_BYTES = 50_000_000

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise EmphasisError(f"Cannot read {path}: {brief(error)}. Check the path.") from error
    if too_large or len(data) > limit:
        raise EmphasisError(
            f"{path.name} is over the limit of {limit / 1e6:g} MB. Split it into smaller files."
        )
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES, encoding: str | None = None) -> str:
    """A file's text with `\\n` for every line end, whatever saved it."""
    text = decode(read_bytes(path, limit), path.name, encoding)
    return re.sub(r"\r{1,2}\n|\r", "\n", text).removesuffix("\x1a")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode Unicode in any of its encodings, or else a Western code page."""
    try:
        text = data.decode(encoding or _guess_encoding(data))
    except LookupError as error:
        raise EmphasisError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from error
    except UnicodeError as error:
        raise EmphasisError(
            f"{name} is not readable text: {brief(error)}. Save it as UTF-8."
        ) from error
    if "\0" in text:
        raise EmphasisError(f"{name} holds binary data, not text. Save it as UTF-8 text.")
    return text.lstrip("\ufeff")


def _guess_encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        if data.startswith(codecs.BOM_UTF8):
            return "utf-8"
        return min(("cp1252", "mac-roman"), key=lambda page: _oddities(data[:200_000], page))
    return "utf-8"


def _oddities(data: bytes, code_page: str) -> int:
    """Count what the wrong code page leaves behind: gaps, and capitals or symbols inside words."""
    text = data.decode(code_page, errors="replace")
    return len(re.findall(r"\ufffd|[a-z][À-ÞŽŠŒŸ‡†‰ˆ˜¸¯˘˙˚˝˛ˇ]|[a-z]í(?:[st]|re|ll|ve)\b", text))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, a file's or a folder's, that becomes `path` if the block succeeds."""
    scratch = path.with_name(f".{secrets.token_hex(4)}.partial{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        elif scratch.exists():
            scratch.unlink()


@contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise EmphasisError(
            f"Cannot write {path}: {brief(error)}. Choose a writable folder with free space."
        ) from error


def write_whole(path: Path, content: str | bytes) -> None:
    data = content.encode("utf-8") if isinstance(content, str) else content
    with explaining_write_errors(path):
        if path.exists() and not path.is_file():  # A device or a pipe cannot be swapped in.
            path.write_bytes(data)
            return
        with replacing(path.resolve()) as scratch:
            scratch.write_bytes(data)


def refuse_overwrite(source: Path, output: Path) -> None:
    if output.exists() and source.exists() and output.samefile(source):
        raise EmphasisError(f"{output} is the input file. Choose another name for the output.")
