"""A brand's colours, fonts, logo and background, and the TOML file that holds them."""

import base64
import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.files import decode, read_bytes
from emphasis_core.poster.colours import parse_colour
from emphasis_core.poster.fonts import Font, read_font
from emphasis_core.poster.pictures import Picture, read_logo, read_photo

MAX_KIT_BYTES = 70_000_000
TRANSPARENT = "transparent"
FILE_READERS: dict[str, Callable[[bytes, str], Font | Picture]] = {
    "background": read_photo,
    "logo": read_logo,
    "font": read_font,
    "strong_font": read_font,
    "hidden_photo": read_photo,
}
KEYS = ("text", "accent", *FILE_READERS, "hidden_colour")


@dataclass(frozen=True)
class Kit:
    """What is left out comes from the look. A `background` string is a colour, or TRANSPARENT."""

    text: str | None = None
    accent: str | None = None
    background: str | Picture | None = None
    logo: Picture | None = None
    font: Font | None = None
    strong_font: Font | None = None
    hidden_photo: Picture | None = None
    hidden_colour: str | None = None
    """These two are backgrounds that the page can switch back to. No poster shows them."""

    def to_toml(self) -> str:
        """Its files are written into it, so that it can be passed on alone."""
        values = {key: getattr(self, key) for key in KEYS if getattr(self, key)}
        return "# A brand kit for Emphasis Studio.\n" + "".join(
            f"{key} = '{value if isinstance(value, str) else data_address(value)}'\n"
            for key, value in values.items()
        )


def load_kit(path: Path) -> Kit:
    """A kit of the user's own. It names its files by paths from its own folder."""
    parts: dict[str, Any] = {}
    for key, value in read_entries(read_bytes(path, MAX_KIT_BYTES), path.name).items():
        if not names_a_file(key, value):
            parts[key] = checked_colour(key, value)
        elif (data := embedded(value)) is not None:
            parts[key] = FILE_READERS[key](data, f"The {key} in {path.name}")
        else:
            file = path.parent / os.path.expanduser(value)  # noqa: PTH111 - Path's can raise.
            parts[key] = FILE_READERS[key](read_bytes(file), file.name)
    return Kit(**parts)


def read_entries(data: bytes, name: str) -> dict[str, str]:
    """A kit's keys and values. No file that it names is opened."""
    try:
        entries = tomllib.loads(decode(data, name))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise EmphasisError(
            f'{name} is not TOML: {brief(error)}. Write lines such as accent = "#c2410c", with '
            "straight quotes, and with / in paths."
        ) from error
    for key, value in entries.items():
        if key not in KEYS:
            raise EmphasisError(f"{name}: a kit has no key {key[:40]!r}. Use {', '.join(KEYS)}.")
        if not isinstance(value, str) or not value.isprintable():
            raise EmphasisError(f"{name}: {key} is not one line of text. Write it in quotes.")
    return {key: value.strip() for key, value in entries.items() if value.strip()}


def names_a_file(key: str, value: str) -> bool:
    is_path = ("." in value or "/" in value) and not value.endswith(")")
    return key in FILE_READERS and (key != "background" or is_path)


def checked_colour(key: str, value: str) -> str:
    if key == "background" and value.lower() == TRANSPARENT:
        return TRANSPARENT
    return parse_colour(value, f"The kit's {key}")


def data_address(file: Font | Picture) -> str:
    kind = file.media_type if isinstance(file, Picture) else "font/sfnt"
    return f"data:{kind};base64,{base64.b64encode(file.data).decode()}"


def embedded(value: str) -> bytes | None:
    """The file that a `data:` address holds. Any other value gives None."""
    if not value.startswith("data:"):
        return None
    try:
        return base64.b64decode(value.partition(",")[2], validate=True)
    except ValueError as error:
        raise EmphasisError("A file inside the kit is damaged. Download the kit again.") from error
