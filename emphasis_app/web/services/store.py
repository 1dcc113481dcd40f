"""The folder of uploads and results. When it is full, the files unused for longest go first."""

import os
import secrets
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from emphasis_core import EmphasisError

MAX_STORED_BYTES = 500_000_000

# Each file counts as this share of the limit at least, which limits their number too.
_MOST_FILES = 2000
# Gradio makes a folder just before it moves an upload into it.
_EMPTY_SECONDS = 60
_one_change_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Store:
    """It keeps no record but the folder itself. Gradio writes there too, and deletes old files."""

    folder: Path
    limit: int = MAX_STORED_BYTES

    def add(self, file: Path) -> Path:
        """Move a result in, to an unguessable address."""
        self.make_room(file.stat().st_size)
        own = self.folder / secrets.token_hex(16)
        with _one_change_at_a_time:
            own.mkdir(parents=True)
            return Path(shutil.move(file, own / file.name))

    def find(self, upload: str) -> Path | None:
        """A stored file, as the answer to its upload named it. It becomes the newest."""
        file = Path(os.path.normpath(upload))
        with suppress(EmphasisError, OSError, ValueError):
            if file.parent.parent == self.folder and file.is_file():
                return in_use(file)
        return None

    def make_room(self, needed: int) -> None:
        with _one_change_at_a_time:
            files = sorted(self._files())
            excess = sum(size for _, size, _ in files) + needed - self.limit
            for _, size, path in files:
                if excess <= 0:
                    break
                with suppress(OSError):  # Windows deletes no file that is being read.
                    path.unlink()
                    excess -= size
                    if path.parent != self.folder:
                        path.parent.rmdir()

    def _files(self) -> list[tuple[float, int, Path]]:
        """Each file's last use, size and path. A folder that Gradio has emptied is removed."""
        files = []
        for folder, folders, names in os.walk(self.folder):
            if not folders and not names and Path(folder) != self.folder:
                with suppress(OSError):
                    if time.time() - Path(folder).stat().st_mtime > _EMPTY_SECONDS:
                        Path(folder).rmdir()
            for path in (Path(folder, name) for name in names):
                with suppress(OSError):
                    stat = path.stat()
                    size = max(stat.st_size, self.limit // _MOST_FILES)
                    files.append((stat.st_mtime, size, path))
        return files


def in_use(upload: Path) -> Path:
    """Makes a stored file the newest, so that its own results do not push it out."""
    try:
        os.utime(upload)
    except FileNotFoundError:
        raise EmphasisError(
            f"The server no longer has {upload.name}. Remove it here, and upload it again."
        ) from None
    return upload
