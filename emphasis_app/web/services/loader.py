"""Backbones on their way into memory. That takes seconds, so a request reports it and goes on."""

import threading
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from emphasis_app.web.services.model_cache import ModelCache
from emphasis_core.models.catalog import Entry, missing_backbones

_FIRST_STEP = "Starting PyTorch"


@dataclass(frozen=True)
class Loading:
    """What the loader is doing, and how many of the backbones that were asked for are ready."""

    doing: str
    ready: int
    wanted: int


class Loader:
    """One thread serves all visitors."""

    def __init__(self, model_cache: ModelCache) -> None:
        self._models = model_cache
        self._queue: deque[Entry] = deque()
        self._tried: set[Path] = set()
        self._doing = _FIRST_STEP
        self._lock = threading.Lock()

    def load(self, entries: Iterable[Entry]) -> Loading | None:
        """Start on these models, smallest backbone first. None when there is nothing to wait for.

        A model that fails to open counts as ready: whoever then opens it gets the error.
        """
        parts = [part for entry in entries for part in entry.members or (entry,)]
        parts = sorted(
            (part for part in parts if part.downloads),
            key=lambda part: part.downloads[0].download_bytes,
        )
        waiting = [part for part in parts if self._is_to_come(part)]
        if not waiting:
            return None
        with self._lock:
            is_idle = not self._queue
            self._queue.extend([part for part in waiting if part not in self._queue])
            if is_idle:
                threading.Thread(target=self._work, daemon=True).start()
        wanted = _count_backbones(parts)
        return Loading(self._doing, wanted - _count_backbones(waiting), wanted)

    def is_ready(self, entries: Iterable[Entry]) -> bool:
        return not any(map(self._is_to_come, entries))

    def _is_to_come(self, part: Entry) -> bool:
        if self._models.is_open(part) or part.folder in self._tried:
            return False
        return bool(part.downloads) and not missing_backbones(part)

    def _work(self) -> None:
        """A part stays in the queue while it opens, so an empty queue means that no thread runs."""
        with suppress(Exception):
            import_module("emphasis_core.networks.member")
        while True:
            part = self._queue[0]
            self._doing = f"Loading {part.downloads[0].short_name}"
            with suppress(Exception):
                self._models.model(part)
            with self._lock:
                self._tried.add(self._queue.popleft().folder)
                if not self._queue:
                    return


def _count_backbones(parts: Sequence[Entry]) -> int:
    return len({part.downloads[0] for part in parts})
