"""An Optuna journal that outlives a half-written line, such as a full disk leaves."""

import json
import os
from pathlib import Path
from typing import Any

from filelock import BaseFileLock
from optuna.storages.journal import JournalFileBackend

_RECORD_START = b'{"op_code"'


class MendingJournal(JournalFileBackend):
    """Optuna's own appends straight after such a line, and can then never read the file again."""

    def __init__(self, path: Path, lock: BaseFileLock) -> None:
        # Optuna's own lock is a file that a killed worker leaves behind.
        super().__init__(str(path), lock_obj=lock)  # type: ignore[arg-type]
        self._path, self._mending = path, lock
        with lock:
            self._blank_out_joined_halves()

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        with self._mending:
            with self._path.open("r+b") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
                if file.read() not in (b"", b"\n"):
                    file.truncate(self._path.read_bytes().rfind(b"\n") + 1)
            super().append_logs(logs)

    def _blank_out_joined_halves(self) -> None:
        """Mend a journal that was harmed earlier. Spaces keep every record where it is."""
        with self._path.open("r+b") as file:
            offset = 0
            for line in file.readlines():
                if (start := line.rfind(_RECORD_START)) > 0 and not _is_json(line):
                    file.seek(offset)
                    file.write(b" " * start)
                offset += len(line)


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True
