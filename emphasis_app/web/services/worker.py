"""What runs inside a worker process, around each task. workers.py is the server's side."""

import os
import signal
import struct
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil

from emphasis_core.errors import EmphasisError, brief

Result = TypeVar("Result")

_NICENESS = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)  # Windows has classes instead.
_STATUS = struct.Struct("4q")


class Status(NamedTuple):
    """A worker keeps this in a file, which the server can read however busy the worker is."""

    pid: int
    bytes_at_start: int
    done: int = 0
    total: int = 0

    @classmethod
    def read(cls, path: Path) -> "Status | None":
        """None until a worker has begun the task."""
        with suppress(FileNotFoundError, struct.error):
            return cls(*_STATUS.unpack(path.read_bytes()))
        return None


class TaskError(Exception):
    """A fault of ours in a worker. Its message is the traceback."""


_write_progress: Callable[[int, int], None] | None = None


def report_progress(done: int, total: int) -> None:
    if _write_progress:
        _write_progress(done, total)


def perform(
    server_pid: int, status_file: Path, function: Callable[..., Result], *arguments: Any
) -> Result:
    """Errors leave in forms that can be pickled, whatever their own arguments were."""
    global _write_progress
    _init_worker(server_pid)
    start = (os.getpid(), psutil.Process().memory_info().rss)
    try:
        with status_file.open("wb", buffering=0) as file:

            def write(done: int, total: int) -> None:
                file.seek(0)
                file.write(_STATUS.pack(*start, done, total))

            _write_progress = write
            write(0, 0)
            return function(*arguments)
    except EmphasisError as error:
        raise EmphasisError(str(error)) from None
    except MemoryError:
        raise MemoryError from None
    except OSError as error:
        raise OSError(error.errno, brief(error)) from None
    except BaseException:  # A panic in a Rust library is no Exception.
        raise TaskError(traceback.format_exc()) from None
    finally:
        _write_progress = None


@cache
def _init_worker(server_pid: int) -> None:
    """Give way to keystrokes, and never outlive the server."""
    with suppress(psutil.AccessDenied):  # The server's own priority may be lower still.
        psutil.Process().nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def end_with_server() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(server_pid).wait()
        os._exit(1)

    threading.Thread(target=end_with_server, daemon=True).start()
