"""What is costly about kits and posters, as a worker process does it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from emphasis_core import Document
from emphasis_core.poster.canvas import Canvas
from emphasis_core.poster.colours import Ground
from emphasis_core.poster.design import Design, make_design
from emphasis_core.poster.fonts import Font
from emphasis_core.poster.kit import (
    FILE_READERS,
    TRANSPARENT,
    Kit,
    checked_colour,
    data_address,
    names_a_file,
    read_entries,
)
from emphasis_core.poster.pictures import Picture, covering
from emphasis_core.poster.placements import Placement
from emphasis_core.poster.poster import set_poster

_PREVIEW_SIDE = 1600


@dataclass(frozen=True)
class DesignOrder:
    """A design that is still to be made. Fitting a photo to the canvas takes seconds."""

    look: str
    shape: str
    kit: Kit

    def design(self) -> Design:
        return make_design(self.look, self.shape, self.kit)


def read_kit_file(key: str, name: str, path: Path) -> tuple[Font | Picture, dict[str, str]]:
    """With it, its digest, and a photo's preview, which the browser lays under the poster."""
    data = path.read_bytes()
    file = FILE_READERS[key](data, name)
    about = {"digest": hashlib.sha256(data).hexdigest()}
    if key == "background" and isinstance(file, Picture):
        image = file.image()
        image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
        about["preview"] = data_address(Picture.of(image))
    return file, about


def read_kit(name: str, path: Path, answer_file: Path) -> None:
    """Write as JSON a KitChoice with the files themselves, and those that the kit only names."""
    answer: dict[str, Any] = {"colours": {}, "files": {}, "named": []}
    for key, value in read_entries(path.read_bytes(), name).items():
        if not names_a_file(key, value):
            answer["colours"][key] = checked_colour(key, value)
        elif value.startswith("data:"):
            answer["files"][key] = value
        else:
            answer["named"].append(value[:80])
    colours, files = answer["colours"], answer["files"]
    answer["transparent"] = colours.get("background") == TRANSPARENT
    answer["hides_photo"] = "hidden_photo" in files and not answer["transparent"]
    if answer["transparent"]:
        del colours["background"]
    for parts, hidden in ((colours, "hidden_colour"), (files, "hidden_photo")):
        if hidden in parts:
            parts.setdefault("background", parts.pop(hidden))
    answer_file.write_text(json.dumps(answer), "ascii")


def photo_ground(photo: Picture, canvas: Canvas) -> Ground:
    return covering(photo, canvas)[1]


def write_poster(
    document: Document, placements: Sequence[Placement], order: DesignOrder, format: str, file: Path
) -> None:
    file.write_bytes(set_poster(document, order.design(), placements).file(format))


def write_kit(kit: Kit, file: Path) -> None:
    file.write_bytes(kit.to_toml().encode())
