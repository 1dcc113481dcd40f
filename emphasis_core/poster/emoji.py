"""A colour font's glyph as a picture, which every format can hold."""

from functools import lru_cache

import uharfbuzz
from PIL import Image

from emphasis_core.poster.fonts import UNITS_PER_EM, Font
from emphasis_core.poster.pictures import Picture

_PIXELS_PER_EM = 256


@lru_cache(maxsize=256)
def emoji_picture(font: Font, glyph: int) -> Picture:
    """It fills the glyph's ink. Some fonts hold PNGs, and the others layers that are painted."""
    if png := font.shaper.get_glyph_color_png(glyph).data:
        return Picture(png, "image/png", 0, 0)
    painter = uharfbuzz.RasterPaint()
    painter.scale_factor = (UNITS_PER_EM / _PIXELS_PER_EM,) * 2
    painter.set_glyph_extents(font.shaper.get_glyph_extents(glyph))
    painter.paint_glyph(font.shaper, glyph)
    painted = painter.render()
    _, _, width, height, stride = painted.extents
    # HarfBuzz's rows run upwards, and its colours are multiplied by their alpha.
    return Picture.of(
        Image.frombytes("RGBA", (width, height), painted.buffer, "raw", "BGRa", stride, -1)
    )
