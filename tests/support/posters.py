"""Pictures and kits for tests, and a poster's pixels."""

import io
import json

import numpy as np
from PIL import Image

from emphasis_core.locations import ASSETS

ANTON = ASSETS / "fonts" / "Anton_400Regular.ttf"


def pixels(png, mode="RGB"):
    return np.asarray(Image.open(io.BytesIO(png)).convert(mode), dtype=int)


def saved(image, format="JPEG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def photo():
    """Black on the left and white on the right, so that no ink can be read on all of it."""
    return Image.linear_gradient("L").rotate(90).resize((900, 600)).convert("RGB")


def write_kit(folder, **entries):
    """A value in bytes becomes a file beside the kit."""
    for key, value in entries.items():
        if isinstance(value, bytes):
            (folder / f"{key}.bin").write_bytes(value)
            entries[key] = f"{key}.bin"
    path = folder / "kit.toml"
    path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in entries.items()))
    return path
