"""The server's side of a visitor's kit. The browser keeps the kit, and its files.

A request names a file by its digest. The server remembers the latest files that it has read, and
asks for one again when it has forgotten it. Nothing that a visitor sends is ever taken for a path.
"""

import json
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import anyio
from cachetools import LRUCache

from emphasis_app.web.services import kit_tasks
from emphasis_app.web.services.kit_tasks import DesignOrder
from emphasis_app.web.services.workers import Workers
from emphasis_core import EmphasisError
from emphasis_core.poster.canvas import DEFAULT_SHAPE, Canvas
from emphasis_core.poster.colours import Ground
from emphasis_core.poster.design import Design, make_design
from emphasis_core.poster.fonts import Font
from emphasis_core.poster.kit import FILE_READERS, TRANSPARENT, Kit, checked_colour
from emphasis_core.poster.looks import DEFAULT_LOOK
from emphasis_core.poster.pictures import Picture
from emphasis_core.strict_model import StrictModel

_REMEMBERED_BYTES = 150_000_000
# Each file counts as this much at least, which limits their number too.
_LEAST_BYTES = _REMEMBERED_BYTES // 200
_REMEMBERED_GROUNDS = 1000


class KitChoice(StrictModel):
    """It may hold a photo, a background colour and transparency at once. One of them shows."""

    colours: dict[Literal["background", "text", "accent"], str] = {}
    files: dict[Literal["background", "logo", "font", "strong_font"], str] = {}
    """Digests, which KitFiles knows."""
    transparent: bool = False
    hides_photo: bool = False

    @property
    def files_in_use(self) -> dict[str, str]:
        hidden = "background" if self.transparent or self.hides_photo else None
        return {key: digest for key, digest in self.files.items() if key != hidden}


class PosterChoice(StrictModel):
    look: str = DEFAULT_LOOK
    shape: str = DEFAULT_SHAPE
    size: str = "1200x630"
    """For the shape `custom`."""
    kit: KitChoice = KitChoice()


class KitFiles:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._files: LRUCache[tuple[str, str], Font | Picture] = LRUCache(
            _REMEMBERED_BYTES, lambda file: max(len(file.data), _LEAST_BYTES)
        )
        self._grounds: LRUCache[tuple[str, Canvas], Ground] = LRUCache(_REMEMBERED_GROUNDS)
        self._lock = threading.Lock()

    async def read(self, key: str, name: str, path: Path, answer_file: Path) -> None:
        """Take in one of a kit's files, or open a whole kit. The answer is JSON."""
        if key == "kit":
            await self._workers.run(kit_tasks.read_kit, name, path, answer_file)
            return
        if key not in FILE_READERS:
            raise EmphasisError("A kit has no place for this file. Reload the page.")
        file, about = await self._workers.run(kit_tasks.read_kit_file, key, name, path)
        with self._lock:
            self._files[key, about["digest"]] = file
        await anyio.Path(answer_file).write_text(json.dumps(about), "ascii")

    def missing(self, choice: KitChoice, _: str | None = None) -> dict[str, Any]:
        """The keys of the files that the browser must send first."""
        keys = [file[0] for file in choice.files_in_use.items() if file not in self._files]
        return {"missing": keys} if keys else {}

    def missing_of_whole(self, choice: KitChoice) -> dict[str, Any]:
        """The same, with a photo that does not show."""
        return self.missing(KitChoice(files=choice.files))

    def whole(self, choice: KitChoice) -> Kit:
        """With the backgrounds that do not show, for the kit's own file."""
        kit = self._kit(choice)
        photo = self._kit(KitChoice(files=choice.files)).background
        colour = self._kit(KitChoice(colours=choice.colours)).background
        backgrounds: dict[str, Any] = {"hidden_photo": photo, "hidden_colour": colour}
        shown = (kit.background, TRANSPARENT)
        return replace(kit, **{key: b for key, b in backgrounds.items() if b not in shown})

    def order(self, choice: PosterChoice) -> DesignOrder:
        shape = choice.size if choice.shape == "custom" else choice.shape
        return DesignOrder(choice.look, shape, self._kit(choice.kit))

    def preview_design(self, choice: PosterChoice) -> Design:
        """The browser has the photo. A veil needs only its extremes, which a worker finds."""

        def ground_only(photo: Picture, canvas: Canvas) -> tuple[Picture, Ground]:
            key = (choice.kit.files["background"], canvas)
            with self._lock:
                ground = self._grounds.get(key)
            ground = ground or self._workers.run_from_thread(kit_tasks.photo_ground, photo, canvas)
            with self._lock:
                self._grounds[key] = ground
            return photo, ground

        order = self.order(choice)
        return replace(make_design(order.look, order.shape, order.kit, ground_only), photo=None)

    def _kit(self, choice: KitChoice) -> Kit:
        parts: dict[str, Any] = {key: checked_colour(key, c) for key, c in choice.colours.items()}
        if choice.transparent:
            parts["background"] = TRANSPARENT
        with self._lock:
            for key, digest in choice.files_in_use.items():
                if (key, digest) not in self._files:
                    raise EmphasisError("The server has let go of the kit's files. Try again.")
                parts[key] = self._files[key, digest]
        return Kit(**parts)
