"""Render everyday posts in every look and shape."""

import argparse
import io
import json
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from emphasis_core import Document, Emphasizer
from emphasis_core.poster.canvas import SHAPES
from emphasis_core.poster.design import Design
from emphasis_core.poster.looks import LOOKS
from emphasis_core.poster.poster import load_design, set_poster

DATA = Path(__file__).parent / "data"

_SHEET_WIDTH, _GUTTER = 1800, 10


def sheet(documents: Sequence[Document], designs: Sequence[Design]) -> Image.Image:
    """The posts take the designs in turn."""
    canvas = designs[0].canvas
    columns = 9 if canvas.is_story else 5 if canvas.width >= canvas.height else 7
    width = (_SHEET_WIDTH - _GUTTER) // columns - _GUTTER
    height, rows = width * canvas.height // canvas.width, -(-len(documents) // columns)
    whole = Image.new("RGB", (_SHEET_WIDTH, rows * (height + _GUTTER) + _GUTTER), "#808080")
    for number, document in enumerate(documents):
        row, column = divmod(number, columns)
        poster = set_poster(document, designs[(row + column) % len(designs)])
        small = Image.open(io.BytesIO(poster.png())).resize((width, height), reducing_gap=2)
        corner = (_GUTTER + column * (width + _GUTTER), _GUTTER + row * (height + _GUTTER))
        whole.paste(small, corner, small.convert("RGBA"))
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="a folder for the sheets")
    parser.add_argument("--posts", type=Path, default=DATA / "posts.json", help="a JSON list")
    parser.add_argument("--kit", type=Path)
    parser.add_argument("--shapes", nargs="+", default=list(SHAPES))
    parser.add_argument("--mixed", action="store_true", help="one sheet a shape, in all looks")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    documents = list(Emphasizer.load().pipe(json.loads(options.posts.read_bytes())))
    for shape in options.shapes:
        designs = {look: load_design(look, shape, options.kit) for look in LOOKS}
        singly = {look: [design] for look, design in designs.items()}
        for name, used in ({"mixed": [*designs.values()]} if options.mixed else singly).items():
            sheet(documents, used).save(options.out / f"{shape}-{name}.jpg", quality=88)


if __name__ == "__main__":
    main()
