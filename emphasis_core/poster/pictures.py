"""A kit's photo and logo. Each is encoded anew from its pixels, which drops its metadata."""

import io
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms, ImageOps

from emphasis_core.errors import EmphasisError
from emphasis_core.poster.canvas import MAX_SIDE, Canvas
from emphasis_core.poster.colours import Ground, hex_colour

MAX_PICTURE_BYTES = 20_000_000
MAX_PIXELS = 64_000_000

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF")
_LOGO_SIDE = 900
_SAMPLED_SIDE = 64


@dataclass(frozen=True)
class Picture:
    data: bytes = field(repr=False)
    media_type: str
    width: int
    height: int

    @classmethod
    def of(cls, image: Image.Image) -> "Picture":
        format, file = "png" if image.mode == "RGBA" else "jpeg", io.BytesIO()
        image.info.clear()
        image.save(file, format, quality=92)
        return cls(file.getvalue(), f"image/{format}", *image.size)

    def image(self) -> Image.Image:
        return Image.open(io.BytesIO(self.data))


def read_photo(data: bytes, name: str) -> Picture:
    image = _read(data, name, MAX_SIDE)
    opaque = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return Picture.of(opaque.convert("RGB"))


def read_logo(data: bytes, name: str) -> Picture:
    """A transparent border is cut off, so that the logo lines up with the text."""
    image = _read(data, name, _LOGO_SIDE)
    if not (visible := image.getbbox()):
        raise EmphasisError(f"{name} is wholly transparent. Choose a picture of the logo.")
    return Picture.of(image.crop(visible))


@lru_cache(maxsize=4)
def covering(photo: Picture, canvas: Canvas) -> tuple[Picture, Ground]:
    """The photo's middle at the canvas's size, and what lies where text can go."""
    size = (canvas.width, canvas.height)
    cropped = Picture.of(ImageOps.fit(photo.image(), size, Image.Resampling.LANCZOS))
    channels = cropped.image().crop(canvas.safe_area).split()
    levels = [[level for level, count in enumerate(c.histogram()) if count] for c in channels]
    return cropped, Ground(hex_colour(map(min, levels)), hex_colour(map(max, levels)))


def solid_colours(logo: Picture) -> tuple[dict[str, float], float]:
    """Each colour's share of the logo's ink, and the ink's share of the logo's rectangle."""
    sample = logo.image().convert("RGBA").resize((_SAMPLED_SIDE,) * 2, Image.Resampling.NEAREST)
    pixels = np.asarray(sample).reshape(-1, 4)
    counts = Counter(map(hex_colour, pixels[pixels[:, 3] > 127, :3].tolist()))
    inked = counts.total()
    return {colour: count / inked for colour, count in counts.items()}, inked / len(pixels)


def _read(data: bytes, name: str, longest_side: int) -> Image.Image:
    """Upright, in sRGB with an alpha channel, and no larger than it can be drawn."""
    too_large = EmphasisError(
        f"{name} is over the limit of {MAX_PICTURE_BYTES / 1e6:g} MB and {MAX_PIXELS / 1e6:g} "
        "megapixels. Save it smaller."
    )
    if len(data) > MAX_PICTURE_BYTES:
        raise too_large
    try:
        with warnings.catch_warnings(action="ignore"):  # Our limit is below Pillow's.
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image.draft(None, (longest_side, longest_side))
        image = _in_srgb(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise too_large from None
    except Exception as error:  # Each of Pillow's decoders fails in its own way.
        raise EmphasisError(
            f"{name} is damaged, or is not a JPEG, PNG, WebP or AVIF picture. Save it as one."
        ) from error
    image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    return image


def _in_srgb(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # Pillow would clip these levels instead of scaling them.
        image = image.point(lambda level: level / 257)
    if (profile := image.info.get("icc_profile")) and image.mode in ("RGB", "RGBA", "CMYK"):
        mode, srgb = image.mode.replace("CMYK", "RGB"), ImageCms.createProfile("sRGB")
        with suppress(ImageCms.PyCMSError):  # Viewers ignore a damaged profile too.
            image = (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
                or image
            )
    return image.convert("RGBA")
