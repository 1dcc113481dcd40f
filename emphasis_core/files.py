"""Reading text as people save it, and writing files whole or not at all."""

import errno
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from emphasis_core.errors import EmphasisError, brief

Result = TypeVar("Result")

MAX_FILE_BYTES = 50_000_000
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
LINE_END = re.compile(r"\r{1,2}\n|\r")
"""Every kind but `\\n` alone."""

# Offered every encoding that it knows, chardet misreads short Western files. Mac Roman is left out
# because it ties with Windows-1252 on English with curly quotes, and wins the tie.
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS = [*_UNICODE, "utf-32-le", "utf-32-be", "cp1252", "cp1251"]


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


def read_text(path: Path, encoding: str | None = None, notices: list[str] | None = None) -> str:
    """A file's text with `\\n` for every line end, whatever saved it."""
    text = decode(read_bytes(path), path.name, encoding, notices)
    return LINE_END.sub("\n", text).removesuffix("\x1a")


def decode(
    data: bytes, name: str, encoding: str | None = None, notices: list[str] | None = None
) -> str:
    """An encoding that was detected, and is not UTF-8, is named in `notices`."""
    used = encoding or _detect_encoding(data)
    try:
        text = data.decode(used)
    except LookupError as error:
        raise EmphasisError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from error
    except UnicodeError as error:
        raise EmphasisError(
            f"{name} holds binary data, or is not {used} text: {brief(error)}. Save it as UTF-8."
        ) from error
    if "\0" in text:
        raise EmphasisError(f"{name} holds binary data, not text. Save it as UTF-8 text.")
    if notices is not None and not encoding and used not in ("ascii", "utf-8", "utf-8-sig"):
        notices.append(f"{name} was read as {used}. If its letters look wrong, save it as UTF-8.")
    return text.lstrip("\ufeff")


def _detect_encoding(data: bytes) -> str:
    import chardet

    answer = chardet.detect(
        data, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )
    return answer["encoding"] or "utf-8"  # It names none for a short text with a control character.


def when_released(action: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file that is being read, and to read one being replaced."""
    for pause in (0.01, 0.02, 0.05, 0.1, 0.3, 0.5):
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, a file's or a folder's, that becomes `path` if the block succeeds."""
    scratch = path.with_name(f".{secrets.token_hex(4)}.partial{path.suffix}")
    try:
        yield scratch
        when_released(lambda: scratch.replace(path))
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        elif scratch.exists():
            scratch.unlink()


def write_whole(path: Path, content: str | bytes) -> None:
    """It writes through a link, and a file that is replaced keeps its permissions."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # A device or a pipe cannot be swapped in.
            path.write_bytes(data)
            return
        with replacing(link_target(path)) as scratch:
            scratch.touch()
            if path.exists():
                shutil.copymode(path, scratch)
            scratch.write_bytes(data)
    except OSError as error:
        if error.errno in NO_ROOM:  # That is the machine's trouble, not bad input.
            raise OSError(error.errno, error.strerror, str(path)) from error
        remedy = "Choose a folder that exists and is writable"
        if isinstance(error, PermissionError) and error.filename2:  # Only the swap was refused.
            remedy = "If it is open in another program, such as Office, close it and try again"
        raise EmphasisError(f"Cannot write {path}: {brief(error)}. {remedy}.") from error


def link_target(path: Path) -> Path:
    """The file that writing to a path would make or replace."""
    target = Path(os.path.realpath(path))
    if os.path.islink(target):  # noqa: PTH114
        raise EmphasisError(f"{path} is a link that leads back to itself. Choose another name.")
    return target


def refuse_overwrite(source: Path, output: Path) -> None:
    if output.exists() and source.exists() and output.samefile(source):
        raise EmphasisError(f"{output} is the input file. Choose another name for the output.")
