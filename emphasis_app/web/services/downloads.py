"""Backbones on their way to the server. Each request has a thread, so none waits for another."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from emphasis_core.errors import EmphasisError, has_torch, needs_extra
from emphasis_core.models.checkpoints import fetch
from emphasis_core.models.hub import CancelledError
from emphasis_core.models.settings import Checkpoint

ONLY_THE_OWNER = "Only the owner can download to this server. Sign in on the Train tab first."


@dataclass
class Download:
    backbone: Checkpoint
    state: Literal["waiting", "running", "cancelled", "failed", "finished"] = "waiting"
    done_bytes: int = 0
    problem: str = ""

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "running")


def size(backbones: Sequence[Checkpoint]) -> str:
    total = sum(backbone.download_bytes for backbone in backbones)
    return f"{total / 1e9:.1f} GB" if total >= 1e9 else f"{total / 1e6:.0f} MB"


def sizes(backbones: Sequence[Checkpoint]) -> str:
    each = ", ".join(f"{backbone.short_name} ({size([backbone])})" for backbone in backbones)
    return f"{each}, {size(backbones)} in all" if backbones[1:] else each


class Downloads:
    """All visitors see these and share the backbones. Only the owner starts or cancels one."""

    def __init__(self, is_owner: Callable[[], bool] = lambda: True) -> None:
        self._is_owner = is_owner
        self._latest: dict[Checkpoint, Download] = {}
        self._lock = threading.Lock()

    def refusal(self) -> str:
        """Why this visitor can download nothing, if that is so."""
        if not has_torch():
            return needs_extra("A model that downloads its backbones")
        return "" if self._is_owner() else ONLY_THE_OWNER

    def of(self, backbone: Checkpoint) -> Download | None:
        return self._latest.get(backbone)

    def is_active(self, backbone: Checkpoint) -> bool:
        return (download := self.of(backbone)) is not None and download.is_active

    def start(self, backbones: Iterable[Checkpoint]) -> None:
        """Smallest first, so that there is soon something to see."""
        self._require_right()
        queue = []
        with self._lock:
            for backbone in sorted(backbones, key=lambda backbone: backbone.download_bytes):
                if not self.is_active(backbone):
                    earlier = self.of(backbone) or Download(backbone)
                    self._latest[backbone] = Download(backbone, done_bytes=earlier.done_bytes)
                    queue.append(self._latest[backbone])
        threading.Thread(target=self._work, args=[queue], daemon=True).start()

    def cancel(self, backbones: Iterable[Checkpoint]) -> None:
        self._require_right()
        for backbone in backbones:
            self._advance(self.of(backbone) or Download(backbone), "cancelled")

    def _require_right(self) -> None:
        if refusal := self.refusal():
            raise EmphasisError(refusal)

    def _work(self, queue: list[Download]) -> None:
        for download in queue:
            if self._advance(download, "running"):
                self._fetch(download)

    def _fetch(self, download: Download) -> None:
        def progress(done_bytes: int) -> None:
            if not download.is_active:
                raise CancelledError
            download.done_bytes = max(download.done_bytes, done_bytes)

        try:
            fetch(download.backbone.name, download.backbone.revision, progress)
        except CancelledError:
            pass
        except EmphasisError as error:
            download.problem = str(error)
            self._advance(download, "failed")
        else:
            self._advance(download, "finished")

    def _advance(
        self, download: Download, state: Literal["running", "cancelled", "failed", "finished"]
    ) -> bool:
        """A download that has ended stays as it ended."""
        with self._lock:
            if active := download.is_active:
                download.state = state
            return active
